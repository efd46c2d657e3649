"""Which versions of which bots a results file knows, and when an arena was running them."""

import json
import time
from collections.abc import Mapping, Sequence

from arena.results.writer import Writer
from arena.submissions.entrant import Entrant, Excluded
from arena.submissions.files import is_source
from arena.submissions.versions import Period, Snapshot, Version, snapshot
from arena.text import shorten

HEARTBEAT_SECONDS = 0.5
# File times come from a coarser clock than ours, and can lag it by a tick.
_FILE_CLOCK_LAG = 0.005


class Sitting:
    """One run of the arena on a file. Its end is kept a little ahead, in case the arena is killed.

    `ids` gives each entrant's version, and `news` says which are new and why.
    """

    def __init__(self, writer: Writer, entrants: Sequence[Entrant]) -> None:
        self._writer = writer
        self._entrants = entrants
        self.news: list[str] = []
        files = {entrant.name: snapshot(entrant.path) for entrant in entrants}
        with writer.transaction() as database:
            self._follow_renamings()
            self.ids = {entrant.name: self._enter(entrant, files[entrant.name]) for entrant in entrants}
            self._began = time.time() - _FILE_CLOCK_LAG
            self._id = database.execute("INSERT INTO sittings VALUES (NULL, ?, 0)", (self._began,)).lastrowid
            self.heartbeat()

    def heartbeat(self) -> None:
        self._end_at(time.time() + 2 * HEARTBEAT_SECONDS)

    def admit(self, names: Sequence[str], excluded: Sequence[Excluded]) -> None:
        """Record who plays in this sitting, and who does not and why."""
        with self._writer.transaction() as database:
            database.execute("UPDATE bots SET active = 0")
            database.executemany(
                "UPDATE bots SET active = 1 WHERE id = ?", [(self.ids[name],) for name in names]
            )
            database.execute("DELETE FROM excluded")
            rows = [(bot.name, bot.reason.encode(errors="backslashreplace").decode()) for bot in excluded]
            database.executemany("INSERT INTO excluded VALUES (?, ?)", rows)

    def close(self) -> list[str]:
        """Note what the bots wrote, before anything else runs them, and warn of those that were edited."""
        warnings = []
        with self._writer.transaction():
            self._end_at(time.time())
            for entrant in self._entrants:
                touched = snapshot(entrant.path, since=self._began)
                version = self._versions(entrant.name, touched)[self.ids[entrant.name]]
                if edited := [name for name in version.changes(touched) if name in touched]:
                    warnings.append(
                        f"warning: {entrant.name} was edited during the run ({_listed(edited)}), so some "
                        "games may be the new code's; continue the run to play it again as a new version"
                    )
        return warnings

    def _end_at(self, moment: float) -> None:
        with self._writer.transaction() as database:
            database.execute("UPDATE sittings SET ended = ? WHERE id = ?", (moment, self._id))

    def _follow_renamings(self) -> None:
        """When a.js joins, `a` becomes `a.py`. It is the same bot, and keeps its games."""
        bots = self._writer.bots().values()
        entered = {(entrant.name, str(entrant.path)) for entrant in self._entrants}
        for name, path in entered - {(bot.name, bot.path) for bot in bots}:
            same = [bot for bot in bots if bot.path == path and (bot.name, path) not in entered]
            for bot in same:
                label = name + bot.label.removeprefix(bot.name)
                rename = "UPDATE bots SET name = ?, label = ? WHERE id = ?"
                self._writer.database.execute(rename, (name, label, bot.id))

    def _enter(self, entrant: Entrant, files: Snapshot) -> int:
        database = self._writer.database
        versions = self._versions(entrant.name, files)
        current = next((bot for bot, version in versions.items() if not version.changes(files)), None)
        for bot, version in versions.items():
            label = f"{entrant.name}@{version.short_hash}"
            database.execute(
                "UPDATE bots SET label = ?, active = active AND id IS ? WHERE id = ?", (label, current, bot)
            )
        if current is None:
            current = self._add_version(entrant.name, files, list(versions.values()))
        path = json.dumps(str(entrant.path))
        database.execute("UPDATE bots SET label = name, path = ? WHERE id = ?", (path, current))
        return current

    def _add_version(self, name: str, files: Snapshot, earlier: Sequence[Version]) -> int:
        version = Version.of(files)
        # What an earlier version wrote, the next will too.
        version.scratch = {file for older in earlier for file in older.scratch if not is_source(file)}
        if earlier:
            self.news.append(
                f"{name} has changed ({_listed(earlier[0].changes(files))}): it plays as a new version, "
                f"and the old one is {name}@{earlier[0].short_hash}"
            )
        insert = "INSERT INTO bots (name, label, path, files) VALUES (?, '', '', ?)"
        row = self._writer.database.execute(insert, (name, _dump(version))).lastrowid
        assert row is not None
        return row

    def _versions(self, name: str, files: Snapshot) -> Mapping[int, Version]:
        """The stored versions of a bot, newest first, brought up to date on what it has written."""
        database = self._writer.database
        running: list[Period] = database.execute("SELECT began, ended FROM sittings").fetchall()
        versions = {}
        query = "SELECT id, name = label, files FROM bots WHERE name = ? ORDER BY id DESC"
        for bot, was_running, stored in database.execute(query, (name,)).fetchall():
            fields = json.loads(stored)
            version = versions[bot] = Version(fields["digests"], set(fields["scratch"]))
            if was_running:
                version.learn_scratch(files, running)
                database.execute("UPDATE bots SET files = ? WHERE id = ?", (_dump(version), bot))
        return versions


def _dump(version: Version) -> str:
    return json.dumps({"digests": version.digests, "scratch": sorted(version.scratch)})


def _listed(files: Sequence[str]) -> str:
    return shorten(", ".join(files), 80)
