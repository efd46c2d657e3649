"""The leaderboard in its four styles."""

import json
from pathlib import Path
from typing import Any

from arena.report.faults import as_typed, fault_note
from arena.report.tables import Note, Output, csv_table, text_table, with_notes
from arena.results.reader import Bot
from arena.results.standings import Row, Score, Standings
from arena.text import counted, listed, shorten
from arena.tractor import CLASSIC, MODERN, Rules

# Below this chance of being better than the next, the 95% interval of the gap between two bots holds zero.
SEPARATED = 0.975

_BOUND_SIGNS = {"lower": "≥", "upper": "≤", None: ""}
_CSV_COLUMNS = (
    *("rank", "name", "elo", "elo_low", "elo_high", "games", "wins", "losses", "draws", "levels_per_deal"),
    *("faults", "ms_per_move", "levels_low", "levels_high", "bound", "better_than_next"),
)
_PROGRAM_COLUMNS = ("path", "entry", "version", "current")


def render_leaderboard(standings: Standings, style: str, crosstable: bool) -> Output:
    notes = [*_doubts(standings), *trouble_notes(standings), Note(_totals(standings)), file_note(standings)]
    if style == "json":
        return with_notes(json.dumps(leaderboard_json(standings, crosstable), indent=2), notes, style)
    if style == "csv":
        return with_notes(_csv(standings, crosstable), notes, style)
    tables = [_table(standings, style), *([_crosstable(standings, style)] if crosstable else [])]
    return with_notes("\n\n".join(tables), [*_legend(standings), *notes], style)


def live_table(standings: Standings) -> str:
    return _table(standings, "table")


