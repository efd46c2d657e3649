"""The leaderboard in each of its styles."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from arena.ratings.deciding import Decision
from arena.ratings.ledger import Score
from arena.report.faults import as_typed
from arena.report.notes import closing_notes, decision_notes, legend
from arena.report.spreadsheet import spreadsheet
from arena.report.tables import WIDTH, Output, csv_table, narrow_table, text_table, with_notes
from arena.results.standings import Row, Standings

_CSV_COLUMNS = (
    *("rank", "name", "elo", "elo_low", "elo_high", "games", "wins", "losses", "draws", "levels_per_deal"),
    *("faults", "ms_per_move", "levels_low", "levels_high", "bound", "better_than_next"),
)
# After a crosstable's columns, whose places scripts may count on.
_LAST_COLUMNS = ("path", "entry", "version", "current", "rank_low", "rank_high", "cpu_ms_per_move")
_NAME_COLUMN = 2


def render_leaderboard(
    standings: Standings, style: str, crosstable: bool, decision: Decision | None = None
) -> Output:
    notes = [*(decision_notes(decision) if decision else ()), *closing_notes(standings)]
    if style == "json":
        document = leaderboard_json(standings, crosstable)
        if decision:
            document["decision"] = {
                "settled": not decision.open,
                "places": decision.places,
                "equal": decision.equals,
                "open": decision.open,
            }
        return with_notes(json.dumps(document, indent=2), notes, style)
    if style == "csv":
        return with_notes(_csv(standings, crosstable), notes, style)
    if style == "excel":
        return with_notes(spreadsheet(standings), notes, style)
    tables = [_table(standings, style), *([_crosstable(standings, style)] if crosstable else [])]
    return with_notes("\n\n".join(tables), [*legend(standings), *notes], style)


def live_table(standings: Standings) -> str:
    return _table(standings, "table")


def leaderboard_json(standings: Standings, crosstable: bool = False) -> dict[str, Any]:
    document = {
        "by": standings.by,
        "games": standings.games,
        "deals": standings.deals,
        "decisions": standings.decisions,
        "rules": standings.settings.conditions.rules.as_dict(),
        "bots": [_first_fields(row) | _last_fields(row) for row in standings.rows],
        "excluded": [vars(bot) for bot in standings.excluded],
        "groups": standings.groups,
    }
    if crosstable:
        names = [row.name for row in standings.rows]
        scores = standings.crosstable
        document["crosstable"] = {
            a: {b: vars(scores[a, b]) for b in names if (a, b) in scores} for a in names
        }
    return document


def _first_fields(row: Row) -> dict[str, object]:
    rating, levels = row.rating, row.levels_per_deal
    values = (
        *(row.rank, row.name, round(rating.elo, 1), round(rating.low, 1), round(rating.high, 1)),
        *(row.score.games, row.score.wins, row.score.losses, row.score.draws, round(levels.value, 4)),
        *(row.faults, round(row.ms_per_move, 3), round(levels.low, 4), round(levels.high, 4), row.bound),
        row.better_than_next and round(row.better_than_next, 4),
    )
    return dict(zip(_CSV_COLUMNS, values, strict=True))


def _last_fields(row: Row) -> dict[str, object]:
    bot = row.bot
    values = (
        *(as_typed(Path(bot.path)), bot.entry, bot.version, bool(bot.active), row.rank_low, row.rank_high),
        row.cpu_ms_per_move and round(row.cpu_ms_per_move, 3),
    )
    return dict(zip(_LAST_COLUMNS, values, strict=True))


def _csv(standings: Standings, crosstable: bool) -> str:
    opponents = [row.name for row in standings.rows] if crosstable else []
    rows = [
        [
            *_first_fields(row).values(),
            *(_points(standings.crosstable.get((row.name, name))) for name in opponents),
            *_last_fields(row).values(),
        ]
        for row in standings.rows
    ]
    return csv_table([*_CSV_COLUMNS, *(f"vs {name}" for name in opponents), *_LAST_COLUMNS], rows)


def _points(score: Score | None) -> str:
    """Not 7-3, which a spreadsheet takes for a date."""
    return f"{score.wins + score.draws / 2:g} of {score.games}" if score else ""


def _table(standings: Standings, style: str) -> str:
    rows = standings.rows
    any_draws = any(row.score.draws for row in rows)

    def if_played(cells: Sequence[str]) -> list[str]:
        return [cell if row.score.games else "-" for row, cell in zip(rows, cells, strict=True)]

    columns = {
        "rank": if_played([str(row.rank) for row in rows]),
        "could be": if_played([_span(row.rank_low, row.rank_high) for row in rows]),
        "bot": [_marked(row.name, standings) for row in rows],
        "Elo": if_played([f"{row.rating.elo:z.0f}" for row in rows]),
        "95% interval": if_played(list(map(_interval, rows))),
        "won-lost" + "-drawn" * any_draws: [_won_lost(row.score, any_draws) for row in rows],
    }
    if any(row.faults for row in rows):
        columns["faults"] = [str(row.faults) for row in rows]
    columns["ms/move"] = if_played([_milliseconds(row.ms_per_move) for row in rows])
    if any(row.cpu_ms_per_move is not None for row in rows):
        columns["CPU"] = [_milliseconds(row.cpu_ms_per_move) for row in rows]
    cells = list(zip(*columns.values(), strict=True))
    if style == "table":
        return narrow_table(list(columns), cells, _NAME_COLUMN)
    return text_table(list(columns), cells, style, left=[_NAME_COLUMN])


def _marked(name: str, standings: Standings) -> str:
    return f"{name} ({standings.marks[name]})" if name in standings.marks else name


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"


def _interval(row: Row) -> str:
    """After a sweep, wins set no limit on the far side."""
    low, high = f"{row.rating.low:z.0f}", f"{row.rating.high:z.0f}"
    bound = row.bound if low != high else None
    return {"lower": f"over {low}", "upper": f"under {high}", None: f"{low} to {high}"}[bound]


def _milliseconds(time: float | None) -> str:
    return "-" if time is None else f"{time:.2f}" if time < 10 else f"{time:.0f}"


def _won_lost(score: Score, with_draws: bool) -> str:
    return f"{score.wins}-{score.losses}" + f"-{score.draws}" * with_draws


def _crosstable(standings: Standings, style: str) -> str:
    def cell(row: Row, opponent: Row) -> str:
        score = standings.crosstable.get((row.name, opponent.name))
        return _won_lost(score, score.draws > 0) if score else "·"

    rows = standings.rows
    # Not ranks, which bots can share.
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    cells = [
        [number, row.name, *(cell(row, opponent) for opponent in rows)]
        for number, row in zip(numbers, rows, strict=True)
    ]
    named, numbered = (
        text_table(["row", "won-lost against", *headers], cells, style, left=[1])
        for headers in ([row.name for row in rows], numbers)
    )
    fits = len(rows) <= 8 if style == "markdown" else cell_len(named.partition("\n")[0]) <= WIDTH
    return named if fits else numbered
