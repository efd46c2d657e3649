"""The example bots that ship with the arena."""

from collections.abc import Collection
from pathlib import Path

from arena.submissions.litter import is_litter

BUILTIN_PREFIX = "builtin:"

_PACKAGE = Path(__file__).resolve().parent.parent


def builtin_bots() -> dict[str, Path]:
    """Inside the package when it came from a wheel, beside it in a checkout."""
    folder = _PACKAGE / "example_bots"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "example_bots"
    return {
        path.name: path for path in sorted(folder.iterdir()) if path.is_dir() and not is_litter(path.name)
    }


def cpp_library() -> Path:
    """The rules in C++. A bot's folder must hold all that builds it, so they lie in that of `search`."""
    return builtin_bots()["search"] / "tractor"


def known_name(name: str, known: Collection[str]) -> str:
    """Where a bot of a run is wanted, `builtin:greedy` does for `greedy`."""
    plain = name.removeprefix(BUILTIN_PREFIX)
    return plain if name not in known and plain in known else name
