"""What sits in a seat."""

from collections.abc import Callable
from typing import Any, Protocol

from pydantic_core import to_json

from arena.processes.connection import Connection
from arena.processes.launch import Launch
from arena.processes.pool import Pool
from arena.protocol.faults import Fault
from arena.protocol.replies import Reply
from arena.tractor.timing import Clock

Request = dict[str, Any]


def request_line(request: Request) -> bytes:
    return to_json(request) + b"\n"


class Player(Protocol):
    """`start` and `answer` may raise a `Fault`. `spent` is the time charged for the last answer."""

    spent: float

    async def start(self, request_within: Callable[[float], Request], clock: Clock) -> Reply:
        """Answer `start`. The player knows how many seconds it has, and gets the request for them."""

    async def answer(self, request: Request, allowed: float) -> Reply: ...

    def leave(self, *, in_good_order: bool) -> bytes:
        """The game is over for this seat. Return its log."""


class BotPlayer:
    """A process from the pool, for one game on the cards of this seed."""

    def __init__(self, pool: Pool, launch: Launch, seed: str) -> None:
        self._pool = pool
        self._launch = launch
        self._seed = seed
        self.connection: Connection | None = None
        self.spent = 0.0

    async def start(self, request_within: Callable[[float], Request], clock: Clock) -> Reply:
        self.connection = self._pool.reuse(self._launch, self._seed)
        if self.connection:
            try:
                reply = await self.answer(request_within(clock.move + clock.bank), clock.move + clock.bank)
                if not reply.cards:
                    return reply
            except Fault:
                pass  # Exiting after a game is allowed, so only a fresh process can be at fault here.
            self.leave(in_good_order=False)
        self.connection = await self._pool.start(self._launch, self._seed)
        return await self.answer(request_within(clock.start), clock.start)

    async def answer(self, request: Request, allowed: float) -> Reply:
        connection = self.connection
        assert connection is not None
        try:
            return await connection.ask(request_line(request), request["id"], allowed)
        finally:
            self.spent = connection.spent

    def leave(self, *, in_good_order: bool) -> bytes:
        connection, self.connection = self.connection, None
        if connection is None:
            return b""
        connection.process.drain_stderr()
        (self._pool.release if in_good_order else self._pool.kill)(connection)
        return connection.process.log.take()
