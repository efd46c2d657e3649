"""Messages between the arena and its own worker processes: pickles, each after its length."""

import pickle
import struct
from typing import Any

import trio

_LENGTH = struct.Struct("!I")


class Frames:
    def __init__(self, stream: trio.abc.Stream) -> None:
        self._stream = stream
        self._buffer = bytearray()

    async def send(self, message: object) -> None:
        body = pickle.dumps(message)
        try:
            await self._stream.send_all(_LENGTH.pack(len(body)) + body)
        except trio.BrokenResourceError:
            raise EOFError from None

    async def receive(self) -> Any:
        """Raises EOFError once the other end has gone."""
        (length,) = _LENGTH.unpack(await self._exactly(_LENGTH.size))
        return pickle.loads(await self._exactly(length))

    async def _exactly(self, size: int) -> bytearray:
        while len(self._buffer) < size:
            chunk = await self._stream.receive_some()
            if not chunk:
                raise EOFError
            self._buffer += chunk
        taken = self._buffer[:size]
        del self._buffer[:size]
        return taken
