"""The arena's side of its worker processes."""

import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace

import trio

from arena.errors import ArenaError
from arena.processes.launch import Launch
from arena.processes.system import children
from arena.runners.frames import Frames
from arena.runners.runner import MOST_DEATHS_A_PAIR, too_many_deaths
from arena.runners.worker_process import Order, Setup
from arena.schedules.jobs import Job, OnGame

_SECONDS_TO_STOP = 1.0
# -P keeps the current folder, which may hold somebody's random.py, off the import path.
_SCRIPT = "import gc; gc.disable(); from arena.runners.worker_process import main; main()"
_COMMAND = (sys.executable, "-P", "-c", _SCRIPT)


class Worker:
    """Plays one job at a time. Its process is started when needed, and again if it dies."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._process: trio.Process | None = None
        self._frames: Frames
        self._told_of: set[str] = set()

    async def start(self) -> None:
        if self._process:
            return
        try:
            process = await trio.lowlevel.open_process(
                _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **children.helper_options()
            )
        except OSError as error:
            raise ArenaError(f"cannot start a worker: {error.strerror}; use fewer --jobs") from None
        children.guard(process.pid)
        assert process.stdio is not None
        self._process, self._frames, self._told_of = process, Frames(process.stdio), set()
        await self._frames.send(self._setup)

    async def play(self, job: Job, launches: Mapping[str, Launch], on_game: OnGame) -> None:
        deaths = 0
        while job.games:
            try:
                await self.start()
                await self._order(job, launches)
                for seating in job.games:
                    answer = await self._frames.receive()
                    if isinstance(answer, ArenaError):
                        raise answer
                    on_game(seating.game, answer)
                    job = replace(job, games=job.games[1:])
            except EOFError:
                await self.stop()
                deaths += 1
                if deaths == MOST_DEATHS_A_PAIR:
                    raise too_many_deaths(job.names) from None

    async def stop(self) -> None:
        """Works when cancelled, too. If it must be killed, its own watchdog ends its bots."""
        process, self._process = self._process, None
        if process is None:
            return
        assert process.stdin is not None and process.stdout is not None
        with trio.move_on_after(_SECONDS_TO_STOP, shield=True):
            await process.stdin.aclose()
            await process.stdout.aclose()
            await process.wait()
        children.kill_group(process.pid)

    async def _order(self, job: Job, launches: Mapping[str, Launch]) -> None:
        unknown, gone = job.names - self._told_of, self._told_of - launches.keys()
        self._told_of = (self._told_of - gone) | unknown
        await self._frames.send(Order(job, {name: launches[name] for name in unknown}, gone))
