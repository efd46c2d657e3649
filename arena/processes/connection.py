"""One request out, one reply in, against the clock."""

from time import perf_counter

import trio

from arena.processes.clock import Stopwatch
from arena.processes.system.cores import HomeCore
from arena.processes.system.process import BotProcess
from arena.protocol.faults import Fault
from arena.protocol.replies import Reply, ReplyReader

# A trip through Trio's scheduler costs more than a whole exchange with a quick bot. So we first block this
# long, which delays nothing: a worker has one table, and the table is waiting for this reply.
_QUICK_MS = 2
_QUICK_SECONDS = _QUICK_MS / 1000
_INSTANT_SECONDS = 0.0005
_INSTANT_REPLIES_TO_PIN = 20


class Connection:
    """`spent` is the time charged for the last exchange, and `total_spent` for all of them."""

    def __init__(self, process: BotProcess, home: HomeCore | None) -> None:
        self.process = process
        self.reader = ReplyReader(process.log.write)
        self.spent = 0.0
        self.total_spent = 0.0
        self.on_turn = False
        self.paused_between_turns = False
        self._home = home
        self._instant_replies = 0

    async def ask(self, line: bytes, request_id: int, allowed: float) -> Reply:
        """Send a request and return its reply within `allowed` seconds, or raise a `Fault`."""
        if self.paused_between_turns:
            self.process.resume()
        self.on_turn = True
        self.spent = 0.0
        try:
            began = perf_counter()
            if output := self.process.pipes.exchange(line, _QUICK_MS):
                self.reader.feed(output)
            reply = self.reader.take(request_id)
            # Comparisons, because `min` is slow enough to show in the cost of a decision.
            spent = perf_counter() - began
            if spent > _QUICK_SECONDS:
                spent = _QUICK_SECONDS
            if reply is not None and allowed > 0:
                self.spent = spent if spent < allowed else allowed
            else:
                reply = await self._wait(request_id, allowed, spent)
        finally:
            self.on_turn = False
            self.total_spent += self.spent
            if self.paused_between_turns:
                self.process.pause()
        if self._instant_replies < _INSTANT_REPLIES_TO_PIN:
            self._count_towards_pinning()
        return reply

    def end_input(self) -> None:
        """Close its stdin. What it writes from now on can still be waited for, by asking with no line."""
        self.process.pipes.close_stdin()

    async def _wait(self, request_id: int, allowed: float, already_spent: float) -> Reply:
        process, pipes = self.process, self.process.pipes
        stopwatch = Stopwatch(process.session, allowed, already_spent)
        self._unpin()
        while allowed > 0:
            with trio.move_on_after(stopwatch.left_in_lap()):
                await pipes.wait_until_ready()
            # Look at the clock and the process before the pipe: a reply that is already there counts.
            stopwatch.update()
            exited = process.exited
            if output := pipes.exchange():
                self.reader.feed(output)
            self.spent = stopwatch.stop()
            if (reply := self.reader.take(request_id)) is not None:
                return reply
            if (exited or pipes.hung_up) and not output:
                ending = await process.how_it_ended(pipes.hung_up)
                raise Fault("crash", ending + self.reader.instead_of_a_reply())
            if stopwatch.expired:
                break
        unread = "; it is not reading its stdin" if pipes.unsent else ""
        raise Fault("timeout", f"no reply in time{unread}{self.reader.instead_of_a_reply()}")

    def _count_towards_pinning(self) -> None:
        self._instant_replies = self._instant_replies + 1 if self.spent < _INSTANT_SECONDS else 0
        if self._home and self._instant_replies == _INSTANT_REPLIES_TO_PIN:
            self._home.pin(self.process.session)

    def _unpin(self) -> None:
        if self._home and self._instant_replies == _INSTANT_REPLIES_TO_PIN:
            self._home.unpin(self.process.session)
        self._instant_replies = 0
