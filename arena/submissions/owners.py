"""Whose hand-in a file or a folder is, by its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.submissions.downloads import upload_named
from arena.submissions.kinds import stem
from arena.submissions.names import distinct_names
from arena.submissions.roster import Person
from arena.submissions.words import CHINESE, folded, words_of
from arena.text import listed

# A shorter id, or name in Latin letters, must be all of a file's name: `hw1` is not student 1's.
_LEAST_LETTERS = 3
_MOST_WORDS = 10


def team_id(team: str) -> str:
    """What stands for a group where a person's id would."""
    return f"team:{team}"


class Match(NamedTuple):
    """`owner` is an id, or None for the `doubt` given. `proofs` counts the name and the id, if they fit."""

    owner: str | None
    proofs: int = 0
    doubt: str = ""


class Owners:
    """The people of a roster and their groups. `names` gives each one's name in tables, by id."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        teams = {team_id(team): team for person in people for team in person.teams}
        self.names = _table_names({person.id: person.alias or person.name for person in people} | teams)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_team = {folded(team): {owner} for owner, team in teams.items()}
        self._by_alias = {folded(person.alias): {person.id} for person in people if person.alias}
        for person in people:
            for text in (person.name, person.id, *person.other_ids):
                is_name = text == person.name or not re.search(r"[\d@]", text)
                for key in _orders_of(text) if is_name else _forms_of(text):
                    (self._by_name if is_name else self._by_id)[key].add(person.id)

    def of(self, name: str) -> Match:
        """An id decides among those whose name fits, and alone if nobody's does."""
        upload = upload_named(name)
        text = upload.student[0] if upload else name
        named = _longest(self._by_name, text, splits_chinese=not upload)
        numbered = _longest(self._by_id, text)
        if upload:
            numbered = numbered or self._by_id.get(_as_id(upload.student[1]), set())
        fitting = (
            named & numbered
            or named
            or _longest(self._by_team, text)
            or numbered
            or (_longest(self._by_id, upload.file) if upload else _longest(self._by_alias, text))
        )
        if len(fitting) == 1:
            return Match(min(fitting), bool(fitting & named) + bool(fitting & numbered))
        if not fitting:
            return Match(None)
        mend = (
            f"give its owner the id {upload.student[1]} in the roster" if upload else "put the id in its name"
        )
        return Match(None, doubt=f"it fits each of {listed(sorted(fitting))}; {mend}")

    def same_as(self, earlier: Person) -> str | None:
        """The id of someone from an earlier roster: Moodle numbers people anew for each assignment."""
        named = self._by_name.get(folded(earlier.name), set())
        keys = (_as_id(folded(one)) for one in (earlier.id, *earlier.other_ids))
        numbered = {owner for key in keys for owner in self._by_id.get(key, ())}
        fitting = named & numbered or named or numbered
        return earlier.id if earlier.id in fitting else min(fitting) if len(fitting) == 1 else None


def _table_names(wanted: Mapping[str, str]) -> dict[str, str]:
    return dict(zip(wanted, distinct_names([[name] for name in wanted.values()]), strict=True))


def _orders_of(name: str) -> Iterator[str]:
    """With the family name first or last, and with or without the middle names."""
    words = words_of(name)[:_MOST_WORDS]
    if len(words) == 1 and re.fullmatch(f"[{CHINESE}]+", words[0]):
        # Moodle puts the given name first, unless it is told otherwise.
        yield from (words[0], words[0][1:] + words[0][0], words[0][2:] + words[0][:2])
        return
    yield from ("".join(words[at:] + words[:at]) for at in range(len(words)))
    family, comma, given = name.partition(",")
    ends = [folded(family), *words_of(given)[:1]] if comma else words[:1] + words[1:][-1:]
    yield from ("".join(ends), "".join(reversed(ends)))


def _forms_of(an_id: str) -> Iterator[str]:
    """Also an address's front, and the number in `Participant 12` or `s1234567`."""
    yield _as_id(folded(an_id))
    yield _as_id(folded(an_id.partition("@")[0]))
    if number := re.fullmatch(r"\D{6,}(\d+)|\D+(\d{5,})", an_id):
        yield _as_id(number[1] or number[2])


def _as_id(text: str) -> str:
    """A spreadsheet drops the zeros in front."""
    return text.lstrip("0") or text


def _longest(known: Mapping[str, set[str]], text: str, *, splits_chinese: bool = False) -> set[str]:
    """The owners of the longest run of the text's words that is known."""
    words = words_of(text)
    if splits_chinese:
        words = [part for word in words for part in re.findall(f"[{CHINESE}]|.+", word)]
    runs = [_as_id(folded(text)), _as_id(folded(stem(text))), *filter(_is_telling, _runs_of(words))]
    found = [run for run in runs if run and run in known]
    length = max(map(len, found), default=0)
    return {owner for run in found if len(run) == length for owner in known[run]}


def _runs_of(words: Sequence[str]) -> Iterable[str]:
    for first in range(len(words)):
        for last in range(first, min(first + _MOST_WORDS, len(words))):
            yield _as_id("".join(words[first : last + 1]))


def _is_telling(run: str) -> bool:
    return len(run) >= _LEAST_LETTERS or (len(run) == 2 and not run.isascii())
