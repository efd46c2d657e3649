"""A worker process: one Trio loop, one table at a time. Orders come on stdin, and games leave on stdout."""

import gc
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import trio

from arena.errors import ArenaError, first_of
from arena.processes.launch import Launch
from arena.processes.pool import Pool, open_pool
from arena.processes.system.children import own_stdio
from arena.referee.conditions import Conditions
from arena.referee.players import BotPlayer
from arena.referee.table import play_game
from arena.results.packing import pack
from arena.runners.frames import Frames
from arena.schedules.jobs import Job
from arena.tractor import Game


@dataclass(frozen=True)
class Setup:
    """The first message to a worker."""

    conditions: Conditions
    memory: int | None
    most_processes: int


@dataclass(frozen=True)
class Order:
    """A job, and how to start those of its bots that this worker has not been told of.

    The bots that are `gone` will play no more.
    """

    job: Job
    launches: Mapping[str, Launch]
    gone: Collection[str]


async def _serve(frames: Frames) -> None:
    setup: Setup = await frames.receive()
    launches: dict[str, Launch] = {}
    async with (
        open_pool(size=setup.most_processes, memory=setup.memory, keep_to_one_core=True) as pool,
        trio.open_nursery() as nursery,
    ):
        # We go on listening while we play: the end of the input means stop, at once.
        with suppress(EOFError):
            while True:
                order: Order = await frames.receive()
                for name in order.gone:
                    pool.dismiss_idle(launches.pop(name))
                launches.update(order.launches)
                nursery.start_soon(_play, order.job, launches, setup.conditions, pool, frames)
        nursery.cancel_scope.cancel()


async def _play(
    job: Job, launches: Mapping[str, Launch], conditions: Conditions, pool: Pool, frames: Frames
) -> None:
    for seating in job.games:
        game = Game(seating.seed, rules=conditions.rules, format=conditions.format)
        seated = [launches[name] for name in seating.names]
        for seat, params in enumerate(seating.params):
            seated[seat] = replace(seated[seat], params=params)
        players = [BotPlayer(pool, launch, seating.seed) for launch in seated]
        await frames.send(pack(await play_game(game, players, seating.bot_seeds, conditions)))


async def _main() -> None:
    frames = Frames(own_stdio())
    try:
        await _serve(frames)
    except* EOFError:
        pass
    except* ArenaError as errors:
        with suppress(EOFError):
            await frames.send(first_of(errors))


def main() -> None:
    # Games make many small containers and no cycles, so the collector need not look often.
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    trio.run(_main)
