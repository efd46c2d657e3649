"""Changing the values of parameters in a `bot.toml`, and not one byte else."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import tomli

from arena.errors import ArenaError
from arena.outputs import write_whole
from arena.submissions.contents import DiskFile
from arena.submissions.examples import builtin_bots
from arena.submissions.hand_in import HandIn
from arena.submissions.kinds import MANIFESTS
from arena.submissions.parameters import spell
from arena.text import printable
from arena.toml_files import decode, encoding_of

_NUMBER = re.compile(r"(?<![\w.+-])[+-]?\d[\w.+-]*")
_MARK = "0.123456789e-99"


def manifest_path(hand_in: HandIn) -> Path:
    """Raises ArenaError unless it is the user's own, on disk."""
    files = (hand_in.contents.files.get(hand_in.reading.home + name) for name in MANIFESTS)
    file = next(filter(None, files), None)
    if hand_in.path in builtin_bots().values():
        raise ArenaError("--write would change an example bot: copy it with `arena init`, and tune the copy")
    if not isinstance(file, DiskFile):
        raise ArenaError(
            f"--write needs a bot.toml on disk, and that of {hand_in.name} is in a zip or in git"
        )
    if not os.access(file.path, os.W_OK):
        raise ArenaError(f"--write cannot change {printable(file.path)}: make it writable")
    return Path(file.path)


def write_values(path: Path, values: Mapping[str, float]) -> None:
    data = path.read_bytes()
    # A byte-order mark is kept as a character.
    encoding = encoding_of(data)
    text = data.decode(encoding, errors="replace")
    for key, value in values.items():
        if (span := _span_of(key, text)) is None:
            raise ArenaError(f"{printable(str(path))} no longer has `{key}`: copy the values in yourself")
        text = text[: span[0]] + spell(value) + text[span[1] :]
    write_whole(path, text.encode(encoding), mend="copy the values in yourself")


def _span_of(key: str, text: str) -> tuple[int, int] | None:
    """TOML has many ways to write a table, so the parser is asked which number is this one."""
    named_at = max(text.find(key), 0)
    for number in sorted(_NUMBER.finditer(text), key=lambda number: number.start() < named_at):
        with suppress(ValueError, KeyError, TypeError):
            marked = text[: number.start()] + _MARK + text[number.end() :]
            if tomli.loads(decode(marked.encode()))["params"][key]["value"] == float(_MARK):
                return number.span()
    return None
