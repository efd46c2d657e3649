"""`arena tournament --watch`."""

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import trio

from arena.cli.running import RunFlags, warn
from arena.errors import ArenaError, first_of
from arena.report.leaderboard import live_table
from arena.report.progress import Progress, show_progress
from arena.results.standings import read_standings
from arena.results.writer import Writer
from arena.runners.local import open_local
from arena.runs.ladder import LadderRun, State, Watched
from arena.schedules.ladder import Ladder
from arena.schedules.tournament import Plan
from arena.submissions.discovery import absolute, find_bots
from arena.submissions.field import Field
from arena.submissions.roster import Person, read_roster
from arena.text import counted

# Rating more than these would hold up play.
_MOST_VERSIONS_ON_SHOW = 150


def watched(
    paths: Sequence[str], first: Field, flags: RunFlags, results: Path, roster: Path | None
) -> Watched:
    """A path that is removed takes its bots with it, until it is back."""
    on_disk = [text for text in paths if os.path.lexists(text)]
    variants = [one.path for one in first.hand_ins if one.variant and not one.variant.is_revision]

    def read() -> tuple[Field, Sequence[Person]]:
        present = [text for text in paths if text not in on_disk or os.path.lexists(text)]
        field = find_bots(present, results=results, may_be_one=len(paths) > 1, forgiving=True)
        return field, read_roster(roster) if roster else []

    roots = [*map(absolute, on_disk), *variants]
    return Watched(roots, [path.absolute() for path in (roster, flags.wheels) if path], read)


def climb(
    writer: Writer,
    folders: Watched,
    flags: RunFlags,
    plan: Plan,
    arguments: Mapping[str, object],
    on_state: Callable[[object], None],
) -> None:
    """Returns once it is interrupted."""
    ladder = Ladder(writer, plan.by, plan.budget and 2 * plan.budget)
    runners = open_local(flags.tables, writer.settings.conditions, flags.confinement(writer, folders.roots))
    unit = "games" if writer.settings.whole_games else "single deals"
    shown = None

    def standings() -> str:
        is_small = len(writer.bots()) <= _MOST_VERSIONS_ON_SHOW
        return live_table(read_standings(writer, by=plan.by, current=True)) if is_small else ""

    def show(state: State) -> None:
        nonlocal shown
        on_state((state.played, state.changes))
        if state != shown:
            shown, remark = state, counted(state.playing, "bot") + (", at rest" if state.is_resting else "")
            display(Progress(state.played, None, unit, remark, standings))

    with show_progress("Watching for bots; Ctrl-C stops") as display:
        try:
            trio.run(LadderRun(writer, ladder, folders, warn, show).until_interrupted, runners, arguments)
        except* (ArenaError, KeyboardInterrupt, OSError, sqlite3.Error) as errors:
            raise first_of(errors) from None
