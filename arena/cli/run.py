"""`arena run`: one bot on this stdin and stdout, started as a tournament would start it."""

import click
import trio

from arena.building.build import build
from arena.building.cache import open_cache
from arena.cli import BAD_INPUT, options
from arena.processes.launch import Confinement
from arena.processes.system.foreground import end_as, run_in_foreground
from arena.processes.system.sandbox import require_sandbox
from arena.submissions.discovery import find_each
from arena.submissions.errors import BotUnusable
from arena.text import printable_lines


@click.command("run")
@click.argument("bot")
@options.confinement_options
def command(bot: str, sandbox: bool, memory: int | None) -> None:
    """Build BOT and start it on this stdin and stdout, as in `arena transcript ... | arena run BOT`."""
    (hand_in,) = find_each([bot])
    if sandbox:
        require_sandbox()
    confinement = Confinement(sandbox, memory)
    with open_cache() as cache:
        try:
            launch = trio.run(build, hand_in, confinement, cache)
        except BotUnusable as reason:
            click.echo(printable_lines(f"arena: {hand_in.name}: {reason}"), err=True)
            raise click.exceptions.Exit(BAD_INPUT) from None
        status, ending = run_in_foreground(launch, confinement)
    if ending:
        click.echo(printable_lines(f"arena: {hand_in.name} {ending}"), err=True)
    end_as(status)
