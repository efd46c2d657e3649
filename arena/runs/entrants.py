"""Who is who from one sitting to the next: a resubmission is a new version of its entrant."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.results.entries import Entries
from arena.results.people import read_owners, read_stored_roster, store_roster
from arena.results.reader import Bot, Results
from arena.results.writer import Writer
from arena.submissions.downloads import Upload, upload_named
from arena.submissions.enrolling import with_roster
from arena.submissions.examples import BUILTIN_PREFIX, builtin_bots
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.litter import ResultsFiles
from arena.submissions.owners import Owners
from arena.submissions.roster import Person
from arena.submissions.versions import Version
from arena.text import listed


def recognised(field: Field, results: Results, people: Sequence[Person]) -> Field:
    """Named by this roster, else by the file's. A student on neither keeps the name that the file has."""
    field = with_roster(field, people or read_stored_roster(results))
    stored: dict[str, Upload] = {}
    for bot in sorted(results.bots().values(), key=lambda bot: (bot.active, bot.id), reverse=True):
        if upload := upload_named(Path(bot.path).name):
            stored.setdefault(bot.name, upload)
    uploads = {one.name: upload for one in field.everyone if (upload := upload_named(one.path.name))}
    alike = Counter(upload.lasting for upload in uploads.values())
    names = {one.name: one.name for one in field.everyone}
    for one in field.everyone:
        upload = uploads.get(one.name)
        if upload and not one.person and not one.variant and one.name not in stored:
            known = _known_as(upload, stored, is_alone=alike[upload.lasting] == 1)
            if known and known not in names.values():
                names[one.name] = known
    field = replace(field, strays={names[name]: doubt for name, doubt in field.strays.items()})
    return field.holding(replace(one, name=names[one.name]) for one in field.everyone)


def _known_as(upload: Upload, stored: Mapping[str, Upload], *, is_alone: bool) -> str | None:
    """By name and number; else by whichever lasts, if that leaves no doubt."""
    if same := [name for name, earlier in stored.items() if earlier.student == upload.student]:
        return same[0]
    alike = [name for name, earlier in stored.items() if earlier.lasting == upload.lasting]
    return alike[0] if is_alone and len(alike) == 1 else None


class Entrants:
    def __init__(self, writer: Writer, warn: Callable[[str], None]) -> None:
        self._writer = writer
        self._entries = Entries(writer)
        self._warn = warn
        self._results = ResultsFiles(writer.path)

    def follow(self, field: Field) -> None:
        """Give stored bots the names that they have in this field. They keep their games and their cards."""
        bots = list(self._writer.bots().values())
        with self._writer.transaction():
            names = _renamed_in_place(bots, field)
            if field.owners:
                owners = self._owners_by_name(bots, field, field.owners)
                names |= _named_after_owners(bots, owners, field, field.owners)
                self._entries.note_owners({bot.id: owners.get(bot.name) for bot in bots})
                store_roster(self._writer, field.owners.people)
            self._entries.rename({bot: name for bot, name in names.items() if name != bot.name})

    def _owners_by_name(self, bots: Sequence[Bot], field: Field, owners: Owners) -> dict[str, str | None]:
        """What the field says of a path comes first, so that a corrected roster corrects the file."""
        earlier, stored = read_stored_roster(self._writer), read_owners(self._writer)
        is_new = earlier != list(owners.people)
        now: dict[str | None, str | None] = {owner: owner for owner in owners.names}
        now |= {person.id: owners.same_as(person) for person in earlier if is_new}
        by_path = {str(one.path): one.person for one in field.everyone}
        examples = set(map(str, builtin_bots().values()))
        found = {}
        for bot in sorted(bots, key=lambda bot: bot.label == bot.name):
            if bot.path in by_path:
                found[bot.name] = by_path[bot.path]
            elif bot.id in stored or not is_new or bot.path in examples:
                found[bot.name] = now.get(stored.get(bot.id))
            else:
                found[bot.name] = owners.of(Path(bot.path).name).owner
        return found

    def enter(self, hand_in: HandIn) -> tuple[int, Version]:
        """The version that these files are, which becomes the current one of its name."""
        name = hand_in.name
        earlier = self._entries.versions(name)
        bots = self._writer.bots() if earlier else {}
        # A version whose files changed while it played is closed, even if they have since been put back.
        changes = {
            bot: version.changes(hand_in, self._results)
            or bots[bot].changed_in_play
            or (["its parameters"] if bots[bot].params != hand_in.params else [])
            for bot, version in earlier.items()
        }
        last = next((bot for bot in earlier if bots[bot].label == name), next(iter(earlier), None))
        current = min((bot for bot in earlier if not changes[bot]), key=lambda bot: bot != last, default=None)
        if current is None:
            version = Version.of(hand_in, earlier[last].passed_on() if last else set())
            current, becomes = self._entries.add(hand_in, version), "a new version"
        else:
            version, becomes = earlier[current], "an earlier version again"
        if last and last != current:
            self._warn(
                f"{name} has changed ({listed(changes[last])}): it plays as {becomes}, "
                f"and the last one is {name}@{bots[last].version}"
            )
        if current in bots and bots[current].entry is None and hand_in.notes:
            self._warn(
                f"warning: format 1 did not record which file of {name} played, and {hand_in.reading.entry} "
                "does now; if its earlier games were another's, change one of its files to rate it afresh"
            )
        self._entries.make_current(current, hand_in)
        return current, version


def _renamed_in_place(bots: Sequence[Bot], field: Field) -> dict[Bot, str]:
    """When a.js joins, `a` becomes `a.py`."""
    entered = {(hand_in.name, hand_in.address) for hand_in in field.hand_ins}
    return {
        bot: name
        for name, path in sorted(entered - {(bot.name, bot.path) for bot in bots})
        for bot in bots
        if (bot.path == path or bot.name == BUILTIN_PREFIX + name) and (bot.name, bot.path) not in entered
    }


def _named_after_owners(
    bots: Sequence[Bot], owner_of: Mapping[str, str | None], field: Field, owners: Owners
) -> dict[Bot, str]:
    """Also those that are absent, so that no real name outlasts the coming of aliases."""
    present: dict[str | None, list[HandIn | Refused]] = defaultdict(list)
    for one in field.everyone:
        present[one.person].append(one)
    paths = {bot.name: bot.path for bot in sorted(bots, key=lambda bot: bot.label == bot.name)}
    names = {}
    for name, owner in owner_of.items():
        if owner:
            theirs = sorted(present[owner], key=lambda one: (str(one.path) != paths[name], one.name != name))
            names[name] = theirs[0].name if theirs else owners.names[owner]
    return {bot: names[bot.name] for bot in bots if bot.name in names}
