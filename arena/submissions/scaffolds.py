"""The shipped bots that `arena init` and `arena new` copy for a person to start from."""

import os
import shutil
from pathlib import Path

from arena.errors import ArenaError
from arena.submissions.contents import entries_of, read_path
from arena.submissions.litter import is_litter
from arena.text import printable

TEMPLATES = Path(__file__).resolve().parent.parent / "templates"
# For each template: the file to edit, and the program that it needs.
TEMPLATE_LANGUAGES = {
    "python": ("main.py", None),
    "javascript": ("main.js", "node"),
    "cpp": ("main.cpp", "c++"),
    "java": ("Main.java", "javac"),
    "rust": ("main.rs", "rustc"),
    "go": ("main.go", "go"),
    "shell": ("bot.jq", "jq"),
}


def is_taken(path: Path) -> bool:
    """Whether anything is there but an empty folder."""
    return os.path.lexists(path) and not (os.path.isdir(path) and all(map(is_litter, entries_of(path))))


def copy_shipped(source: Path, target: Path) -> None:
    """Copy a shipped file or folder to a path that is not taken. A failure leaves no part of a new folder."""
    existed = os.path.lexists(target)
    try:
        for name, file in read_path(source).files.items():
            copy = target / name if source.is_dir() else target
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("xb") as stream:
                stream.write(file.read())
            if name.endswith(".sh"):
                copy.chmod(0o755)
    except OSError as error:
        if not existed:
            shutil.rmtree(target, ignore_errors=True)
        shown = printable(str(target))
        raise ArenaError(f"cannot write {shown}: {error.strerror}; choose another path") from None
