"""Botzone's storage space, which bots load from /data, and which only the sandbox can put there."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

_ABSOLUTE = re.compile(rb"""["']/data["'/]""")
_SOURCES = (".py", ".js", ".c", ".cc", ".cpp", ".h", ".hpp", ".java", ".go", ".rs")


def missing_storage() -> str:
    """A likely cause of a crash, or nothing."""
    with suppress(OSError):
        if Path("/data").samefile("data"):
            return ""
    for path in islice((path for path in Path().rglob("*") if path.suffix in _SOURCES), 200):
        with suppress(OSError):
            if path.is_file() and path.stat().st_size < 1 << 20 and _ABSOLUTE.search(path.read_bytes()):
                return f"error: {path} names /data/, which is the bot's own folder data/ only under --sandbox"
    return ""