def leaderboard_json(standings: Standings, crosstable: bool = False) -> dict[str, Any]:
    document = {
        "games": standings.games,
        "deals": standings.deals,
        "decisions": standings.decisions,
        "rules": standings.settings.conditions.rules.as_dict(),
        "bots": [_row_json(row) | _program_json(row.bot) for row in standings.rows],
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


def describe_rules(rules: Rules) -> str:
    if rules in (CLASSIC, MODERN):
        return f"{rules.name} rules"
    classic = CLASSIC.as_dict()
    changes = [
        f"{key} = {json.dumps(value)}" for key, value in rules.as_dict().items() if value != classic[key]
    ]
    return f"rules {rules.name} ({', '.join(changes[1:]) or 'as classic'})"


def trouble_notes(standings: Standings) -> list[Note]:
    notes = []
    for bot in standings.excluded:
        reason, *evidence = bot.reason.split("\n")
        notes.append(Note(f"Excluded: {bot.name}: {reason}", evidence))
    notes += [
        Note(f"Warning: {row.name}: {text}") for row in standings.rows if (text := mixed_warning(row.bot))
    ]
    return notes + [
        fault_note(standings.path, standings.settings, fault, "First fault of")
        for fault in standings.first_faults
    ]


def mixed_warning(bot: Bot) -> str | None:
    if not bot.changed_in_play:
        return None
    return (
        f"{listed(bot.changed_in_play)} changed during a run, so its games may be those of two programs. "
        "Continue the run to rate it afresh; if the bot changes that itself, list it as `scratch` in "
        "bot.toml."
    )


def file_note(standings: Standings) -> Note:
    return Note(f"Results: {standings.path}")


def _row_json(row: Row) -> dict[str, Any]:
    rating, levels = row.rating, row.levels_per_deal
    values = (
        *(row.rank, row.name, round(rating.elo, 1), round(rating.low, 1), round(rating.high, 1)),
        *(row.score.games, row.score.wins, row.score.losses, row.score.draws, round(levels.value, 4)),
        *(row.faults, round(row.ms_per_move, 3), round(levels.low, 4), round(levels.high, 4), row.bound),
        row.better_than_next and round(row.better_than_next, 4),
    )
    return dict(zip(_CSV_COLUMNS, values, strict=True))


def _program_json(bot: Bot) -> dict[str, object]:
    values = (as_typed(Path(bot.path)), bot.entry, bot.version, bool(bot.active))
    return dict(zip(_PROGRAM_COLUMNS, values, strict=True))


def _csv(standings: Standings, crosstable: bool) -> str:
    opponents = [row.name for row in standings.rows] if crosstable else []
    rows = [
        [
            *_row_json(row).values(),
            *(_points(standings.crosstable.get((row.name, name))) for name in opponents),
            *_program_json(row.bot).values(),
        ]
        for row in standings.rows
    ]
    return csv_table([*_CSV_COLUMNS, *(f"vs {name}" for name in opponents), *_PROGRAM_COLUMNS], rows)


def _points(score: Score | None) -> str:
    """Not 7-3, which a spreadsheet takes for a date."""
    return f"{score.wins + score.draws / 2:g} of {score.games}" if score else ""


def _table(standings: Standings, style: str) -> str:
    any_draws = any(row.score.draws for row in standings.rows)
    headers = ["rank", "bot", "Elo", "95% interval", "above next", "games", "won-lost" + "-drawn" * any_draws]
    rows = [_cells(row, any_draws) for row in standings.rows]
    return text_table([*headers, "levels/deal", "faults", "ms/move"], rows, style, left=[1])


def _cells(row: Row, with_draws: bool) -> list[object]:
    rating, levels = row.rating, row.levels_per_deal
    if not row.score.games:
        return [row.rank, row.name, "-", "-", "", 0, "-", "-", row.faults, "-"]
    return [
        row.rank,
        row.name,
        f"{_BOUND_SIGNS[row.bound]}{rating.elo:.0f}",
        f"{rating.low:.0f} to {rating.high:.0f}",
        _chance(row.better_than_next),
        row.score.games,
        _won_lost(row.score, with_draws),
        f"{levels.value:+.2f} ± {(levels.high - levels.low) / 2:.2f}",
        row.faults,
        f"{row.ms_per_move:.2f}",
    ]


def _chance(chance: float | None) -> str:
    if chance is None:
        return ""
    return ">99%" if chance > 0.99 else f"{chance:.0%}" if chance >= SEPARATED else f"~ {chance:.0%}"


def _won_lost(score: Score, with_draws: bool) -> str:
    return f"{score.wins}-{score.losses}" + f"-{score.draws}" * with_draws


def _crosstable(standings: Standings, style: str) -> str:
    def cell(row: Row, opponent: Row) -> str:
        score = standings.crosstable.get((row.name, opponent.name))
        return _won_lost(score, score.draws > 0) if score else "·"

    rows = standings.rows
    headers = [row.name if len(rows) <= 8 else str(row.rank) for row in rows]
    cells = [[row.rank, row.name, *(cell(row, opponent) for opponent in rows)] for row in rows]
    return text_table(["rank", "won-lost against", *headers], cells, style, left=[1])


def _legend(standings: Standings) -> list[Note]:
    played = [row for row in standings.rows if row.score.games]
    notes = []
    if any(row.better_than_next is not None and row.better_than_next < SEPARATED for row in played):
        notes.append(
            Note(
                "~ These games do not separate this bot from the next; the figure is its chance to be better."
            )
        )
    if any(row.bound for row in played):
        notes.append(Note("≥ ≤ A clean sweep, won or lost: the rating is only a bound."))
    return notes


def _doubts(standings: Standings) -> list[Note]:
    if len(standings.groups) < 2:
        return []
    groups = [shorten(", ".join(group), 300) for group in standings.groups]
    return [Note("These groups never met, so ratings do not compare across them:", groups)]


def _totals(standings: Standings) -> str:
    settings = standings.settings
    facts = [counted(standings.games, "game"), counted(standings.deals, "deal")]
    facts.append(describe_rules(settings.conditions.rules))
    if settings.partners == "mixed":
        facts.append("mixed partners")
    return f"{', '.join(facts)}."
