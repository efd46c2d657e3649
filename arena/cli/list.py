"""`arena list`: what would play."""

import click

from arena.report.listing import render_listing
from arena.submissions.discovery import find_bots


@click.command("list")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--format", "style", type=click.Choice(["table", "json"]), default="table", help="Default: table."
)
def command(paths: tuple[str, ...], style: str) -> None:
    """Show what `arena tournament PATH...` would play, exclude and pass over. Nothing is built or started."""
    render_listing(find_bots(paths, may_be_one=True), style).print()
