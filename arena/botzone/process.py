"""One process of a Botzone bot. It stays in our process group, so the arena times and ends it with us."""

import contextlib
import fcntl
import io
import os
import select
import signal
import termios

from arena.botzone.starting import Spawner

_KEEP_RUNNING = b">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
_MOST_OUTPUT = 1 << 20
_CHUNK = 1 << 16
_SECONDS_A_STEP = 0.02


class Process:
    """After `send`, call `step` until it says that the turn is over, then read `output` and `status`."""

    def __init__(self, spawner: Spawner) -> None:
        (stdin, to_stdin), (from_stdout, stdout) = os.pipe(), os.pipe()
        self._stdin, self._stdout = io.FileIO(to_stdin, "w"), io.FileIO(from_stdout)
        try:
            self._child = spawner.start(stdin, stdout)
        finally:
            os.close(stdin)
            os.close(stdout)
        os.set_blocking(self._stdin.fileno(), False)
        self._unsent = b""
        self._output = b""
        # None while it keeps running.
        self.status: int | None = None

    @property
    def output(self) -> str:
        return self._output.replace(_KEEP_RUNNING, b"").decode(errors="replace")

    @property
    def input_ended(self) -> bool:
        return self._stdin.closed

    def send(self, line: bytes) -> None:
        self._unsent, self._output = line, b""
        self._write()

    def has_read_its_input(self) -> bool:
        return not self._unsent and not any(fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4)))

    def end_input(self) -> None:
        if not self._unsent:
            self._stdin.close()

    def step(self) -> bool:
        """Wait a moment for output. A turn ends when the bot exits or asks to keep running."""
        # A child of the bot's may hold the pipe open, so the end of the output is not waited for.
        status = self._child.poll()
        writing = [self._stdin] if self._unsent else []
        readable, writable, _ = select.select([self._stdout], writing, [], _SECONDS_A_STEP)
        if writable:
            self._write()
        if not readable:
            self.status = status
        elif chunk := self._stdout.read(_CHUNK):
            self._output = (self._output + chunk)[-_MOST_OUTPUT:]
        else:
            self._stdin.close()
            self.status = self._child.wait()
        return self.status is not None or _KEEP_RUNNING in self._output

    def kill(self) -> None:
        if self._child.poll() is None:
            for pid in _family(self._child.pid):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self._child.wait()
        self._stdin.close()
        self._stdout.close()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[self._stdin.write(self._unsent) or 0 :]
        except BrokenPipeError:
            self._unsent = b""


def _family(pid: int) -> list[int]:
    """The process and, where /proc tells, its descendants: the bot proper may be the child of a script."""
    children: dict[int, list[int]] = {}
    for name in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else ()):
        with contextlib.suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as stat:
            parent = int(stat.read().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(name))
    family = [pid]
    for member in family:
        family += children.get(member, [])
    return family
