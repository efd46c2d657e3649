"""Reading positions a line at a time, within a limit."""

from collections.abc import Iterator
from typing import IO

from arena.errors import ArenaError
from arena.judge.positions import BadPosition, Ruling, judge
from arena.tractor import Rules

LONGEST_LINE = 1 << 20
_MOST_SKIPPED = 64 << 20


def judge_lines(stream: IO[bytes], rules: Rules) -> Iterator[Ruling | BadPosition]:
    """One answer for each line that is not blank."""
    while line := stream.readline(LONGEST_LINE + len(b"\r\n")):
        length = len(line.removesuffix(b"\n").removesuffix(b"\r"))
        if length > LONGEST_LINE:
            excess = length - LONGEST_LINE + (0 if line.endswith(b"\n") else _skip_line(stream))
            yield {"error": f"the line is {excess:,} bytes over the limit of 1 MiB; give one position a line"}
        elif line.strip():
            yield judge(line, rules)


def _skip_line(stream: IO[bytes]) -> int:
    skipped = 0
    while skipped < _MOST_SKIPPED:
        part = stream.readline(LONGEST_LINE)
        if not part or part.endswith(b"\n"):
            return skipped + len(part.rstrip(b"\r\n"))
        skipped += len(part)
    raise ArenaError(
        f"a line is more than {skipped >> 20} MiB over the limit of 1 MiB: give one position a line"
    )
