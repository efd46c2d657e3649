"""What is said under a table."""

import json
from collections.abc import Iterator

from arena.ratings.deciding import Decision
from arena.report.faults import fault_note
from arena.report.tables import Note
from arena.results.reader import Bot
from arena.results.standings import Standings
from arena.text import counted, listed
from arena.tractor import CLASSIC, MODERN, Rules

_MARKS = {
    "replaced": "by a newer version",
    "excluded": "as its hand-in now fails",
    "removed": "as it is not entered any more",
}


def describe_rules(rules: Rules) -> str:
    if rules in (CLASSIC, MODERN):
        return f"{rules.name} rules"
    classic = CLASSIC.as_dict()
    changes = [
        f"{key} = {json.dumps(value)}" for key, value in rules.as_dict().items() if value != classic[key]
    ]
    return f"rules {rules.name} ({', '.join(changes[1:]) or 'as classic'})"


def legend(standings: Standings) -> list[Note]:
    return [Note(text, wraps=True) for text in legend_texts(standings)]


def legend_texts(standings: Standings) -> Iterator[str]:
    """How to read the table, and whatever in it would otherwise puzzle a reader."""
    rows = [row for row in standings.rows if row.score.games]
    if not rows:
        return
    if standings.by == "deals":
        yield "Elo is from the points of every deal; 200 ahead wins 3 whole games in 4."
    elif standings.settings.whole_games:
        yield "Elo is from wins alone; 200 ahead wins 3 games in 4."
    else:
        yield "Elo is from wins of single deals here, and is not that of whole games."
    if any(row.rank_low != row.rank_high for row in rows):
        yield "Could be: the ranks that these games leave open to a bot, at 95%."
    if any(row.bound for row in rows):
        yield "Over, under: it won or lost every game, so wins set no limit on that side."
    if marks := {standings.marks.get(row.name) for row in rows} - {None}:
        meanings = "; ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in marks)
        yield f"No longer playing: {meanings}. --current ranks without these."
    elif standings.current and len(standings.table.names) > len(standings.rows):
        yield "Only current versions are ranked. The others, and their games, still count in the ratings."
    if standings.by == "deals" and standings.forfeiters:
        yield forfeits_text(standings)
    if standings.settings.is_match:
        yield "This is a match. Trust its verdict, which allows for stopping early, over these intervals."
    for name, games, won, expected in standings.contradictions:
        yield (
            f"{name} won {won:g} of {counted(games, 'game')}, where its deals imply {expected:.0f}: "
            "more than chance explains. See --by games and --crosstable."
        )


def forfeits_text(standings: Standings) -> str:
    names = listed(standings.forfeiters, 300)
    if standings.settings.whole_games:
        return f"Lowered by forfeits, each a lost game: {names}."
    return f"Lowered by forfeits, each the worst result of a deal: {names}. Whole games may tell otherwise."


def closing_notes(standings: Standings) -> list[Note]:
    return [*_doubts(standings), *trouble_notes(standings), Note(totals(standings)), file_note(standings)]


def decision_notes(decision: Decision) -> Iterator[Note]:
    places = (
        "The first place is" if len(decision.places) == 1 else f"The first {len(decision.places)} places are"
    )
    if decision.open:
        pairs = listed((f"{a} or {b}" for a, b in decision.open), 300)
        yield Note(
            f"{places} not settled. Still open: {pairs}. This test is stricter than the table's, as it looks "
            "after every round. To play on, continue the run, with a larger --budget if that is spent.",
            wraps=True,
        )
    else:
        but = ", but for ties" if decision.equals else ""
        yield Note(f"{places} settled{but}: {listed(decision.places, 600)}.", wraps=True)
    if decision.equals:
        pairs = listed((f"{a} and {b}" for a, b in decision.equals), 600)
        yield Note(f"Equal to within {decision.margin:.0f} Elo, so in either order: {pairs}.", wraps=True)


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


def totals(standings: Standings, *, in_words: bool = False) -> str:
    """`in_words` leaves out the settings by which house rules differ."""
    settings = standings.settings
    if settings.whole_games:
        facts = [counted(standings.games, "game"), counted(standings.deals, "deal")]
    elif settings.cards == "paired":
        facts = [counted(standings.pairs, "deal"), "each played twice"]
    else:
        facts = [counted(standings.games, "single deal")]
    rules = settings.conditions.rules
    is_own = rules not in (CLASSIC, MODERN)
    facts.append(f"the house rules “{rules.name}”" if in_words and is_own else describe_rules(rules))
    facts += ["mixed partners"] if settings.partners == "mixed" else []
    facts += ["fresh cards"] if settings.cards == "fresh" else []
    return f"{', '.join(facts)}."


def _doubts(standings: Standings) -> list[Note]:
    groups = standings.groups
    if len(groups) < 2:
        return []
    return [
        Note(
            "These groups never met, so ratings do not compare across them:",
            [listed(group, 300) for group in groups],
        )
    ]
