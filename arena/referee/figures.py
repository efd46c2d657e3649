"""The figures of a game, counted once from its events so that tables never read a record."""

from collections.abc import Iterable

from arena.referee.record import SeatFigures
from arena.tractor import Trump, shape
from arena.tractor.record import Event


def deal_worth(starter: int, levels_before: Iterable[int], score: Event) -> int:
    """For team 0: the winners' gain in levels, plus 1 if they won as attackers; negative if it lost."""
    winners = score["starter"] % 2
    worth: int = sum(score["levels"]) - sum(levels_before) + (winners != starter % 2)
    return -worth if winners else worth


def count_figures(events: Iterable[Event], seats: list[SeatFigures]) -> list[int]:
    """Add what happened to the seats' figures, and return the worth of each finished deal for team 0."""
    worths = []
    trump, starter, leader, levels = Trump(None, None), 0, 0, (0, 0)
    for event in events:
        kind = event["type"]
        if kind == "play":
            if event["seat"] != leader:
                continue
            failed = "withdrawn" in event
            if failed or (len(event["cards"]) > 1 and shape(event["cards"], trump) == "throw"):
                seats[leader].throws += 1
                seats[leader].failed_throws += failed
        elif kind == "trick":
            leader = event["winner"]
        elif kind == "deal":
            levels = event["levels"]
        elif kind == "trump":
            trump = Trump(event["rank"], event["suit"])
            starter = leader = event["starter"]
        elif kind == "score":
            worths.append(deal_worth(starter, levels, event))
            _count_deal(event, seats, starter, leader)
    return worths


def _count_deal(score: Event, seats: list[SeatFigures], starter: int, last_winner: int) -> None:
    seats[starter].deals_declared += 1
    seats[starter].deals_held += score["starter"] % 2 == starter % 2
    attacker = seats[(starter + 1) % 4]
    attacker.deals_attacked += 1
    attacker.attack_points += score["points"]
    if last_winner % 2 != starter % 2:
        seats[starter].talons_lost += 1
        seats[last_winner].talons_won += 1
