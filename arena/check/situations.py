"""The lines of the checklist, and which of them a request shows."""

from enum import Enum

from arena.tractor import Trump, shape
from arena.tractor.requests import PlayRequest, Request


class Situation(Enum):
    BUILD = "builds"
    START = "answers start"
    DECLARE = "declares or passes"
    BURY = "buries"
    LEAD = "leads"
    SINGLE = "follows a single"
    PAIR = "follows a pair"
    TRACTOR = "follows a tractor"
    THROW = "follows a throw"
    SHORT_SUIT = "follows with too few cards of the suit"
    FAILED_THROW = "plays on after a failed throw"
    NO_TRUMPS = "plays in no trumps"
    TURNED_TALON = "plays after a turned talon"
    REDEAL = "plays after a redeal"
    LATER_DEAL = "plays one deal after another"
    WHOLE_GAME = "plays a whole game"
    UNKNOWN_FIELDS = "ignores unknown fields"
    UNKNOWN_EVENTS = "ignores unknown events"
    UNKNOWN_REQUEST = "answers an unknown type of request"
    END = "answers end"
    SECOND_GAME = "plays a second game in one process"
    END_OF_INPUT = "exits at the end of its input"
    SAME_SEED = "plays the same on the same seed"
    OTHER_HISTORY = "plays on from moves that it did not choose"
    ONLY_REPLIES = "writes only replies to stdout"
    CLOCK = "keeps to the clock"


_BY_TYPE = {
    "start": Situation.START,
    "declare": Situation.DECLARE,
    "bury": Situation.BURY,
    "end": Situation.END,
}


def situations_in(request: Request) -> set[Situation]:
    found = _in_play(request) if request["type"] == "play" else {_BY_TYPE[request["type"]]}
    kinds = [event["type"] for event in request["events"]]
    if "score" in kinds and "deal" in kinds:
        found.add(Situation.LATER_DEAL)
    elif kinds.count("deal") > 1:
        found.add(Situation.REDEAL)
    if any(event["type"] == "trump" and event["exposed"] for event in request["events"]):
        found.add(Situation.TURNED_TALON)
    if any("withdrawn" in event for event in request["events"]):
        found.add(Situation.FAILED_THROW)
    if request["type"] in ("bury", "play") and request["trump"]["suit"] is None:
        found.add(Situation.NO_TRUMPS)
    return found


def _in_play(request: PlayRequest) -> set[Situation]:
    if not request["trick"]:
        return {Situation.LEAD}
    trump, lead = Trump(**request["trump"]), request["trick"][0]["cards"]
    found = {Situation[shape(lead, trump).upper()]}
    if len(trump.in_suit(request["hand"], trump.suit_of(lead[0]))) < len(lead):
        found.add(Situation.SHORT_SUIT)
    return found
