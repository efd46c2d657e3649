"""All that the paths of a run hold."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.submissions import kinds
from arena.submissions.errors import BotUnusable, PassedOver
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.owners import Owners, team_id
from arena.submissions.roster import Person
from arena.submissions.versions import scratch_test


@dataclass
class Field:
    """`remarks` say how a path was read where it could be read otherwise, and `typed` are those paths.

    With a roster it has `owners`, and `strays` names the hand-ins that are nobody's, each with any reason.
    """

    hand_ins: list[HandIn] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    typed: frozenset[Path] = frozenset()
    owners: Owners | None = None
    strays: dict[str, str] = field(default_factory=dict)

    @property
    def everyone(self) -> list[HandIn | Refused]:
        everyone: list[HandIn | Refused] = [*self.hand_ins, *self.refused]
        return sorted(everyone, key=lambda one: one.name)

    def holding(self, everyone: Iterable[HandIn | Refused]) -> "Field":
        """With these in the place of its hand-ins."""
        everyone = sorted(everyone, key=lambda one: one.name)
        return replace(
            self,
            hand_ins=[one for one in everyone if isinstance(one, HandIn)],
            refused=[one for one in everyone if isinstance(one, Refused)],
        )

    def absent(self) -> list[Person]:
        """Those on the roster who handed in nothing, alone or in a group."""
        present = {one.person for one in self.everyone}
        people = self.owners.people if self.owners else ()
        return [one for one in people if present.isdisjoint([one.id, *map(team_id, one.teams)])]

    def identical(self) -> list[list[str]]:
        """The names of hand-ins whose files are the same, whatever they are called and documents aside."""
        by_entry, by_files = defaultdict(list), defaultdict(list)
        for one in self.hand_ins:
            with suppress(BotUnusable, OSError):
                if not one.variant and (entry := one.contents.files.get(one.reading.entry)):
                    by_entry[entry.digest].append(one)
        for one in (one for alike in by_entry.values() if len(alike) > 1 for one in alike):
            with suppress(BotUnusable, OSError):
                by_files[_what_counts(one)].append(one.name)
        return sorted(names for names in by_files.values() if len(names) > 1)


def _what_counts(hand_in: HandIn) -> tuple[str, frozenset[str]]:
    is_scratch, files = scratch_test(hand_in), hand_in.contents.files

    def counts(name: str) -> bool:
        is_weights = kinds.suffix(name) == ".txt" and not kinds.base(name).lower().startswith("readme")
        return (is_weights or not kinds.is_document(name)) and not is_scratch(name)

    return files[hand_in.reading.entry].digest, frozenset(
        files[name].digest for name in files if counts(name)
    )
