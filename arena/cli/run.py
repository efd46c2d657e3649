"""`arena run`: one bot on this stdin and stdout, started as a tournament would start it."""

import codecs
import io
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
from arena.processes.system import IS_WINDOWS
from arena.processes.system.files import is_terminal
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
        typed = hand_in.params if hand_in.variant and "," in hand_in.variant.suffix else None
        if typed is not None or (IS_WINDOWS and not is_terminal(0)):
            _mend_stdin(typed)
        status, ending = (
            (run_debugger(hand_in, launch), "") if debug else run_in_foreground(launch, confinement)
        )
    if ending:
        click.echo(printable_lines(f"arena: {hand_in.name} {ending}"), err=True)
    end_as(status)


def _mend_stdin(params: Mapping[str, object] | None) -> None:
    """From now on it is plain UTF-8, whatever PowerShell made of it, with any `params` in each `start`."""
    original, (read_end, write_end) = os.dup(0), os.pipe()
    os.dup2(read_end, 0)
    os.close(read_end)

    def relay() -> None:
        with suppress(OSError), open(original, "rb") as source, open(write_end, "wb") as bot:
            encoding = "utf-16" if source.peek(2).startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
            for line in io.TextIOWrapper(source, encoding, "replace"):
                with suppress(ValueError, TypeError, KeyError, RecursionError):
                    if params is not None and (request := json.loads(line))["type"] == "start":
                        line = json.dumps(request | {"params": params}, separators=(",", ":")) + "\n"
                bot.write(line.encode())
                bot.flush()

    threading.Thread(target=relay, daemon=True).start()
