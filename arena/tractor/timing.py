"""The time that the seats are given, and the request that tells them."""

from dataclasses import dataclass

from arena.tractor.limits import DEFAULT_BANK, DEFAULT_MOVE_TIME, DEFAULT_START_TIME, milliseconds
from arena.tractor.requests import StartRequest
from arena.tractor.view import Requests


@dataclass(frozen=True)
class Clock:
    """In seconds: for each reply, for a seat's overruns in a game, and for a process's first `start`."""

    move: float = DEFAULT_MOVE_TIME
    bank: float = DEFAULT_BANK["game"]
    start: float = DEFAULT_START_TIME


def start_request(requests: Requests, seat: int, seed: int, clock: Clock, allowed: float) -> StartRequest:
    """`allowed` is the time for this reply, which depends on whether the process is new."""
    return requests.start(seat, seed, *map(milliseconds, (clock.move, clock.bank, allowed)))
