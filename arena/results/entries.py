"""Which versions of which bots a results file knows, and its sittings: the times that an arena ran on it."""

import json
import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from arena import __version__
from arena.results.reader import Bot
from arena.results.rows import insert, insert_one, storable, update
from arena.results.writer import Writer
from arena.submissions.contents import content_hash
from arena.submissions.errors import Excluded, PassedOver
from arena.submissions.hand_in import HandIn, Refused
from arena.submissions.versions import Version


class Entries:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._database = writer.database

    def begin_sitting(self, arguments: Mapping[str, object]) -> int:
        now = time.time()
        row = {"began": now, "ended": now, "arena": __version__, "arguments": json.dumps(arguments)}
        return insert_one(self._database, "sittings", row)

    def end_sitting_at(self, sitting: int, moment: float) -> None:
        with self._writer.transaction():
            update(self._database, "sittings", sitting, ended=moment)

    def versions(self, name: str) -> dict[int, Version]:
        """By id, the newest first."""
        rows = self._database.execute("SELECT id, files FROM bots WHERE name = ? ORDER BY id DESC", (name,))
        stored = {bot: json.loads(files) for bot, files in rows}
        return {bot: Version(**{**fields, "own": set(fields["own"])}) for bot, fields in stored.items()}

    def add(self, hand_in: HandIn, version: Version) -> int:
        name = hand_in.name
        rows = self._database.execute("SELECT version FROM bots WHERE name = ?", (name,)).fetchall()
        short = version.short_hash
        if (short,) in rows:
            short = content_hash(version.digests, len(rows))[: len(short)]
        row = {"name": name, "label": name, "path": '""', "files": _dump(version), "version": short}
        row |= {"params": json.dumps(hand_in.params), "shuffle_name": self._shuffle_name(hand_in, version)}
        return insert_one(self._database, "bots", row)

    def make_current(self, bot: int, hand_in: HandIn) -> None:
        """The other versions of that name get their hashes for labels."""
        retire = "UPDATE bots SET label = name || '@' || version, active = 0 WHERE name = ? AND id != ?"
        self._database.execute(retire, (hand_in.name, bot))
        update(
            self._database,
            "bots",
            bot,
            label=hand_in.name,
            path=json.dumps(hand_in.address),
            entry=storable(hand_in.reading.entry),
            language=hand_in.reading.language and storable(hand_in.reading.language),
            notes=json.dumps(hand_in.notes),
            person=hand_in.person,
        )

    def rename(self, names: Mapping[Bot, str]) -> None:
        """Bots that come to share a name are versions of one from then on."""
        for bot, name in names.items():
            update(self._database, "bots", bot.id, name=name, label=name + bot.label.removeprefix(bot.name))
        query = (
            "SELECT id, label, version FROM bots WHERE name = ? ORDER BY label != name, active DESC, id DESC"
        )
        for name in set(names.values()):
            versions: set[str] = set()
            for bot_id, label, version in self._database.execute(query, (name,)).fetchall():
                version = (
                    content_hash({}, version, bot_id)[: len(version)] if version in versions else version
                )
                label = name if label == name and not versions else f"{name}@{version}"
                versions.add(version)
                update(self._database, "bots", bot_id, label=label, version=version)

    def note_owners(self, owners: Mapping[int, str | None]) -> None:
        rows = [(owner, bot, owner) for bot, owner in owners.items()]
        self._database.executemany("UPDATE bots SET person = ? WHERE id = ? AND person IS NOT ?", rows)

    def note_files(self, bot: int, version: Version, changed: Collection[str]) -> None:
        """Store what it has made, and add to the files that changed while it played."""
        with self._writer.transaction() as database:
            (earlier,) = database.execute("SELECT changed_in_play FROM bots WHERE id = ?", (bot,)).fetchone()
            all_changed = json.dumps(sorted({*json.loads(earlier), *changed}))
            update(database, "bots", bot, files=_dump(version), changed_in_play=all_changed)

    def admit(
        self,
        bots: Iterable[int],
        excluded: Sequence[tuple[Excluded, HandIn | Refused]],
        passed_over: Sequence[PassedOver],
    ) -> None:
        """Record who plays in this sitting, and who does not and why."""
        with self._writer.transaction() as database:
            database.execute("UPDATE bots SET active = 0 WHERE active")
            database.executemany("UPDATE bots SET active = 1 WHERE id = ?", [(bot,) for bot in bots])
            database.execute("DELETE FROM excluded")
            database.execute("DELETE FROM passed_over")
            rows = [
                {"name": bot.name, "reason": storable(bot.reason)}
                | {"path": json.dumps(str(one.path)), "person": one.person}
                for bot, one in excluded
            ]
            insert(database, "excluded", rows)
            rows = [{"path": json.dumps(str(one.path)), "reason": one.reason} for one in passed_over]
            insert(database, "passed_over", rows)

    def _shuffle_name(self, hand_in: HandIn, version: Version) -> str:
        """Variants share one. Under a secret seed, no version meets the cards that an earlier one saw."""
        rows = self._database.execute("SELECT name, shuffle_name FROM bots").fetchall()
        plain = hand_in.plain_name
        earlier = [str(shuffled) for name, shuffled in rows if name == hand_in.name]
        if not self._writer.settings.secret_seed:
            return earlier[0] if earlier else plain
        variants = (f"{plain},", f"{plain}@", f"{plain} (")
        has_namesake = any(was == plain != name and not name.startswith(variants) for name, was in rows)
        return f"{plain}\n{len(earlier)} {version.short_hash}" if earlier or has_namesake else plain


def _dump(version: Version) -> str:
    return json.dumps({**vars(version), "own": sorted(version.own)})
