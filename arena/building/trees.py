"""Walking, copying and removing folders of the cache, whatever a build or a bot has made of them."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import trio

from arena.processes.system import IS_WINDOWS
from arena.processes.system.files import is_link


def walk(root: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """By relative name, each folder before what it holds. Links are not followed, and depth is no limit."""
    unread = [""]
    while unread:
        folder = unread.pop()
        with os.scandir(root / folder) as listing:
            entries = list(listing)
        for entry in entries:
            yield folder + entry.name, entry
            if _is_folder(entry):
                unread.append(f"{folder}{entry.name}/")


async def copy_tree(source: Path, target: Path) -> None:
    def copy() -> None:
        target.mkdir(exist_ok=True)
        for name, entry in walk(source):
            trio.from_thread.check_cancelled()
            if _is_folder(entry):
                (target / name).mkdir()
            elif entry.is_symlink() or entry.is_file():
                shutil.copyfile(entry.path, target / name, follow_symlinks=False)
                shutil.copystat(entry.path, target / name, follow_symlinks=False)

    await trio.to_thread.run_sync(copy)


def remove_tree(root: Path) -> None:
    """As far as it can be done. Go and others leave folders that are read-only."""
    folders = [os.fspath(root)]
    with suppress(OSError):
        for _, entry in walk(root):
            with suppress(OSError):
                if _is_folder(entry):
                    folders.append(entry.path)
                    os.chmod(entry.path, 0o700)
                else:
                    if IS_WINDOWS and not is_link(entry):
                        os.chmod(entry.path, 0o600)
                    os.unlink(entry.path)
    for folder in reversed(folders):
        with suppress(OSError):
            os.rmdir(folder)
    if os.path.isdir(root) and not IS_WINDOWS:
        # It may be deeper than a path can be long.
        with suppress(OSError):
            subprocess.run(["rm", "-rf", "--", root], stderr=subprocess.DEVNULL)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and not is_link(entry)
