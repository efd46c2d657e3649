"""The verdict of a match."""

import json

from arena.ratings.chain import elo_gap
from arena.ratings.means import Estimate
from arena.ratings.sequential import MatchTest
from arena.report.leaderboard import describe_rules, file_note, trouble_notes
from arena.report.tables import Note, Output, csv_table, markdown_text, text_table, with_notes
from arena.results.standings import Standings
from arena.text import counted, printable


def render_match(a: str, b: str, test: MatchTest, chance: float, standings: Standings, style: str) -> Output:
    """All from A's side. `chance` is A's to win a whole game."""
    rows = {row.name: row for row in standings.rows}
    levels, points, rules = test.levels, test.points, standings.settings.conditions.rules
    notes = [*trouble_notes(standings), file_note(standings)]
    figures = {
        "verdict": test.verdict or "undecided",
        "deals": test.count,
        **_fields("levels", levels, 4),
        **_fields("points", points, 2),
        "game_win_chance": round(chance, 4),
        "elo": round(elo_gap(chance), 1),
    }
    if style == "json":
        return with_notes(json.dumps(figures, indent=2), notes, style)
    if style == "csv":
        return with_notes(csv_table(list(figures), [figures.values()]), notes, style)
    cells = [["levels per deal", *_spell(levels, 3)], ["points per deal", *_spell(points, 1)]]
    table = text_table([f"{a} less {b}", "estimate", "95% interval"], cells, style, left=[0])
    effort = [
        f"{name}: {rows[name].ms_per_move:.2f} ms a move by the clock, {counted(rows[name].faults, 'fault')}"
        for name in (a, b)
    ]
    summary = [
        Note(f"In whole games {a} would win {_share(chance)}, if these deals are typical."),
        Note(f"{counted(test.count, 'deal')}, each played twice, {describe_rules(rules)}."),
        Note(f"{'; '.join(effort)}."),
    ]
    escape = markdown_text if style == "markdown" else printable
    return with_notes(f"{escape(_verdict(a, b, test))}\n\n{table}", [*summary, *notes], style)


def estimate_so_far(test: MatchTest) -> str:
    value, interval = _spell(test.levels, 3)
    return f"{value} levels a deal ({interval}), {test.points.value:+z.1f} points" if test.count else ""


def _verdict(a: str, b: str, test: MatchTest) -> str:
    if test.verdict in ("better", "worse"):
        return f"Verdict: {a} is {test.verdict} than {b}."
    if test.verdict == "equal":
        return f"Verdict: {a} and {b} are equal, to within {test.margin:g} levels a deal."
    return f"Verdict: undecided after {counted(test.count, 'deal')}; more deals can settle it."


def _share(chance: float) -> str:
    """Near certainty, the Elo gap rests on the rarest results and says little."""
    if chance > 0.99:
        return "over 99% (+800 Elo or more)"
    if chance < 0.01:
        return "under 1% (-800 Elo or less)"
    return f"about {chance:.0%} ({round(elo_gap(chance), -1):+z.0f} Elo)"


def _fields(unit: str, estimate: Estimate, digits: int) -> dict[str, float]:
    names = (f"{unit}_per_deal", f"{unit}_low", f"{unit}_high")
    return {name: round(value, digits) for name, value in zip(names, estimate, strict=True)}


def _spell(estimate: Estimate, digits: int) -> tuple[str, str]:
    value, low, high = (f"{number:+z.{digits}f}" for number in estimate)
    return value, f"{low} to {high}"
