"""Zip files from strangers, checked before a byte is unpacked."""

import contextlib
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from arena.submissions.entrant import BotUnusable
from arena.submissions.files import is_document, is_litter
from arena.text import printable, shorten

MAX_UNPACKED_BYTES = 512 << 20
MAX_MEMBERS = 20_000
MAX_DEPTH = 50

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def member_names(path: Path) -> list[str]:
    with _opened(path) as archive:
        return list(_members(archive))


def read_member(path: Path, name: str, size: int) -> bytes | None:
    """The first bytes of a file, named as it would be once unpacked, or None if there is no such file."""
    with _opened(path) as archive:
        member = _members(archive).get(name)
        if member is None:
            return None
        with archive.open(member) as stream:
            return stream.read(size)


def unpack(path: Path, folder: Path, check_cancelled: Callable[[], None]) -> None:
    """Unpack into a new folder, without litter or wrapping folders."""
    with _opened(path) as archive:
        folder.mkdir()
        for name, member in _members(archive).items():
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            # zipfile stops at the size that a member declares, so the sum that was checked holds.
            with archive.open(member) as packed, target.open("wb") as unpacked:
                while chunk := packed.read(1 << 20):
                    check_cancelled()
                    unpacked.write(chunk)
            if _mode(member) & stat.S_IXUSR:
                target.chmod(0o755)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _DAMAGE as error:
        raise BotUnusable(f"the zip is damaged ({printable(str(error))}); zip the bot again") from None


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The regular files that are worth unpacking, by the name that each gets."""
    listed = archive.infolist()
    if len(listed) > MAX_MEMBERS:
        raise BotUnusable(f"the zip holds {len(listed):,} files; the limit is {MAX_MEMBERS:,}")
    if (size := sum(member.file_size for member in listed)) > MAX_UNPACKED_BYTES:
        raise BotUnusable(
            f"the zip unpacks to {size >> 20:,} MiB; the limit is {MAX_UNPACKED_BYTES >> 20} MiB"
        )
    members = {}
    for member in listed:
        parts = _safe_parts(member)
        is_folder = member.filename.endswith(("/", "\\")) or not parts
        if not is_folder and not stat.S_ISLNK(_mode(member)) and not any(map(is_litter, parts)):
            members["/".join(parts)] = member
    while wrapper := _wrapper(list(members)):
        members = {name.removeprefix(wrapper): members[name] for name in members if name.startswith(wrapper)}
    return members


def _safe_parts(member: zipfile.ZipInfo) -> list[str]:
    name = _decoded_name(member).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    shown = shorten(printable(name), 80)
    if ".." in parts or (parts and name.startswith("/")) or name[1:3] == ":/":
        raise BotUnusable(f"the zip is refused: {shown} would escape its folder")
    if len(parts) > MAX_DEPTH:
        raise BotUnusable(f"the zip is refused: {shown} is more than {MAX_DEPTH} folders deep")
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise BotUnusable("the zip needs a password; zip the bot again without one")
    # bzip2 and LZMA members are inflated in memory with no bound, whatever size they declare.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BotUnusable("the zip uses an unusual compression; zip the bot again with the default, Deflate")
    return parts


def _decoded_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Chinese Windows writes GBK."""
    if not member.flag_bits & _UTF8_FLAG:
        for encoding in ("utf-8", "gbk"):
            with contextlib.suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename


def _wrapper(names: list[str]) -> str | None:
    """The one folder at the top, with its slash, if no more than documents lie beside it."""
    folders = {name.partition("/")[0] + "/" for name in names if "/" in name}
    only_documents = all(is_document(name) for name in names if "/" not in name)
    return folders.pop() if len(folders) == 1 and only_documents else None


def _mode(member: zipfile.ZipInfo) -> int:
    return member.external_attr >> 16
