"""The verdict of a match."""

import json
from typing import NamedTuple

from arena.ratings.means import Estimate
from arena.ratings.sequential import MatchTest
from arena.report.notes import describe_rules, file_note, forfeits_text, trouble_notes
from arena.report.tables import Note, Output, csv_table, markdown_text, text_table, with_notes
from arena.results.standings import Row, Standings
from arena.text import counted, printable

# An Elo is shown once it has this many deals, and an interval that leaves out 0 or is no wider than this.
_FEWEST_DEALS = 5
_WIDEST_INTERVAL = 1600


class Outcome(NamedTuple):
    """All from A's side. `elo` is its lead in the leaderboard of the same file, by deals."""

    a: str
    b: str
    test: MatchTest
    elo: Estimate

    @classmethod
    def of(cls, a: str, b: str, test: MatchTest, standings: Standings) -> "Outcome":
        return cls(a, b, test, test.at_any_time(standings.table.gap(a, b), test.count))

    @property
    def chance(self) -> float:
        """To win a whole game."""
        return float(1 / (1 + 10 ** (-self.elo.value / 400)))

    @property
    def elo_says_something(self) -> bool:
        _, low, high = self.elo
        return self.test.count >= _FEWEST_DEALS and (low > 0 or high < 0 or high - low <= _WIDEST_INTERVAL)

    @property
    def heading(self) -> str:
        return f"{self.a} less {self.b}" if len(self.a + self.b) <= 30 else "first less second"

    def verdict(self) -> str:
        a, b, test, _ = self
        if test.verdict in ("better", "worse"):
            return f"Verdict: {a} is {test.verdict} than {b}."
        if test.verdict == "equal":
            return f"Verdict: {a} and {b} are equal, to within {test.margin:g} levels a deal."
        return f"Verdict: undecided after {counted(test.count, 'deal')}; more deals can settle it."

    def estimates(self) -> list[list[str]]:
        """Each as what it is, its value and its interval."""
        rows = [["levels per deal", *_spell(self.test.levels, 3)]]
        if self.test.scored:
            rows.append(["points per deal", *_spell(self.test.points, 1)])
        return [*rows, ["Elo", *_spell(self.elo, 0)]] if self.elo_says_something else rows


def match_fields(outcome: Outcome, standings: Standings) -> dict[str, object]:
    """For JSON."""
    bots = [
        {"name": row.name, "faults": row.faults, "ms_per_move": round(row.ms_per_move, 3)}
        for row in _rows(outcome, standings)
    ]
    return _figures(outcome) | {"results": str(standings.path), "bots": bots}


def unmet_requirement(required: str, outcome: Outcome, standings: Standings) -> str | None:
    """Why the match fails as a gate."""
    first, _ = _rows(outcome, standings)
    verdict = outcome.test.verdict or "undecided"
    if first.faults:
        return f"{first.name} had {counted(first.faults, 'fault')}"
    if verdict == "worse" or (required == "better" and verdict != "better"):
        return f"the verdict is {verdict}"
    return None


def _rows(outcome: Outcome, standings: Standings) -> list[Row]:
    return [row for name in (outcome.a, outcome.b) for row in standings.rows if row.name == name]


def _figures(outcome: Outcome) -> dict[str, object]:
    _, _, test, elo = outcome
    return {
        "verdict": test.verdict or "undecided",
        "deals": test.count,
        **_fields("levels", test.levels, 4),
        **_fields("points", test.points, 2),
        "game_win_chance": round(outcome.chance, 4),
        **{
            name: round(value, 1) + 0.0
            for name, value in zip(("elo", "elo_low", "elo_high"), elo, strict=True)
        },
    }


def render_match(outcome: Outcome, standings: Standings, style: str) -> Output:
    a, test, figures = outcome.a, outcome.test, _figures(outcome)
    notes = [*trouble_notes(standings), file_note(standings)]
    if style == "json":
        return with_notes(json.dumps(match_fields(outcome, standings), indent=2), notes, style)
    if style in ("csv", "excel"):
        return with_notes(csv_table(list(figures), [figures.values()]), notes, style)
    table = text_table([outcome.heading, "estimate", "95% interval"], outcome.estimates(), style, left=[0])
    rules = describe_rules(standings.settings.conditions.rules)
    summary = [Note(f"{counted(test.count, 'deal')}, each played twice, {rules}.")]
    if standings.forfeiters:
        summary.insert(0, Note(f"{forfeits_text(standings)} Points leave those deals out.", wraps=True))
    elif outcome.elo_says_something:
        in_games = f"In whole games {a} would win {_share(outcome.chance)}, if these deals are typical."
        summary.insert(0, Note(in_games, wraps=True))
    summary += [Note(_effort(row)) for row in _rows(outcome, standings)]
    escape = markdown_text if style == "markdown" else printable
    return with_notes(f"{escape(outcome.verdict())}\n\n{table}", [*summary, *notes], style)


def estimate_so_far(test: MatchTest) -> str:
    value, interval = _spell(test.levels, 3)
    return f"{value} levels a deal ({interval}), {test.points.value:+z.1f} points" if test.count else ""


def _effort(row: Row) -> str:
    cpu = "" if row.cpu_ms_per_move is None else f" and {row.cpu_ms_per_move:.2f} of CPU"
    return f"{row.name}: {row.ms_per_move:.2f} ms a move by the clock{cpu}, {counted(row.faults, 'fault')}."


def _share(chance: float) -> str:
    """The scale is known to hold up to a gap of 400."""
    return "over 90%" if chance > 0.91 else "under 10%" if chance < 0.09 else f"about {chance:.0%}"


def _fields(unit: str, estimate: Estimate, digits: int) -> dict[str, float]:
    names = (f"{unit}_per_deal", f"{unit}_low", f"{unit}_high")
    return {name: round(value, digits) for name, value in zip(names, estimate, strict=True)}


def _spell(estimate: Estimate, digits: int) -> tuple[str, str]:
    value, low, high = (f"{number:+z.{digits}f}" for number in estimate)
    return value, f"{low} to {high}"
