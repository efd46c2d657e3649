"""The fields of the positions that the sampler writes, for the type checker."""

from typing import Literal, TypedDict

from arena.tractor.cards import Cards
from arena.tractor.events import TrumpFields


class ShapeFields(TypedDict):
    kind: Literal["shape"]
    trump: TrumpFields
    cards: Cards


class FollowFields(TypedDict):
    kind: Literal["follow"]
    trump: TrumpFields
    lead: Cards
    hand: Cards
    play: Cards


class WinnerFields(TypedDict):
    kind: Literal["winner"]
    trump: TrumpFields
    plays: list[Cards]


class ThrowFields(TypedDict):
    kind: Literal["throw"]
    trump: TrumpFields
    lead: Cards
    others: list[Cards]


class ScoreFields(TypedDict):
    kind: Literal["score"]
    points: int


PositionFields = ShapeFields | FollowFields | WinnerFields | ThrowFields | ScoreFields
