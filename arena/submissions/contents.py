"""The files of a hand-in, the same whether they lie in a folder or in a zip."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO

from arena.processes.system.files import has_run_bit, is_link
from arena.submissions.errors import BotUnusable
from arena.submissions.litter import ResultsFiles, is_generated, is_litter

MAX_DEPTH = 200

new_digest = hashlib.sha256


class File(ABC):
    @abstractmethod
    def open(self) -> AbstractContextManager[IO[bytes]]: ...

    @property
    @abstractmethod
    def executable(self) -> bool: ...

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @cached_property
    def digest(self) -> str:
        """Of what it held when this was first asked."""
        return digest_of(self.chunks())

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            while chunk := stream.read(1 << 20):
                yield chunk


class DiskFile(File):
    def __init__(self, path: str | Path) -> None:
        self.path = os.fspath(path)

    def open(self) -> IO[bytes]:
        return open(self.path, "rb")

    @property
    def executable(self) -> bool:
        return has_run_bit(self.path)


def digest_of(chunks: Iterable[bytes]) -> str:
    digest = new_digest()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def content_hash(digests: Mapping[str, str], *settings: object) -> str:
    """The one hash of a set of files, and of whatever else a use of them depends on.

    It names versions in results files, so what it gives without `settings` can never change.
    """
    return digest_of([ascii([*sorted(digests.items()), *settings]).encode()])


@dataclass(frozen=True)
class Contents:
    """By relative name. `folders` has the empty ones too; `links` lead from a name to one of `folders`."""

    files: dict[str, File] = field(default_factory=dict)
    folders: frozenset[str] = frozenset()
    links: dict[str, str] = field(default_factory=dict)

    def digests(self) -> dict[str, str]:
        links = {name: f"link to {target}" for name, target in self.links.items()}
        return {name: file.digest for name, file in self.files.items()} | links

    def key(self, *settings: object) -> str:
        """A hash of all that a copy of these would hold."""
        runnable = [name for name, file in sorted(self.files.items()) if file.executable]
        return content_hash(self.digests(), sorted(self.folders), runnable, *settings)[:24]

    def children(self, folder: str = "") -> set[str]:
        """The names directly in a folder, which is given with its closing slash."""
        names = (*self.files, *self.folders, *self.links)
        return {name[len(folder) :].partition("/")[0] for name in names if name.startswith(folder)}

    def under(self, folder: str) -> "Contents":
        """What a folder holds, as if it were the top."""
        cut = len(folder)
        return Contents(
            {name[cut:]: file for name, file in self.files.items() if name.startswith(folder)},
            frozenset(name[cut:] for name in self.folders if name.startswith(folder)),
            {
                name[cut:]: target[cut:]
                for name, target in self.links.items()
                if name.startswith(folder) and f"{target}/".startswith(folder)
            },
        )

    def with_unpacked(self, archive: str, inside: "Contents") -> "Contents":
        """These, with what an archive holds in the archive's place."""
        folder = archive[: archive.rfind("/") + 1]
        files = {name: file for name, file in self.files.items() if name != archive}
        return Contents(
            dict(sorted((files | {folder + name: file for name, file in inside.files.items()}).items())),
            self.folders | {folder + name for name in inside.folders},
            self.links | {folder + name: folder + target for name, target in inside.links.items()},
        )


def read_path(path: Path, results: ResultsFiles | None = None) -> Contents:
    """A file by itself, or what a folder holds less its litter.

    Links that lead out are left behind: copying what they point at would carry a rival's files along.
    """
    if not os.access(path, os.R_OK):
        raise BotUnusable("cannot be read: it is missing, or its permissions keep the arena out")
    if not os.path.isdir(path):
        return Contents({path.name: DiskFile(path)} if os.path.isfile(path) else {})
    results = results or ResultsFiles()
    root = os.path.realpath(path)
    files: dict[str, File] = {}
    folders, links = set(), {}
    unread = [("", entries_of(root))]
    while unread:
        folder, entries = unread.pop()
        for own_name, entry in entries.items():
            name, leads_on = folder + own_name, is_link(entry)
            if is_litter(own_name) or results.include(entry.path, is_link=leads_on):
                continue
            if leads_on:
                target = Path(os.path.realpath(entry.path))
                if not target.is_relative_to(root):
                    continue
                if os.path.isdir(target):
                    links[name] = "/".join(target.relative_to(root).parts)
                elif os.path.isfile(target) and os.access(target, os.R_OK):
                    files[name] = DiskFile(entry.path)
            elif entry.is_dir():
                if name.count("/") >= MAX_DEPTH:
                    depth = MAX_DEPTH + _levels_from(entry.path)
                    raise BotUnusable(
                        f"has folders nested {depth:,} deep; the limit is {MAX_DEPTH}: flatten them"
                    )
                if not is_generated(own_name, inside := entries_of(entry.path), entries):
                    folders.add(name)
                    unread.append((f"{name}/", inside))
            elif entry.is_file() and os.access(entry.path, os.R_OK):
                files[name] = DiskFile(entry.path)
    kept_links = {name: target for name, target in links.items() if not target or target in folders}
    return Contents(dict(sorted(files.items())), frozenset(folders), kept_links)


def entries_of(folder: str | Path) -> dict[str, os.DirEntry[str]]:
    """Nothing, if it cannot be read."""
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:
        return {}


def _levels_from(folder: str) -> int:
    """Itself included, and as far down as the system lets a path go."""
    levels, folders = 0, [folder]
    while folders:
        levels, below = levels + 1, []
        for each in folders:
            with suppress(OSError):
                below += [
                    entry.path for entry in entries_of(each).values() if entry.is_dir(follow_symlinks=False)
                ]
        folders = below
    return levels
