"""From a results file on disk to its page on disk."""

import re
from pathlib import Path

from arena.errors import ArenaError
from arena.outputs import write_whole
from arena.report.page.options import PageOptions
from arena.report.page.render import Page, render_page
from arena.results.files import is_sqlite
from arena.results.reader import open_results

_JOURNAL_SUFFIX = re.compile(r"-(wal|shm|journal)$")


def write_page(file: Path | None, out: Path, options: PageOptions, *, flag: str = "--out") -> Page:
    """Whole or not at all, from a connection of its own. `flag` is the one by which the user named `out`."""
    check_target(out, flag)
    with open_results(file) as results:
        page = render_page(results, options)
    write_whole(out, page.html, mend=f"choose another with {flag}")
    return page


def check_target(out: Path, flag: str) -> None:
    if out.is_dir():
        raise ArenaError(f"{out} is a folder: give {flag} the name of a file, such as report.html")
    database = Path(_JOURNAL_SUFFIX.sub("", str(out)))
    if database.is_file() and is_sqlite(database):
        raise ArenaError(f"the page would overwrite the results in {database}: give {flag} another name")
