"""Standing between our own streams and those of a program that must not have them."""

import codecs
import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from arena.errors import ArenaError
from arena.processes.system import CHUNK
from arena.text import printable_lines


@contextmanager
def relayed(child: subprocess.Popen[bytes]) -> Iterator[None]:
    """The child's three streams are unbuffered pipes. It must be dead when the block ends."""
    failures: list[OSError] = []
    threading.Thread(target=_pass_in, args=(child.stdin,), daemon=True).start()
    outputs = [
        threading.Thread(target=_pass_out, args=(pipe, ours, failures), daemon=True)
        for pipe, ours in ((child.stdout, 1), (child.stderr, 2))
    ]
    for thread in outputs:
        thread.start()
    yield
    for thread in outputs:
        thread.join()
    if failures:
        raise ArenaError(f"cannot write the bot's output: {failures[0].strerror}; send it somewhere else")


def _pass_in(pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while chunk := os.read(0, CHUNK):
            _write_all(pipe.fileno(), chunk)


def _pass_out(pipe: IO[bytes], ours: int, failures: list[OSError]) -> None:
    # A terminal would act on escape codes, and answers some by typing.
    decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace") if os.isatty(ours) else None
    try:
        with suppress(BrokenPipeError), pipe:
            while chunk := pipe.read(CHUNK):
                _write_all(ours, printable_lines(decoder.decode(chunk)).encode() if decoder else chunk)
    except OSError as error:
        failures.append(error)


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
