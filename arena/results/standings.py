"""The leaderboard as numbers, from the summaries of games; no record is read."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.ratings.means import Estimate, ratio_interval
from arena.ratings.ranking import Rating, Tally, rate
from arena.results.reader import Bot, Results, sql_ids
from arena.results.settings import Settings
from arena.submissions.errors import Excluded
from arena.submissions.examples import known_name
from arena.text import shorten


@dataclass
class Score:
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    def add(self, wins: int, losses: int, draws: int) -> None:
        self.wins += wins
        self.losses += losses
        self.draws += draws


@dataclass
class Row:
    """`bound` is "lower" or "upper" after a clean sweep. `better_than_next` is None in the last row."""

    rank: int
    name: str
    bot: Bot
    rating: Rating
    bound: str | None
    better_than_next: float | None
    score: Score
    levels_per_deal: Estimate
    faults: int
    ms_per_move: float


class FirstFault(NamedTuple):
    bot: Bot
    game: int
    seat: int
    kind: str
    detail: str


@dataclass
class Standings:
    """Of rated games only. `crosstable[a, b]` is a's score against b, if they met."""

    path: Path
    settings: Settings
    games: int
    deals: int
    decisions: int
    rows: list[Row]
    crosstable: dict[tuple[str, str], Score]
    groups: list[list[str]]
    excluded: list[Excluded]
    first_faults: list[FirstFault]


