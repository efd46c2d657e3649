"""Bots as they travel: the bytes of their files end to end, kept in a worker's cache under their hash."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

import trio

from arena.building.cache import Cache, is_cached
from arena.building.copies import checked_chunks
from arena.errors import ArenaError
from arena.submissions.contents import Contents, DiskFile, File, content_hash, digest_of, entries_of
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn, Reading
from arena.text import printable

_CHUNK_BYTES = 1 << 20
_CACHE_KIND = "archives"


class _Packed(NamedTuple):
    size: int
    executable: bool


@dataclass(frozen=True)
class Parcel:
    """A hand-in as it was read, with a list of what its archive holds in place of its files."""

    description: HandIn
    files: Mapping[str, _Packed]
    digest: str

    @property
    def name(self) -> str:
        return self.description.name


class Shelf:
    """A run's archives, end to end in one file. Late joiners get the bots as they were at the start."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, range] = {}

    async def pack(self, hand_in: HandIn) -> Parcel:
        return await trio.to_thread.run_sync(self._append, hand_in, abandon_on_cancel=True)

    async def pack_wheels(self, folder: Path) -> Parcel:
        """They travel as a bot does."""
        entries = entries_of(folder).values()
        files: dict[str, File] = {one.name: DiskFile(one.path) for one in entries if one.is_file()}
        try:
            return await self.pack(HandIn("wheels", folder, Contents(files), Reading("", None)))
        except (BotUnusable, OSError) as error:
            raise ArenaError(f"cannot send --wheels to the cluster: {printable(str(error))}") from None

    def offsets(self, digest: str) -> range:
        """Where each chunk of the archive begins. Even an empty one is sent."""
        return range(0, len(self._places[digest]) or 1, _CHUNK_BYTES)

    def chunk(self, digest: str, offset: int) -> bytes:
        place = self._places[digest][offset:]
        self._file.seek(place.start)
        return self._file.read(min(len(place), _CHUNK_BYTES))

    def _append(self, hand_in: HandIn) -> Parcel:
        start = self._file.seek(0, os.SEEK_END)
        files, digests = {}, {}
        for name, file in hand_in.contents.files.items():
            began = self._file.tell()
            digests[name] = digest_of(_written(checked_chunks(hand_in, name, file), self._file))
            files[name] = _Packed(self._file.tell() - began, file.executable)
        self._file.flush()
        digest = content_hash(digests, files)
        self._places[digest] = range(start, self._file.tell())
        return Parcel(
            replace(hand_in, contents=replace(hand_in.contents, files={}), place=None), files, digest
        )


def _written(chunks: Iterable[bytes], stream: IO[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        stream.write(chunk)
        yield chunk


def is_unpacked(digest: str) -> bool:
    return is_cached(_CACHE_KIND, digest)


async def unpacked(parcel: Parcel, archive: Path, cache: Cache) -> HandIn:
    """The bot in this machine's cache, which the sandbox hides. `archive` is read only if it is not there."""

    async def fill(folder: Path) -> None:
        await trio.to_thread.run_sync(_unpack, archive, parcel, folder)

    folder = await cache.entry(_CACHE_KIND, parcel.digest, fill)
    files: dict[str, File] = {
        name: DiskFile(folder / str(number)) for number, name in enumerate(parcel.files)
    }
    return replace(parcel.description, contents=replace(parcel.description.contents, files=files))


def _unpack(archive: Path, parcel: Parcel, folder: Path) -> None:
    digests = {}
    with archive.open("rb") as stream:
        for number, (name, (size, executable)) in enumerate(parcel.files.items()):
            chunks = (stream.read(min(_CHUNK_BYTES, size - done)) for done in range(0, size, _CHUNK_BYTES))
            with (folder / str(number)).open("wb") as copy:
                digests[name] = digest_of(_written(chunks, copy))
            (folder / str(number)).chmod(0o755 if executable else 0o644)
    if content_hash(digests, parcel.files) != parcel.digest:
        raise ArenaError("a bot's archive arrived damaged: start the worker again")
