"""Tables as text, Markdown and CSV, in which a stranger's words stay words."""

import csv
import io
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from tabulate import tabulate

from arena.text import printable

WIDTH = 80

_GAP = "  "
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)")
# Excel drops leading zeros, and writes twelve digits, or a hash such as 12e3456, with an exponent.
_SPOILT_AS_A_NUMBER = re.compile(r"0[0-9]+|[0-9]{12,}|[0-9]+[eE][0-9]+")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Output(NamedTuple):
    """What a command prints. Remarks that would break a machine-readable result go to stderr."""

    result: str
    remarks: str = ""
    for_excel: bool = False

    def print(self) -> None:
        if self.for_excel:
            # Whatever the terminal's encoding. Without the byte order mark, Excel takes it for the system's.
            sys.stdout.buffer.write(f"{self.result}\n".replace("\n", "\r\n").encode("utf-8-sig"))
            sys.stdout.buffer.flush()
        else:
            print(self.result, flush=True)
        if self.remarks:
            print(self.remarks, file=sys.stderr)


class Note(NamedTuple):
    """A sentence under a table, and lines to show beneath it as they are: a log, or a command."""

    text: str
    verbatim: Sequence[str] = ()
    # Not for one that quotes a path or a bot's words, which a reader may want to search for or paste.
    wraps: bool = False


def text_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], style: str, *, left: Sequence[int]
) -> str:
    """For a terminal or in Markdown. The columns in `left` are aligned left, the others right."""
    escape = markdown_text if style == "markdown" else printable
    cells = [[escape(str(cell)) for cell in row] for row in rows]
    return tabulate(
        cells,
        list(map(escape, headers)),
        tablefmt="pipe" if style == "markdown" else "simple",
        disable_numparse=True,
        colalign=["left" if column in left else "right" for column in range(len(headers))] if cells else None,
    )


def narrow_table(headers: Sequence[str], rows: Iterable[Sequence[str]], names: int) -> str:
    """Within `WIDTH`, tighter if need be. A name still too long for the column `names` gets its own line."""
    cells = [list(headers), *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    gap = _GAP if sum(widths) + len(_GAP) * (len(widths) - 1) <= WIDTH else " "
    room = WIDTH - (sum(widths) - widths[names]) - len(gap) * (len(widths) - 1)
    widths[names] = max(min(widths[names], room), len(headers[names]))
    cells.insert(1, ["-" * width for width in widths])

    def line(row: Sequence[str]) -> str:
        spaces = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)]
        return gap.join(
            cell + spaces[at] if at == names else spaces[at] + cell for at, cell in enumerate(row)
        )

    lines = []
    for row in cells:
        if cell_len(row[names]) > widths[names]:
            lines.append(line(row[: names + 1]))
            row = [""] * (names + 1) + row[names + 1 :]
        lines.append(line(row))
    return "\n".join(lines)


class Identifier(str):
    """Text that may look like a number, for a table that only a spreadsheet will read."""


def csv_table(headers: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_csv_cell, row) for row in (headers, *rows)])
    return text.getvalue().removesuffix("\n")


def with_notes(result: str, notes: Sequence[Note], style: str) -> Output:
    if style == "markdown":
        return Output("\n\n".join([result, *map(_markdown_note, notes)]))
    lines = []
    for note in notes:
        lines += textwrap.wrap(note.text, WIDTH, break_on_hyphens=False) if note.wraps else [note.text]
        lines += [f"    {line}" for line in note.verbatim]
    text = "\n".join(map(printable, lines))
    if style == "table":
        return Output(f"{result}\n\n{text}".rstrip())
    return Output(result, text, for_excel=style == "excel")


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _markdown_note(note: Note) -> str:
    code = "\n".join(f"    {printable(line)}" for line in note.verbatim)
    return f"{markdown_text(note.text)}\n\n{code}".rstrip()


def _csv_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    if isinstance(cell, Identifier) and _SPOILT_AS_A_NUMBER.fullmatch(cell):
        return f'="{cell}"'
    # A spreadsheet takes these for the start of a formula, also after a semicolon where that parts cells.
    return re.sub(r"(^|;)(?=\s*[=+\-@])", r"\1'", printable(cell))
