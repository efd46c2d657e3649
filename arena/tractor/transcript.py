"""The requests that a seat was sent, made again by playing the record through the same code."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from arena.tractor.events import DealEvent, FaultEvent
from arena.tractor.game import Game, events_of
from arena.tractor.limits import milliseconds
from arena.tractor.record import BEFORE_ANY_DECISION, Record
from arena.tractor.replay import replay
from arena.tractor.requests import DecisionRequest, Request, StartRequest
from arena.tractor.rules import Rules
from arena.tractor.stacked import attempted, game_as_dealt
from arena.tractor.timing import Clock, start_request
from arena.tractor.view import Requests


class Turn(NamedTuple):
    """A decision, passes included. `game` stands just before it, and moves on with the loop.

    `cards` are as they were answered, with all of a failed throw, or None if the game was forfeited here.
    `event` counts the record's events before the move.
    """

    game: Game
    request: DecisionRequest
    cards: Sequence[str] | None
    event: int


class Rerun:
    """A record holds neither passes nor options, so a game has to be run to know them. Use each once.

    Only `time_ms` differs from what was sent: here it shows a full bank.
    """

    def __init__(
        self,
        record: Record,
        *,
        rules: Rules,
        format: str,
        clock: Clock,
        decisions: int,
        forfeiter: int | None,
    ) -> None:
        self._record, self._clock, self._decisions, self._forfeiter = record, clock, decisions, forfeiter
        self._script = _Script(record)
        self._game = game_as_dealt(self._script.deals, rules)
        assert self._game.format == format
        self._requests = Requests(self._game)

    def start(self, seat: int) -> StartRequest:
        return start_request(self._requests, seat, self._record.seeds[seat], self._clock, self._clock.start)

    def turns(self, seats: Collection[int] = range(4)) -> Iterator[Turn]:
        game, script, events = self._game, self._script, events_of(self._game)
        time_ms = milliseconds(self._clock.move) + milliseconds(self._clock.bank)
        for seat in seats:
            self.start(seat)  # It takes the first id.
        events += script.faults[BEFORE_ANY_DECISION]
        for decision in range(self._decisions):
            cards: Sequence[str] | None = None
            if self._forfeiter is None or decision < self._decisions - 1:
                declaring = game.phase == "declare"
                cards = script.declarations.get(decision, ()) if declaring else script.later_moves.popleft()
            faults = script.faults.get(decision, ())
            if game.turn in seats:
                yield Turn(game, self._requests.decision(time_ms), cards, len(events) + len(faults))
            if cards is not None:
                events += faults
                game.apply(cards)

    def requests(self, seat: int) -> Iterator[Request]:
        yield self.start(seat)
        yield from (turn.request for turn in self.turns([seat]))
        if seat in self._record.ended:
            yield self._requests.end(seat, milliseconds(self._clock.move), self._forfeiter)


class _Script:
    """What was dealt and answered. `declarations` and `faults` are by the number of their decision."""

    def __init__(self, record: Record) -> None:
        self.deals: list[DealEvent] = []
        self.declarations: dict[int, Sequence[str]] = {}
        self.faults: defaultdict[int, list[FaultEvent]] = defaultdict(list)
        self.later_moves: deque[Sequence[str]] = deque()
        decided_at = iter(record.decided_at)
        for _, event in replay(record):
            match event["type"]:
                case "deal":
                    self.deals.append(event)
                case "declare":
                    self.declarations[next(decided_at)] = event["cards"]
                case "fault":
                    self.faults[next(decided_at)].append(event)
                case "bury":
                    self.later_moves.append(event["cards"])
                case "play":
                    self.later_moves.append(attempted(event))
