"""The cache of builds, which several arenas may share.

An entry is filled where it will be used, since virtual environments cannot be moved. Whoever fills it holds
its lock and marks it complete last; an entry without the mark is emptied and filled again.
"""

import contextlib
import fcntl
import hashlib
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from pathlib import Path

import trio

from arena.errors import ArenaError
from arena.text import printable

_LOCK_POLL_SECONDS = 0.05

_slots: trio.lowlevel.RunVar[trio.CapacityLimiter] = trio.lowlevel.RunVar("slots for builds")


def cache_folder() -> Path:
    if chosen := os.environ.get("ARENA_CACHE"):
        return Path(os.path.realpath(chosen))
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.path.realpath(caches), "tractor-arena")


async def content_key(files: Mapping[str, Path], *settings: object) -> str:
    """A hash of the files' names and contents, and of whatever else the result depends on."""
    digest = hashlib.sha256(ascii(settings).encode())
    for name, file in files.items():
        content = await trio.to_thread.run_sync(_file_hash, file, abandon_on_cancel=True)
        digest.update(ascii((name, content)).encode())
    return digest.hexdigest()[:24]


def is_cached(kind: str, key: str) -> bool:
    entry = cache_folder() / kind / key
    return os.path.exists(entry / "complete") and os.path.isdir(entry / "files")


async def cached(kind: str, key: str, fill: Callable[[Path], Awaitable[None]]) -> Path:
    """The entry's folder, once `fill` has succeeded on it, now or in an earlier run."""
    entry = cache_folder() / kind / key
    folder, mark = entry / "files", entry / "complete"
    if is_cached(kind, key):
        return folder
    async with _fill_slots(), _locked(entry):
        if not is_cached(kind, key):
            with _writing():
                mark.unlink(missing_ok=True)
                _clear(folder)
            await fill(folder)
            with _writing():
                mark.touch()
    return folder


def unwritable_cache(error: OSError) -> ArenaError:
    return ArenaError(
        f"cannot write to the cache {printable(str(cache_folder()))}: {error.strerror}; "
        "set ARENA_CACHE to a folder that you can write to"
    )


def _fill_slots() -> trio.CapacityLimiter:
    """One build a core, so that a hundred at once run out of neither time nor file descriptors."""
    try:
        return _slots.get()
    except LookupError:
        _slots.set(trio.CapacityLimiter(os.cpu_count() or 1))
        return _slots.get()


@contextlib.asynccontextmanager
async def _locked(entry: Path) -> AsyncIterator[None]:
    with _writing():
        os.makedirs(entry, exist_ok=True)
        lock = (entry / "lock").open("w")
    with lock:
        while not _try_lock(lock.fileno()):  # noqa: ASYNC110 (the holder may be another process)
            await trio.sleep(_LOCK_POLL_SECONDS)
        yield


def _file_hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _try_lock(descriptor: int) -> bool:
    with _writing():
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def _clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # A build left something that cannot be removed, such as a read-only folder.
        folder.rename(folder.with_name(f"abandoned-{os.urandom(4).hex()}"))
    folder.mkdir()


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unwritable_cache(error) from None
