"""`arena match`: is A better than B?"""

from typing import Any, NamedTuple

import click

from arena.cli import FAILED_CHECK, options
from arena.cli.running import RunFlags, announce, run_options, warn
from arena.errors import ArenaError
from arena.ratings.sequential import DEFAULT_CAP, DEFAULT_MARGIN
from arena.report.match import Outcome, estimate_so_far, render_match, unmet_requirement
from arena.report.progress import Progress
from arena.results.matches import new_test
from arena.results.standings import Standings, read_standings
from arena.results.writer import Writer
from arena.schedules.match import Match
from arena.submissions.discovery import find_each
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn

margin_option = click.option(
    "--margin",
    type=options.amount,
    default=DEFAULT_MARGIN,
    metavar="LEVELS",
    help="Bots closer than this, in levels a deal, are equal (default 0.02).",
)


class Played(NamedTuple):
    """There is no `result` if it was interrupted before its first deal."""

    result: tuple[Outcome, Standings] | None
    interrupted: bool


@click.command("match")
@click.argument("a")
@click.argument("b")
@click.option(
    "--deals",
    type=options.whole_number(1),
    metavar="N",
    help="Play exactly N deals, instead of stopping early.",
)
@margin_option
@click.option(
    "--max-deals",
    type=options.whole_number(1),
    metavar="N",
    help=f"Give up, undecided, after N deals (default {DEFAULT_CAP:,}).",
)
@click.option(
    "--require",
    "required",
    type=click.Choice(["better", "not-worse"]),
    help="Exit with status 1 if A has any fault, or unless the verdict is better; or is anything but worse.",
)
@run_options
def command(
    a: str,
    b: str,
    deals: int | None,
    margin: float,
    max_deals: int | None,
    required: str | None,
    **shared: Any,
) -> None:
    """Play single deals, each twice with the teams swapped, until A is shown better, worse or equal to B.

    A bot may have parameters and a git revision: `arena match mine,hold=0.2 mine@HEAD`.
    """
    if deals and max_deals:
        raise ArenaError("--deals fixes the length and --max-deals caps it: give only one")
    flags = RunFlags(**shared)
    first, second = find_each([a, b], results=flags.out)
    announce(Field([first, second]))
    with flags.open_writer("deal", is_match=True) as writer:
        played = play_match(flags, writer, first, second, deals=deals, margin=margin, max_deals=max_deals)
    if played.result:
        render_match(*played.result, flags.style).print()
    if played.interrupted:
        flags.exit_interrupted(writer.path)
    if required and played.result:
        reason = unmet_requirement(required, *played.result)
        warn(f"Failed --require {required}: {reason}." if reason else f"Passed --require {required}.")
        if reason:
            raise click.exceptions.Exit(FAILED_CHECK)


def play_match(flags: RunFlags, writer: Writer, first: HandIn, second: HandIn, **length: Any) -> Played:
    """`length` has the arguments of `new_test`."""
    test = new_test(**length)
    run = flags.play(
        writer,
        Field([first, second]),
        {"command": "match", "bots": [first.name, second.name], **length},
        lambda ids: Match(writer, ids[first.name], ids[second.name], test),
        lambda _: Progress(test.count, length["deals"], "deals", remark=estimate_so_far(test)),
    )
    if run.schedule is None:
        return Played(None, run.interrupted)
    standings = read_standings(writer, by="deals")
    return Played((Outcome.of(first.name, second.name, test, standings), standings), run.interrupted)
