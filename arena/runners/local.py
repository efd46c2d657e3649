"""Playing on this machine."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio

from arena.building.cache import Cache, open_cache
from arena.processes.launch import Confinement, Launch
from arena.processes.pool import FEWEST_PROCESSES, MOST_PROCESSES, Pool, open_pool
from arena.processes.system.cores import available_cores
from arena.processes.system.sandbox import require_sandbox
from arena.referee.conditions import Conditions
from arena.runners.trial import build_and_try
from arena.runners.worker_handle import Worker
from arena.runners.worker_process import Setup
from arena.schedules.jobs import Job, OnGame
from arena.submissions.errors import BotUnusable, Excluded
from arena.submissions.hand_in import HandIn

_MOST_TRIALS_AT_ONCE = 16


class LocalRunner:
    is_local = True

    def __init__(self, jobs: int, conditions: Conditions, confinement: Confinement, cache: Cache) -> None:
        self._cache = cache
        self.capacity = jobs
        self._conditions = conditions
        self._confinement = confinement
        self._launches: dict[str, Launch] = {}
        self._shares: dict[str, Cache] = {}
        self._trials = trio.CapacityLimiter(min(2 * available_cores(), _MOST_TRIALS_AT_ONCE))
        # With more workers than cores, they share the processes that the cores' own workers would keep.
        share = MOST_PROCESSES * available_cores() // jobs
        setup = Setup(conditions, confinement.memory, max(FEWEST_PROCESSES, min(MOST_PROCESSES, share)))
        self.workers = [Worker(setup) for _ in range(jobs)]
        self._idle = self.workers[::-1]

    async def prepare(self, hand_ins: Sequence[HandIn]) -> list[Excluded]:
        # Workers take a moment to import their libraries: let them do so meanwhile.
        for worker in self.workers[: available_cores()]:
            await worker.start()
        excluded: list[Excluded] = []

        async def prepare_one(hand_in: HandIn) -> None:
            try:
                await self._try(hand_in, self._cache, pool)
            except BotUnusable as reason:
                excluded.append(Excluded(hand_in.name, str(reason)))

        async with open_pool(memory=self._confinement.memory) as pool, trio.open_nursery() as nursery:
            for hand_in in hand_ins:
                nursery.start_soon(prepare_one, hand_in)
        return excluded

    async def add(self, hand_in: HandIn) -> None:
        """Prepare one more, at any time, or raise BotUnusable. Either way, `remove` frees what it took."""
        cache = self._shares[hand_in.name] = self._cache.share()
        async with open_pool(memory=self._confinement.memory) as pool:
            try:
                return await self._try(hand_in, cache, pool)
            except BotUnusable as reason:
                failure = reason
        # Out here, where no nursery wraps it in a group.
        raise failure

    def remove(self, name: str) -> None:
        """One that was added, and that has no job under way."""
        self._launches.pop(name, None)
        if cache := self._shares.pop(name, None):
            cache.release()

    async def rest(self) -> None:
        """With no job under way, end every process. Workers start again when they are needed."""
        with trio.CancelScope(shield=True):
            async with trio.open_nursery() as nursery:
                for worker in self.workers:
                    nursery.start_soon(worker.stop)

    async def _try(self, hand_in: HandIn, cache: Cache, pool: Pool) -> None:
        async with self._trials:
            launch = await build_and_try(hand_in, self._confinement, cache, self._conditions, pool)
        self._launches[hand_in.name] = launch

    async def play(self, job: Job, on_game: OnGame) -> None:
        worker = self._idle.pop()
        await worker.play(job, self._launches, on_game)
        self._idle.append(worker)


@asynccontextmanager
async def open_local(
    jobs: int, conditions: Conditions, confinement: Confinement
) -> AsyncIterator[LocalRunner]:
    if confinement.sandbox:
        require_sandbox()
    with open_cache() as cache:
        runner = LocalRunner(jobs, conditions, confinement, cache)
        try:
            yield runner
        finally:
            await runner.rest()
