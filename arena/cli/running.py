"""What `tournament` and `match` share: their flags, and a run with its progress on show."""

import sqlite3
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import trio

from arena.cli import INTERRUPTED, options
from arena.cli.course_options import wheels_option
from arena.errors import ArenaError, first_of
from arena.processes.launch import Confinement
from arena.processes.system import shell
from arena.processes.system.cores import available_cores
from arena.referee.conditions import Conditions
from arena.report.listing import render_listing
from arena.report.progress import Progress, show_progress
from arena.results.settings import Settings
from arena.results.writer import Writer, open_writer
from arena.runners.local import open_local
from arena.runners.runner import Runner
from arena.runs.run import AnySchedule, Outcome, play_run
from arena.runs.sitting import Sitting
from arena.submissions.field import Field
from arena.text import counted, printable
from arena.tractor import Rules

run_options = options.together(
    click.option(
        "--seed",
        metavar="TEXT",
        help="Repeat a run: the same text deals the same cards to bots of the same names. "
        "Default: a secret, kept in the file.",
    ),
    click.option(
        "--jobs", type=options.whole_number(1, 1024), metavar="N", help="Games at once. Default: the cores."
    ),
    click.option(
        "--out",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="The results file, to begin or to continue. Default: a new one in arena-results/.",
    ),
    options.output_style,
    options.rules_option,
    options.clock_options,
    click.option(
        "--strikes",
        type=options.whole_number(0),
        default=0,
        metavar="N",
        help="Replace a team's first N illegal or malformed replies in a game (default 0).",
    ),
    options.confinement_options,
    wheels_option,
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."),
)


@dataclass(frozen=True)
class RunFlags:
    seed: str | None
    jobs: int | None
    out: Path | None
    style: str
    rules: Rules
    move_time: float
    bank: float | None
    start_time: float
    strikes: int
    sandbox: bool
    memory: int | None
    cluster: str | None
    wheels: Path | None = None

    @contextmanager
    def open_writer(
        self, format: str, *, partners: str = "same", cards: str = "paired", is_match: bool = False
    ) -> Iterator[Writer]:
        if self.seed == "":
            raise ArenaError("--seed is empty: give some text, or leave it out for a secret one")
        clock = options.clock_from(self.move_time, self.bank, self.start_time, format)
        conditions = Conditions(format, self.rules, clock, self.strikes)
        wanted = Settings(conditions, self.seed or "", self.sandbox, self.memory, partners, cards, is_match)
        with open_writer(self.out, wanted) as writer:
            yield writer

    def play(
        self,
        writer: Writer,
        field: Field,
        arguments: Mapping[str, object],
        make_schedule: Callable[[Mapping[str, int]], AnySchedule],
        describe: Callable[[AnySchedule], Progress],
        also_hide: Sequence[Path] = (),
    ) -> Outcome[AnySchedule]:
        """`arguments` are stored with the sitting. The sandbox hides the results, bots and `also_hide`."""
        sitting = Sitting(writer, field, warn, arguments)
        runner = self._runner(writer, [*also_hide, *(hand_in.path for hand_in in field.hand_ins)])
        with show_progress(f"Building and starting {counted(len(sitting.hand_ins), 'bot')}") as display:
            try:
                outcome = trio.run(
                    play_run, sitting, runner, make_schedule, lambda now: display(describe(now))
                )
            except* (ArenaError, KeyboardInterrupt, OSError, sqlite3.Error) as errors:
                raise first_of(errors) from None
            if outcome.schedule:
                display(describe(outcome.schedule))
        return outcome

    @property
    def tables(self) -> int:
        return self.jobs or available_cores()

    def confinement(self, writer: Writer, submissions: Sequence[Path]) -> Confinement:
        if self.sandbox and self.seed:
            warn("warning: a bot can guess a typed --seed from its own cards; leave it out for a contest")
        hidden, threads = (writer.path.absolute(), *submissions), max(1, available_cores() // self.tables)
        return Confinement(self.sandbox, self.memory, threads, hidden, self.wheels)

    def _runner(self, writer: Writer, submissions: Sequence[Path]) -> AbstractAsyncContextManager[Runner]:
        confinement = self.confinement(writer, submissions)
        if self.cluster is None:
            return open_local(self.tables, writer.settings.conditions, confinement)
        if self.jobs:
            warn("warning: --jobs does nothing with --cluster, where each worker thread has a table")
        from arena.runners.cluster import open_cluster

        return open_cluster(self.cluster, writer.settings.conditions, confinement, warn)

    def exit_interrupted(self, path: Path) -> None:
        words = ["arena", *sys.argv[1:]]
        if self.out is None and path.exists():
            end = words.index("--") if "--" in words else len(words)
            words[end:end] = ["--out", str(path)]
        warn(f"Interrupted. To continue: {shell.join(words)}")
        raise click.exceptions.Exit(INTERRUPTED)


def announce(field: Field) -> None:
    print(render_listing(field, "table").result, end="\n\n", file=sys.stderr, flush=True)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
