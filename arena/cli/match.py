"""`arena match`: is A better than B?"""

from typing import Any

import click

from arena.cli import options
from arena.cli.running import RunFlags, announce, run_options
from arena.errors import ArenaError
from arena.ratings.sequential import DEFAULT_CAP, MatchTest
from arena.report.match import estimate_so_far, render_match
from arena.report.progress import Progress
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
    default=0.02,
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
    test = MatchTest.fixed(margin, deals) if deals else MatchTest(margin, max_deals or DEFAULT_CAP)
    first, second = find_each([a, b], results=flags.out)
    announce(field := Field([first, second]))
    with flags.open_writer("deal") as writer:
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
            lambda ids: Match(writer, ids, first.name, second.name, test),
            lambda _: Progress(test.count, deals, "deals", remark=estimate_so_far(test)),
        )
        if run.schedule:
            chance = run.schedule.deal_results.chance_of_a(writer.settings.conditions.rules)
            render_match(first.name, second.name, test, chance, read_standings(writer), flags.style).print()
    if run.interrupted:
        flags.exit_interrupted(writer.path)
