"""Which of a hand-in's programs is the bot. docs/submissions.md states these rules."""

import json
import posixpath
import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from arena.submissions import kinds
from arena.submissions.errors import BotUnusable
from arena.submissions.imports import Programs
from arena.submissions.kinds import MANIFESTS, PROJECTS, USUAL_STEMS, base, parent, stem
from arena.text import listed


class Choice(NamedTuple):
    """`rivals` are the other programs that could reasonably have been meant."""

    entry: str
    rivals: list[str]


class Undecided(BotUnusable):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(
            f"has no clear entry point among {listed(names)}: keep one, or {how_to_choose(names[0])}"
        )
        self.names = names


def candidates_in(programs: Programs, folder: str = "", *, skip_manifest: bool = False) -> list[str]:
    """What could start a bot in a folder. A manifest or a project speaks for all that lies below it."""
    names = [name for name in programs.sources if name.startswith(folder)]
    speakers: list[str] = []
    for name in sorted((name for name in names if speaks_for_its_folder(name)), key=_precedence):
        is_skipped = skip_manifest and parent(name) == folder and base(name) in MANIFESTS
        if not is_skipped and not name.startswith(tuple(map(parent, speakers))):
            speakers.append(name)
    spoken_for = tuple(map(parent, speakers))
    found = speakers + [
        name
        for name in names
        if not name.startswith(spoken_for) and programs[name].can_start and not is_chore(name, programs)
    ]
    # A last resort, so that Windows takes the same file as other systems wherever they can take one.
    portable = [name for name in found if programs[name].system != "Windows"]
    return portable if any(could_play(name, programs) for name in portable) else found


def programs_beside(project: str, programs: Programs) -> list[str]:
    """Those in its own folder that it does not build, and that could play."""
    beside = [source for name, source in programs.sources.items() if parent(name) == parent(project)]
    others = [
        source.name
        for source in beside
        if source.language not in (None, "rust", "go", "shell", "batch", "native")
    ]
    return [name for name in others if not is_chore(name, programs) and could_play(name, programs)]


def speaks_for_its_folder(name: str) -> bool:
    return base(name) in (*MANIFESTS, *PROJECTS)


def is_chore(name: str, programs: Programs) -> bool:
    """Whether it builds, tests or trains: named so, and with no sign of playing."""
    if kinds.is_build_script(name):
        return (
            programs[name].language in ("shell", "batch")
            or base(name) == "__init__.py"
            or not programs[name].reads_input
        )
    return kinds.is_tool(base(name)) and not programs.reads_input(name)


def could_play(name: str, programs: Programs) -> bool:
    return speaks_for_its_folder(name) or (programs[name].does_something and programs.reads_input(name))


def is_plausible(name: str, programs: Programs) -> bool:
    return stem(name).lower() in USUAL_STEMS or could_play(name, programs)


def how_to_choose(name: str) -> str:
    if speaks_for_its_folder(name):
        return "hand in only the one that is meant"
    if parent(name) and not name.startswith("src/"):
        return f"hand in only what lies in {parent(name)}"
    word = shlex.quote(name) if " " in name else name
    return f"add a bot.toml with run = {json.dumps(word, ensure_ascii=False)}"


def choose_entry(
    names: Sequence[str], programs: Programs, hints: Collection[str] = (), declared: Collection[str] = ()
) -> Choice:
    """Each rule keeps those that meet it, unless none does. The last two are stems that mark the bot."""
    if len(names) == 1:
        return Choice(names[0], [])
    shared = len(_shared_folder(names))
    players = _keep(names, lambda name: could_play(name, programs))
    players = _keep(players, lambda name: not kinds.is_tool(_own_words(name, shared, programs)))
    left = _keep(players, lambda name: not kinds.is_spare(_own_words(name, shared, programs)))
    left = _nearest(left, programs, hints, declared)
    left = _keep(left, lambda name: not programs[name].is_prebuilt)
    imported = {other for name in left for other in programs.reach(name) if other != name}
    left = _keep(left, lambda name: name not in imported)
    if len(left) > 1:
        raise Undecided(left)
    return Choice(left[0], _rivals(left[0], names, players, programs))


def _nearest(
    names: Sequence[str], programs: Programs, hints: Collection[str], declared: Collection[str]
) -> Sequence[str]:
    """Those at the top, else in `src/`; but first one with a usual name in either place."""
    folder = _shared_folder(names)
    top = [name for name in names if parent(name) == folder]
    nested = [name for name in names if name.startswith(f"{folder}src/") or programs[name].suffix == ".java"]
    for place in (top, nested):
        for usual in (*USUAL_STEMS[:-1], *declared, USUAL_STEMS[-1], base(folder.rstrip("/")), *hints):
            if named := [name for name in place if stem(name).lower() == usual.lower()]:
                return named
    return top or nested or names


def _rivals(entry: str, names: Sequence[str], players: Sequence[str], programs: Programs) -> list[str]:
    """Other players, and any program with a usual name; but not the bot's own modules, nor builds of it."""

    def is_rival(name: str) -> bool:
        source = programs[name]
        if name == entry or source.is_prebuilt:
            return False
        if name in used:
            return name in players and source.language == "python" and source.reads_input
        return name in players or (stem(name).lower() in USUAL_STEMS[:2] and not kinds.is_tool(name))

    used = set(programs.reach(entry))
    return list(filter(is_rival, names))


def _own_words(name: str, shared: int, programs: Programs) -> str:
    """Its path below the folder that all share. A Java package, such as com/example, says nothing."""
    own = name[shared:]
    return (
        own.partition("java/")[0] + base(own) if programs[name].suffix == ".java" and "java/" in own else own
    )


def _keep(names: Sequence[str], rule: Callable[[str], bool]) -> Sequence[str]:
    return list(filter(rule, names)) or names


def _shared_folder(names: Iterable[str]) -> str:
    return parent(posixpath.commonprefix(list(names)))


def _precedence(name: str) -> tuple[int, int]:
    return name.count("/"), (*MANIFESTS, *PROJECTS).index(base(name))
