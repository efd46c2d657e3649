"""A run that does not end: it follows its folders, plays while there is something to learn, and rests."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import trio

from arena.errors import ArenaError
from arena.results.entries import Entries
from arena.results.writer import Writer
from arena.runners.local import LocalRunner
from arena.runs.entrants import recognised
from arena.runs.interrupts import Interrupts
from arena.runs.rungs import Rungs
from arena.runs.sitting import HEARTBEAT_SECONDS
from arena.schedules.jobs import Job, OnGame
from arena.schedules.ladder import Ladder
from arena.submissions.field import Field
from arena.submissions.litter import ResultsFiles
from arena.submissions.roster import Person
from arena.submissions.settling import Settling, Stamps, stamps_of
from arena.submissions.zips import close_zips

_SECONDS_BETWEEN_LOOKS = 1.0
# Looking is followed by a rest this many times as long, so a big folder costs no more than a small.
_REST_AFTER_A_LOOK, _REST_WHILE_ASTIR = 500, 20
_IDLE_SECONDS_BEFORE_RESTING = 1.0


@dataclass(frozen=True)
class Watched:
    """`read` gives the bots in `roots`, and the roster. `aids` are the roster's file and the wheels."""

    roots: Sequence[Path]
    aids: Sequence[Path]
    read: Callable[[], tuple[Field, Sequence[Person]]]


class State(NamedTuple):
    """`changes` counts those to the field."""

    played: int
    playing: int
    changes: int
    is_resting: bool


class LadderRun:
    """`show` is called twice a second."""

    def __init__(
        self,
        writer: Writer,
        ladder: Ladder,
        watched: Watched,
        warn: Callable[[str], None],
        show: Callable[[State], None],
    ) -> None:
        self._writer = writer
        self._ladder = ladder
        self._watched = watched
        self._warn = warn
        self._show = show
        self._changes = 0
        self._benched: set[int] = set()
        self._is_resting = False
        self._news = trio.Event()
        self._rungs: Rungs

    async def until_interrupted(
        self, runners: AbstractAsyncContextManager[LocalRunner], arguments: Mapping[str, object]
    ) -> None:
        entries = Entries(self._writer)
        with self._writer.transaction():
            sitting = entries.begin_sitting(arguments)
        try:
            with trio.CancelScope() as scope, Interrupts().cancelling(scope):
                async with runners as runner, trio.open_nursery() as nursery:
                    aids = self._watched.aids
                    self._rungs = Rungs(self._writer, runner, nursery, self._warn, self._note_change, aids)
                    await nursery.start(self._watch)
                    nursery.start_soon(self._keep_busy, runner, nursery)
                    while True:
                        entries.end_sitting_at(sitting, time.time() + 2 * HEARTBEAT_SECONDS)
                        ladder = self._ladder
                        self._show(State(ladder.played, len(ladder.playing), self._changes, self._is_resting))
                        await trio.sleep(HEARTBEAT_SECONDS)
        finally:
            # If the file cannot be written, the error that says so is already on its way.
            with suppress(ArenaError):
                entries.end_sitting_at(sitting, time.time())

    def _note_change(self) -> None:
        self._changes += 1
        self._ladder.seat(self._rungs.built, self._rungs.newcomers)
        self._news.set()

    async def _watch(self, task_status: trio.TaskStatus[None]) -> None:
        stamps, spent = await trio.to_thread.run_sync(self._look, abandon_on_cancel=True)
        settling, complaint = Settling(stamps), None
        await self._read(settling)
        task_status.started()
        while True:
            rest = spent * (_REST_WHILE_ASTIR if settling.is_astir else _REST_AFTER_A_LOOK)
            await trio.sleep(max(_SECONDS_BETWEEN_LOOKS, rest))
            stamps, spent = await trio.to_thread.run_sync(self._look, abandon_on_cancel=True)
            if settling.see(stamps):
                complaint = await self._read(settling, complaint)

    def _look(self) -> tuple[Stamps, float]:
        close_zips()
        began = time.thread_time()
        stamps = stamps_of([*self._watched.roots, *self._watched.aids], ResultsFiles(self._writer.path))
        return stamps, time.thread_time() - began

    async def _read(self, settling: Settling, said: str | None = None) -> str | None:
        """Returns why it could not."""
        try:
            found, people = await trio.to_thread.run_sync(self._watched.read, abandon_on_cancel=True)
        except (ArenaError, OSError) as error:
            if str(error) != said:
                self._warn(f"warning: the ladder stays as it is until this is mended: {error}")
            return str(error)
        # What was written while we read has not settled.
        settling.see((await trio.to_thread.run_sync(self._look, abandon_on_cancel=True))[0], may_settle=False)
        self._rungs.follow(recognised(found, self._writer, people), settling)
        return None

    async def _keep_busy(self, runner: LocalRunner, nursery: trio.Nursery) -> None:
        under_way = 0
        in_play: Counter[str] = Counter()

        async def play(job: Job, on_game: OnGame) -> None:
            nonlocal under_way
            await runner.play(job, on_game)
            in_play.subtract(job.names)
            under_way -= 1
            self._news.set()

        while True:
            self._news, in_play = trio.Event(), +in_play
            self._rungs.tidy(in_play)
            self._report_benchings()
            while under_way < runner.capacity and (order := self._ladder.next_job()):
                under_way += 1
                self._is_resting = False
                in_play.update(order[0].names)
                nursery.start_soon(play, *order)
            if not (under_way or self._is_resting or self._rungs.is_trying):
                with trio.move_on_after(_IDLE_SECONDS_BEFORE_RESTING) as idling:
                    await self._news.wait()
                if idling.cancelled_caught:
                    await self._rest(runner)
            await self._news.wait()

    def _report_benchings(self) -> None:
        earlier, self._benched = self._benched, self._ladder.benched
        for number in self._benched - earlier:
            bot = self._writer.bots()[number]
            self._warn(f"Benched until it changes: {bot.label}: {bot.benched_for}")

    async def _rest(self, runner: LocalRunner) -> None:
        await runner.rest()
        self._is_resting, lacking = True, self._ladder.fewest_bots - len(self._ladder.playing)
        if lacking > 0:
            self._warn(f"Waiting for bots: it takes {self._ladder.fewest_bots} that start")
        else:
            self._warn("Resting: there is nothing to learn until a bot changes")
