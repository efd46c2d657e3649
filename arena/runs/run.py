"""A run from start to end: enter the bots, try them, and keep the runner busy with the schedule's jobs."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import trio

from arena.errors import ArenaError, first_of
from arena.results.writer import Writer
from arena.runners.runner import Runner
from arena.runs.interrupts import Abandoned, Interrupts
from arena.runs.sitting import HEARTBEAT_SECONDS, Sitting
from arena.schedules.jobs import Job, OnGame, Schedule
from arena.submissions.entrant import Entrant, Excluded
from arena.text import shorten

AnySchedule = TypeVar("AnySchedule", bound=Schedule)


@dataclass
class Run(Generic[AnySchedule]):
    """`make_schedule` gets the ids of the bots that started. `watch` is called twice a second."""

    writer: Writer
    entrants: Sequence[Entrant]
    excluded: Sequence[Excluded]
    runner: AbstractAsyncContextManager[Runner]
    make_schedule: Callable[[Mapping[str, int]], AnySchedule]
    watch: Callable[[AnySchedule], None]
    warn: Callable[[str], None]
    schedule: AnySchedule | None = None
    interrupts: Interrupts = field(default_factory=Interrupts)

    def play(self) -> None:
        sitting = Sitting(self.writer, self.entrants)
        for news in sitting.news:
            self.warn(news)
        try:
            trio.run(self._play, sitting)
        except* Abandoned:
            pass
        except* (ArenaError, KeyboardInterrupt, OSError, sqlite3.Error) as errors:
            raise first_of(errors) from None
        for warning in sitting.close():
            self.warn(warning)

    async def _play(self, sitting: Sitting) -> None:
        async with trio.open_nursery() as nursery:
            with self.interrupts.cancelling(nursery.cancel_scope):
                nursery.start_soon(self._keep_time, sitting)
                async with self.runner as runner:
                    self.schedule = await self._admit(sitting, runner)
                    self.watch(self.schedule)
                    await _keep_busy(runner, self.schedule, self.interrupts)
            nursery.cancel_scope.cancel()

    async def _admit(self, sitting: Sitting, runner: Runner) -> AnySchedule:
        failed = await runner.prepare(self.entrants)
        excluded = sorted([*self.excluded, *failed], key=lambda bot: bot.name)
        names = [entrant.name for entrant in self.entrants if all(entrant.name != bot.name for bot in failed)]
        if len(names) < 2:
            raise too_few_bots(names, excluded)
        with self.writer.transaction(), self.interrupts.at_once():
            sitting.admit(names, excluded)
            return self.make_schedule({name: sitting.ids[name] for name in names})

    async def _keep_time(self, sitting: Sitting) -> None:
        while True:
            await trio.sleep(HEARTBEAT_SECONDS)
            sitting.heartbeat()
            if self.schedule:
                self.watch(self.schedule)


def too_few_bots(names: Sequence[str], excluded: Sequence[Excluded]) -> ArenaError:
    starting = f"only {names[0]} does" if names else "none does"
    causes = [f"{bot.name}: {shorten(' '.join(bot.reason.split()), 300)}" for bot in excluded[:3]]
    mend = (
        f"{'; '.join(causes)}; `arena check BOT` tells more" if causes else "add one, such as builtin:greedy"
    )
    return ArenaError(f"it takes at least two bots that start, and {starting}: {mend}")


async def _keep_busy(runner: Runner, schedule: Schedule, interrupts: Interrupts) -> None:
    under_way = 0
    job_ended = trio.Event()

    async def play(job: Job, on_game: OnGame) -> None:
        nonlocal under_way
        await runner.play(job, on_game)
        under_way -= 1
        job_ended.set()

    async with trio.open_nursery() as nursery:
        while not schedule.decided:
            while under_way < max(runner.capacity, 1):
                with interrupts.at_once():
                    order = schedule.next_job()
                if order is None:
                    break
                under_way += 1
                nursery.start_soon(play, *order)
            if not under_way:
                break
            # A cluster can grow while we wait.
            with trio.move_on_after(1):
                await job_ended.wait()
            job_ended = trio.Event()
        nursery.cancel_scope.cancel()
