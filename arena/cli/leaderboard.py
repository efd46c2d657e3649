"""`arena leaderboard`: the table of a results file."""

from pathlib import Path

import click

from arena.cli import options
from arena.report.leaderboard import render_leaderboard
from arena.results.reader import open_results
from arena.results.standings import read_standings


@click.command("leaderboard")
@options.results_file
@options.output_style
@options.by_option
@options.current_option
@options.anchor_option
@options.crosstable_option
@options.without_option
def command(
    file: Path | None,
    style: str,
    by: str | None,
    current: bool,
    anchor: str | None,
    crosstable: bool,
    without: tuple[str, ...],
) -> None:
    """Print the leaderboard of FILE (default: the newest in arena-results/), also while its run goes on."""
    with open_results(file) as results:
        standings = read_standings(results, by=by, anchor=anchor, without=without, current=current)
    render_leaderboard(standings, style, crosstable).print()
