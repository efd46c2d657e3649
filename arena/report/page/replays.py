"""A game as the steps of its replay: the recorded events, with whatever takes a rule to work out added."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from arena.referee.figures import deal_worth
from arena.report.page.decisions import Asked, requests_behind
from arena.report.page.profiles import marked_move
from arena.report.page.publishing import Publisher
from arena.results.reader import Results, StoredGame
from arena.results.reviews import read_reviews
from arena.tractor import points, shape
from arena.tractor.drawing import ALL_DRAWN, cards_drawn
from arena.tractor.events import Event
from arena.tractor.replay import Position, replay
from arena.tractor.view import seen_by

SEATS = range(4)

Step = dict[str, Any]


def replay_data(results: Results, game: StoredGame, publisher: Publisher) -> dict[str, object]:
    """`deals` holds a list of steps for each deal; a redeal stays in the list of the deal that it repeats."""
    deals: list[list[Step]] = []
    latest = [0 for _ in SEATS]
    reviews = {
        (review.seat, review.request): marked_move(review, publisher)
        for review in read_reviews(results, game.number)
        if publisher.shows(game.bots[review.seat].name)
    }
    for step in _steps(results, game):
        if step["type"] == "deal" and step["number"] > len(deals):
            deals.append([])
        is_a_move = step["type"] in ("pass", "declare", "bury", "play")
        if is_a_move and (review := reviews.get((step["seat"], step["request"]))):
            step["review"] = review
        elif step["type"] == "pass":
            continue
        for key in ("note", "detail"):
            if key in step:
                step[key] = publisher.private_text(game.bots[step["seat"]].name, step[key])
        if "request" in step:
            # The page counts on where an id is left out, which makes room for a third more replays.
            seat, request = step["seat"], step["request"]
            if step["type"] == "play" and request == latest[seat] + 1:
                del step["request"]
            latest[seat] = request
        deals[-1].append(step)
    commands = {
        seat: publisher.reproduce_command(game.number, seat, game.bots[seat])
        for seat in game.summary.first_fault
    }
    return {"deals": deals, "reproduce": commands}


def _steps(results: Results, game: StoredGame) -> Iterator[Step]:
    """With every pass, and with nothing private taken out."""
    record = results.record(game.number)
    requests = deque(requests_behind(record, game.summary, results.settings.conditions.rules))
    # An event that a seat sees whole comes back itself. A `deal` does not: its hands and talon are hidden.
    seen = [set(map(id, seen_by(seat, record.events))) for seat in SEATS]
    seen_by_all = set.intersection(*seen)
    first_drawer = 0

    def up_to(index: int, step: Step) -> Iterator[Step]:
        while requests and requests[0].event == index:
            asked = requests.popleft()
            if asked.is_pass:
                others = [seat for seat in SEATS if seat != asked.seat]
                yield {
                    "type": "pass",
                    "seat": asked.seat,
                    "hidden_from": others,
                    **_request(asked, first_drawer),
                }
            else:
                step |= _request(asked, first_drawer)
        yield step

    for index, (position, event) in enumerate(replay(record)):
        step = {**event, **_additions(position, event)}
        if id(event) not in seen_by_all:
            step["hidden_from"] = [seat for seat in SEATS if id(event) not in seen[seat]]
        if event["type"] == "deal" and position.is_redeal(event):
            yield from up_to(index, {"type": "redeal", "held": _held(ALL_DRAWN, 0)})
        yield from up_to(index, step)
        if event["type"] == "deal":
            first_drawer = event["starter"] or 0
    if forfeit := game.summary.forfeit:
        yield from up_to(len(record.events), {"type": "forfeit", **forfeit._asdict()})


def _request(asked: Asked, first_drawer: int) -> Step:
    if asked.drawn is None:
        return {"request": asked.request}
    return {"request": asked.request, "drawn": asked.drawn, "held": _held(asked.drawn, first_drawer)}


def _additions(position: Position, event: Event) -> Step:
    match event["type"]:
        case "play" if not position.trick:
            return {"shape": shape(event["cards"], position.trump)}
        case "trick":
            return {"taken": points(position.cards_in_trick())}
        case "score":
            return {"worth": deal_worth(position, event), "buried": points(event["talon"])}
    return {}


def _held(drawn: int, first: int) -> list[int]:
    """How many cards each seat has drawn by then."""
    return [cards_drawn(seat, first, drawn) for seat in SEATS]
