"""The copy of a bot that is built, with the damage of Windows editors and zip files mended."""

import codecs
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import trio

from arena.processes.launch import Command
from arena.submissions.files import LANGUAGES, head, is_binary, shebang, source_text, suffix


def needs_mending(run: Command, files: Mapping[str, Path]) -> bool:
    """Whether the command would fail in the bot's own folder, for want of a run bit or of plain line ends."""
    named = [name for name in map(os.path.normpath, run) if name in files]
    scripts = [source_text(files[name]) for name in named if LANGUAGES.get(suffix(name)) == "shell"]
    shell_text = " ".join([*scripts, *(run[2:] if run[:2] == ("sh", "-c") else ())])
    words = {os.path.normpath(word) for word in re.findall(r"""[^\s"';&|]+""", shell_text)}
    executed = {os.path.normpath(run[0]), *re.findall(r"""\./([^\s"';&|]+)""", shell_text)}
    return any(_has_windows_form(files[name]) for name in files.keys() & {*named, *words}) or any(
        _is_runnable(files[name]) and not os.access(files[name], os.X_OK) for name in files.keys() & executed
    )


async def copy_mended(files: Mapping[str, Path], folder: Path) -> None:
    for name, file in files.items():
        await trio.to_thread.run_sync(_copy, file, folder / name)


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if _has_windows_form(file) or suffix(file.name) == ".java":
        target.write_bytes(file.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))
    else:
        shutil.copyfile(file, target)
    if _is_runnable(file) or os.access(file, os.X_OK):
        target.chmod(0o755)


def _is_runnable(file: Path) -> bool:
    return is_binary(file) or _is_script(file)


def _is_script(file: Path) -> bool:
    return LANGUAGES.get(suffix(file.name)) == "shell" or bool(shebang(file))


def _has_windows_form(file: Path) -> bool:
    """Whether a script has CRLF or a byte-order mark. Python and Node read both, so theirs do not count."""
    if not _is_script(file) or LANGUAGES.get(suffix(file.name)) in ("python", "javascript"):
        return False
    first_line = head(file, 4096).partition(b"\n")[0]
    return first_line.endswith(b"\r") or first_line.startswith(codecs.BOM_UTF8)
