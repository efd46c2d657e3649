"""The figures of a game, counted once from its events so that tables never read a record."""

from arena.referee.record import DealResult, SeatFigures
from arena.tractor import shape
from arena.tractor.events import ScoreEvent
from arena.tractor.record import Record
from arena.tractor.replay import Position, replay
from arena.tractor.worth import worth_to_team_0


def deal_worth(position: Position, score: ScoreEvent) -> int:
    return worth_to_team_0(position.levels, position.starter, score)


def deal_results(record: Record) -> list[DealResult]:
    return count_figures(record, [SeatFigures() for _ in range(4)])


def count_figures(record: Record, seats: list[SeatFigures]) -> list[DealResult]:
    """Add what happened to the seats' figures, and return the result of each finished deal."""
    deals = []
    for position, event in replay(record):
        if event["type"] == "play":
            if position.trick:
                continue
            failed = "withdrawn" in event
            if failed or (len(event["cards"]) > 1 and shape(event["cards"], position.trump) == "throw"):
                seats[position.leader].throws += 1
                seats[position.leader].failed_throws += failed
        elif event["type"] == "score":
            deals.append(_result(position, event))
            _count_deal(event, seats, position.starter, position.leader)
    return deals


def _result(position: Position, score: ScoreEvent) -> DealResult:
    return DealResult(
        number=position.number,
        redeals=position.redeals,
        rank=position.rank,
        first_drawer=position.first_drawer,
        starter=position.starter,
        suit=position.trump.suit,
        points=score["points"],
        worth=deal_worth(position, score),
    )


def _count_deal(score: ScoreEvent, seats: list[SeatFigures], starter: int, last_winner: int) -> None:
    seats[starter].deals_declared += 1
    seats[starter].deals_held += score["starter"] % 2 == starter % 2
    attacker = seats[(starter + 1) % 4]
    attacker.deals_attacked += 1
    attacker.attack_points += score["points"]
    if last_winner % 2 != starter % 2:
        seats[starter].talons_lost += 1
        seats[last_winner].talons_won += 1
