"""The fields of events, for the type checker. `arena.protocol.events` says what they mean.

A record holds more than a seat is sent: the `hands` and `talon` of a deal, and the `note` of a move.
Sequences are tuples in a game, and lists once they have been through JSON.
"""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict


class TrumpFields(TypedDict):
    rank: str | None
    suit: str | None


class Move(TypedDict):
    seat: int
    cards: Sequence[str]


class DealEvent(TypedDict):
    type: Literal["deal"]
    number: int
    rank: str
    starter: int | None
    levels: Sequence[int]
    hands: NotRequired[Sequence[Sequence[str]]]
    talon: NotRequired[Sequence[str]]


class DeclareEvent(Move):
    type: Literal["declare"]
    drawn: int
    note: NotRequired[str]


class TrumpEvent(TrumpFields):
    type: Literal["trump"]
    starter: int
    exposed: Sequence[str]


class BuryEvent(Move):
    type: Literal["bury"]
    note: NotRequired[str]


class PlayEvent(Move):
    type: Literal["play"]
    withdrawn: NotRequired[Sequence[str]]
    penalty: NotRequired[int]
    note: NotRequired[str]


class TrickEvent(TypedDict):
    type: Literal["trick"]
    winner: int
    points: int


class ScoreEvent(TypedDict):
    type: Literal["score"]
    talon: Sequence[str]
    bonus: int
    points: int
    levels: Sequence[int]
    starter: int


class FaultEvent(TypedDict):
    type: Literal["fault"]
    seat: int
    kind: str
    detail: str


MoveEvent = DeclareEvent | BuryEvent | PlayEvent
Event = DealEvent | TrumpEvent | MoveEvent | TrickEvent | ScoreEvent | FaultEvent
