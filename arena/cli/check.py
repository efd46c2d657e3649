"""`arena check`: test one bot and explain what is wrong."""

import shlex
import sys
import tempfile
from pathlib import Path

import click
import trio
from rich.console import Console
from rich.text import Text

from arena.check.checklist import render_findings
from arena.check.examination import examine
from arena.check.findings import Failure
from arena.cli import FAILED_CHECK, options
from arena.errors import first_of
from arena.outputs import undone_on_failure
from arena.processes.launch import Confinement
from arena.processes.system.sandbox import require_sandbox
from arena.referee.players import request_line
from arena.report.faults import run_command
from arena.report.listing import what_plays
from arena.report.terminal.screen import Screen
from arena.submissions.discovery import find_each
from arena.text import printable
from arena.tractor import Rules


@click.command("check")
@click.argument("bot")
@options.rules_option
@options.clock_options
@options.confinement_options
def command(
    bot: str,
    rules: Rules,
    move_time: float,
    bank: float | None,
    start_time: float,
    sandbox: bool,
    memory: int | None,
) -> None:
    """Build BOT, put it through every kind of request, and explain what is wrong.

    The clock is that of a tournament. The exit status is 1 if it fails; warnings do not fail it.
    """
    clock = options.clock_from(move_time, bank, start_time, "game")
    (hand_in,) = find_each([bot])
    if sandbox:
        require_sandbox()
    screen = Screen()
    screen.show([Text(f"Checking {printable(hand_in.name)} under the {printable(rules.name)} rules", "bold")])
    about = [f"The file that plays: {what_plays(hand_in)}", *(f"Note: {note}" for note in hand_in.notes)]
    screen.show(Text(printable(line)) for line in about)
    with Console(stderr=True, quiet=not sys.stderr.isatty()).status("") as status:
        try:
            confinement = Confinement(sandbox, memory)
            findings = trio.run(examine, hand_in, confinement, rules, clock, status.update)
        except BaseExceptionGroup as group:
            raise first_of(group) from None
    failure = findings.failure
    reproduce = _reproduce_command(failure, bot, confinement) if failure else None
    screen.show(render_findings(findings, clock, reproduce))
    if findings.failed:
        raise click.exceptions.Exit(FAILED_CHECK)


def _reproduce_command(failure: Failure, bot: str, confinement: Confinement) -> str:
    """Save what the process was sent, and say how to send it again."""
    run = run_command(bot, sandbox=confinement.sandbox, memory=confinement.memory)
    if not failure.requests:
        return run
    try:
        with (
            tempfile.NamedTemporaryFile(prefix="arena-check-", suffix=".jsonl", delete=False) as file,
            undone_on_failure(Path(file.name)),
        ):
            file.writelines(map(request_line, failure.requests))
            file.flush()
    except OSError as error:
        return f"(its requests could not be saved: {error.strerror}; free some room in TMPDIR)"
    if failure.held_back:
        # The end of a file would bring the reply out, so keep the input open.
        return f"cat {shlex.quote(file.name)} - | {run}"
    return f"{run} < {shlex.quote(file.name)}"
