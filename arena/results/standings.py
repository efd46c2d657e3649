"""The leaderboard as numbers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.ratings.by_deals import Contradiction, contradictions, rate_by_deals
from arena.ratings.ledger import Score, crosstable_of, levels_of, scores_of
from arena.ratings.means import Estimate
from arena.ratings.played import Played
from arena.ratings.ranking import Rating, RatingTable, rate
from arena.ratings.ranks import places_in
from arena.results.people import Entrant, read_people, read_stored_roster
from arena.results.reader import Bot, Results
from arena.results.roll import Submission, read_hand_ins
from arena.results.settings import Settings
from arena.results.totals import Effort, FirstFault, read_efforts, read_first_faults, read_played
from arena.submissions.errors import Excluded
from arena.text import shorten


@dataclass
class Row:
    """`rank_low` and `rank_high` are the best and the worst rank that it may truly have.

    `bound` is "lower" or "upper" where only wins are rated, after a clean sweep. `better_than_next` is None
    in the last row, and `cpu_ms_per_move` where that was not measured.
    """

    rank: int
    rank_low: int
    rank_high: int
    name: str
    bot: Bot
    rating: Rating
    bound: str | None
    better_than_next: float | None
    score: Score
    levels_per_deal: Estimate
    faults: int
    ms_per_move: float
    cpu_ms_per_move: float | None


@dataclass
class Standings:
    """Of rated games only. `crosstable[a, b]` is a's score against b, if they met.

    `table` rates every version. If only the `current` ones are wanted, the lists leave the others out.
    `marks` says of each version that is not current whether it was "replaced", "excluded" or "removed".
    """

    path: Path
    settings: Settings
    by: str
    current: bool
    games: int
    pairs: int
    deals: int
    decisions: int
    table: RatingTable
    rows: list[Row]
    marks: dict[str, str]
    groups: list[list[str]]
    crosstable: dict[tuple[str, str], Score]
    forfeiters: list[str]
    contradictions: list[Contradiction]
    excluded: list[Excluded]
    first_faults: list[FirstFault]
    hand_ins: list[Submission]
    people: list[Entrant]
    other_ids: dict[str, tuple[str, ...]]


def read_standings(
    results: Results,
    *,
    by: str | None = None,
    anchor: str | None = None,
    without: Sequence[str] = (),
    current: bool = False,
) -> Standings:
    settings, bots = results.settings, results.bots()
    by = by or settings.default_by
    reasons = {bot: f"benched: {bot.benched_for}" for bot in bots.values() if bot.benched_for}
    reasons |= {bot: "disqualified with --without" for name in without for bot in results.bots_called(name)}
    efforts = read_efforts(results, reasons)
    rated = [bot for bot in bots.values() if bot not in reasons and (bot.active or bot.id in efforts)]
    names = [bot.label for bot in rated]
    anchor = anchor and results.label_of(anchor, names)
    if anchor is not None and anchor not in names:
        raise ArenaError(
            f"--anchor {anchor!r} is not in the table; choose from {shorten(', '.join(names), 300)}"
        )
    played = read_played(results, rated, with_scores=by == "deals")
    table = rate_played(names, played, settings, by, anchor)
    refused = results.excluded()
    marks = {bot.label: _mark(bot, refused) for bot in bots.values() if not bot.active}
    hidden = marks.keys() if current else set()
    groups = [[name for name in group if name not in hidden] for group in table.groups]
    forfeiters = [names[bot] for bot in sorted(set(played.bots[played.forfeits].tolist()))]
    doubted = contradictions(table, played) if by == "deals" and settings.whole_games else []
    unrated = [Excluded(bot.label, reason) for bot, reason in reasons.items() if bot.label not in hidden]
    return Standings(
        path=results.path,
        settings=settings,
        by=by,
        current=current,
        games=len(played),
        pairs=len(played.first_of_pair),
        deals=int(played.deals.sum()),
        decisions=int(played.decisions.sum()),
        table=table,
        rows=rows_of(rated, played, table, efforts, whole_games=settings.whole_games, unranked=hidden),
        marks=marks,
        groups=list(filter(None, groups)),
        crosstable=crosstable_of(names, played),
        forfeiters=[name for name in forfeiters if name not in hidden],
        contradictions=[one for one in doubted if one.name not in hidden],
        excluded=refused + unrated,
        first_faults=[fault for fault in read_first_faults(results) if fault.bot.label not in hidden],
        hand_ins=read_hand_ins(results),
        people=read_people(results),
        other_ids={person.id: person.other_ids for person in read_stored_roster(results)},
    )


def _mark(bot: Bot, refused: Sequence[Excluded]) -> str:
    if bot.label != bot.name:
        return "replaced"
    return "excluded" if any(one.name == bot.name for one in refused) else "removed"


def rate_played(
    names: Sequence[str], played: Played, settings: Settings, by: str, anchor: str | None = None
) -> RatingTable:
    if by == "games":
        return rate(names, played.tallies(names), anchor=anchor)
    return rate_by_deals(
        names, played, settings.conditions.rules, whole_games=settings.whole_games, anchor=anchor
    )


def rows_of(
    bots: Sequence[Bot],
    played: Played,
    table: RatingTable,
    efforts: Mapping[int, Effort],
    *,
    whole_games: bool,
    unranked: Collection[str] = (),
) -> list[Row]:
    """Best first. `played` numbers the bots by their place in `bots`."""
    number = {bot.label: at for at, bot in enumerate(bots)}
    scores, levels = scores_of(played, len(bots)), levels_of(played, len(bots), whole_games=whole_games)
    rows = []
    for place in places_in(table, {name for name, at in number.items() if scores[at].games}, unranked):
        at = number[place.name]
        effort = efforts.get(bots[at].id, Effort())
        rows.append(
            Row(
                **place._asdict(),
                bot=bots[at],
                rating=table.ratings[place.name],
                bound=table.bounds.get(place.name),
                score=scores[at],
                levels_per_deal=levels[at],
                faults=effort.faults,
                ms_per_move=1000 * effort.seconds / max(effort.moves, 1),
                cpu_ms_per_move=1000 * effort.cpu_seconds / effort.cpu_moves if effort.cpu_moves else None,
            )
        )
    return rows