class PairTotals(NamedTuple):
    """So many pairs with the same seats and the same score. All is from the side of seats 0 and 2."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    games: int
    wins: int
    draws: int
    pairs: int
    decisions: int
    # Over these pairs, with x a pair's worth and n its deals: the sums of x, n, x², xn and n².
    sums: tuple[int, ...]


def pair_totals(results: Results, unrated: Sequence[Bot]) -> list[PairTotals]:
    ids = sql_ids(unrated)
    rows = results.database.execute(f"""
        SELECT seat0, seat2, seat1, seat3, games, wins, draws, count(*), sum(decisions),
               sum(x), sum(n), sum(x * x), sum(x * n), sum(n * n)
        FROM (
            SELECT pair, count(*) AS games, sum(winner IS 1 - game % 2) AS wins, sum(winner IS NULL) AS draws,
                   sum(decisions) AS decisions, sum((game % 2 * 2 - 1) * worth) AS x, sum(deals) AS n
            FROM games GROUP BY pair
        ) JOIN pairs USING (pair)
        WHERE seat0 NOT IN {ids} AND seat1 NOT IN {ids} AND seat2 NOT IN {ids} AND seat3 NOT IN {ids}
        GROUP BY seat0, seat2, seat1, seat3, games, wins, draws""")
    return [PairTotals(_team(*row[:2]), _team(*row[2:4]), *row[4:9], row[9:]) for row in rows]  # type: ignore[call-arg]


def tallies(totals: Sequence[PairTotals], bots: dict[int, Bot]) -> list[Tally]:
    def labels(team: tuple[int, ...]) -> tuple[str, ...]:
        return tuple([bots[bot].label for bot in team])

    return [
        Tally(
            labels(total.first), labels(total.second), total.games, total.wins + total.draws / 2, total.pairs
        )
        for total in totals
    ]


def read_standings(results: Results, *, anchor: str | None = None, without: Sequence[str] = ()) -> Standings:
    bots = results.bots()
    reasons = {bot: f"benched: {bot.benched_for}" for bot in bots.values() if bot.benched_for}
    reasons |= {bot: "disqualified with --without" for name in without for bot in results.bots_called(name)}
    totals = pair_totals(results, list(reasons))
    ledger = _Ledger(totals)
    rated = {
        bot.label: bot.id
        for bot in bots.values()
        if bot not in reasons and (bot.active or bot.id in ledger.scores)
    }
    anchor = anchor and known_name(anchor, rated)
    if anchor is not None and anchor not in rated:
        raise ArenaError(
            f"--anchor {anchor!r} is not in the table; choose from {shorten(', '.join(rated), 300)}"
        )
    table = rate(list(rated), tallies(totals, bots), anchor=anchor)
    effort = _effort(results, list(reasons))
    # A bot without games has the middle rating for want of any other, and has earned no place by it.
    names = sorted(table.ratings, key=lambda name: rated[name] not in ledger.scores)
    rows = []
    for rank, name in enumerate(names, 1):
        moves, seconds, faults = effort.get(rated[name], (0, 0.0, 0))
        rows.append(
            Row(
                rank=rank,
                name=name,
                bot=bots[rated[name]],
                rating=table.ratings[name],
                bound=table.bounds.get(name),
                better_than_next=table.chance_better(name, names[rank]) if rank < len(names) else None,
                score=ledger.scores.get(rated[name], Score()),
                levels_per_deal=ratio_interval(*ledger.worth[rated[name]]),
                faults=faults,
                ms_per_move=1000 * seconds / max(moves, 1),
            )
        )
    return Standings(
        path=results.path,
        settings=results.settings,
        games=sum(total.games * total.pairs for total in totals),
        deals=sum(total.sums[1] for total in totals),
        decisions=sum(total.decisions for total in totals),
        rows=rows,
        crosstable={(bots[a].label, bots[b].label): score for (a, b), score in ledger.crosstable.items()},
        groups=table.groups,
        excluded=results.excluded() + [Excluded(bot.label, reason) for bot, reason in reasons.items()],
        first_faults=_first_faults(results, bots),
    )


class _Ledger:
    """The totals of pairs, credited to each bot that played in them."""

    def __init__(self, totals: Sequence[PairTotals]) -> None:
        self.scores: dict[int, Score] = defaultdict(Score)
        self.crosstable: dict[tuple[int, int], Score] = defaultdict(Score)
        self.worth: dict[int, list[int]] = defaultdict(lambda: [0] * 6)
        for total in totals:
            wins, draws = total.wins * total.pairs, total.draws * total.pairs
            losses = total.games * total.pairs - wins - draws
            x, n, xx, xn, nn = total.sums
            self._credit(total.first, total.second, (wins, losses, draws), (total.pairs, x, n, xx, xn, nn))
            self._credit(total.second, total.first, (losses, wins, draws), (total.pairs, -x, n, xx, -xn, nn))

    def _credit(
        self, team: Sequence[int], opponents: Sequence[int], score: tuple[int, int, int], sums: Sequence[int]
    ) -> None:
        for bot in team:
            self.scores[bot].add(*score)
            self.worth[bot] = list(map(operator.add, self.worth[bot], sums))
            for opponent in opponents:
                self.crosstable[bot, opponent].add(*score)


def _team(first: int, partner: int) -> tuple[int, ...]:
    return (first,) if first == partner else (first, partner)


def _effort(results: Results, unrated: Sequence[Bot]) -> dict[int, tuple[int, float, int]]:
    """By bot: its moves, their seconds and its faults."""
    rated = f"game NOT IN (SELECT game FROM seats WHERE bot IN {sql_ids(unrated)})" if unrated else "1"
    query = f"SELECT bot, sum(moves), sum(seconds), sum(faults) FROM seats WHERE {rated} GROUP BY bot"
    return {row[0]: row[1:] for row in results.database.execute(query)}


def _first_faults(results: Results, bots: dict[int, Bot]) -> list[FirstFault]:
    # Beside min(), SQLite takes the other columns from the row that has the minimum.
    rows = results.database.execute("""
        SELECT bot, min(4 * game + seat), game, seat, first_fault_kind, first_fault_detail
        FROM seats JOIN listed_games USING (game) WHERE faults > 0 GROUP BY bot ORDER BY 2""")
    return [FirstFault(bots[row[0]], *row[2:]) for row in rows]
