"""The life of one bot process: started apart from ours, drained, perhaps paused, and always killed."""

import errno
import sys

import trio

from arena.errors import ArenaError
from arena.processes.launch import Launch
from arena.processes.logs import Log
from arena.processes.system.children import Family, Pipes, family_options
from arena.processes.system.endings import ending_of
from arena.protocol.faults import Fault, quote

_SECONDS_TO_EXIT = 0.5
_OUR_OWN_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


def affordable_processes(wanted: int) -> int:
    """As many of them as the limit on open files allows."""
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) != resource.RLIM_INFINITY:
            # Four descriptors a process, and room for those on their way in and out.
            return min(wanted, max(4, (limit - 96) // 5))
    return wanted


class BotProcess:
    """Its `pipes` can be used until it is killed or dismissed."""

    def __init__(self, pipes: Pipes, family: Family, log: Log) -> None:
        self.pipes = pipes
        self.family = family
        self.log = log
        self._life = trio.CancelScope()
        self._dismissed = trio.Event()
        self._kill_reason = ""

    @classmethod
    async def start(cls, launch: Launch, memory: int | None, nursery: trio.Nursery) -> "BotProcess":
        options, log = family_options(launch.env), Log()
        try:
            pipes = await Pipes.open(launch.command, log.write, cwd=launch.cwd, **options)
        except OSError as error:
            if error.errno in _OUR_OWN_SHORTAGES:
                raise ArenaError(f"cannot start a bot: {error.strerror}; use fewer --jobs") from None
            program = error.filename or launch.command[0]
            raise Fault("crash", f"could not be started: {error.strerror}: {program}") from None
        process = cls(pipes, Family(pipes.child.pid, options, memory), log)
        nursery.start_soon(process._attend)
        return process

    @property
    def exit_status(self) -> int | None:
        return self.pipes.child.returncode

    def take_log(self) -> bytes:
        self.pipes.drain_stderr()
        return self.log.take()

    async def how_it_ended(self, otherwise: str) -> str:
        """For a crash's detail. Pipes close a moment before the exit status can be had."""
        with trio.move_on_after(_SECONDS_TO_EXIT):
            await self.pipes.wait_for_the_end()
        self.pipes.drain_stderr()
        status = self.exit_status
        ending = self._kill_reason or (otherwise if status is None else ending_of(status))
        words = quote(self.log.last_words())
        return f"{ending}; its log says: {words}" if words else ending

    def hold_to_its_memory(self) -> bool:
        """Kill it if it has used more, and return whether it lives on. `how_it_ended` gives the reason."""
        if overrun := self.family.memory_overrun():
            self._kill_reason = f"was killed because {overrun}"
            self.family.kill()
        return not self._kill_reason

    def dismiss(self) -> None:
        """End its input and give it a moment to exit by itself."""
        self.family.survey()
        self.pipes.close_stdin()
        self.family.resume()
        self._life.deadline = trio.current_time() + _SECONDS_TO_EXIT
        self._dismissed.set()

    def kill(self) -> None:
        self.family.kill()
        self._life.cancel()

    async def _attend(self) -> None:
        try:
            with self._life:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self.pipes.attend)
                    await self._dismissed.wait()
                    await self.pipes.wait_for_the_end()
                    nursery.cancel_scope.cancel()
        finally:
            self.family.kill()
            with trio.move_on_after(_SECONDS_TO_EXIT, shield=True):
                await self.pipes.aclose()
                await self.pipes.child.wait()
