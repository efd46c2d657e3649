"""Names that anyone may read: without what a course site adds to them, and without a roster's ids."""

import re
from collections.abc import Collection
from pathlib import Path

from arena.results.people import read_owners, read_people, read_stored_roster
from arena.results.reader import Results
from arena.results.renamed import Renamed
from arena.submissions.downloads import upload_named
from arena.submissions.examples import builtin_bots
from arena.submissions.names import distinct_names

# What is left of a course site's numbers in a name that was cut for its length.
_CUT_SHORT = re.compile(r"(?:_LATE)?_\d.*…(?:#\d+)?$", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"\d{4,}")
_SHORTEST_ID_IN_A_NAME = 4


def under_public_names(results: Results) -> Renamed:
    """Names that become alike are numbered in order of entry, so that a later page keeps them."""
    entered = [bot.name for bot in results.bots().values()]
    stored = list(dict.fromkeys([*entered, *(one.name for one in results.excluded())]))
    ids = _ids_in(results)
    wanted = {name: public_name(name, ids) for name in stored}
    stored.sort(key=lambda name: wanted[name] != name)
    return Renamed(
        results, dict(zip(stored, distinct_names([[wanted[name]] for name in stored]), strict=True))
    )


def without_alias(results: Results) -> list[str]:
    """The public names that may be real ones. An example bot's is not."""
    people = read_people(results)
    aliased = {one.hand_in for one in people if one.alias} - {one.hand_in for one in people if not one.alias}
    examples = {bot.name for bot in results.bots().values() if Path(bot.path) in builtin_bots().values()}
    names = under_public_names(results).names
    return sorted(shown for name, shown in names.items() if name not in aliased | examples)


def public_name(name: str, ids: Collection[str]) -> str:
    bare = "/".join(map(_without_upload, name.split("/")))
    for one in sorted(ids, key=len, reverse=True):
        # An id that is short, or a plain word, may stand in a name by chance.
        if one == bare or (len(one) >= _SHORTEST_ID_IN_A_NAME and re.search(r"[\d@]", one)):
            bare = re.sub(re.escape(one), "", bare, flags=re.IGNORECASE)
    return name if bare == name else " ".join(bare.split()).strip(" _-/") or "entrant"


def _ids_in(results: Results) -> set[str]:
    """A roster of one column has its text as both id and name: it is an id if it looks like one."""
    people = read_stored_roster(results)
    ids = {one for person in people for one in (person.id, *person.other_ids)} | {
        *read_owners(results).values()
    }
    return ids - {person.name for person in people if not re.search(r"\d{5}|@", person.name)}


def _without_upload(name: str) -> str:
    # A name lacks its file's extension, by which Canvas's text entries are known.
    if upload := upload_named(name) or upload_named(f"{name}.html"):
        return _LONG_NUMBER.sub("", upload.student[0])
    return _CUT_SHORT.sub("", name)
