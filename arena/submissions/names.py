"""Names for a run's bots: distinct, short, printable and the same from run to run."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.submissions.examples import BUILTIN_PREFIX
from arena.submissions.hand_in import HandIn, Refused
from arena.text import printable, shorten

MAX_NAME_LENGTH = 60


def with_names(found: Sequence[HandIn | Refused], builtins: set[Path]) -> list[HandIn | Refused]:
    """An example bot has only its one name to choose, so it is a hand-in of that name that gives way."""

    def choices(one: HandIn | Refused) -> list[str]:
        if one.path in builtins:
            return [one.name]
        return name_choices(
            one.path, one.name, one.reading.manifest.name if isinstance(one, HandIn) else None
        )

    plain = {at: one for at, one in enumerate(found) if not one.variant}
    for at, one in enumerate(found):
        if at not in plain and all(other.path != one.path for other in plain.values()):
            plain[at] = one
    plain_names = dict(zip(plain, distinct_names(list(map(choices, plain.values()))), strict=True))
    by_path = {one.path: plain_names[at] for at, one in reversed(plain.items())}
    renamed: list[HandIn | Refused] = []
    for at, one in enumerate(found):
        if isinstance(one, HandIn) and one.variant:
            variant = replace(one.variant, plain_name=by_path[one.path])
            renamed.append(replace(one, name=variant.plain_name + variant.suffix, variant=variant))
        else:
            renamed.append(replace(one, name=plain_names[at]))
    names = distinct_names([[one.name] for one in renamed])
    return [replace(one, name=name) for one, name in zip(renamed, names, strict=True)]


def name_choices(path: Path, stem: str, given: str | None) -> list[str]:
    """What a bot may be called, the plainest first: `a`, `a.py`, `bots/a`, `bots/a.py` and so on."""
    folders = path.parent.parts[1:]
    if given and given != stem:
        folders, forms = (*folders, path.name), (given, given)
    else:
        forms = (stem, path.name)
    names = [
        "/".join((*folders[len(folders) - depth :], form))
        for depth in range(len(folders) + 1)
        for form in forms
    ]
    return [name for name in names if not _tidy(name).startswith(BUILTIN_PREFIX)] or ["unnamed"]


def distinct_names(choices: Sequence[Sequence[str]]) -> list[str]:
    """A name for each bot. Those that clash move on to their next choice, and are numbered if none helps."""
    tidy = [tuple(map(_tidy, names)) for names in choices]
    step = dict.fromkeys(tidy, 0)
    while True:
        uses = Counter(names[at] for names, at in step.items())
        clashing = [names for names, at in step.items() if uses[names[at]] > 1 and at + 1 < len(names)]
        if not clashing:
            return _numbered([names[step[names]] for names in tidy])
        for names in clashing:
            step[names] += 1


def _numbered(names: list[str]) -> list[str]:
    result: list[str] = []
    for name in names:
        candidate, number = name, 1
        while candidate in result or (number > 1 and candidate in names):
            number += 1
            candidate = f"{shorten(name, MAX_NAME_LENGTH - 1 - len(str(number)))}#{number}"
        result.append(candidate)
    return result


def _tidy(name: str) -> str:
    # Names that look alike are alike: macOS decomposes accents, and pasted text brings special spaces.
    text = printable(" ".join(unicodedata.normalize("NFC", name).split()))
    return shorten(text, MAX_NAME_LENGTH) or "unnamed"
