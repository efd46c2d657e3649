"""One run of the arena on a results file: the versions that it enters, and what befalls their files."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from arena.errors import stop_if_out_of_room
from arena.results.entries import Entries
from arena.results.writer import Writer
from arena.runs.entrants import Entrants
from arena.submissions.errors import BotUnusable, Excluded
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn
from arena.submissions.litter import ResultsFiles
from arena.submissions.versions import Version
from arena.submissions.watching import Watch
from arena.text import listed

HEARTBEAT_SECONDS = 0.5


class Sitting:
    """Its end is kept a little ahead, in case the arena is killed. `ids` gives each hand-in's version."""

    def __init__(
        self, writer: Writer, field: Field, warn: Callable[[str], None], arguments: Mapping[str, object]
    ) -> None:
        self._writer = writer
        self._entries = Entries(writer)
        self._field = field
        self._warn = warn
        self._results = ResultsFiles(writer.path)
        self._versions: dict[str, Version] = {}
        self._watches: dict[str, Watch] = {}
        self.excluded = [Excluded(one.name, one.problem) for one in field.refused]
        self.hand_ins = list(filter(self._can_be_hashed, field.hand_ins))
        self.ids: dict[str, int] = {}
        entrants = Entrants(writer, warn)
        with writer.transaction():
            entrants.follow(field)
            for hand_in in self.hand_ins:
                self.ids[hand_in.name], self._versions[hand_in.name] = entrants.enter(hand_in)
            self._id = self._entries.begin_sitting(arguments)
            self.heartbeat()

    def heartbeat(self) -> None:
        self._entries.end_sitting_at(self._id, time.time() + 2 * HEARTBEAT_SECONDS)

    def exclude(self, failed: Sequence[Excluded]) -> list[str]:
        """Returns the names of the rest. How a hand-in was read may be why it failed, so that is added."""
        notes = {hand_in.name: hand_in.notes for hand_in in self.hand_ins}
        self.excluded += [replace(bot, reason="\n".join([bot.reason, *notes[bot.name]])) for bot in failed]
        self.excluded.sort(key=lambda bot: bot.name)
        return [name for name in self.ids if all(name != bot.name for bot in failed)]

    @contextmanager
    def admitting(self, names: Sequence[str]) -> Iterator[None]:
        """Record who plays, together with what the block writes: their schedule."""
        by_name = {one.name: one for one in self._field.everyone}
        excluded = [(bot, by_name[bot.name]) for bot in self.excluded]
        with self._writer.transaction():
            self._entries.admit([self.ids[name] for name in names], excluded, self._field.passed_over)
            yield

    def watch(self, live: Iterable[HandIn]) -> None:
        """For the bots that are started from the files that were handed in. No edit reaches a copy."""
        can_write = not self._writer.settings.sandbox
        for hand_in in live:
            version = self._versions[hand_in.name]
            self._watches[hand_in.name] = Watch(hand_in, version, self._results, can_write=can_write)

    def look_at(self, names: Iterable[str], *, even_if_resting: bool = False) -> None:
        for name in names:
            watch = self._watches.get(name)
            if watch and (even_if_resting or watch.is_due):
                self._take_note(name, *watch.look())

    def close(self) -> None:
        self.look_at(self.ids, even_if_resting=True)
        self._entries.end_sitting_at(self._id, time.time())

    def _take_note(self, name: str, made: list[str], changed: list[str]) -> None:
        if not made and not changed:
            return
        version = self._versions[name]
        if made and not version.own:
            self._warn(
                f"{name}: what appears in its folder as it runs is taken for its own: {listed(made)}. "
                "If you put that there, rename it before you continue the run"
            )
        if changed:
            self._warn(f"warning: {name} changed during the run ({listed(changed)}); see under the table")
        version.own.update(made)
        self._entries.note_files(self.ids[name], version, changed)

    def _can_be_hashed(self, hand_in: HandIn) -> bool:
        try:
            hand_in.contents.digests()
        except (BotUnusable, OSError) as error:
            stop_if_out_of_room(error, f"read {hand_in.path}")
            reason = f"cannot be read: {error}" if isinstance(error, OSError) else str(error)
            self.excluded.append(Excluded(hand_in.name, reason))
            return False
        return True
