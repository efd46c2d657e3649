"""Noticing, while a bot runs from its own folder, what appears there and what changes."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from arena.submissions import kinds
from arena.submissions.contents import Contents, DiskFile, File, read_path
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn
from arena.submissions.litter import ResultsFiles
from arena.submissions.versions import Version

# Listing a folder is followed by a rest this many times as long, so a big one costs no more than a small.
_REST_AFTER_A_LISTING = 1000


class Seen(NamedTuple):
    made: list[str]
    changed: list[str]


class Watch:
    """Each file is reported once. A bot that `can_write` is taken to have made whatever data appears."""

    def __init__(self, hand_in: HandIn, version: Version, results: ResultsFiles, *, can_write: bool) -> None:
        self._hand_in = hand_in
        self._results = results
        self._can_write = can_write
        self._is_ignored = version.ignores(hand_in)
        self._digests = hand_in.contents.digests()
        self._settled: set[str] = set()
        self._stamps: dict[str, object] = {}
        self._next_look = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_look

    def look(self) -> Seen:
        began = time.thread_time()
        now = Contents()
        with suppress(BotUnusable):
            now = read_path(self._hand_in.path, self._results)
        spent = time.thread_time() - began
        seen = Seen([], [])
        for name in sorted({*self._digests, *now.files, *now.links} - self._settled):
            if not self._is_ignored(name):
                if self._is_as_it_was(name, now):
                    continue
                is_made = self._can_write and name not in self._digests and not kinds.is_source(name)
                (seen.made if is_made else seen.changed).append(name)
            self._settled.add(name)
        self._next_look = time.monotonic() + _REST_AFTER_A_LISTING * spent
        return seen

    def _is_as_it_was(self, name: str, now: Contents) -> bool:
        if name in now.links:
            return now.links[name] == self._hand_in.contents.links.get(name)
        try:
            return name in self._digests and name in now.files and self._holds_the_same(name, now.files[name])
        except OSError:
            return False

    def _holds_the_same(self, name: str, file: File) -> bool:
        """Only the content decides. The stamp spares us reading it again while nothing has touched it."""
        assert isinstance(file, DiskFile)
        status = os.stat(file.path)
        earlier, self._stamps[name] = (
            self._stamps.get(name),
            (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns),
        )
        return earlier == self._stamps[name] or file.digest == self._digests[name]
