"""The fields of what a Botzone bot is sent, and of what it answers."""

from typing import Literal, NotRequired, TypedDict


class Banking(TypedDict):
    called: int
    snatched: int
    major: str
    banker: int


class State(TypedDict):
    first_round: bool
    level: str
    banking: Banking
    total_score: NotRequired[int]


# `global` is a keyword, so it cannot be a field in a class.
_WithState = TypedDict("_WithState", {"global": State})


class DealStage(_WithState):
    stage: Literal["deal"]
    deliver: list[int]
    playerpos: NotRequired[int]


class CoverStage(_WithState):
    stage: Literal["cover"]
    deliver: list[int]


class PlayStage(_WithState):
    """`history` is the last trick, the open one, and the seats that led them."""

    stage: Literal["play"]
    history: tuple[list[list[int]], list[list[int]], int, int]


Stage = DealStage | CoverStage | PlayStage


class Saved(TypedDict, total=False):
    """What a bot asks to be given back: `data` at its next request, `globaldata` from then on."""

    data: object
    globaldata: object


class WholeInput(Saved):
    """For a new process. One that keeps running is sent the latest stage alone."""

    requests: list[Stage]
    responses: list[list[int]]


class Answer(Saved):
    """As the bot printed it, so the values may be anything."""

    response: object
    debug: NotRequired[object]
