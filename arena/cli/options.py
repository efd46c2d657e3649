"""Flags and arguments that several commands share."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from arena.errors import ArenaError
from arena.sizes import size_in_bytes
from arena.tractor import CLASSIC, Rules
from arena.tractor.limits import DEFAULT_BANK
from arena.tractor.timing import Clock

Command = TypeVar("Command", bound=Callable[..., Any])

_LARGEST_NUMBER = 10**9
_LEAST_MEMORY = 16 << 20


def whole_number(least: int, most: int = _LARGEST_NUMBER) -> click.IntRange:
    numbers = click.IntRange(least, most)
    numbers.name = "whole number"
    return numbers


def amount(text: Any) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= 10**6:
        raise click.BadParameter(f"give a plain number from 0 to a million, such as 0.5, not {text!r}.")
    return number


def _size(text: str) -> int:
    size = size_in_bytes(text) or 0
    if not _LEAST_MEMORY <= size < 1 << 50:
        raise click.BadParameter(f"give a size of at least 16M, such as 512M or 2G, not {text!r}.")
    return size


def _rules(context: click.Context, option: click.Parameter, given: str) -> Rules:
    if given == CLASSIC.name:
        return CLASSIC
    from arena.judge.rule_files import load_rules

    return load_rules(given)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def clock_from(move_time: float, bank: float | None, start_time: float, format: str) -> Clock:
    clock = Clock(move_time, DEFAULT_BANK[format] if bank is None else bank, start_time)
    if not clock.move + clock.bank:
        raise ArenaError("--move-time and --bank are both 0, so no bot could move: raise one of them")
    if not clock.start:
        raise ArenaError("--start-time is 0, so no bot could start: raise it")
    return clock


results_file = click.argument("file", required=False, type=click.Path(path_type=Path))
game_number = click.option(
    "--game", "number", required=True, type=whole_number(1), metavar="N", help="As `arena games` lists it."
)
output_style = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "markdown", "csv", "excel", "json"]),
    default="table",
    help="Default: table. excel is a CSV for spreadsheets.",
)
anchor_option = click.option(
    "--anchor", metavar="NAME", help="Fix this bot at 1500 Elo, instead of the mean."
)
by_option = click.option(
    "--by",
    type=click.Choice(["deals", "games"]),
    help="Rate by the points of every deal (default), or by wins alone (default in a file of format 1).",
)
current_option = click.option(
    "--current",
    is_flag=True,
    help="Rank only each entrant's latest version. Old versions' games still count.",
)
crosstable_option = click.option("--crosstable", is_flag=True, help="Also show who beat whom.")
without_option = click.option(
    "--without", multiple=True, metavar="NAME", help="Rate again without this bot. May be repeated."
)
rules_option = click.option(
    "--rules",
    default="classic",
    callback=_rules,
    metavar="R",
    help="classic (default), modern or a .toml file.",
)
clock_options = together(
    click.option(
        "--move-time", type=amount, default=Clock.move, metavar="S", help="Seconds a reply (default 1)."
    ),
    click.option(
        "--bank",
        type=amount,
        metavar="S",
        help="Seconds a seat may overrun in a game (default 10; 1 in a game of one deal).",
    ),
    click.option(
        "--start-time",
        type=amount,
        default=Clock.start,
        metavar="S",
        help="Seconds to start up (default 30).",
    ),
)
confinement_options = together(
    click.option(
        "--sandbox", is_flag=True, help="Shut each bot in with bubblewrap: no network, no other files."
    ),
    click.option("--memory", type=_size, metavar="SIZE", help="Limit each bot's memory, such as 512M."),
)
