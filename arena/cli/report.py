"""`arena report`: a results file as one HTML page."""

import re
from pathlib import Path

import click

from arena.cli import options
from arena.errors import ArenaError
from arena.outputs import write_whole
from arena.report.page.render import render_page
from arena.results.files import is_sqlite
from arena.results.reader import open_results
from arena.text import counted, printable

_JOURNAL_SUFFIX = re.compile(r"-(wal|shm|journal)$")


@click.command("report")
@options.results_file
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="report.html",
    metavar="PAGE",
    help="The page to write (default report.html).",
)
@click.option(
    "--replays",
    multiple=True,
    metavar="WHICH",
    help="The games to embed: all, none, faults, bot:NAME, or numbers such as 7,20-29. May be repeated. "
    "Default: as many as keep the page under 10 MB.",
)
@options.by_option
@options.anchor_option
@options.without_option
@click.option("--with-seed", is_flag=True, help="Show the seed, which tells the cards of games to come too.")
def command(
    file: Path | None,
    out: Path,
    replays: tuple[str, ...],
    by: str | None,
    anchor: str | None,
    without: tuple[str, ...],
    with_seed: bool,
) -> None:
    """Write the tables and replays of FILE (default: the newest in arena-results/) as one HTML page."""
    _check_target(out)
    with open_results(file) as results:
        page = render_page(
            results, by=by, anchor=anchor, without=without, replays=replays, with_seed=with_seed
        )
    html = page.html.encode()
    write_whole(out, html, mend="choose another with --out")
    replayed = "all" if page.replays == page.games else f"{page.replays:,}"
    hint = "; --replays picks others" if page.replays < page.games and not replays else ""
    contents = f"{counted(page.games, 'game')}, {replayed} with replays{hint}"
    click.echo(f"Wrote {printable(str(out))} ({len(html) / 1e6:.1f} MB): {contents}", err=not out.is_file())


def _check_target(out: Path) -> None:
    if out.is_dir():
        raise ArenaError(f"{out} is a folder: give --out the name of a file, such as report.html")
    database = Path(_JOURNAL_SUFFIX.sub("", str(out)))
    if database.is_file() and is_sqlite(database):
        raise ArenaError(f"the page would overwrite the results in {database}: give --out another name")
