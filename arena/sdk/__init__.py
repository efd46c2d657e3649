"""For writing bots in Python: subclass `Bot`, read the `View`, and call `run()`.

Every such bot pays for this import at its start, so the package loads `json` and `random` only where it
needs them, and `typing` never.
"""

from arena.sdk.bot import Bot
from arena.sdk.in_process import play_game, play_on
from arena.sdk.view import View

__all__ = ["Bot", "View", "play_game", "play_on"]
