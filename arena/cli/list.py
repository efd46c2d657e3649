"""`arena list`: what would play."""

from pathlib import Path

import click

from arena.cli.course_options import roster_option
from arena.report.listing import render_listing
from arena.submissions.discovery import find_bots
from arena.submissions.enrolling import with_roster
from arena.submissions.roster import read_roster


@click.command("list")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@roster_option
@click.option(
    "--format", "style", type=click.Choice(["table", "json"]), default="table", help="Default: table."
)
def command(paths: tuple[str, ...], roster: Path | None, style: str) -> None:
    """Show what `arena tournament PATH...` would play, exclude and pass over. Nothing is built or started."""
    people = read_roster(roster) if roster else []
    render_listing(with_roster(find_bots(paths, may_be_one=True), people), style).print()
