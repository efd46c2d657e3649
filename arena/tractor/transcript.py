"""The requests that a seat was sent, made again by playing the record through the same code."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from arena.tractor.limits import milliseconds
from arena.tractor.record import BEFORE_ANY_DECISION, Record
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
) -> Iterator[dict[str, Any]]:
    """Only `time_ms` differs from what was sent: here it shows a full bank."""
    deals = [event for event in record.events if event["type"] == "deal"]
    game = StackedGame(
        [(*(card for hand in deal["hands"] for card in hand), *deal["talon"]) for deal in deals],
        rules=rules,
        level_and_starter=(deals[0]["levels"][0], deals[0]["starter"]) if format == "deal" else None,
    )
    requests = Requests(game)
    decided_at = deque(record.decided_at)
    move_ms, bank_ms = milliseconds(clock.move), milliseconds(clock.bank)

    def happened(kind: str, decision: int) -> bool:
        due = (
            bool(decided_at) and decided_at[0] == decision and record.events[len(game.events)]["type"] == kind
        )
        if due:
            decided_at.popleft()
        return due

    def repeat_faults(decision: int) -> None:
        while happened("fault", decision):
            game.events.append(record.events[len(game.events)])

    for other in range(4):
        request = start_request(requests, other, record.seeds[other], clock, clock.start)
        if other == seat:
            yield request
    repeat_faults(BEFORE_ANY_DECISION)
    for decision in range(decisions):
        if game.turn == seat:
            yield requests.decision(move_ms + bank_ms)
        if forfeiter is not None and decision == decisions - 1:
            break
        repeat_faults(decision)
        if game.phase == "declare" and not happened("declare", decision):
            game.apply(())
        else:
            move = record.events[len(game.events)]
            game.apply([*move["cards"], *move.get("withdrawn", ())])
    if seat in record.ended:
        yield requests.end(seat, move_ms, forfeiter)
