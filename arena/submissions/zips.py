"""Zip files from strangers, checked before a byte is unpacked."""

import contextlib
import functools
import posixpath
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from arena.submissions.contents import Contents, DiskFile, File
from arena.submissions.decoding import decode
from arena.submissions.errors import BotUnusable
from arena.submissions.kinds import base, parent, suffix
from arena.submissions.litter import is_generated, is_litter
from arena.text import printable, shorten

MAX_UNPACKED_BYTES = 512 << 20
MAX_MEMBERS = 20_000
MAX_DEPTH = 50

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_LONGEST_LINK = 4096
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


class _Member(File):
    def __init__(self, archive: File, info: zipfile.ZipInfo) -> None:
        self._archive = archive
        self._info = info

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        # zipfile stops at the size that a member declares, so the sum that was checked holds.
        with _reporting_damage(), _opened(self._archive).open(self._info) as stream:
            yield stream

    @property
    def executable(self) -> bool:
        return bool(_mode(self._info) & stat.S_IXUSR)


def is_zip(name: str) -> bool:
    return suffix(name) == ".zip"


def read_zip(archive: File) -> Contents:
    """What it would unpack to, less litter and links that lead out."""
    with _reporting_damage():
        listed = _opened(archive).infolist()
    _check_size(listed)
    files: dict[str, File] = {}
    links: dict[str, File] = {}
    children: dict[str, set[str]] = defaultdict(set)
    for info in listed:
        parts = _safe_parts(info)
        if parts and not any(map(is_litter, parts)):
            name, folder = "/".join(parts), ""
            for part in parts:
                children[folder].add(part)
                folder += f"{part}/"
            if info.filename.endswith(("/", "\\")):
                children.setdefault(folder, set())
            else:
                (links if stat.S_ISLNK(_mode(info)) else files)[name] = _Member(archive, info)
    generated = _generated(children)
    folders = frozenset(name[:-1] for name in children if name and not name.startswith(generated))
    files = {name: files[name] for name in files if name not in folders and not name.startswith(generated)}
    targets = {
        name: _target(name, link)
        for name, link in links.items()
        if name not in folders and name not in files and not name.startswith(generated)
    }
    files |= {name: files[target] for name, target in targets.items() if target in files}
    to_folders = {name: target for name, target in targets.items() if not target or target in folders}
    return Contents(dict(sorted(files.items())), folders, to_folders)


def close_zips() -> None:
    """Windows lets nobody remove a file that is open. Each is opened again when it is next read."""
    _opened.cache_clear()


# Only a few stay open, since a hundred zips would use up the file descriptors.
@functools.lru_cache(maxsize=4)
def _opened(archive: File) -> zipfile.ZipFile:
    if isinstance(archive, DiskFile):
        return zipfile.ZipFile(archive.path)
    copy = tempfile.SpooledTemporaryFile(16 << 20)  # noqa: SIM115 (it lives as long as the ZipFile)
    with archive.open() as stream:
        shutil.copyfileobj(stream, copy)
    return zipfile.ZipFile(copy)


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise BotUnusable(f"the zip is damaged ({printable(str(error))}); zip the bot again") from None


def _check_size(listed: list[zipfile.ZipInfo]) -> None:
    if len(listed) > MAX_MEMBERS:
        raise BotUnusable(
            f"the zip holds {len(listed):,} files; the limit is {MAX_MEMBERS:,}: "
            f"leave out {len(listed) - MAX_MEMBERS:,}"
        )
    if (size := sum(member.file_size for member in listed)) > MAX_UNPACKED_BYTES:
        raise BotUnusable(
            f"the zip unpacks to {size >> 20:,} MiB; the limit is {MAX_UNPACKED_BYTES >> 20} MiB: "
            f"it is {size - MAX_UNPACKED_BYTES:,} bytes over"
        )


def _safe_parts(member: zipfile.ZipInfo) -> list[str]:
    name = _decoded_name(member).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts or (parts and name.startswith("/")) or name[1:3] == ":/":
        raise BotUnusable(f"the zip is refused: {_shown(name)} would escape its folder; zip the bot again")
    if (depth := len(parts) - (not name.endswith("/"))) > MAX_DEPTH:
        raise BotUnusable(
            f"the zip is refused: {_shown(name)} is {depth:,} folders deep; the limit is {MAX_DEPTH}"
        )
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise BotUnusable("the zip needs a password; zip the bot again without one")
    # bzip2 and LZMA members are inflated in memory with no bound, whatever size they declare.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BotUnusable("the zip uses an unusual compression; zip the bot again with the default, Deflate")
    return parts


def _decoded_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Chinese Windows writes GBK."""
    if not member.flag_bits & _UTF8_FLAG and not member.filename.isascii():
        with contextlib.suppress(UnicodeError):
            return decode(member.filename.encode("cp437"), single_byte="cp437")
    return member.filename


def _generated(children: dict[str, set[str]]) -> tuple[str, ...]:
    return tuple(
        folder
        for folder, inside in children.items()
        if folder and is_generated(base(folder[:-1]), inside, children[parent(folder[:-1])])
    )


def _target(name: str, link: File) -> str:
    target = posixpath.normpath(posixpath.join(parent(name), decode(link.read(_LONGEST_LINK))))
    return "" if target == "." else target


def _shown(name: str) -> str:
    return shorten(printable(name), 80)


def _mode(member: zipfile.ZipInfo) -> int:
    return member.external_attr >> 16
