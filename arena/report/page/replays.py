"""A game as the steps of its replay: the recorded events, with whatever takes a rule to work out added."""

from arena.referee.figures import deal_worth
from arena.report.page.publishing import Publisher
from arena.results.reader import StoredGame
from arena.tractor import points, shape
from arena.tractor.drawing import ALL_DRAWN, cards_drawn
from arena.tractor.events import Event
from arena.tractor.record import Record
from arena.tractor.replay import Position, replay
from arena.tractor.view import seen_by

SEATS = range(4)


def replay_data(game: StoredGame, record: Record, publisher: Publisher) -> dict[str, object]:
    """`deals` holds a list of steps for each deal; a redeal stays in the list of the deal that it repeats."""
    deals: list[list[dict[str, object]]] = []
    # An event that a seat sees whole comes back itself. A `deal` does not: its hands and talon are hidden.
    seen = [set(map(id, seen_by(seat, record.events))) for seat in SEATS]
    seen_by_all = set.intersection(*seen)
    for position, event in replay(record):
        if event["type"] == "deal":
            if position.is_redeal(event):
                deals[-1].append({"type": "redeal", "held": _held(ALL_DRAWN, 0)})
            else:
                deals.append([])
        step = {**event, **_additions(position, event)}
        if id(event) not in seen_by_all:
            step["hidden_from"] = [seat for seat in SEATS if id(event) not in seen[seat]]
        for key in ("note", "detail"):
            if isinstance(text := step.get(key), str):
                step[key] = publisher.text(text)
        deals[-1].append(step)
    if forfeit := game.summary.forfeit:
        deals[-1].append({"type": "forfeit", **forfeit._asdict(), "detail": publisher.text(forfeit.detail)})
    commands = {
        seat: publisher.reproduce_command(game.number, seat, game.bots[seat])
        for seat in game.summary.first_fault
    }
    return {"deals": deals, "reproduce": commands}


def _additions(position: Position, event: Event) -> dict[str, object]:
    match event["type"]:
        case "declare":
            return {"held": _held(event["drawn"], position.first_drawer)}
        case "play" if not position.trick:
            return {"shape": shape(event["cards"], position.trump)}
        case "trick":
            return {"taken": points(position.cards_in_trick())}
        case "score":
            return {"worth": deal_worth(position, event)}
    return {}


def _held(drawn: int, first: int) -> list[int]:
    """How many cards each seat has drawn by then."""
    return [cards_drawn(seat, first, drawn) for seat in SEATS]
