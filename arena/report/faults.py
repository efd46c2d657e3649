"""A fault in words, with the command that makes it happen again."""

import functools
from pathlib import Path

from arena.processes.system import shell
from arena.report.tables import Note
from arena.results.reader import Bot
from arena.results.settings import Settings
from arena.results.totals import FirstFault
from arena.submissions.examples import BUILTIN_PREFIX, builtin_bots


def run_command(bot: str, *, sandbox: bool, memory: int | None) -> str:
    """Confined as before: the bot may be a stranger's, and the limit may be the fault's cause."""
    words = ["arena", "run", as_argument(bot)]
    words += ["--sandbox"] if sandbox else []
    words += ["--memory", f"{memory >> 20}M" if memory % (1 << 20) == 0 else str(memory)] if memory else []
    return shell.join(words)


def reproduce_command(file: Path, settings: Settings, game: int, seat: int, bot: Bot) -> str:
    """An old version's files are gone, so for one of those this only prints the requests."""
    command = f"arena transcript {shell.quote(as_argument(_from_here(file)))} --game {game} --seat {seat}"
    if bot.label != bot.name:
        return command
    run = run_command(as_typed(Path(bot.path)), sandbox=settings.sandbox, memory=settings.memory)
    return f"{command} | {run}"


def as_typed(path: Path) -> str:
    """A bot's path as its user would give it."""
    builtins = _builtin_names()
    example, comma, settings = path.name.partition(",")
    if name := builtins.get(path.parent / example):
        return name + comma + settings
    return _from_here(path)


@functools.cache
def _builtin_names() -> dict[Path, str]:
    return {path: BUILTIN_PREFIX + name for name, path in builtin_bots().items()}


def fault_note(file: Path, settings: Settings, fault: FirstFault, heading: str) -> Note:
    return Note(
        f"{heading} {fault.bot.label}, game {fault.game}, seat {fault.seat}: {fault.kind}: {fault.detail}",
        [reproduce_command(file, settings, fault.game, fault.seat, fault.bot)],
    )


def _from_here(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
