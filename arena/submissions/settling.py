"""Noticing, in a folder that people drop bots into, what has changed and has since been left alone."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from arena.submissions.contents import entries_of, read_path
from arena.submissions.errors import BotUnusable
from arena.submissions.litter import ResultsFiles, is_litter

SECONDS_TO_SETTLE = 2.0

Stamps = Mapping[Path, int]


def stamps_of(roots: Sequence[Path], results: ResultsFiles) -> Stamps:
    """For each file, and each thing in each folder: a number that any change to it changes."""
    stamps = {}
    for root in roots:
        inside = {
            root / name: one.is_symlink() for name, one in entries_of(root).items() if not is_litter(name)
        }
        for path, is_link in inside.items() if os.path.isdir(root) else [(root, True)]:
            with suppress(OSError):
                if not results.include(str(path), is_link=is_link):
                    stamps[path] = _stamp_of(path, results)
    return stamps


def _stamp_of(path: Path, results: ResultsFiles) -> int:
    if os.path.isdir(path):
        # A folder's own times also move with its litter.
        with suppress(BotUnusable, OSError):
            contents = read_path(path, results)
            files = [(name, _status(os.path.join(path, name))) for name in contents.files]
            return hash((*files, contents.folders, *contents.links.items()))
    return hash(_status(path))


def _status(path: str | Path) -> tuple[int, ...]:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Settling:
    """Each thing settles by itself, so one that never does holds up no other."""

    def __init__(self, stamps: Stamps) -> None:
        self._stamps = stamps
        self._changed_at: dict[Path, float] = {}

    @property
    def is_astir(self) -> bool:
        return bool(self._changed_at)

    def see(self, stamps: Stamps, now: float | None = None, *, may_settle: bool = True) -> bool:
        """Whether anything has settled since the last time."""
        now = time.monotonic() if now is None else now
        earlier, self._stamps = self._stamps, stamps
        self._changed_at |= {
            path: now for path in {*earlier, *stamps} if earlier.get(path) != stamps.get(path)
        }
        settled = [
            path for path, then in self._changed_at.items() if may_settle and now - then >= SECONDS_TO_SETTLE
        ]
        for path in settled:
            del self._changed_at[path]
        return bool(settled)

    def has_settled(self, paths: Iterable[Path]) -> bool:
        return not _touching(self._changed_at, paths)

    def stamp_of(self, paths: Iterable[Path]) -> int:
        return hash(tuple((path, self._stamps[path]) for path in _touching(self._stamps, paths)))


def _touching(known: Iterable[Path], paths: Iterable[Path]) -> list[Path]:
    """Those that hold one of the paths, or lie in one."""
    paths = set(paths)
    around = paths.union(*(path.parents for path in paths))
    texts = set(map(str, paths))
    return sorted(path for path in known if path in around or os.path.dirname(path) in texts)
