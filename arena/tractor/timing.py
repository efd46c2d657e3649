"""The time that the seats are given."""

from dataclasses import dataclass

DEFAULT_BANK = {"game": 10.0, "deal": 1.0}


@dataclass(frozen=True)
class Clock:
    """In seconds: for each reply, for a seat's overruns in a game, and for a process's first `start`."""

    move: float = 1.0
    bank: float = DEFAULT_BANK["game"]
    start: float = 30.0


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
