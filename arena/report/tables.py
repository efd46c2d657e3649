"""Tables as text, Markdown and CSV, in which a stranger's words stay words."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tabulate import tabulate

from arena.text import printable

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Output(NamedTuple):
    """What a command prints. Remarks that would break a machine-readable result go to stderr."""

    result: str
    remarks: str = ""

    def print(self) -> None:
        print(self.result, flush=True)
        if self.remarks:
            print(self.remarks, file=sys.stderr)


class Note(NamedTuple):
    """A sentence under a table, and lines to show beneath it as they are: a log, or a command."""

    text: str
    verbatim: Sequence[str] = ()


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


def csv_table(headers: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_csv_cell, row) for row in (headers, *rows)])
    return text.getvalue().removesuffix("\n")


def with_notes(result: str, notes: Sequence[Note], style: str) -> Output:
    if style == "markdown":
        return Output("\n\n".join([result, *map(_markdown_note, notes)]))
    lines = [line for note in notes for line in (note.text, *(f"    {line}" for line in note.verbatim))]
    text = "\n".join(map(printable, lines))
    return Output(f"{result}\n\n{text}".rstrip()) if style == "table" else Output(result, text)


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _markdown_note(note: Note) -> str:
    code = "\n".join(f"    {printable(line)}" for line in note.verbatim)
    return f"{markdown_text(note.text)}\n\n{code}".rstrip()


def _csv_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # A spreadsheet takes these for the start of a formula, also after a semicolon where that parts cells.
    return re.sub(r"(^|;)(?=\s*[=+\-@])", r"\1'", printable(cell))
