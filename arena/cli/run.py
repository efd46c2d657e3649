"""`arena run`: become one bot, started as a tournament would start it."""

import os
import signal

import click
import trio

from arena.building.build import build
from arena.cli import BAD_INPUT, options
from arena.processes.launch import Confinement
from arena.processes.system.sandbox import require_sandbox
from arena.submissions.discovery import find_each
from arena.submissions.entrant import BotUnusable
from arena.text import printable_lines


@click.command("run")
@click.argument("bot")
@options.confinement_options
def command(bot: str, sandbox: bool, memory: int | None) -> None:
    """Build BOT and start it on this stdin and stdout, as in `arena transcript ... | arena run BOT`."""
    (entrant,) = find_each([bot])
    if sandbox:
        require_sandbox()
    try:
        launch = trio.run(build, entrant, Confinement(sandbox, memory))
    except BotUnusable as reason:
        click.echo(printable_lines(f"arena: {entrant.name}: {reason}"), err=True)
        raise click.exceptions.Exit(BAD_INPUT) from None
    os.chdir(launch.cwd)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvpe(launch.command[0], launch.command, launch.env)
