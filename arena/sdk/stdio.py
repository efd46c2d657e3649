"""JSON lines in and out, with stdout kept for replies alone."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from arena.tractor.requests import Reply, Request

_STDOUT, _STDERR = 1, 2


def serve(reply_to: Callable[[Request], Reply], lines: Iterable[str] | None) -> None:
    import json

    if lines is None and sys.stdin.isatty():
        print(
            "This bot waits for the arena's requests. To test it, run `arena check` on it.", file=sys.stderr
        )
    with _take_stdout() as replies:
        for line in sys.stdin.buffer if lines is None else lines:
            if line.strip():
                replies.write(json.dumps(reply_to(json.loads(line))).encode() + b"\n")
                replies.flush()


def _take_stdout() -> io.BufferedWriter:
    """Point the descriptor itself at the log, so that C libraries and child processes write there too."""
    replies = os.fdopen(os.dup(_STDOUT), "wb")
    if isinstance(sys.stdout, io.TextIOWrapper):
        os.dup2(_STDERR, _STDOUT)
        sys.stdout.flush()
        # A stream that was opened on a file asks for its position here, so it must be on that file again.
        os.dup2(replies.fileno(), _STDOUT)
        # What was printed before a timeout must not die in the buffer, nor an odd character crash the bot.
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    os.dup2(_STDERR, _STDOUT)
    return replies
