"""A run's presence on one Dask worker: its built bots, and a local runner with a table for each thread.

A station lives as long as Dask keeps the result of the task that opened it. The scheduler drops that when
the coordinator lets go of it or disconnects, so even a coordinator's `kill -9` leaves no bot running.
"""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import trio
from distributed import Worker, get_worker
from distributed.core import Status

from arena.building.cache import Cache, open_cache
from arena.building.copies import copy_bot
from arena.errors import ArenaError, first_of
from arena.processes.launch import Confinement
from arena.processes.system.cores import available_cores
from arena.referee.conditions import Conditions
from arena.results.packing import PackedGame
from arena.runners.cluster.archives import Parcel, is_unpacked, unpacked
from arena.runners.local import open_local
from arena.runners.runner import Runner
from arena.schedules.jobs import Job
from arena.submissions.errors import Excluded
from arena.submissions.hand_in import HandIn

Result = TypeVar("Result")

_SECONDS_BETWEEN_LOOKS = 0.1


@dataclass(frozen=True)
class Charter:
    """What every station of a run is told. `run` tells it from other runs on the same cluster."""

    run: str
    conditions: Conditions
    confinement: Confinement
    parcels: Sequence[Parcel]
    wheels: Parcel | None = None

    @property
    def digests(self) -> list[str]:
        return sorted({parcel.digest for parcel in (*self.parcels, self.wheels) if parcel})


@dataclass(frozen=True)
class Played:
    """For each job, its games by number; and how long they all took."""

    games: list[dict[int, PackedGame]]
    seconds: float


class StationClosed(Exception):
    """The worker whose address is the message is stopping, or was restarted and must be prepared again."""


_stations: dict[str, "_Station"] = {}


def missing_archives(digests: Sequence[str]) -> list[str]:
    return [digest for digest in digests if not is_unpacked(digest)]


def receive_chunk(
    run: str, digest: str, offset: int, chunk: bytes, dask_worker: Worker | None = None
) -> None:
    """Dask fills in `dask_worker`."""
    assert dask_worker is not None
    try:
        with _arrival(dask_worker, run, digest).open("r+b" if offset else "wb") as archive:
            archive.seek(offset)
            archive.write(chunk)
    except OSError as error:
        raise ArenaError(
            f"cannot store a bot in {dask_worker.local_directory}: {error.strerror}; "
            "start it with another --local-directory"
        ) from None


def open_station(charter: Charter, threads_on_host: int) -> list[Excluded]:
    """Build and try every bot. Return those that cannot play here."""
    worker = get_worker()
    confinement = replace(
        charter.confinement,
        threads=max(1, available_cores() // threads_on_host),
        hidden=(*charter.confinement.hidden, Path(worker.local_directory)),
    )
    return _Station(worker, replace(charter, confinement=confinement)).open()


def play_pairs(run: str, jobs: Sequence[Job]) -> Played:
    address, station = get_worker().address, _stations.get(run)
    if station is None:
        raise StationClosed(address)
    try:
        return station.play(jobs)
    except ArenaError as error:
        raise ArenaError(f"on {address}, {error}") from None


def _arrival(worker: Worker, run: str, digest: str) -> Path:
    """In the worker's scratch folder, from which Dask clears what a broken transfer leaves."""
    return Path(worker.local_directory, f"arena-{run}-{digest}.bot")


class _Station:
    """Dask's threads call `open` and `play`. The rest runs in a thread of its own, under Trio."""

    def __init__(self, worker: Worker, charter: Charter) -> None:
        self._worker = worker
        self._charter = charter
        self._opening_task = worker.get_current_task()
        self._unable: Future[list[Excluded]] = Future()
        self._why_closed: Future[Exception] = Future()
        self._token: trio.lowlevel.TrioToken
        self._tables: trio.Nursery
        self._runner: Runner

    def open(self) -> list[Excluded]:
        threading.Thread(target=self._live, name="arena station", daemon=True).start()
        return self._wait_for(self._unable)

    def play(self, jobs: Sequence[Job]) -> Played:
        played: Future[Played] = Future()
        # Trio refuses if the station is closing, and we are about to hear why.
        with suppress(RuntimeError):
            trio.from_thread.run_sync(
                self._tables.start_soon, self._play, jobs, played, trio_token=self._token
            )
        return self._wait_for(played)

    def _wait_for(self, result: Future[Result]) -> Result:
        either: list[Future[Any]] = [result, self._why_closed]
        wait(either, return_when=FIRST_COMPLETED)
        if result.done():
            return result.result()
        raise self._why_closed.result()

    def _live(self) -> None:
        why: Exception = StationClosed(self._worker.address)
        try:
            trio.run(self._serve)
        except Exception as errors:
            error = first_of(errors)
            why = ArenaError(str(error) if isinstance(error, ArenaError | OSError) else repr(error))
            # Tasks that are still queued must fail for the same reason.
            self._why_closed.set_result(why)
            while self._is_wanted():
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        else:
            self._why_closed.set_result(why)
        if _stations.get(self._charter.run) is self:
            del _stations[self._charter.run]

    async def _serve(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._keep_tables)
            while self._is_wanted():  # noqa: ASYNC110 (Dask's state changes in another thread)
                await trio.sleep(_SECONDS_BETWEEN_LOOKS)
            nursery.cancel_scope.cancel()

    def _is_wanted(self) -> bool:
        task = self._worker.state.tasks.get(self._opening_task)
        is_kept = task is not None and task.state not in ("cancelled", "released", "forgotten", "error")
        return is_kept and self._worker.status not in (Status.closing, Status.closed, Status.failed)

    async def _keep_tables(self) -> None:
        charter = self._charter
        self._token = trio.lowlevel.current_trio_token()
        threads = self._worker.state.nthreads
        with open_cache() as cache:
            hand_ins = [await self._unpack(parcel, cache) for parcel in charter.parcels]
            confinement = charter.confinement
            if charter.wheels:
                confinement = replace(confinement, wheels=(folder := cache.private_folder()))
                await copy_bot(await self._unpack(charter.wheels, cache), folder, mend=False)
            async with (
                open_local(threads, charter.conditions, confinement) as self._runner,
                trio.open_nursery() as self._tables,
            ):
                unable = await self._runner.prepare(hand_ins)
                _stations[charter.run] = self
                self._unable.set_result(unable)
                await trio.sleep_forever()

    async def _unpack(self, parcel: Parcel, cache: Cache) -> HandIn:
        archive = _arrival(self._worker, self._charter.run, parcel.digest)
        hand_in = await unpacked(parcel, archive, cache)
        archive.unlink(missing_ok=True)
        return hand_in

    async def _play(self, jobs: Sequence[Job], played: Future[Played]) -> None:
        began = time.monotonic()
        games: list[dict[int, PackedGame]] = []
        for job in jobs:
            games.append({})
            await self._runner.play(job, games[-1].__setitem__)
        played.set_result(Played(games, time.monotonic() - began))
