"""What a bot is allowed by default, in the arena and in `arena.sdk.play_game` alike. Times are in seconds."""

DEFAULT_MOVE_TIME = 1.0
DEFAULT_BANK = {"game": 10.0, "deal": 1.0}
DEFAULT_START_TIME = 30.0
LONGEST_NOTE = 200


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
