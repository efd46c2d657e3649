"""A version of a bot: the files that its hand-in had when a run started."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from arena.submissions import kinds
from arena.submissions.contents import content_hash, read_path
from arena.submissions.hand_in import HandIn
from arena.submissions.litter import ResultsFiles

_NEVER_HASHED_IN_FORMAT_1 = re.compile(
    r"(^|/)(logs?/.*|.*\.log(\.\d+)?|.*log\.txt|core(\.\d+)?|nohup\.out)$", re.IGNORECASE
)


def scratch_test(hand_in: HandIn) -> Callable[[str], bool]:
    """Whether `scratch` lists a file. It cannot list the entry point, or the manifest that holds the list."""
    reading = hand_in.reading
    patterns = [posixpath.normpath(pattern).lstrip("/") for pattern in reading.manifest.scratch]
    patterns += [f"{pattern}/*" for pattern in patterns]

    def is_scratch(name: str) -> bool:
        if name == reading.entry or kinds.base(name) in kinds.MANIFESTS:
            return False
        return any(fnmatchcase(name.removeprefix(reading.home), pattern) for pattern in patterns)

    return is_scratch


@dataclass
class Version:
    """`own` are the files that the bot made while it ran.

    A version `from_format_1` lists the files as they lay on disk, a zip as one, and has no logs among them.
    """

    digests: dict[str, str]
    own: set[str] = field(default_factory=set)
    from_format_1: bool = False

    @classmethod
    def of(cls, hand_in: HandIn, own: set[str]) -> "Version":
        is_scratch = scratch_test(hand_in)
        digests = hand_in.contents.digests()
        return cls({name: digests[name] for name in digests if name not in own and not is_scratch(name)}, own)

    @property
    def short_hash(self) -> str:
        return content_hash(self.digests)[:7]

    def ignores(self, hand_in: HandIn) -> Callable[[str], bool]:
        """The test for files that are no part of this version."""
        is_scratch = scratch_test(hand_in)

        def is_ignored(name: str) -> bool:
            if self.from_format_1 and name not in self.digests and _was_never_hashed(name):
                return True
            return name in self.own or is_scratch(name)

        return is_ignored

    def changes(self, hand_in: HandIn, results: ResultsFiles) -> list[str]:
        """The files that differ, are gone or are new."""
        then, now = self.digests, hand_in.contents.digests()
        if self.from_format_1:
            then, now = _less_results(then, hand_in, results), _as_in_format_1(hand_in, results)
        then, now = _as_uploaded(then, hand_in), _as_uploaded(now, hand_in)
        is_ignored = self.ignores(hand_in)
        return [
            name for name in sorted({*then, *now}) if then.get(name) != now.get(name) and not is_ignored(name)
        ]

    def passed_on(self) -> set[str]:
        """What the next version will have made too. Format 1 also lists files that were handed in."""
        return {name for name in self.own if name not in self.digests and not kinds.is_source(name)}


def _as_uploaded(digests: Mapping[str, str], hand_in: HandIn) -> dict[str, str]:
    """A lone file goes by its extension, so that uploading the same bytes again draws no new cards."""
    entry = hand_in.reading.entry
    is_lone = len(digests) == 1 and len(hand_in.contents.files) == 1 and not hand_in.path.is_dir()
    return {
        entry if is_lone and kinds.suffix(name) == kinds.suffix(entry) else name: digest
        for name, digest in digests.items()
    }


def _was_never_hashed(name: str) -> bool:
    return not kinds.is_source(name) and _NEVER_HASHED_IN_FORMAT_1.search(name) is not None


def _as_in_format_1(hand_in: HandIn, results: ResultsFiles) -> dict[str, str]:
    """Then a student's other uploads were no part of the bot, so any that may change its play is new."""
    if not hand_in.path.exists():
        return hand_in.contents.digests()
    contents = hand_in.contents if hand_in.place else read_path(hand_in.path, results)
    others = {path.name: "" for path in hand_in.siblings if not kinds.is_report(path.name)}
    return {name: file.digest for name, file in contents.files.items()} | others


def _less_results(digests: Mapping[str, str], hand_in: HandIn, results: ResultsFiles) -> dict[str, str]:
    """Format 1 counted a results file in a bot's folder among the bot's."""
    return {name: digest for name, digest in digests.items() if not results.include(str(hand_in.path / name))}
