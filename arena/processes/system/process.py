"""The life of one bot process: started in its own session, drained, perhaps paused, and always killed."""

import contextlib
import errno
import itertools
import os
import resource
import signal

import trio

from arena.errors import ArenaError
from arena.processes.launch import Launch
from arena.processes.logs import Log
from arena.processes.system import watchdog
from arena.processes.system.pipes import CHUNK, Pipes, close_pipe
from arena.protocol.faults import Fault, quote

_SECONDS_TO_EXIT = 0.5
_OUR_OWN_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)
_serial_numbers = itertools.count()


def affordable_processes(wanted: int) -> int:
    """As many of them as the limit on open files allows."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    # Four descriptors a process, and room for those on their way in and out.
    return wanted if limit == resource.RLIM_INFINITY else min(wanted, max(4, (limit - 96) // 5))


class BotProcess:
    """Its `pipes` can be used until it is killed or dismissed."""

    def __init__(self, child: trio.Process, pipes: tuple[int, int, int], mark: str) -> None:
        self._child = child
        self._mark = mark
        self._life = trio.CancelScope()
        self._dismissed = trio.Event()
        self._stderr_open = True
        self._kill_reason = ""
        stdin, stdout, self._stderr = pipes
        self.pipes = Pipes(stdin, stdout)
        self.session = child.pid
        self.log = Log()

    @classmethod
    async def start(cls, launch: Launch, nursery: trio.Nursery) -> "BotProcess":
        mark = f"{watchdog.OWNER_MARK}-{next(_serial_numbers)}."
        watchdog.start()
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
                    env={**launch.env, watchdog.MARK_VARIABLE: mark},
                    start_new_session=True,
                )
            except OSError as error:
                if error.errno in _OUR_OWN_SHORTAGES:
                    raise ArenaError(f"cannot start a bot: {error.strerror}; use fewer --jobs") from None
                raise Fault("crash", f"could not be started: {error.strerror}: {error.filename}") from None
            our_ends.pop_all()
        watchdog.guard(child.pid)
        process = cls(child, (to_stdin, from_stdout, from_stderr), mark)
        nursery.start_soon(process._attend)
        return process

    @property
    def exited(self) -> bool:
        return self._child.returncode is not None

    @property
    def exit_status(self) -> int | None:
        return self._child.returncode

    def pause(self) -> None:
        watchdog.signal_group(self.session, signal.SIGSTOP)

    def resume(self) -> None:
        watchdog.signal_group(self.session, signal.SIGCONT)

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
        if self._kill_reason or status is None:
            ending = self._kill_reason or otherwise
        elif status < 0:
            ending = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            ending = f"exited with status {status}"
        words = quote(self.log.last_words())
        return f"{ending}; its log says: {words}" if words else ending

    def stop_for(self, reason: str) -> None:
        """Kill it for breaking a limit. The next exchange finds it dead, and gives this reason."""
        self._kill_reason = reason
        watchdog.signal_group(self.session, signal.SIGKILL)

    def dismiss(self) -> None:
        """End its input and give it a moment to exit by itself."""
        self.pipes.close_stdin()
        self.resume()
        self._life.deadline = trio.current_time() + _SECONDS_TO_EXIT
        self._dismissed.set()

    def kill(self) -> None:
        watchdog.signal_group(self.session, signal.SIGKILL)
        watchdog.kill_marked(self._mark)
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
            watchdog.kill_group(self.session)
            watchdog.kill_marked(self._mark, above=self.session)
            self.pipes.close()
            self._stderr_open = False
            close_pipe(self._stderr)
            with trio.move_on_after(_SECONDS_TO_EXIT, shield=True):
                await self._child.wait()
