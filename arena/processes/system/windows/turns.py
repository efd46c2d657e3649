"""Pipes to a program that is asked without Trio, by two threads. It answers as `posix/turns.py` does."""

import os
import threading
from contextlib import suppress
from queue import Empty, Queue

from arena.processes.system import CHUNK


class TurnPipes:
    def __init__(self) -> None:
        (self.its_stdin, self._stdin), (self._stdout, self.its_stdout) = os.pipe(), os.pipe()
        self.input_ended = False
        self._lines: Queue[bytes] = Queue()
        self._chunks: Queue[bytes] = Queue()
        self._sent = self._read = 0

    def started(self) -> None:
        os.close(self.its_stdin)
        os.close(self.its_stdout)
        for task in (self._write_lines, self._read_chunks):
            threading.Thread(target=task, daemon=True).start()

    def send(self, line: bytes) -> None:
        self._sent += 1
        self._lines.put(line)

    def has_read_its_input(self) -> bool:
        return self._read == self._sent

    def end_input(self) -> None:
        if not self.input_ended:
            self.input_ended = True
            self._lines.put(b"")

    def receive(self, seconds: float) -> bytes | None:
        try:
            chunk = self._chunks.get(timeout=seconds)
        except Empty:
            return None
        if not chunk:
            self.end_input()
        return chunk

    def close(self) -> None:
        self.end_input()

    def _write_lines(self) -> None:
        with suppress(OSError), open(self._stdin, "wb") as stdin:
            while line := self._lines.get():
                stdin.write(line)
                stdin.flush()
                if not self.input_ended:
                    os.fsync(self._stdin)  # On a pipe, this returns once all has been read.
                self._read += 1

    def _read_chunks(self) -> None:
        with suppress(OSError), open(self._stdout, "rb", buffering=0) as stdout:
            while chunk := stdout.read(CHUNK):
                self._chunks.put(chunk)
        self._chunks.put(b"")
