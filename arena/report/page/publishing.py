"""What a page's reader may see, and text made fit for a page: printable, without the organiser's folders."""

import re
from pathlib import Path

from arena.report.faults import as_typed, reproduce_command
from arena.results.reader import Bot, Results
from arena.submissions.examples import builtin_bots
from arena.text import printable_lines

# The folders of a path that begins at the root, as a compiler or a traceback prints it.
_ABSOLUTE_FOLDERS = re.compile(r"""(?:(?<![\w./~…<])|(?<=file://)|(?<=\\n)|(?<=-[IL]))(?:/[^\s/"'`:<>]+)+/""")
_WINDOWS_FOLDERS = re.compile(
    r"""(?:(?<!\w)[A-Za-z]:|(?<![\w\\])\\\\[\w.$-]+)(?:[\\/]+[^\n\\/"'`:<>|?*]+)+[\\/]+"""
)


class Publisher:
    """A page for the organiser shows all. A `public` one shows nothing private, unless of its one `entrant`.

    Private is whatever a bot wrote or its author handed in, and all that quotes those or looks into them:
    notes, logs, the details of faults, reasons for exclusion, paths, parameters and analyses.
    """

    def __init__(self, results: Results, *, public: bool = False, entrant: str | None = None) -> None:
        self.file = None if public else _shortened(results.path.resolve())
        self._entrant = entrant
        self._settings = results.settings
        self._builtins = set(map(str, builtin_bots().values()))
        paths = [results.path.resolve(), *(Path(bot.path) for bot in results.bots().values())]
        folders = {Path.cwd(), Path.home(), *(path.parent for path in paths)}
        # Known folders go first, the longest first: a pattern cannot tell where a name with spaces ends.
        known = sorted((str(folder) for folder in folders if folder != folder.parent), key=len, reverse=True)
        self._known_folders = re.compile(
            rf"(?<![\w.])(?:{'|'.join(map(re.escape, known)) or '(?!)'})(?![\w-])"
        )

    @property
    def is_for_organiser(self) -> bool:
        return self.file is not None

    def shows(self, name: str) -> bool:
        """Whether the reader may see what is private to the entrant of this name."""
        return self.is_for_organiser or name == self._entrant

    def private_text(self, name: str, text: str) -> str | None:
        return self.text(text) if self.shows(name) else None

    def text(self, text: str) -> str:
        if "/" in text or "\\" in text:
            text = self._known_folders.sub("…", text)
            text = _ABSOLUTE_FOLDERS.sub("…/", _WINDOWS_FOLDERS.sub("…/", text))
        return printable_lines(text)

    def path(self, path: Path) -> str:
        if self._is_builtin(str(path)):
            return printable_lines(as_typed(path))
        return printable_lines(str(_shortened(path)) if self.is_for_organiser else path.name)

    def reproduce_command(self, game: int, seat: int, bot: Bot) -> str | None:
        """Only the organiser has the results file."""
        if self.file is None:
            return None
        if not self._is_builtin(bot.path):
            bot = bot._replace(path=str(_shortened(Path(bot.path))))
        return printable_lines(reproduce_command(self.file, self._settings, game, seat, bot))

    def _is_builtin(self, address: str) -> bool:
        return address.partition(",")[0] in self._builtins


def _shortened(path: Path) -> Path:
    """From the current folder if it lies below it, else its name alone."""
    here = Path.cwd()
    return path.relative_to(here) if here != here.parent and path.is_relative_to(here) else Path(path.name)
