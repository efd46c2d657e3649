"""One process of the bot, with everything that passed between it and the arena."""

from typing import Self

from arena.processes.connection import Connection
from arena.processes.launch import Launch
from arena.processes.logs import Log
from arena.processes.pool import Pool
from arena.protocol.faults import Fault
from arena.protocol.replies import Reply, ReplyReader
from arena.referee.players import request_line
from arena.tractor.requests import Request


class _Tap(ReplyReader):
    """Keeps stdout apart from stderr, which in a tournament share one log."""

    def __init__(self) -> None:
        super().__init__(self._keep_stray)
        self.output = Log()
        self.first_stray = b""

    def feed(self, chunk: bytes) -> None:
        self.output.write(chunk)
        super().feed(chunk)

    def take_from(self, chunk: bytes, request_id: int) -> Reply | None:
        self.feed(chunk)
        return self.take(request_id)

    def _keep_stray(self, line: bytes) -> None:
        self.first_stray = self.first_stray or line.strip()


class Session:
    def __init__(self, pool: Pool, connection: Connection) -> None:
        self._pool = pool
        self._connection = connection
        self._tap = connection.reader = _Tap()
        self._output = b""
        self.requests: list[Request] = []

    @classmethod
    async def open(cls, pool: Pool, launch: Launch) -> Self:
        return cls(pool, await pool.start(launch, seed="check"))

    @property
    def spent(self) -> float:
        return self._connection.spent

    @property
    def cpu_seconds(self) -> float | None:
        return self._connection.cpu_seconds

    @property
    def first_stray(self) -> bytes:
        return self._tap.first_stray

    @property
    def exit_status(self) -> int | None:
        return self._connection.process.exit_status

    def output(self) -> bytes:
        """What it has written to stdout since the last request."""
        self._output += self._tap.output.take()
        return self._output

    def take_stderr(self) -> bytes:
        return self._connection.process.take_log()

    async def ask(self, request: Request, allowed: float) -> Reply:
        self.requests.append(request)
        self._tap.output, self._output = Log(), b""
        return await self._connection.ask(request_line(request), request["id"], allowed)

    async def replies_within(self, seconds: float) -> bool:
        """Go on waiting for the reply to the last request, right or wrong."""
        try:
            await self._connection.ask(b"", self.requests[-1]["id"], seconds)
        except Fault as fault:
            return fault.answered
        return True

    def end_input(self) -> None:
        self._connection.end_input()

    def close(self) -> None:
        self._pool.kill(self._connection)
