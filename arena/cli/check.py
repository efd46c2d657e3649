"""`arena check`: test a bot, or a folder of them, and explain what is wrong."""

import json
import sys
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

import click
import trio
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from arena.check.checklist import findings_fields, one_line, render_findings
from arena.check.entrants import bots_to_check
from arena.check.examination import examine
from arena.check.findings import Failure, Findings
from arena.check.position_files import position_paths
from arena.check.position_requests import read_position
from arena.cli import FAILED_CHECK, options
from arena.cli.course_options import roster_option, wheels_option
from arena.errors import first_of
from arena.outputs import undone_on_failure
from arena.processes.launch import Confinement
from arena.processes.system import shell
from arena.processes.system.cores import available_cores
from arena.processes.system.sandbox import require_sandbox
from arena.referee.players import request_line
from arena.report.faults import as_typed, run_command
from arena.report.listing import what_plays
from arena.report.terminal.screen import Screen
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.roster import read_roster
from arena.text import counted, printable
from arena.tractor import Rules


@click.command("check")
@click.argument("paths", metavar="BOT...", nargs=-1, required=True)
@click.option(
    "--positions",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Put these positions to it instead, as `arena analyse --save` writes them.",
)
@click.option(
    "--format", "style", type=click.Choice(["table", "json"]), default="table", help="Default: table."
)
@options.rules_option
@options.clock_options
@options.confinement_options
@wheels_option
@roster_option
def command(
    paths: tuple[str, ...],
    folder: Path | None,
    style: str,
    rules: Rules,
    move_time: float,
    bank: float | None,
    start_time: float,
    sandbox: bool,
    memory: int | None,
    wheels: Path | None,
    roster: Path | None,
) -> None:
    """Build BOT, put it through every kind of request, and explain what is wrong.

    A folder of bots gets a line for each. The clock is that of a tournament. The exit status is 1 if any bot
    fails; warnings fail none.
    """
    clock = options.clock_from(move_time, bank, start_time, "game")
    bots = bots_to_check(paths, read_roster(roster) if roster else [])
    positions = [read_position(path, clock) for path in position_paths(folder)] if folder else []
    if sandbox:
        require_sandbox()
    confinement = Confinement(sandbox, memory, hidden=tuple(bot.path for bot in bots), wheels=wheels)
    screen, alone = Screen(), bots[0] if len(bots) == 1 else None
    if style == "table":
        what = printable(alone.name) if alone else counted(len(bots), "bot")
        how = (
            f"on {counted(len(positions), 'position')}"
            if positions
            else f"under the {printable(rules.name)} rules"
        )
        screen.show([Text(f"Checking {what} {how}", "bold")])
    if style == "table" and isinstance(alone, HandIn):
        about = [f"The file that plays: {what_plays(alone)}", *(f"Note: {note}" for note in alone.notes)]
        screen.show(Text(printable(line)) for line in about)
    examine_one = partial(examine, confinement=confinement, rules=rules, clock=clock, positions=positions)
    with Console(stderr=True, quiet=not sys.stderr.isatty()).status("") as status:
        try:
            found = trio.run(_examine_all, bots, examine_one, status.update)
        except BaseExceptionGroup as group:
            raise first_of(group) from None
    failed = [bot for bot, findings in zip(bots, found, strict=True) if findings.failed]
    if style == "json":
        entries = [
            {"name": bot.name, "path": _typed(bot), **findings_fields(findings)}
            for bot, findings in zip(bots, found, strict=True)
        ]
        print(json.dumps({"passed": not failed, "bots": entries}, indent=2))
    elif alone:
        failure = found[0].failure
        reproduce = _reproduce_command(failure, paths[0], confinement) if failure else None
        screen.show(render_findings(found[0], clock, reproduce))
    else:
        width = max(cell_len(printable(bot.name)) for bot in bots)
        screen.show(one_line(bot.name, findings, width) for bot, findings in zip(bots, found, strict=True))
        more = f" For the details of one: arena check {shell.quote(_typed(failed[0]))}" if failed else ""
        screen.show([Text(), Text(printable(f"{len(bots) - len(failed)} of {len(bots)} passed.{more}"))])
    if failed:
        raise click.exceptions.Exit(FAILED_CHECK)


async def _examine_all(
    bots: Sequence[HandIn | Refused],
    examine_one: Callable[..., Awaitable[Findings]],
    tell: Callable[[str], None],
) -> list[Findings]:
    found: dict[int, Findings] = {}
    cores = trio.CapacityLimiter(available_cores())

    def progress(words: str) -> None:
        tell(words if len(bots) == 1 else f"{len(found)} of {len(bots)} checked")

    async def one(at: int, bot: HandIn | Refused) -> None:
        async with cores:
            found[at] = (
                Findings(build_problem=bot.problem)
                if isinstance(bot, Refused)
                else await examine_one(bot, tell=progress)
            )

    async with trio.open_nursery() as nursery:
        for at, bot in enumerate(bots):
            nursery.start_soon(one, at, bot)
    return [found[at] for at in range(len(bots))]


def _typed(bot: HandIn | Refused) -> str:
    return as_typed(Path(bot.address) if isinstance(bot, HandIn) else bot.path)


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
    # The end of a file would bring out a reply that was held back.
    return shell.with_input(run, file.name, kept_open=bool(failure.held_back))
