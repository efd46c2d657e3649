"""How a run was played: its settings, its schedule, and when."""

import time
from typing import Any

from arena.processes.system import shell
from arena.report.page.publishing import Publisher
from arena.report.page.rulebook import rulebook
from arena.results.reader import Results
from arena.results.tuning import read_tuning
from arena.text import counted, printable
from arena.tractor import CLASSIC

_SETTINGS_SHOWN = (
    *("format", "rules", "move_time", "bank", "start_time", "strikes"),
    *("sandbox", "memory", "partners", "cards"),
)


def circumstances(results: Results, publisher: Publisher) -> dict[str, Any]:
    began, ended, arenas, unplayed = results.progress()
    settings, file = results.settings.as_dict(), publisher.file
    return {
        "file": file and printable(file.name),
        "file_argument": file and printable(shell.quote(str(file))),
        "settings": {key: settings[key] for key in _SETTINGS_SHOWN},
        "classic": CLASSIC.as_dict(),
        "rulebook": rulebook(),
        "schedule": printable(_schedule(results)),
        "began": began,
        "ended": ended,
        "running": (ended or 0) > time.time(),
        "unplayed": unplayed,
        "arenas": arenas,
    }


def _schedule(results: Results) -> str:
    """That of the latest sitting."""
    asked, settings = results.last_arguments(), results.settings
    if not asked:
        return "not recorded"
    if read_tuning(results):
        return "tuning, then a match on fresh cards"
    if settings.is_match:
        length = f"of {counted(asked['deals'], 'deal')}" if asked.get("deals") else "that stops once it knows"
        return f"a match {length}"
    if asked.get("watch"):
        return "a standing ladder"
    if places := asked.get("decide"):
        return f"adaptive, to settle {counted(places, 'place')}"
    if asked.get("adaptive"):
        return f"adaptive, {counted(2 * asked['budget'], 'game')} in all" if asked["budget"] else "adaptive"
    meetings = asked.get("meetings", 0)
    each = counted(2 * meetings, "game") if settings.whole_games else counted(meetings, "deal")
    kind = f"a gauntlet for {asked['gauntlet']}" if asked.get("gauntlet") else "round robin"
    return f"{kind}, {each} a pairing"
