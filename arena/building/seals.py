"""The mark on a finished entry of the cache: how big it is, and whether anything has touched it since."""

import os
from contextlib import suppress
from pathlib import Path

from arena.building.trees import walk
from arena.submissions.contents import content_hash

FILES = "files"
SEAL = "complete"


def seal(entry: Path) -> None:
    (entry / SEAL).write_text("{} {}".format(*_survey(entry)))


def is_whole(entry: Path) -> bool:
    """Asking counts as a use."""
    with suppress(OSError):
        if (entry / SEAL).read_text() == "{} {}".format(*_survey(entry)):
            (entry / SEAL).touch()
            return True
    return False


def size_of(entry: Path) -> int:
    with suppress(OSError, ValueError):
        return int((entry / SEAL).read_text().partition(" ")[0])
    with suppress(OSError):
        return _survey(entry)[0]
    return 0


def last_used(entry: Path) -> float:
    """0 for one that was never finished."""
    with suppress(OSError):
        return (entry / SEAL).stat().st_mtime
    return 0


def _survey(entry: Path) -> tuple[int, str]:
    """Its size, and a hash of its files' names, sizes and stamps: reading them all would be too slow."""
    size, stamps = 0, {}
    for name, found in walk(entry / FILES):
        status = found.stat(follow_symlinks=False)
        size += status.st_size
        if "__pycache__" not in name:
            is_file = found.is_file(follow_symlinks=False)
            stamps[name] = f"{status.st_size} {status.st_mtime_ns}" if is_file else ""
    return size, content_hash(stamps, os.fspath(entry))
