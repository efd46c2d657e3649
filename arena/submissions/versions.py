"""Telling an author's change to a bot from what the bot itself wrote while it ran."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.submissions.files import bot_files, is_source

# A bot also writes these under `arena check` or on its author's desk, where no run sees it happen.
_LOG = re.compile(r"(^|/)(logs?/.*|.*\.log(\.\d+)?|.*log\.txt|core(\.\d+)?|nohup\.out)$", re.IGNORECASE)


class FileState(NamedTuple):
    """Copying can keep the time that a file was `modified`, but not the time that it `arrived`."""

    digest: str
    modified: float
    arrived: float


Snapshot = dict[str, FileState]
Period = tuple[float, float]


def snapshot(path: Path, *, since: float = 0) -> Snapshot:
    """The files of a submission, less logs; or only those touched since a moment."""
    states = {}
    for name, file in bot_files(path).items():
        try:
            status = file.stat()
            if status.st_ctime >= since and (is_source(name) or file == path or not _LOG.search(name)):
                with file.open("rb") as stream:
                    digest = hashlib.file_digest(stream, "sha256").hexdigest()
                states[name] = FileState(digest, status.st_mtime, status.st_ctime)
        except OSError:
            continue  # A bot in another run may be removing its own files.
    return states


@dataclass
class Version:
    """The digests of a bot's files when it was entered, and the files that it has been seen to write."""

    digests: dict[str, str]
    scratch: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, files: Snapshot) -> "Version":
        return cls({name: state.digest for name, state in files.items()})

    @property
    def short_hash(self) -> str:
        return hashlib.sha256(ascii(sorted(self.digests.items())).encode()).hexdigest()[:7]

    def learn_scratch(self, files: Snapshot, running: Sequence[Period]) -> None:
        """A file that changed while the arena ran is the bot's doing, unless it is handed-in code."""
        for name, state in files.items():
            if state.digest == self.digests.get(name) or self._is_handed_in_code(name):
                continue
            if any(began <= state.modified <= ended and state.arrived <= ended for began, ended in running):
                self.scratch.add(name)

    def changes(self, files: Snapshot) -> list[str]:
        """The files that the author has added, edited or removed."""
        now = Version.of(files).digests
        names = sorted({*now, *self.digests} - self.scratch)
        return [name for name in names if now.get(name) != self.digests.get(name)]

    def _is_handed_in_code(self, name: str) -> bool:
        return name in self.digests and (is_source(name) or len(self.digests) == 1)
