"""A game as the steps of its replay: the recorded events, with whatever takes a rule to work out added."""

from typing import Any

from arena.referee.figures import deal_worth
from arena.report.page.publishing import Publisher
from arena.results.reader import StoredGame
from arena.tractor import Trump, points, shape
from arena.tractor.drawing import ALL_DRAWN, cards_drawn
from arena.tractor.record import Event
from arena.tractor.view import seen_by

SEATS = range(4)


def replay(game: StoredGame, events: list[Event], publisher: Publisher) -> dict[str, Any]:
    """`deals` holds a list of steps for each deal; a redeal stays in the list of the deal that it repeats."""
    deals: dict[int, list[Event]] = {}
    annotator = _Annotator()
    # An event that a seat sees whole comes back itself. A `deal` does not: its hands and talon are hidden.
    seen = [set(map(id, seen_by(seat, events))) for seat in SEATS]
    seen_by_all = set.intersection(*seen)
    for event in events:
        if event["type"] == "deal":
            steps = deals.setdefault(event["number"], [])
            if steps:
                steps.append({"type": "redeal", "held": _held(ALL_DRAWN, 0)})
        step = event | annotator.additions(event)
        if id(event) not in seen_by_all:
            step["hidden_from"] = [seat for seat in SEATS if id(event) not in seen[seat]]
        for key in ("note", "detail"):
            if key in step:
                step[key] = publisher.text(step[key])
        steps.append(step)
    if forfeit := game.summary.forfeit:
        steps.append({"type": "forfeit", **forfeit._asdict(), "detail": publisher.text(forfeit.detail)})
    commands = {
        seat: publisher.reproduce_command(game.number, seat, game.bots[seat])
        for seat in game.summary.first_fault
    }
    return {"deals": list(deals.values()), "reproduce": commands}


class _Annotator:
    def __init__(self) -> None:
        self._deal: Event = {}
        self._trump = Trump(None, None)
        self._starter = 0
        self._trick: list[str] = []

    def additions(self, event: Event) -> Event:
        match event["type"]:
            case "deal":
                self._deal = event
            case "declare":
                return {"held": _held(event["drawn"], self._deal["starter"] or 0)}
            case "trump":
                self._trump, self._starter = Trump(event["rank"], event["suit"]), event["starter"]
            case "play":
                is_lead = not self._trick
                self._trick += event["cards"]
                if is_lead:
                    return {"shape": shape(event["cards"], self._trump)}
            case "trick":
                cards, self._trick = self._trick, []
                return {"taken": points(cards)}
            case "score":
                return {"worth": deal_worth(self._starter, self._deal["levels"], event)}
        return {}


def _held(drawn: int, first: int) -> list[int]:
    """How many cards each seat has drawn by then."""
    return [cards_drawn(seat, first, drawn) for seat in SEATS]
