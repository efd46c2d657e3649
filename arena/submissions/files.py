"""Which files make up a submission, and what kind each is."""

import fnmatch
import os
import re
from pathlib import Path, PurePosixPath

LANGUAGES = {
    ".py": "python",
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".sh", ".bash"), "shell"),
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "c++"),
    ".java": "java",
    ".jar": "jar",
    ".rs": "rust",
    ".go": "go",
}
# Source code that runs only by a `#!` line or a manifest.
OTHER_LANGUAGES = frozenset(
    {".cs", ".dart", ".hs", ".ipynb", ".jl", ".jq", ".kt", ".lua", ".ml", ".nim", ".php", ".pl", ".r", ".rb"}
    | {".scala", ".swift", ".ts", ".zig"}
)
_BACKUPS = frozenset({".bak", ".old", ".orig", ".rej", ".save", ".tmp"})
_HEADERS = frozenset({".h", ".hh", ".hpp", ".hxx"})
_MANIFESTS = frozenset(
    {"bot.toml", "requirements.txt", "package.json", "cargo.toml", "cargo.lock", "go.mod", "go.sum"}
    | {"bot.toml.txt", "makefile", "cmakelists.txt", "pyproject.toml"}
)
_LITTER_PATTERNS = (
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".vs", ".ipynb_checkpoints", "*~", ".*.sw?", "#*#", ".#*"),
    *("__macosx", ".ds_store", "._*", "thumbs.db", "desktop.ini", "~$*", "*:zone.identifier"),
    *("__pycache__", "*.pyc", ".venv", ".cache", ".*_cache", ".hypothesis", "cmakefiles", "arena-results"),
)
_LITTER = re.compile("|".join(map(fnmatch.translate, _LITTER_PATTERNS)), re.IGNORECASE)
_DOCUMENT = re.compile(
    r"\..*|readme.*|licen[cs]e.*|.*\.(md|rst|txt|pdf|docx?|pptx?|png|jpe?g)", re.IGNORECASE
)
_GENERATED_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")
# `cmake .` and `python -m venv .` leave their marks in the author's own folder.
_AUTHORED_MARKS = ("bot.toml", "CMakeLists.txt", "main.py")
ELF_MAGIC = b"\x7fELF"
_MACH_O_MAGIC = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def bot_files(path: Path) -> dict[str, Path]:
    """The readable regular files of a submission, by relative POSIX name, in order of name.

    Litter and caches are left out. So are links to folders, and links that lead out of the submission:
    copying what they point at would carry a rival's files into the sandbox.
    """
    if not os.path.isdir(path):
        return {path.name: path} if _is_readable(path) else {}
    real_root = os.path.realpath(path)
    files = {}
    folders = [path]
    while folders:
        for child in children(folders.pop()):
            if os.path.islink(child):
                if _is_readable(child) and child.resolve().is_relative_to(real_root):
                    files[child.relative_to(path).as_posix()] = child
            elif os.path.isdir(child):
                folders.append(child)
            elif _is_readable(child):
                files[child.relative_to(path).as_posix()] = child
    return dict(sorted(files.items()))


def children(folder: Path) -> list[Path]:
    """What a folder holds, less litter and caches; nothing if it cannot be read."""
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [folder / name for name in names if not is_litter(name) and not _is_generated(folder / name)]


def is_litter(name: str) -> bool:
    return _LITTER.match(name) is not None


def is_document(name: str) -> bool:
    """Whether a file of this name is for people to read, or a hidden setting such as `.gitignore`."""
    return _DOCUMENT.fullmatch(name) is not None and not is_source(name)


def is_source(name: str) -> bool:
    """Whether a file of this name is source code or a manifest, as opposed to data."""
    known = suffix(name) in LANGUAGES or suffix(name) in OTHER_LANGUAGES | _HEADERS
    return known or PurePosixPath(name).name.lower() in _MANIFESTS


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_program(file: Path) -> bool:
    """Whether the file is code that can be a bot's entry point, with or without its run bit."""
    if suffix(file.name) in _BACKUPS:
        return False
    return suffix(file.name) in LANGUAGES or is_binary(file) or bool(shebang(file))


def is_binary(file: Path) -> bool:
    is_library = re.search(r"\.(o|so|dylib|class|node)(\.\d+)*$", file.name)
    return not is_library and head(file, 4) in (ELF_MAGIC, *_MACH_O_MAGIC)


def shebang(file: Path) -> list[str]:
    """The words of a script's `#!` line, or none."""
    line = head(file, 256).decode("utf-8-sig", "replace").partition("\n")[0]
    return line[2:].split() if line.startswith("#!") and "\0" not in line else []


def head(file: Path, size: int) -> bytes:
    """The first bytes of a regular file; none of anything else, such as a FIFO."""
    if not _is_readable(file):
        return b""
    with file.open("rb") as stream:
        return stream.read(size)


def source_text(file: Path) -> str:
    return head(file, 4 << 20).decode("utf-8-sig", "replace")


def _is_readable(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)


def _is_generated(folder: Path) -> bool:
    """Whether this is a virtual environment or a build tool's output, under whatever name."""
    if folder.name == "target" and os.path.exists(folder.parent / "Cargo.toml"):
        return True
    return _holds_any(folder, _GENERATED_MARKS) and not _holds_any(folder, _AUTHORED_MARKS)


def _holds_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(folder / name) for name in names)
