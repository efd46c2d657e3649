"""A submission opened for reading: its folder, its files and its manifest."""

import os
from dataclasses import dataclass
from pathlib import Path

from arena import toml_files
from arena.errors import ArenaError
from arena.submissions import zips
from arena.submissions.entrant import BotUnusable
from arena.submissions.entry_points import find_entry
from arena.submissions.files import bot_files, children, is_document, is_program, suffix
from arena.submissions.manifest import MANIFEST_NAME, Manifest

FOREIGN_ARCHIVES = frozenset({".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"})

# Windows hides extensions, so Notepad's users save bot.toml.txt without knowing.
_MANIFEST_NAMES = (MANIFEST_NAME, f"{MANIFEST_NAME}.txt", "Bot.toml", "BOT.TOML")


@dataclass(frozen=True)
class Submission:
    """`path` is the bot's one file or its folder. `entry` is None if the manifest says what to run."""

    path: Path
    folder: Path
    files: dict[str, Path]
    manifest: Manifest
    entry: str | None


def open_submission(path: Path) -> Submission:
    """Read a file or a folder; a zip must have been unpacked."""
    files = bot_files(path)
    if not os.access(path, os.R_OK):
        raise BotUnusable("cannot be read: it is missing, or its permissions keep the arena out")
    if not path.is_dir():
        if not is_program(path):
            raise BotUnusable(_why_no_program(path))
        folder = path.parent.resolve()
        return Submission(folder / path.name, folder, files, Manifest(), path.name)
    manifest = read_manifest(path)
    entry = None if manifest.run else find_entry(files, path.name)
    return Submission(path.resolve(), path.resolve(), files, manifest, entry)


def unwrap(path: Path) -> Path:
    """The bot itself, where a folder holds nothing but one folder or zip and perhaps some documents."""
    while len(inside := [child for child in children(path) if not is_document(child.name)]) == 1:
        if inside[0].is_symlink() or not (inside[0].is_dir() or is_zip(inside[0])):
            break
        path = inside[0]
    return path


def is_zip(path: Path) -> bool:
    return suffix(path.name) == ".zip" and os.path.isfile(path)


def has_manifest(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in _MANIFEST_NAMES)


def read_manifest(path: Path) -> Manifest:
    """The manifest of a folder or zip; an empty one if it has none."""
    for name in _MANIFEST_NAMES:
        data = _read(path, name)
        if data is not None:
            try:
                return toml_files.parse_model(data, Manifest, source=name)
            except ArenaError as error:
                raise BotUnusable(str(error)) from None
    return Manifest()


def _read(path: Path, name: str) -> bytes | None:
    size = toml_files.MAX_BYTES + 1
    if is_zip(path):
        return zips.read_member(path, name, size)
    if not os.path.isfile(path / name):
        return None
    with (path / name).open("rb") as file:
        return file.read(size)


def _why_no_program(file: Path) -> str:
    if suffix(file.name) in FOREIGN_ARCHIVES:
        return "is an archive that the arena cannot open: unpack it, or hand in a zip"
    if suffix(file.name) == ".exe":
        return "is a Windows program: hand in its source code"
    if file.name == MANIFEST_NAME:
        return "is a bot's manifest: name the folder that holds it"
    return "is no program that the arena knows how to run: give it a #! line, or a folder with a bot.toml"
