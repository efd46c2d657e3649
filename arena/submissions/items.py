"""One thing in a folder of bots, on disk or in a zip, and the hand-in that is read from it."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from arena.errors import ArenaError, stop_if_out_of_room
from arena.submissions import kinds
from arena.submissions.contents import Contents, File, entries_of, read_path
from arena.submissions.downloads import restore_names, students_in, upload_named, upload_of
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.litter import ResultsFiles
from arena.submissions.reading import Read, read_contents
from arena.submissions.unzipping import holds_a_bot, with_data_unpacked
from arena.submissions.zips import is_zip, read_zip
from arena.text import listed, printable, shorten


@dataclass
class Item:
    """A file or a folder. `path` runs through the zip, for one that is not `on_disk`."""

    path: Path
    is_folder: bool
    on_disk: bool
    _load: Callable[[], Contents]

    @classmethod
    def at(cls, path: Path, results: ResultsFiles) -> "Item":
        return cls(path, os.path.isdir(path), True, partial(read_path, path, results))

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else kinds.stem(self.name)

    @cached_property
    def contents(self) -> Contents:
        """A file's are that file alone. Raises BotUnusable."""
        return self._load()

    def children(self, results: ResultsFiles) -> list["Item"]:
        """What a folder or a zip holds. A zip stands for the folder that wraps all else in it."""
        if self.on_disk and self.is_folder:
            return [Item.at(self.path / name, results) for name in sorted(entries_of(self.path))]
        inside = self._inside()
        items = [self._member(name, inside) for name in sorted(inside.children() - inside.links.keys())]
        is_wrapped = len(items) == 1 and items[0].is_folder and not upload_named(items[0].name)
        return items[0].children(results) if is_wrapped else items

    def is_a_download(self, results: ResultsFiles) -> bool:
        """Whether it is a course site's zip of hand-ins, or what that was unpacked to."""
        with suppress(BotUnusable, OSError):
            if (self.is_folder or is_zip(self.name)) and not upload_named(self.name):
                return students_in(child.name for child in self.children(results)) > 1
        return False

    def member_at(self, path: Path) -> "Item | None":
        """For a path that runs through this zip."""
        name = path.relative_to(self.path).as_posix()
        with suppress(BotUnusable, OSError):
            inside = self._inside()
            if name in inside.files or name in inside.folders:
                return self._member(name, inside)
        return None

    def _inside(self) -> Contents:
        return self.contents if self.is_folder else read_zip(self.contents.files[self.name])

    def _member(self, name: str, inside: Contents) -> "Item":
        if name in inside.files:
            return Item(
                self.path / name, False, False, partial(Contents, {kinds.base(name): inside.files[name]})
            )
        return Item(self.path / name, True, False, partial(inside.under, f"{name}/"))


@dataclass(frozen=True, eq=False)
class Examined:
    """A hand-in under its plainest name, and `read` unless it was refused. `replaced` are old uploads."""

    hand_in: HandIn | Refused
    read: Read | None = None
    error: BotUnusable | None = None
    replaced: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        return self.hand_in.path.name


def examine(items: Sequence[Item]) -> Examined:
    """Of one item, or of the files that a course site made of one student's. Nothing in them stops a run."""
    try:
        return _examine(items)
    except BotUnusable as error:
        failure = error
    except OSError as error:
        stop_if_out_of_room(error, f"read {items[0].path}")
        failure = BotUnusable(f"cannot be read: {error.strerror}")
    except ArenaError:
        raise
    except Exception as error:
        failure = BotUnusable(f"cannot be read ({shorten(printable(repr(error)), 200)}): simplify it")
    chief = max(items, key=lambda item: not kinds.is_document(item.name))
    siblings = tuple(item.path for item in items if item is not chief)
    return Examined(Refused(chief.stem, chief.path, str(failure), siblings), error=failure)


def _examine(items: Sequence[Item]) -> Examined:
    if len(items) > 1:
        return _gathered({item.name: item for item in items})
    (item,) = items
    contents = with_data_unpacked(item.contents) if upload_named(item.name) else item.contents
    read = _read(contents, item.stem)
    place = None
    if item.on_disk and not read.unpacked and contents is item.contents:
        place = item.path.resolve() if item.is_folder else item.path.parent.resolve()
    return Examined(HandIn(item.stem, item.path, read.contents, read.reading, place, tuple(read.notes)), read)


def _gathered(items: dict[str, Item]) -> Examined:
    restored = restore_names(items)
    files = {name: file for name, flat in restored.items() for file in items[flat].contents.files.values()}
    for name in _replaced_by_a_zip(files, restored):
        del files[name], restored[name]
    older = tuple(name for name in items if name not in restored.values())
    # A file joins the others only under such a name.
    first = next(iter(items))
    manifest = f"add {first.removesuffix(upload_of(first).file)}bot.toml"
    try:
        read = _read(with_data_unpacked(Contents(files)), "")
    except BotUnusable as error:
        raise BotUnusable(str(error).replace("add a bot.toml", manifest)) from None
    chief = items[restored.get((read.unpacked or [read.reading.entry])[0]) or next(iter(restored.values()))]
    notes = [note.replace("add a bot.toml", manifest) for note in read.notes]
    if older:
        notes.append(f"a later upload replaces {listed(older)}; for that to play, remove or rename the later")
    siblings = tuple(item.path for item in items.values() if item is not chief)
    hand_in = HandIn(chief.stem, chief.path, read.contents, read.reading, None, tuple(notes), siblings, older)
    return Examined(hand_in, read, replaced=older)


def _replaced_by_a_zip(files: dict[str, File], restored: dict[str, str]) -> list[str]:
    """All other code, if the last code that a student uploaded is a zip with a whole bot in it."""
    code = [name for name in files if kinds.suffix(name) in kinds.LANGUAGES]
    code += [name for name in files if is_zip(name) and holds_a_bot(files[name])]
    code.sort(key=lambda name: upload_of(restored[name]).order)
    is_later = len(code) > 1 and upload_of(restored[code[-1]]).order > upload_of(restored[code[-2]]).order
    return code[:-1] if is_later and is_zip(code[-1]) else []


def _read(contents: Contents, name: str) -> Read:
    first = next(iter(contents.files), "")
    inside = read_zip(contents.files[first]) if len(contents.files) == 1 and is_zip(first) else contents
    names = inside.children()
    if len(names) == 1:
        names = inside.children(f"{names.pop()}/")
    if (students := students_in(names)) > 1:
        raise BotUnusable(
            f"holds the hand-ins of {students} students, and is no bot: "
            "remove it if they lie beside it, or else unpack it there"
        )
    return read_contents(contents, name)
