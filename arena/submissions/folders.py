"""A folder of bots: each thing in it becomes a hand-in, or is passed over with the reason."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arena.submissions import kinds
from arena.submissions.contents import File, entries_of
from arena.submissions.downloads import upload_named
from arena.submissions.errors import BotUnusable, PassedOver
from arena.submissions.hand_in import HandIn
from arena.submissions.imports import Programs
from arena.submissions.items import Examined, Item, examine
from arena.submissions.litter import ResultsFiles, is_generated, is_litter
from arena.submissions.refusals import mend_for
from arena.submissions.sources import Source
from arena.submissions.zips import is_zip, read_zip
from arena.text import listed


@dataclass
class Sorted:
    examined: list[Examined] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)


def sort_out(items: Sequence[Item], results: ResultsFiles) -> Sorted:
    """The items are those of one folder."""
    found = Sorted()
    names = {item.name for item in items}
    downloads = []
    groups: dict[object, list[Item]] = defaultdict(list)
    for item in items:
        upload = upload_named(item.name)
        if reason := _why_not_looked_at(item, names, results) or (
            not upload and _why_no_hand_in(item, names)
        ):
            found.passed_over.append(PassedOver(item.path, reason))
        elif item.is_a_download(results):
            downloads.append(sort_out(item.children(results), results))
        elif item.is_folder and item.name.replace("_onlinetext", "_file") in names - {item.name}:
            found.passed_over.append(PassedOver(item.path, "text that came with a hand-in"))
        else:
            groups[upload.student if upload and upload.file and not item.is_folder else item.name].append(
                item
            )
    found.examined = _with_neighbours_noted([examine(group) for group in groups.values()], items)
    for download in downloads:
        found.examined += download.examined
        found.passed_over += download.passed_over
    return found


def _why_not_looked_at(item: Item, beside: set[str], results: ResultsFiles) -> str | None:
    if item.name == "arena-results" or (item.on_disk and results.include(str(item.path), is_link=True)):
        return "results"
    if is_litter(item.name):
        return "litter"
    if item.name.startswith("."):
        return "hidden"
    is_on_disk = item.on_disk and item.is_folder
    if item.name == "node_modules" or (is_on_disk and is_generated(item.name, entries_of(item.path), beside)):
        return "installed packages or a build's output"
    return None


def _why_no_hand_in(item: Item, beside: set[str]) -> str | None:
    """What cannot be read is a hand-in, so that it is refused with the reason."""
    with suppress(BotUnusable, OSError):
        return _why_no_folder_of_work(item) if item.is_folder else _why_no_bot_file(item, beside)
    return None


def _why_no_bot_file(item: Item, beside: set[str]) -> str | None:
    if item.on_disk and not os.access(item.path, os.R_OK) and kinds.is_document(item.name):
        return "a document"
    if item.name not in item.contents.files:
        return "no plain file"
    file = item.contents.files[item.name]
    if is_zip(item.name):
        inside = read_zip(file).children()
        is_unpacked = len(inside) > 1 and inside <= beside and any(map(_is_work, inside))
        return "a zip of what lies beside it" if is_unpacked else None
    if item.name != "__init__.py" and (Source(item.name, file).language or mend_for(item.name)):
        return None
    if kinds.is_source(item.name):
        return "of use only inside a bot's folder"
    return "a document" if kinds.is_document(item.name) else "no program"


def _is_work(name: str) -> bool:
    return kinds.is_source(name) or upload_named(name) is not None


def _why_no_folder_of_work(item: Item) -> str | None:
    """A folder with nothing but a report is somebody's hand-in; one with nothing but data is not."""
    files = item.contents.files
    if any(kinds.is_source(name) or is_zip(name) or mend_for(name) for name in files):
        return None
    if item.name.lower() in ("doc", "docs"):
        return "documents"
    if any(kinds.is_report(name) or Source(name, file).language for name, file in files.items()):
        return None
    return "a folder with no program" if files else "an empty folder"


def _with_neighbours_noted(examined: list[Examined], items: Sequence[Item]) -> list[Examined]:
    """A single file has no helpers and no data, and its author may not know."""
    files: dict[str, File] = {}
    for item in items:
        if not item.is_folder:
            with suppress(BotUnusable):
                files |= item.contents.files
    neighbours = Programs(files)

    def noted(one: Examined) -> Examined:
        if not (
            isinstance(one.hand_in, HandIn) and one.read and list(one.read.contents.files) == [one.file_name]
        ):
            return one
        if wanted := sorted(set(_wanted_neighbours(one.read.programs[one.file_name], neighbours))):
            note = (
                f"{listed(wanted)} beside it is no part of it; if it needs that, give them a folder together"
            )
            return replace(one, hand_in=replace(one.hand_in, notes=(*one.hand_in.notes, note)))
        return one

    return list(map(noted, examined))


def _wanted_neighbours(source: Source, neighbours: Programs) -> Iterator[str]:
    if source.language != "java":  # Where any word may be the name of a neighbour's class.
        neighbours.sources[source.name] = source
        yield from neighbours.imports(source.name)
    for text in source.code.strings:
        name = text.removeprefix("./")
        if name in neighbours.sources and not kinds.is_source(name) and name != source.name:
            yield name
