"""`arena match`: is A better than B?"""

from typing import Any

import click

from arena.cli import options
from arena.cli.running import RunFlags, announce, run_options
from arena.errors import ArenaError
from arena.ratings.sequential import DEFAULT_CAP, DEFAULT_MARGIN
from arena.report.match import Outcome, estimate_so_far, render_match
from arena.report.progress import Progress
from arena.results.matches import new_test
from arena.results.standings import read_standings
from arena.schedules.match import Match
from arena.submissions.discovery import Field, find_each


@click.command("match")
@click.argument("a")
@click.argument("b")
@click.option(
    "--deals",
    type=options.whole_number(1),
    metavar="N",
    help="Play exactly N deals, instead of stopping early.",
)
@click.option(
    "--margin",
    type=options.amount,
    default=DEFAULT_MARGIN,
    metavar="LEVELS",
    help="Bots closer than this, in levels a deal, are equal (default 0.02).",
)
@click.option(
    "--max-deals",
    type=options.whole_number(1),
    metavar="N",
    help=f"Give up, undecided, after N deals (default {DEFAULT_CAP:,}).",
)
@run_options
def command(a: str, b: str, deals: int | None, margin: float, max_deals: int | None, **shared: Any) -> None:
    """Play single deals, each twice with the teams swapped, until A is shown better, worse or equal to B."""
    if deals and max_deals:
        raise ArenaError("--deals fixes the length and --max-deals caps it: give only one")
    flags = RunFlags(**shared)
    test = new_test(deals, margin, max_deals)
    first, second = find_each([a, b], results=flags.out)
    announce(field := Field([first, second]))
    with flags.open_writer("deal", is_match=True) as writer:
        run = flags.play(
            writer,
            field,
            {
                "command": "match",
                "bots": [first.name, second.name],
                "deals": deals,
                "margin": margin,
                "max_deals": max_deals,
            },
            lambda ids: Match(writer, ids[first.name], ids[second.name], test),
            lambda _: Progress(test.count, deals, "deals", remark=estimate_so_far(test)),
        )
        if run.schedule:
            standings = read_standings(writer, by="deals")
            render_match(Outcome.of(first.name, second.name, test, standings), standings, flags.style).print()
    if run.interrupted:
        flags.exit_interrupted(writer.path)
