"""`arena run`: one bot on this stdin and stdout, started as a tournament would start it."""

import json
import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import click
import trio

from arena.building.build import build
from arena.building.cache import open_cache
from arena.check.debuggers import for_debugger, run_debugger
from arena.cli import BAD_INPUT, options
from arena.cli.course_options import wheels_option
from arena.errors import ArenaError
from arena.processes.launch import Confinement
from arena.processes.system.foreground import end_as, run_in_foreground
from arena.processes.system.sandbox import require_sandbox
from arena.submissions.discovery import find_each
from arena.submissions.errors import BotUnusable
from arena.text import printable_lines


@click.command("run")
@click.argument("bot")
@click.option(
    "--debug",
    is_flag=True,
    help="Build it with line numbers, and give it the piped requests under gdb, lldb or jdb.",
)
@options.confinement_options
@wheels_option
def command(bot: str, debug: bool, sandbox: bool, memory: int | None, wheels: Path | None) -> None:
    """Build BOT and start it on this stdin and stdout, as in `arena transcript ... | arena run BOT`.

    Its parameters are those in the `start` that it is sent, unless you type some: `mine,hold=0.2`.
    """
    (hand_in,) = find_each([bot])
    if debug and (sandbox or memory):
        raise ArenaError("--debug runs the bot unconfined: leave --sandbox and --memory out, if you trust it")
    if sandbox:
        require_sandbox()
    confinement = Confinement(sandbox, memory, wheels=wheels)
    with open_cache() as cache:
        try:
            launch = trio.run(build, for_debugger(hand_in) if debug else hand_in, confinement, cache)
        except BotUnusable as reason:
            click.echo(printable_lines(f"arena: {hand_in.name}: {reason}"), err=True)
            raise click.exceptions.Exit(BAD_INPUT) from None
        if hand_in.variant and "," in hand_in.variant.suffix:
            _put_into_each_start(hand_in.params)
        status, ending = (
            (run_debugger(hand_in, launch), "") if debug else run_in_foreground(launch, confinement)
        )
    if ending:
        click.echo(printable_lines(f"arena: {hand_in.name} {ending}"), err=True)
    end_as(status)


def _put_into_each_start(params: Mapping[str, object]) -> None:
    """From now on, what is read from stdin has these."""
    original, (read_end, write_end) = os.dup(0), os.pipe()
    os.dup2(read_end, 0)
    os.close(read_end)

    def relay() -> None:
        with suppress(OSError), open(original, "rb") as lines, open(write_end, "wb") as bot:
            for line in lines:
                with suppress(ValueError, TypeError, KeyError, RecursionError):
                    if (request := json.loads(line))["type"] == "start":
                        line = (
                            json.dumps(request | {"params": params}, separators=(",", ":")).encode() + b"\n"
                        )
                bot.write(line)
                bot.flush()

    threading.Thread(target=relay, daemon=True).start()
