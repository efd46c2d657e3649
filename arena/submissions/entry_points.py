"""Which file starts a bot whose author did not say."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from arena.submissions.entrant import BotUnusable
from arena.submissions.files import LANGUAGES, is_binary, is_program, source_text, suffix
from arena.text import printable, shorten

PROJECT_FILES = ("Cargo.toml", "go.mod")
MAIN_STEMS = ("main", "__main__")
USUAL_STEMS = (*MAIN_STEMS, "run", "bot", "index")

_C_MAIN = r"\b(int|void|signed|auto|int32_t)\s+main\s*\(|^main\s*\("
_MAIN_FUNCTIONS = {
    "c": _C_MAIN,
    "c++": _C_MAIN,
    "java": r"\bvoid\s+main\s*\(",
    "rust": r"\bfn\s+main\s*\(",
    "go": r"^func\s+main\s*\(",
}
_MAX_COMPARED = 30
_PYTHON_MAIN = r"^if\s+__name__\s*=="


def find_entry(files: Mapping[str, Path], folder_name: str) -> str:
    """The name of the entry point among a folder's files, which is looked for at the top, then in `src/`."""
    for name in PROJECT_FILES:
        if name in files:
            return name
    top = [name for name in files if "/" not in name and can_start(files[name])]
    nested = [
        name
        for name in files
        if (name.startswith("src/") or suffix(name) == ".java") and "/" in name and can_start(files[name])
    ]
    for names in (top, nested):
        for stem in (*USUAL_STEMS, folder_name.lower()):
            if named := [name for name in names if stem_of(name) == stem]:
                return _only(named, files)
    if top or nested:
        return _only(top or nested, files)
    raise BotUnusable(
        "has no entry point: add a main file, such as main.py; in another language, begin the script "
        "with a #! line, or add a bot.toml with `run`"
    )


def can_start(file: Path) -> bool:
    """Whether the file is a program and, in a language that needs one, has a main function."""
    pattern = _MAIN_FUNCTIONS.get(LANGUAGES.get(suffix(file.name), ""))
    return _contains(file, pattern) if pattern else is_program(file)


def uses(program: Path, other: Path) -> bool:
    """Whether a program imports a file or folder beside it, or names that file."""
    if other == program or other.stem in sys.stdlib_module_names:
        return False
    imported = rf"\b(import|from|require)[ ('\"./]+{re.escape(other.stem)}\b"
    named = rf"""["'/]{re.escape(other.name)}\b"""
    return _contains(program, f"{imported}|{named}" if other.suffix else imported)


def stem_of(name: str) -> str:
    return PurePosixPath(name).stem.lower()


def _only(names: list[str], files: Mapping[str, Path]) -> str:
    # A binary beside source code was most likely built from it, on another machine.
    names = [name for name in names if not is_binary(files[name])] or names
    if len(names) <= _MAX_COMPARED:
        helpers = {name for name in names for user in names if uses(files[user], files[name])}
        names = [name for name in names if name not in helpers] or names
    if all(suffix(name) == ".py" for name in names):
        names = [name for name in names if _contains(files[name], _PYTHON_MAIN)] or names
    if len(names) > 1:
        raise BotUnusable(
            f"has no clear entry point among {shorten(printable(', '.join(names)), 80)}: "
            "let one alone be named main, or add a bot.toml with `run`"
        )
    return names[0]


def _contains(file: Path, pattern: str) -> bool:
    return re.search(pattern, source_text(file), re.MULTILINE) is not None
