"""The requests that a seat was sent, made again by playing the record through the same code."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from arena.tractor.cards import Cards
from arena.tractor.events import DealEvent, FaultEvent
from arena.tractor.game import events_of
from arena.tractor.limits import milliseconds
from arena.tractor.record import BEFORE_ANY_DECISION, Record
from arena.tractor.replay import replay
from arena.tractor.requests import Request
from arena.tractor.rules import Rules
from arena.tractor.stacked import StackedGame
from arena.tractor.timing import Clock, start_request
from arena.tractor.view import Requests


def transcript(
    record: Record,
    seat: int,
    *,
    rules: Rules,
    format: str,
    clock: Clock,
    decisions: int,
    forfeiter: int | None,
) -> Iterator[Request]:
    """Only `time_ms` differs from what was sent: here it shows a full bank."""
    script = _Script(record)
    # A record holds neither passes nor options, so a game has to be run to know them.
    game = script.new_game(rules, format)
    events, requests = events_of(game), Requests(game)
    move_ms, bank_ms = milliseconds(clock.move), milliseconds(clock.bank)
    yield start_request(requests, seat, record.seeds[seat], clock, clock.start)
    events += script.faults[BEFORE_ANY_DECISION]
    for decision in range(decisions):
        if game.turn == seat:
            yield requests.decision(move_ms + bank_ms)
        if forfeiter is not None and decision == decisions - 1:
            break
        events += script.faults[decision]
        declaring = game.phase == "declare"
        game.apply(script.declarations.get(decision, ()) if declaring else script.later_moves.popleft())
    if seat in record.ended:
        yield requests.end(seat, move_ms, forfeiter)


class _Script:
    """What was dealt and answered. `declarations` and `faults` are by the number of their decision."""

    def __init__(self, record: Record) -> None:
        self._deals: list[DealEvent] = []
        self.declarations: dict[int, Sequence[str]] = {}
        self.faults: defaultdict[int, list[FaultEvent]] = defaultdict(list)
        self.later_moves: deque[Sequence[str]] = deque()
        decided_at = iter(record.decided_at)
        for _, event in replay(record):
            match event["type"]:
                case "deal":
                    self._deals.append(event)
                case "declare":
                    self.declarations[next(decided_at)] = event["cards"]
                case "fault":
                    self.faults[next(decided_at)].append(event)
                case "bury":
                    self.later_moves.append(event["cards"])
                case "play":
                    self.later_moves.append([*event["cards"], *event.get("withdrawn", ())])

    def new_game(self, rules: Rules, format: str) -> StackedGame:
        first = self._deals[0]
        opening = (first["levels"][0], first["starter"] or 0) if format == "deal" else None
        return StackedGame(list(map(_deck, self._deals)), rules=rules, level_and_starter=opening)


def _deck(deal: DealEvent) -> Cards:
    return (*(card for hand in deal["hands"] for card in hand), *deal["talon"])
