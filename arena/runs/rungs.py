"""Who is on a ladder. A hand-in is tried before it is entered, so one that is broken displaces nothing."""

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import trio

from arena.errors import stop_if_out_of_room
from arena.results.entries import Entries
from arena.results.writer import Writer
from arena.runners.local import LocalRunner
from arena.runs.entrants import Entrants
from arena.submissions.contents import content_hash
from arena.submissions.errors import BotUnusable, Excluded, PassedOver
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.settling import Settling
from arena.submissions.versions import Version


@dataclass
class _Rung:
    """`version` is in the table, and plays if the runner has it as `built`. `one` is what was read last."""

    version: int | None = None
    built: str | None = None
    files: str | None = None
    is_newcomer: bool = False
    one: HandIn | Refused | None = None
    stamp: object = None
    trial: trio.CancelScope | None = None
    problem: str | None = None


class Rungs:
    """`on_change` is called after each change is stored. `aids` may mend a hand-in, as wheels do."""

    def __init__(
        self,
        writer: Writer,
        runner: LocalRunner,
        nursery: trio.Nursery,
        warn: Callable[[str], None],
        on_change: Callable[[], None],
        aids: Sequence[Path],
    ) -> None:
        self._writer = writer
        self._runner = runner
        self._nursery = nursery
        self._warn = warn
        self._on_change = on_change
        self._aids = aids
        self._entrants = Entrants(writer, warn)
        self._rungs = {bot.name: _Rung(bot.id) for bot in writer.bots().values() if bot.active}
        self._passed_over: Sequence[PassedOver] = ()
        self._serials = itertools.count(1)
        self._has_begun = False
        self._stamp_of_aids = 0
        self._leaving: set[str] = set()

    @property
    def built(self) -> dict[int, str]:
        """The runner's name for each version that plays."""
        return {rung.version: rung.built for rung in self._rungs.values() if rung.version and rung.built}

    @property
    def newcomers(self) -> set[int]:
        return {rung.version for rung in self._rungs.values() if rung.version and rung.is_newcomer}

    @property
    def is_trying(self) -> bool:
        return any(rung.trial for rung in self._rungs.values())

    def follow(self, field: Field, settling: Settling) -> None:
        """Whatever has not settled stays as it was."""
        self._entrants.follow(field)
        self._follow_renamings()
        present = {one.name: one for one in field.everyone}
        for name, rung in list(self._rungs.items()):
            if name not in present and (rung.one is None or settling.has_settled(_paths(rung.one))):
                self._drop(self._rungs.pop(name))
                if rung.version:
                    self._warn(f"{name} has left the ladder; its games stay rated")
        aids = settling.stamp_of(self._aids)
        for name, one in present.items():
            if not settling.has_settled(_paths(one)):
                continue
            rung, stamp = self._rungs.setdefault(name, _Rung()), (_paths(one), settling.stamp_of(_paths(one)))
            if rung.one and rung.stamp == stamp and not (rung.problem and aids != self._stamp_of_aids):
                rung.one = replace(rung.one, person=one.person)
            else:
                rung.one, rung.stamp = one, stamp
                self._take_up(rung, one, field.strays.get(name))
        self._stamp_of_aids = aids
        self._passed_over, self._has_begun = field.passed_over, True
        self._record()

    def tidy(self, in_play: Collection[str]) -> None:
        """Have the runner forget the versions that have left, once their games are over."""
        for built in self._leaving.difference(in_play):
            self._leaving.remove(built)
            self._runner.remove(built)

    def _follow_renamings(self) -> None:
        bots, renamed = self._writer.bots(), {}
        for name, rung in sorted(self._rungs.items(), key=lambda item: item[1].version is None):
            now = bots[rung.version].label if rung.version else name
            if now in renamed:
                self._drop(rung)
                continue
            if now != name and rung.one:
                rung.one = replace(rung.one, name=now)
            renamed[now] = rung
        self._rungs = renamed

    def _take_up(self, rung: _Rung, one: HandIn | Refused, doubt: str | None) -> None:
        if rung.trial:
            rung.trial.cancel()
            rung.trial = None
        if doubt is not None and self._has_begun:
            self._warn(f"{one.name} matches nobody on the roster{doubt and f' ({doubt})'}")
        if isinstance(one, Refused):
            self._refuse(rung, one.problem, is_news=self._has_begun)
        else:
            rung.trial = trio.CancelScope()
            self._nursery.start_soon(self._try, rung, one, rung.trial, self._has_begun)

    async def _try(self, rung: _Rung, hand_in: HandIn, scope: trio.CancelScope, is_news: bool) -> None:
        built = f"{hand_in.name} ({next(self._serials)})"
        with scope:
            try:
                files = await trio.to_thread.run_sync(_files_of, hand_in, abandon_on_cancel=True)
                if files != rung.files:
                    await self._runner.add(replace(hand_in, name=built, may_change=True))
            except BotUnusable as reason:
                await trio.lowlevel.checkpoint_if_cancelled()
                self._refuse(rung, "\n".join([str(reason), *hand_in.notes]), is_news=True)
            else:
                await trio.lowlevel.checkpoint_if_cancelled()
                rung.problem = None
                if files != rung.files:
                    self._enter(rung, built, is_news)
                    rung.files = files
            rung.trial = None
            self._record()
        if rung.built != built:
            self._leaving.add(built)

    def _enter(self, rung: _Rung, built: str, is_news: bool) -> None:
        assert isinstance(rung.one, HandIn)
        if is_news and not rung.version:
            self._warn(f"{rung.one.name} joins the ladder")
        if rung.built:
            self._leaving.add(rung.built)
        with self._writer.transaction():
            rung.version, _ = self._entrants.enter(rung.one)
            rung.built, rung.is_newcomer = built, is_news
            self._store()

    def _refuse(self, rung: _Rung, problem: str, *, is_news: bool) -> None:
        assert rung.one is not None
        if is_news and problem != rung.problem:
            first, *details = problem.split("\n")
            kept = " (its last version keeps its place)" if rung.version else ""
            for line in (f"Excluded: {rung.one.name}{kept}: {first}", *(f"    {line}" for line in details)):
                self._warn(line)
        rung.problem = problem

    def _drop(self, rung: _Rung) -> None:
        if rung.trial:
            rung.trial.cancel()
        if rung.built:
            self._leaving.add(rung.built)

    def _record(self) -> None:
        self._store()
        self._on_change()

    def _store(self) -> None:
        rungs = self._rungs.values()
        excluded = [
            (Excluded(rung.one.name, rung.problem), rung.one) for rung in rungs if rung.one and rung.problem
        ]
        Entries(self._writer).admit(
            [rung.version for rung in rungs if rung.version], excluded, self._passed_over
        )


def _paths(one: HandIn | Refused) -> tuple[Path, ...]:
    return (one.path, *one.siblings)


def _files_of(hand_in: HandIn) -> str:
    try:
        return content_hash(Version.of(hand_in, set()).digests, hand_in.address)
    except OSError as error:
        stop_if_out_of_room(error, f"read {hand_in.path}")
        raise BotUnusable(f"cannot be read: {error}") from None
