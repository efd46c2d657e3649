"""The rows that ratings are made from: each deal, and their sums for a game."""

import sqlite3
from collections.abc import Sequence

from arena.ratings.luck import Dealt, luck_of
from arena.referee.record import DealResult
from arena.results.packing import Deck
from arena.results.rows import insert
from arena.tractor.worth import margin


def store_deals(
    database: sqlite3.Connection,
    game: int,
    deals: Sequence[DealResult],
    decks: Sequence[Deck],
    forfeiter: int | None,
    *,
    with_luck: bool,
) -> None:
    """Luck is stored to a hundredth of a point, so that a file gives the same table wherever it is read."""
    given = [Dealt(deck, rank, starter) for deck, rank, starter in decks if starter is not None]
    lucks = [0.0] * len(decks)
    if with_luck and given:
        lucks[len(decks) - len(given) :] = luck_of(given).round(2).tolist()
    rows = [{"game": game, **deal._asdict(), "luck": luck} for deal, luck in zip(deals, lucks, strict=False)]
    insert(database, "deals", rows)

    margins = [margin(deal.points) * _side(deal.starter) for deal in deals]
    if forfeiter is not None:
        margins.append(-margin(None) * _side(forfeiter))
    sums = dict.fromkeys(
        ("declared0", "margin0", "declared1", "margin1", "margin_before_roles", "squares"), 0.0
    )
    for for_team_0, luck, (_, _, starter) in zip(margins, lucks, decks, strict=False):
        if starter is None:
            sums["margin_before_roles"] += for_team_0
        else:
            sums[f"declared{starter % 2}"] += 1
            sums[f"margin{starter % 2}"] += for_team_0 * _side(starter) - luck
            sums["squares"] += for_team_0**2
    rounded = {name: round(total, 2) for name, total in sums.items()}
    insert(database, "scores", [{"game": game, "deals": len(margins), **rounded}])


def _side(seat: int) -> int:
    return -1 if seat % 2 else 1
