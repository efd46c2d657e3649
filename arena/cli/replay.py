"""`arena replay`: a game, trick by trick."""

from pathlib import Path

import click

from arena.cli import options
from arena.report.terminal.replay import Replay
from arena.report.terminal.screen import Screen
from arena.results.reader import open_results


@click.command("replay")
@options.results_file
@options.game_number
@click.option("--deal", type=options.whole_number(1), metavar="K", help="Only this deal, from 1.")
@click.option(
    "--seat", type=options.whole_number(0, 3), metavar="S", help="Only what this seat knew, 0 to 3."
)
def command(file: Path | None, number: int, deal: int | None, seat: int | None) -> None:
    """Show a game of FILE (default: the newest in arena-results/), trick by trick."""
    screen = Screen()
    with open_results(file) as results:
        replay = Replay(results, results.game(number), seat, screen.width)
        record = results.record(number)
    screen.show(replay.lines(record, deal))
