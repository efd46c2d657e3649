"""TOML files that people type, read into pydantic models, with errors of one line that say what to mend."""

import codecs
import difflib
import re
from pathlib import Path
from typing import Any, TypeVar

import tomli
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from arena.errors import ArenaError
from arena.text import counted, printable, shorten

Model = TypeVar("Model", bound=BaseModel)

MAX_BYTES = 64 * 1024
MAX_NESTING = 20

# What a line that does not parse may look like, and the mend. The first match is shown.
_HINTS = (
    ("^```", "remove the lines of backticks, which belong to Markdown"),
    (r"[\u00a0\u3000\u200b]", "that line has a special space: type a plain one"),
    ("[“”‘’„«»]", 'type straight quotes (") in place of the curly ones'),
    ("[＝，［］＂]", "type =, commas, brackets and quotes in their ASCII forms"),
    (r'"[^"]*\\', "a backslash between double quotes starts an escape: write / or use 'single quotes'"),
    (r"^\s*[\w-]+\s*:", "write key = value, with an equals sign"),
    (r"=\s*(True|False|TRUE|FALSE)\s*$", "write true and false in lower case"),
    (r"""^[^=]+=\s*(?!true|false)[^\s"'\[{\d]""", 'put text in quotes, as in key = "text"'),
)


def read_model(path: Path, model: type[Model]) -> Model:
    """The file as a `model`, which should forbid extra keys so that a misspelt one is reported."""
    source = printable(str(path))
    try:
        with path.open("rb") as file:
            return parse_model(file.read(MAX_BYTES + 1), model, source=source, size=path.stat().st_size)
    except OSError as error:
        raise ArenaError(f"cannot read {source}: {error.strerror}") from None


def parse_model(data: bytes, model: type[Model], *, source: str, size: int = 0) -> Model:
    """As `read_model`, for bytes already read from a file of this `size`. Errors begin with `source`."""
    if len(data) > MAX_BYTES:
        excess = f" by {counted(size - MAX_BYTES, 'byte')}" if size > MAX_BYTES else ""
        raise ArenaError(
            f"{source}: larger than {MAX_BYTES // 1024} KiB{excess}, which no file of settings is"
        )
    try:
        return model.model_validate(_within_limits(_parse(decode(data))))
    except ValidationError as error:
        # A misspelt key also makes the right one go missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
        problem = _explain(first, model)
    except ValueError as error:
        problem = str(error)
    raise ArenaError(f"{source}: {shorten(printable(problem), 300)}")


def encoding_of(data: bytes) -> str:
    if data.startswith(codecs.BOM_UTF16_LE) or (data[1:2] == b"\0" and data[0]):
        return "utf-16-le"
    return "utf-16-be" if data.startswith((codecs.BOM_UTF16_BE, b"\0")) else "utf-8"


def decode(data: bytes) -> str:
    try:
        text = data.decode(encoding_of(data)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8; save the file with the encoding UTF-8") from None
    return re.sub("\r+\n?", "\n", text).removesuffix("\x1a")


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomli.loads(text)
    except RecursionError:
        raise ValueError(
            f"brackets or dotted keys are nested too deeply; the limit is {MAX_NESTING}"
        ) from None
    except tomli.TOMLDecodeError as error:
        position = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(position[1]) - 1] if position else text.rstrip().rpartition("\n")[2]
        hint = next((f"; {hint}" for pattern, hint in _HINTS if re.search(pattern, line)), "")
        raise ValueError(f"{error} in `{shorten(line.strip(), 60)}`{hint}") from None


def _within_limits(table: dict[str, Any]) -> dict[str, Any]:
    """Python cannot even print what is nested, or counts, far enough."""
    depth, level = 0, list(table.values())
    while True:
        if any(isinstance(value, int) and value.bit_length() > 1024 for value in level):
            raise ValueError("a number has hundreds of digits; put it in quotes")
        nested = [value for value in level if isinstance(value, dict | list)]
        if not nested:
            break
        depth += 1
        level = [
            inner for value in nested for inner in (value.values() if isinstance(value, dict) else value)
        ]
    if depth > MAX_NESTING:
        raise ValueError(
            f"brackets or dotted keys are nested too deeply: {depth}, where the limit is {MAX_NESTING}"
        )
    return table


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        known = _keys_at(model, error["loc"][:-1])
        close = difflib.get_close_matches(str(error["loc"][-1]).lower(), known, n=1)
        mend = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
        return f"unknown key `{shorten(key, 60)}`; {mend}"
    if error["type"] == "missing":
        return f"the key `{key}` is missing"
    if error["type"] == "value_error":
        message = error["msg"].removeprefix("Value error, ")
    else:
        message = f"{error['msg'].removeprefix('Input ')}, not {shorten(repr(error['input']), 60)}"
    return f"`{key}` {message}" if key else message


def _keys_at(model: type[BaseModel], tables: tuple[int | str, ...]) -> list[str]:
    """The keys that the model allows in a table, given by the path of names that leads to it."""
    for table in tables:
        field = model.model_fields.get(str(table))
        if field and isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            model = field.annotation
    return [field.alias or name for name, field in model.model_fields.items()]
