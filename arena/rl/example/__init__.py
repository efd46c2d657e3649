"""Training a bot by self-play, with NumPy alone: `python -m arena.rl.example FOLDER`."""
