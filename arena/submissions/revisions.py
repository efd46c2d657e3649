"""A bot as a git revision has it.

Only git's plumbing is used, which runs no hook or filter of the repository and touches no work tree.
"""

import io
import os
import posixpath
import re
import subprocess
from pathlib import Path
from typing import IO

from arena.errors import ArenaError
from arena.submissions.contents import Contents, File
from arena.submissions.items import Item
from arena.submissions.litter import is_litter
from arena.text import printable

_LINK, _PROGRAM, _SUBMODULE = "120000", "100755", "160000"


class _Blob(File):
    def __init__(self, data: bytes, mode: str) -> None:
        self._data, self.mode = data, mode

    def open(self) -> IO[bytes]:
        return io.BytesIO(self._data)

    @property
    def executable(self) -> bool:
        return self.mode == _PROGRAM


def at_revision(path: Path, revision: str, typed: str) -> tuple[Item, str]:
    """What was at this absolute path, and the commit's short hash. Errors begin with `typed`."""
    folder = next(place for place in (path, *path.parents) if os.path.isdir(place))
    inside = path.relative_to(folder).as_posix()
    try:
        commit = _commit(folder, revision, is_there=os.path.lexists(path))
        blobs = _blobs(folder, commit, inside)
    except ValueError as error:
        raise ArenaError(printable(f"{typed}: {error}")) from None
    if not blobs:
        raise ArenaError(
            printable(f"{typed}: commit {commit} has no {path.name}; commit it, or name another revision")
        )
    if inside in blobs:
        return Item(path, False, False, lambda: Contents({path.name: blobs[inside]})), commit
    contents = _contents({name.removeprefix(f"{inside}/"): blob for name, blob in blobs.items()})
    return Item(path, True, False, lambda: contents), commit


def _commit(folder: Path, revision: str, *, is_there: bool) -> str:
    if not revision or revision.startswith("-"):
        raise ValueError("write a git revision after the @, such as HEAD or a tag")
    try:
        _git(folder, "rev-parse", "--git-dir")
    except ValueError as error:
        if not is_there:
            raise ValueError("it does not exist; check the path") from None
        raise ValueError(f"a revision needs a git repository that holds the bot ({error})") from None
    try:
        return _git(folder, "rev-parse", "--verify", "--short", f"{revision}^{{commit}}").decode().strip()
    except ValueError:
        mend = "`git log --oneline` and `git tag` list them"
        if re.fullmatch("[0-9a-f]{7}", revision):
            mend += " (in a table, the hash of an old version is no commit's)"
        raise ValueError(f"its git repository has no revision {revision!r}; {mend}") from None


def _blobs(folder: Path, commit: str, inside: str) -> dict[str, _Blob]:
    listing = _git(folder, "--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", inside)
    entries = {}
    for line in filter(None, listing.split(b"\0")):
        fields, _, raw_name = line.partition(b"\t")
        (mode, _, digest), name = fields.decode().split(), os.fsdecode(raw_name)
        if mode == _SUBMODULE:
            raise ValueError(f"{name} is a submodule: check that revision out into a folder, and name that")
        if not {"", ".", ".."} & set(name.split("/")):
            entries[name] = mode, digest
    wanted = "".join(f"{digest}\n" for _, digest in entries.values())
    stream = io.BytesIO(_git(folder, "cat-file", "--batch", given=wanted.encode()))
    blobs = {}
    for name, (mode, _) in entries.items():
        size = stream.readline().split()[-1]
        if not size.isdigit():
            raise ValueError(f"the repository lacks the content of {name}: fetch that revision whole")
        blobs[name] = _Blob(stream.read(int(size) + 1)[:-1], mode)
    return blobs


def _contents(blobs: dict[str, _Blob]) -> Contents:
    """As on disk, litter and links that lead out are left behind."""
    kept = {name: blob for name, blob in sorted(blobs.items()) if not any(map(is_litter, name.split("/")))}
    files: dict[str, File] = {name: blob for name, blob in kept.items() if blob.mode != _LINK}
    folders = {name[:at] for name in kept for at, letter in enumerate(name) if letter == "/"}
    links = {}
    for name in sorted(kept.keys() - files.keys()):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), os.fsdecode(kept[name].read())))
        if target in files:
            files[name] = files[target]
        elif target in folders:
            links[name] = target
    return Contents(dict(sorted(files.items())), frozenset(folders), links)


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    # In a hook, git's own variables name the repository that called it, from its top.
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], input=given, capture_output=True, env=env)
    except FileNotFoundError:
        raise ValueError("git is not installed") from None
    if done.returncode:
        raise ValueError(done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: "))
    return done.stdout
