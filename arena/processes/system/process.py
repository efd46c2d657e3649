"""The life of one bot process: started in its own session, drained, perhaps paused, and always killed."""

import contextlib
import errno
import os
import resource

import trio

from arena.errors import ArenaError
from arena.processes.launch import Launch
from arena.processes.logs import Log
from arena.processes.system.endings import ending_of
from arena.processes.system.family import Family, adopt_orphans, marked
from arena.processes.system.memory import memory_overrun
from arena.processes.system.pipes import CHUNK, Pipes, close_pipe
from arena.protocol.faults import Fault, quote

_SECONDS_TO_EXIT = 0.5
_OUR_OWN_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


def affordable_processes(wanted: int) -> int:
    """As many of them as the limit on open files allows."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    # Four descriptors a process, and room for those on their way in and out.
    return wanted if limit == resource.RLIM_INFINITY else min(wanted, max(4, (limit - 96) // 5))


class BotProcess:
    """Its `pipes` can be used until it is killed or dismissed."""

    def __init__(self, child: trio.Process, pipes: tuple[int, int, int], family: Family) -> None:
        self._child = child
        self._life = trio.CancelScope()
        self._dismissed = trio.Event()
        self._stderr_open = True
        self._kill_reason = ""
        stdin, stdout, self._stderr = pipes
        self.pipes = Pipes(stdin, stdout)
        self.family = family
        self.log = Log()

    @classmethod
    async def start(cls, launch: Launch, nursery: trio.Nursery) -> "BotProcess":
        env = marked(launch.env)
        with contextlib.ExitStack() as its_ends, contextlib.ExitStack() as our_ends:
            try:
                ends = []
                for child_reads in (True, False, False):
                    its, ours = os.pipe() if child_reads else os.pipe()[::-1]
                    its_ends.callback(os.close, its)
                    our_ends.callback(os.close, ours)
                    os.set_blocking(ours, False)
                    ends.append((its, ours))
                (stdin, to_stdin), (stdout, from_stdout), (stderr, from_stderr) = ends
                child = await trio.lowlevel.open_process(
                    launch.command,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=launch.cwd,
                    env=env,
                    preexec_fn=adopt_orphans,
                    start_new_session=True,
                )
            except OSError as error:
                if error.errno in _OUR_OWN_SHORTAGES:
                    raise ArenaError(f"cannot start a bot: {error.strerror}; use fewer --jobs") from None
                raise Fault("crash", f"could not be started: {error.strerror}: {error.filename}") from None
            our_ends.pop_all()
        process = cls(child, (to_stdin, from_stdout, from_stderr), Family(child.pid, env))
        nursery.start_soon(process._attend)
        return process

    @property
    def exited(self) -> bool:
        return self._child.returncode is not None

    @property
    def exit_status(self) -> int | None:
        return self._child.returncode

    def drain_stderr(self) -> None:
        if self._stderr_open:
            with contextlib.suppress(BlockingIOError):
                chunk = os.read(self._stderr, CHUNK)
                self.log.write(chunk)
                self._stderr_open = bool(chunk)

    async def how_it_ended(self, otherwise: str) -> str:
        """For a crash's detail. Pipes close a moment before the exit status can be had."""
        with trio.move_on_after(_SECONDS_TO_EXIT):
            await self._child.wait()
        self.drain_stderr()
        status = self._child.returncode
        ending = self._kill_reason or (otherwise if status is None else ending_of(status))
        words = quote(self.log.last_words())
        return f"{ending}; its log says: {words}" if words else ending

    def hold_to(self, memory: int | None) -> bool:
        """Kill it if it has used more, and return whether it lives on. `how_it_ended` gives the reason."""
        if memory and (overrun := memory_overrun(self.family.threads, memory)):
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
                while self._stderr_open:
                    await trio.lowlevel.wait_readable(self._stderr)
                    self.drain_stderr()
                await self._dismissed.wait()
                await self._child.wait()
        finally:
            self.family.kill()
            self.pipes.close()
            self._stderr_open = False
            close_pipe(self._stderr)
            with trio.move_on_after(_SECONDS_TO_EXIT, shield=True):
                await self._child.wait()
