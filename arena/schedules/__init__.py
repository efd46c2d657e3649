"""What to play next. Knows nothing of where it is played."""
