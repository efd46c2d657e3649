"""Text fit for a page that anyone may read: printable, and without the organiser's folders."""

import re
from pathlib import Path

from arena.report.faults import as_typed, reproduce_command
from arena.results.reader import Bot, Results
from arena.submissions.examples import builtin_bots
from arena.text import printable_lines

# The folders of a path that begins at the root, as a compiler or a traceback prints it.
_ABSOLUTE_FOLDERS = re.compile(r"""(?:(?<![\w./~…<])|(?<=file://)|(?<=\\n)|(?<=-[IL]))(?:/[^\s/"'`:<>]+)+/""")


class Publisher:
    def __init__(self, results: Results) -> None:
        self.file = _shortened(results.path.resolve())
        self._settings = results.settings
        self._builtins = set(map(str, builtin_bots().values()))
        paths = [results.path.resolve(), *(Path(bot.path) for bot in results.bots().values())]
        folders = {Path.cwd(), Path.home(), *(path.parent for path in paths)}
        # Known folders go first, the longest first: a pattern cannot tell where a name with spaces ends.
        known = sorted((str(folder) for folder in folders if folder != folder.parent), key=len, reverse=True)
        self._known_folders = re.compile(
            rf"(?<![\w.])(?:{'|'.join(map(re.escape, known)) or '(?!)'})(?![\w-])"
        )

    def text(self, text: str) -> str:
        if "/" in text:
            text = _ABSOLUTE_FOLDERS.sub("…/", self._known_folders.sub("…", text))
        return printable_lines(text)

    def path(self, path: Path) -> str:
        return printable_lines(as_typed(path if str(path) in self._builtins else _shortened(path)))

    def reproduce_command(self, game: int, seat: int, bot: Bot) -> str:
        if bot.path not in self._builtins:
            bot = bot._replace(path=str(_shortened(Path(bot.path))))
        return printable_lines(reproduce_command(self.file, self._settings, game, seat, bot))


def _shortened(path: Path) -> Path:
    """From the current folder if it lies below it, else its name alone."""
    here = Path.cwd()
    return path.relative_to(here) if here != here.parent and path.is_relative_to(here) else Path(path.name)
