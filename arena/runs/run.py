"""A run from start to end: try the bots, and keep the runner busy with the schedule's jobs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from typing import Generic, NamedTuple, TypeVar

import trio

from arena.building.build import runs_in_place
from arena.errors import ArenaError
from arena.results.packing import PackedGame
from arena.runners.runner import Runner
from arena.runs.interrupts import Abandoned, Interrupts
from arena.runs.sitting import HEARTBEAT_SECONDS, Sitting
from arena.schedules.jobs import Job, OnGame, Schedule
from arena.submissions.errors import Excluded
from arena.text import shorten

AnySchedule = TypeVar("AnySchedule", bound=Schedule)


class Outcome(NamedTuple, Generic[AnySchedule]):
    """There is no `schedule` if the run was interrupted before it had one."""

    schedule: AnySchedule | None
    interrupted: bool


async def play_run(
    sitting: Sitting,
    runners: AbstractAsyncContextManager[Runner],
    make_schedule: Callable[[Mapping[str, int]], AnySchedule],
    show: Callable[[AnySchedule], None],
) -> Outcome[AnySchedule]:
    """`make_schedule` gets the ids of the bots that started. `show` is called twice a second."""
    interrupts = Interrupts()
    schedule: AnySchedule | None = None
    playing: Counter[str] = Counter()

    async def keep_time() -> None:
        while True:
            await trio.sleep(HEARTBEAT_SECONDS)
            sitting.heartbeat()
            sitting.look_at(+playing)
            if schedule:
                show(schedule)

    try:
        async with trio.open_nursery() as nursery:
            with interrupts.cancelling(nursery.cancel_scope):
                nursery.start_soon(keep_time)
                async with runners as runner:
                    names = await _try_bots(sitting, runner)
                    with sitting.admitting(names), interrupts.at_once():
                        schedule = make_schedule({name: sitting.ids[name] for name in names})
                    show(schedule)
                    await _keep_busy(runner, schedule, interrupts, sitting, playing)
            nursery.cancel_scope.cancel()
    except* Abandoned:
        pass
    finally:
        # If the file cannot be written, the error that says so is already on its way.
        with suppress(ArenaError):
            sitting.close()
    return Outcome(schedule, interrupts.heard)


def too_few_bots(names: Sequence[str], excluded: Sequence[Excluded]) -> ArenaError:
    starting = f"only {names[0]} does" if names else "none does"
    causes = [f"{bot.name}: {shorten(' '.join(bot.reason.split()), 300)}" for bot in excluded[:3]]
    mend = (
        f"{'; '.join(causes)}; `arena check BOT` tells more" if causes else "add one, such as builtin:greedy"
    )
    return ArenaError(f"it takes at least two bots that start, and {starting}: {mend}")


async def _try_bots(sitting: Sitting, runner: Runner) -> list[str]:
    if runner.is_local:
        sitting.watch(filter(runs_in_place, sitting.hand_ins))
    names = sitting.exclude(await runner.prepare(sitting.hand_ins))
    sitting.look_at(sitting.ids, even_if_resting=True)
    # Only tuning enters a lone bot, which plays itself.
    if len(names) < min(2, len(names) + len(sitting.excluded)):
        raise too_few_bots(names, sitting.excluded)
    return names


async def _keep_busy(
    runner: Runner, schedule: Schedule, interrupts: Interrupts, sitting: Sitting, playing: Counter[str]
) -> None:
    """`playing` counts each bot's jobs under way."""
    under_way = 0
    job_ended = trio.Event()
    have_played: set[str] = set()

    async def play(job: Job, on_game: OnGame) -> None:
        nonlocal under_way

        def look_and_store(number: int, game: PackedGame) -> None:
            # In this order, so that a kill cannot keep the game and lose what the bots wrote in it.
            sitting.look_at(job.names, even_if_resting=not job.names <= have_played)
            have_played.update(job.names)
            on_game(number, game)

        playing.update(job.names)
        await runner.play(job, look_and_store)
        playing.subtract(job.names)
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
