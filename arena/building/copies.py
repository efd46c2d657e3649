"""A copy of a bot, if need be with the damage of Windows editors and zip files mended."""

import codecs
import os
import posixpath
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

import trio

from arena.file_names import allowed_on_windows
from arena.processes.launch import Command
from arena.processes.system import IS_WINDOWS
from arena.submissions.contents import Contents, DiskFile, File, new_digest
from arena.submissions.decoding import decode, is_utf8
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn
from arena.submissions.kinds import HEADERS, is_library, is_source
from arena.submissions.sources import Source
from arena.submissions.versions import scratch_test
from arena.text import printable


def needs_mending(hand_in: HandIn, run: Command) -> bool:
    """Whether the command would fail on the files as they are: for want of a run bit, or of plain text."""
    home, files = hand_in.reading.home, hand_in.contents.files

    def sources(words: list[str]) -> list[Source]:
        names = {posixpath.normpath(home + word) for word in words}
        return [Source(name, files[name]) for name in names if name in files]

    scripts = [source.text for source in sources(list(run)) if source.language == "shell"]
    shell_text = " ".join([*scripts, *(run[2:] if run[:2] == ("sh", "-c") else ())])
    named = sources([*run, *re.findall(r"""[^\s"';&|]+""", shell_text)])
    executed = sources([run[0], *re.findall(r"""\./([^\s"';&|]+)""", shell_text)])
    return bool(
        hand_in.reading.misencoded
        or any(map(_has_windows_form, named))
        or any(_is_taken_for_a_module(source, hand_in) for source in named)
        or any(_is_runnable(source) and not (source.file.executable or IS_WINDOWS) for source in executed)
    )


async def copy_bot(hand_in: HandIn, folder: Path, *, mend: bool, only: Contents | None = None) -> None:
    """Into an empty folder."""
    await trio.to_thread.run_sync(_copy, hand_in, only or hand_in.contents, folder, mend)


def checked_chunks(hand_in: HandIn, name: str, file: File) -> Iterator[bytes]:
    """A file's bytes, and then BotUnusable if they are no longer those that its version has."""
    digest = new_digest()
    for chunk in file.chunks():
        digest.update(chunk)
        yield chunk
    if digest.hexdigest() != file.digest and not scratch_test(hand_in)(name):
        raise BotUnusable(f"{printable(name)} changed as the run began: run again, and leave it as it is")


def storable(name: str) -> str:
    """A relative name, with `_` for whatever this system forbids in it."""
    return "/".join(map(allowed_on_windows, name.split("/"))) if IS_WINDOWS else name


def _copy(hand_in: HandIn, contents: Contents, folder: Path, mend: bool) -> None:
    compilation = hand_in.reading.compilation
    renamed: Mapping[str, str] = compilation.renamed if compilation and mend else {}
    for name in sorted(contents.folders):
        (folder / storable(name)).mkdir(parents=True, exist_ok=True)
    # Those that are renamed go last, to take the place of whatever has the new name.
    for name in sorted(contents.files, key=lambda name: (name in renamed, storable(name) != name)):
        source, target = Source(name, contents.files[name]), folder / storable(renamed.get(name, name))
        is_taken = name not in renamed and target.exists()
        if (is_taken or storable(name) != name) and (is_source(name) or name == hand_in.reading.entry):
            why = "differs from another only in case" if storable(name) == name else "is forbidden on Windows"
            raise BotUnusable(f"the name {printable(name)} {why}: rename it")
        if is_taken:
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as copy:
            for chunk in checked_chunks(hand_in, name, source.file):
                trio.from_thread.check_cancelled()
                copy.write(chunk)
        if mend:
            _mend(source, target, name in hand_in.reading.misencoded)
        if source.file.executable or (mend and _is_runnable(source)):
            target.chmod(0o755)
    for name, linked in contents.links.items():
        try:
            (folder / storable(name)).symlink_to(
                posixpath.relpath(f"/{linked}", f"/{posixpath.dirname(name)}"), target_is_directory=True
            )
        except OSError:
            if not IS_WINDOWS:
                raise
            # There, a link takes an administrator.
            for inner in contents.under(f"{linked}/" if linked else "").files:
                (target := folder / storable(f"{name}/{inner}")).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(folder / storable(posixpath.join(linked, inner)), target)


def _mend(source: Source, target: Path, is_misencoded: bool) -> None:
    # Cargo checks vendored sources against their sums.
    is_compiled = (source.is_compiled or source.suffix in HEADERS) and not is_library(source.name)
    has_windows_form = _has_windows_form(source) or source.suffix == ".java"
    if is_misencoded or is_compiled or has_windows_form:
        data = target.read_bytes()
        if (is_misencoded or is_compiled) and not is_utf8(data):
            data = decode(data).encode()
        if has_windows_form or is_misencoded:
            data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        target.write_bytes(data)


def _is_taken_for_a_module(source: Source, hand_in: HandIn) -> bool:
    """Whether a package.json above the hand-in would have Node refuse a script that uses `require`."""
    if source.suffix != ".js" or hand_in.place is None:
        return False
    packages = (folder / "package.json" for folder in (hand_in.place / source.name).parents)
    nearest = next(filter(os.path.isfile, packages), None)
    if nearest is None or not os.access(nearest, os.R_OK):
        return False
    is_own = nearest.is_relative_to(hand_in.place) and not hand_in.is_loose_file
    says_module = not is_own and re.search(rb'"type"\s*:\s*"module"', DiskFile(nearest).read(1 << 20))
    code = source.code.text if says_module else ""
    return bool(re.search(r"\brequire\s*\(", code)) and not re.search(r"(?m)^\s*(import|export)\b", code)


def _is_runnable(source: Source) -> bool:
    return source.language in ("native", "shell") or bool(source.language and source.shebang)


def _has_windows_form(source: Source) -> bool:
    """Whether a script has CRLF or a byte-order mark. Python and Node read both, so theirs do not count."""
    if not _is_runnable(source) or source.is_prebuilt or source.suffix in (".py", ".js", ".mjs", ".cjs"):
        return False
    first_line = source.file.read(4096).partition(b"\n")[0]
    return first_line.endswith(b"\r") or first_line.startswith(codecs.BOM_UTF8)
