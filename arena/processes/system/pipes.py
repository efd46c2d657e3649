"""Our ends of a bot's stdin and stdout."""

import os
import select

import trio

CHUNK = 1 << 16


class Pipes:
    """Takes two non-blocking descriptors. `unsent` did not fit yet; `hung_up` says what the bot closed."""

    def __init__(self, stdin: int, stdout: int) -> None:
        self._stdin = stdin
        self._stdout = stdout
        self._stdin_open = True
        self.unsent = b""
        self.hung_up = ""
        poller = select.poll()
        poller.register(stdout, select.POLLIN)
        self._poll = poller.poll

    def exchange(self, line: bytes = b"", wait_ms: int = 0) -> bytes:
        """Send as much as fits, block up to `wait_ms` for output, and return what there is of it."""
        if unsent := self.unsent + line:
            try:
                self.unsent = unsent[os.write(self._stdin, unsent) :]
            except BlockingIOError:
                self.unsent = unsent
            except BrokenPipeError:
                self.unsent, self.hung_up = b"", "closed its stdin"
        if not self._poll(wait_ms):
            return b""
        try:
            chunk = os.read(self._stdout, CHUNK)
        except BlockingIOError:
            return b""
        if not chunk:
            self.hung_up = "closed its stdout"
        return chunk

    async def wait_until_ready(self) -> None:
        """Until more can be sent or, if all is sent, until there is output."""
        if self.unsent:
            await trio.lowlevel.wait_writable(self._stdin)
        else:
            await trio.lowlevel.wait_readable(self._stdout)

    def close_stdin(self) -> None:
        self.unsent = b""
        if self._stdin_open:
            self._stdin_open = False
            close_pipe(self._stdin)

    def close(self) -> None:
        self.close_stdin()
        close_pipe(self._stdout)


def close_pipe(descriptor: int) -> None:
    trio.lowlevel.notify_closing(descriptor)
    os.close(descriptor)
