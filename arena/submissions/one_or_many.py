"""Whether a folder that is named beside other paths is one bot or a folder of bots."""

from collections.abc import Sequence
from functools import cached_property

from arena.submissions import kinds
from arena.submissions.downloads import upload_named
from arena.submissions.entry_points import could_play, speaks_for_its_folder
from arena.submissions.folders import Sorted, sort_out
from arena.submissions.items import Examined, Item, examine
from arena.submissions.kinds import USUAL_STEMS, parent, stem
from arena.submissions.litter import ResultsFiles
from arena.submissions.reading import Read

_PARTS_OF_A_BOT = ("src", "test", "tests")
_MAIN_STEMS = USUAL_STEMS[:2]


class Folder:
    """Both readings of a folder. Neither is made until it is needed."""

    def __init__(self, item: Item, results: ResultsFiles) -> None:
        self.item = item
        self._results = results
        self._children = item.children(results)

    @cached_property
    def as_many(self) -> Sorted:
        return sort_out(self._children, self._results)

    @cached_property
    def as_one(self) -> Examined:
        return examine([self.item])

    @property
    def declares_itself(self) -> bool:
        return any(speaks_for_its_folder(child.name) for child in self._children)

    @property
    def has_main(self) -> bool:
        return any(
            stem(child.name).lower() in _MAIN_STEMS and not child.is_folder for child in self._children
        )

    @property
    def has_usual_name(self) -> bool:
        return any(stem(one.file_name).lower() in USUAL_STEMS for one in self.players())

    def players(self) -> list[Examined]:
        """What in it could play by itself."""
        return [
            one
            for one in self._inside()
            if one.read and could_play(one.read.reading.entry, one.read.programs)
        ]

    def packaged(self) -> list[Examined]:
        """What in it is a hand-in beyond doubt: named by a course site, or with a main file or a manifest."""
        return [one for one in self._inside() if _is_packaged(one)]

    def is_one_bot(self) -> bool:
        if self.declares_itself:
            return True
        if self.packaged() or self.as_one.read is None:
            return False
        read = self.as_one.read
        entry = read.reading.entry
        if parent(entry) and not entry.startswith("src/"):
            return False
        own = {name.partition("/")[0] for name in _files_of_the_bot(read)}
        others = [one for one in self._inside() if one.file_name not in own]
        if stem(entry).lower() in _MAIN_STEMS:
            return len(own) > 1 or not _has_rivals([one for one in self.players() if one in others])
        is_usual = stem(entry).lower() in (*USUAL_STEMS, self.item.name.lower()) or entry.startswith("src/")
        has_more = len(own) > 1 or "requirements.txt" in read.contents.files
        return (is_usual or has_more) and not any(one.read or one.hand_in.path.is_dir() for one in others)

    def _inside(self) -> list[Examined]:
        return [one for one in self.as_many.examined if one.file_name not in _PARTS_OF_A_BOT]


def _is_packaged(one: Examined) -> bool:
    if upload_named(one.file_name):
        return True
    if one.read is None:
        return False
    read = one.read
    if read.unpacked or any(map(speaks_for_its_folder, read.contents.children())):
        return True
    is_folder = read.reading.entry != one.file_name
    return (
        is_folder
        and stem(read.reading.entry).lower() in _MAIN_STEMS
        and "__init__.py" not in read.contents.files
    )


def _files_of_the_bot(read: Read) -> set[str]:
    """What it uses, and whatever imports or names it, as its tests and tools do."""
    programs, entry = read.programs, read.reading.entry
    tools = [
        name
        for name, source in programs.sources.items()
        if entry in programs.imports(name) or (not source.reads_input and entry in source.code.strings)
    ]
    compiled = read.reading.compilation.sources if read.reading.compilation else ()
    helpers = [name for name in compiled if name in programs.sources and not programs[name].can_start]
    return {*programs.reach(entry), *tools, *helpers}


def _has_rivals(players: Sequence[Examined]) -> bool:
    """One subfolder beside a main file is more likely its sparring partner than a classmate."""
    loose = [one for one in players if not one.hand_in.path.is_dir() and not kinds.is_tool(one.file_name)]
    return bool(loose) or sum(one.hand_in.path.is_dir() for one in players) > 1
