"""`arena play`: a seat for a person."""

import contextlib
import io
import secrets
import sys

import click
import trio

from arena.building.cache import open_cache
from arena.cli import options
from arena.errors import ArenaError, first_of
from arena.play.hosting import sit_down
from arena.play.person import Quit
from arena.processes.system import shell
from arena.referee.conditions import Conditions
from arena.report.terminal.screen import Screen
from arena.submissions.discovery import find_each
from arena.text import printable
from arena.tractor import Rules

_DEFAULT_BOT = "builtin:counter"
# For so many bots named, which of them sits in seats 1, 2 and 3.
_SEATING = {1: (0, 0, 0), 2: (1, 0, 1), 3: (1, 0, 2)}


@click.command("play")
@click.argument("bots", nargs=-1, metavar="[BOT]...")
@click.option("--one-deal", is_flag=True, help="Play one deal at a random level, not a game to the Ace.")
@click.option("--seed", metavar="TEXT", help="Deal the same cards again.")
@options.rules_option
@options.clock_options
def command(
    bots: tuple[str, ...],
    one_deal: bool,
    seed: str | None,
    rules: Rules,
    move_time: float,
    bank: float | None,
    start_time: float,
) -> None:
    """Take a seat, with no clock: the clock flags are for the bots.

    One BOT takes all three other seats (default: builtin:counter). Of two, the first is your partner and the
    second both opponents. Three are your partner and the opponents to your right and left.
    """
    if len(bots) > 3:
        raise ArenaError(f"there are three seats for bots, not {len(bots)}: name fewer")
    hand_ins = [find_each([bot])[0] for bot in bots or [_DEFAULT_BOT]]
    seated = [hand_ins[index] for index in _SEATING[len(hand_ins)]]
    format = "deal" if one_deal else "game"
    conditions = Conditions(format, rules, options.clock_from(move_time, bank, start_time, format))
    seed = seed or secrets.token_hex(4)
    _prepare_keyboard()
    try:
        with open_cache() as cache:
            trio.run(sit_down, seated, seed, conditions, Screen(), cache)
    except BaseExceptionGroup as group:
        if not isinstance(first_of(group), Quit):
            raise first_of(group) from None
        print("You have left the table.")
    print(f"For the same cards again, use --seed {printable(shell.quote(seed))}")


def _prepare_keyboard() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  Importing it gives input() line editing and history.
