"""Bots as they travel: tar files named by their hash, unpacked into a worker's cache."""

import hashlib
import os
import shutil
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import trio

from arena.building.cache import cached, is_cached
from arena.errors import ArenaError
from arena.submissions.entrant import Entrant
from arena.submissions.files import bot_files, children

_CHUNK_BYTES = 1 << 20
_CACHE_KIND = "archives"


@dataclass(frozen=True)
class Parcel:
    """A bot under its name in this run. `top` is the one file or folder in its archive."""

    name: str
    digest: str
    top: str


class Shelf:
    """A run's archives, end to end in one file. Late joiners get the bots as they were at the start."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, range] = {}

    async def pack(self, entrant: Entrant) -> Parcel:
        digest = await trio.to_thread.run_sync(self._append, entrant.path, abandon_on_cancel=True)
        return Parcel(entrant.name, digest, entrant.path.name)

    def offsets(self, digest: str) -> range:
        """Where each chunk of the archive begins."""
        return range(0, len(self._places[digest]), _CHUNK_BYTES)

    def chunk(self, digest: str, offset: int) -> bytes:
        return self._read(self._places[digest][offset:])

    def _append(self, path: Path) -> str:
        start = self._file.tell()
        _write_tar(path, self._file)
        self._file.flush()
        place, digest = range(start, self._file.tell()), hashlib.sha256()
        for offset in range(0, len(place), _CHUNK_BYTES):
            digest.update(self._read(place[offset:]))
        self._places[digest.hexdigest()] = place
        return digest.hexdigest()

    def _read(self, place: range) -> bytes:
        return os.pread(self._file.fileno(), min(len(place), _CHUNK_BYTES), place.start)


def _write_tar(path: Path, stream: IO[bytes]) -> None:
    """Names, contents and run bits only, so that the same bot always has the same hash."""
    with tarfile.open(fileobj=stream, mode="w|", encoding="utf-8") as archive:
        for folder in _folders(path):
            member = tarfile.TarInfo(folder.relative_to(path.parent).as_posix())
            member.type = tarfile.DIRTYPE
            archive.addfile(member)
        for file in bot_files(path).values():
            member = tarfile.TarInfo(file.relative_to(path.parent).as_posix())
            member.mode = 0o755 if os.access(file, os.X_OK) else 0o644
            with file.open("rb") as content:
                member.size = os.fstat(content.fileno()).st_size
                archive.addfile(member, content)


def _folders(path: Path) -> Iterator[Path]:
    """Empty ones too: a bot may expect to write there."""
    if os.path.isdir(path) and os.access(path, os.R_OK):
        yield path
        for child in children(path):
            if not os.path.islink(child):
                yield from _folders(child)


def is_unpacked(digest: str) -> bool:
    return is_cached(_CACHE_KIND, digest)


async def unpacked(parcel: Parcel, archive: Path) -> Entrant:
    """The bot in this machine's cache, which the sandbox hides. `archive` is read only if it is not there."""

    async def fill(folder: Path) -> None:
        await trio.to_thread.run_sync(_unpack, archive, parcel.digest, folder)

    return Entrant(parcel.name, await cached(_CACHE_KIND, parcel.digest, fill) / parcel.top)


def _unpack(file: Path, digest: str, folder: Path) -> None:
    with file.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != digest:
            raise ArenaError("a bot's archive arrived damaged: start the worker again")
    # `extractall` has no `filter` in the first releases of Python 3.11, and warns without one in later ones.
    with tarfile.open(file, "r:", encoding="utf-8") as archive:
        for member in archive:
            target = folder / member.name
            if content := archive.extractfile(member):
                with target.open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                target.chmod(member.mode)
            else:
                target.mkdir()
