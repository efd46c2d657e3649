"""Reading a results file, also while a run writes to it."""

import itertools
import json
import re
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.referee.record import DealResult, Forfeit, SeatFigures, Summary
from arena.results.files import check_schema, clear_errors, newest_file, not_a_results_file
from arena.results.migrations import fill_deals, overlay
from arena.results.packing import unpack_record
from arena.results.settings import read_settings
from arena.submissions.errors import Excluded, PassedOver
from arena.submissions.examples import known_name
from arena.text import counted, shorten
from arena.tractor.record import Record

FIGURES = tuple(figure.name for figure in fields(SeatFigures))


class Bot(NamedTuple):
    """One version of a bot. `label` is what tables call it. schema.sql explains the rest."""

    id: int
    name: str
    label: str
    path: str
    active: bool
    benched_at: int | None
    benched_for: str | None
    version: str
    shuffle_name: str
    entry: str | None
    language: str | None
    params: Mapping[str, Any]
    notes: tuple[str, ...]
    changed_in_play: tuple[str, ...]

    def __hash__(self) -> int:
        return self.id


class Progress(NamedTuple):
    """The span of all sittings, the versions of the arena that ran them, and the games still to play."""

    began: float | None
    ended: float | None
    arenas: list[str]
    unplayed: int


@dataclass
class StoredGame:
    number: int
    pair: int
    bots: tuple[Bot, ...]
    summary: Summary

    @property
    def seats(self) -> list[str]:
        return [bot.label for bot in self.bots]

    def result(self) -> dict[str, Any]:
        """The fields with which every JSON form of a game begins."""
        summary = self.summary
        identity = {"game": self.number, "pair": self.pair, "seats": self.seats}
        return {**identity, "winner": summary.winner, "levels": summary.levels, "reason": summary.reason}


class Results:
    def __init__(self, database: sqlite3.Connection, path: Path, *, lacks_deals: bool = False) -> None:
        self._lacks_deals = lacks_deals
        self.database = database
        self.path = path
        self.settings = read_settings(database)

    def bots(self) -> dict[int, Bot]:
        rows = self.database.execute(f"SELECT {', '.join(Bot._fields)} FROM bots")
        return {
            bot.id: bot._replace(
                path=json.loads(bot.path),
                params=json.loads(row[-3]),
                notes=_texts(row[-2]),
                changed_in_play=_texts(row[-1]),
            )
            for row in rows
            for bot in [Bot._make(row)]
        }

    def bots_called(self, name: str) -> list[Bot]:
        """A plain name stands for every version of the bot, a name with a hash for that one."""
        bots = self.bots().values()
        name = known_name(name, [bot.name for bot in bots])
        if found := [bot for bot in bots if name in (bot.name, bot.label)]:
            return found
        known = shorten(", ".join(sorted(bot.label for bot in bots)), 300)
        raise ArenaError(f"no bot {name!r} in {self.path}; it has {known or 'none'}")

    def label_of(self, typed: str, labels: Collection[str]) -> str:
        """The one among these that a user means, if any is."""
        return known_name(typed, labels)

    def excluded(self) -> list[Excluded]:
        return list(itertools.starmap(Excluded, self.database.execute("SELECT name, reason FROM excluded")))

    def passed_over(self) -> list[PassedOver]:
        rows = self.database.execute("SELECT path, reason FROM passed_over")
        return [PassedOver(Path(json.loads(path)), reason) for path, reason in rows]

    def progress(self) -> Progress:
        """A running arena keeps the end of its sitting a little ahead of the clock."""
        began, ended = self.database.execute("SELECT min(began), max(ended) FROM sittings").fetchone()
        arenas = self.database.execute("SELECT arena FROM sittings GROUP BY arena ORDER BY min(id)")
        (unplayed,) = self.database.execute("""
            WITH playing AS (SELECT id FROM bots WHERE active AND benched_at IS NULL)
            SELECT total(2 - (SELECT count(*) FROM games WHERE game IN (2 * pairs.pair - 1, 2 * pairs.pair)))
            FROM pairs
            WHERE seat0 IN playing AND seat1 IN playing AND seat2 IN playing AND seat3 IN playing
            """).fetchone()
        return Progress(began, ended, [arena for (arena,) in arenas], int(unplayed))

    def last_arguments(self) -> dict[str, Any]:
        """What the latest sitting was asked to play. Format 1 did not say."""
        row = self.database.execute("SELECT arguments FROM sittings ORDER BY id DESC").fetchone()
        return dict(json.loads(row[0])) if row and row[0] else {}

    def work_out_deals(self) -> None:
        """Before their tables are read: format 1 has none, so its records must be gone through."""
        if self._lacks_deals:
            fill_deals(self.database)
            self._lacks_deals = False

    def deals(self, game: int) -> list[DealResult]:
        self.work_out_deals()
        query = f"SELECT {', '.join(DealResult._fields)} FROM deals WHERE game = ? ORDER BY number"
        return list(map(DealResult._make, self.database.execute(query, (game,))))

    def games(self, *, of: Sequence[Bot] | None = None, with_faults: bool = False) -> Iterator[StoredGame]:
        """In order of number; only those that one of these bots played, or that had a fault, if asked."""
        conditions = ["1"]
        if of is not None:
            conditions.append(f"game IN (SELECT game FROM seats WHERE bot IN {sql_ids(of)})")
        if with_faults:
            conditions.append("game IN (SELECT game FROM seats WHERE faults > 0)")
        return self._games_where(" AND ".join(conditions))

    def game(self, number: int) -> StoredGame:
        for game in self._games_where(f"game = {number:d}"):
            return game
        count = self.database.execute("SELECT count(*) FROM listed_games").fetchone()[0]
        raise ArenaError(
            f"no game {number} among the {counted(count, 'game')} in {self.path}; see `arena games`"
        )

    def record(self, number: int) -> Record:
        row = self.database.execute("SELECT record FROM records WHERE game = ?", (number,)).fetchone()
        return unpack_record(row[0])

    def log(self, number: int, seat: int) -> bytes:
        row = self.database.execute(
            "SELECT log FROM logs WHERE game = ? AND seat = ?", (number, seat)
        ).fetchone()
        return zlib.decompress(row[0]) if row else b""

    def export(self, game: StoredGame) -> dict[str, Any]:
        summary = game.summary
        return {
            **game.result(),
            "forfeit": summary.forfeit._asdict() if summary.forfeit else None,
            "events": self.record(game.number).events,
        }

    def _games_where(self, condition: str) -> Iterator[StoredGame]:
        bots = self.bots()
        cursor = self.database.execute(
            f"SELECT * FROM listed_games JOIN seats USING (game) WHERE {condition} ORDER BY game, seat"
        )
        cursor.row_factory = sqlite3.Row
        for _, group in itertools.groupby(cursor, key=lambda row: row["game"]):
            seats = list(group)
            players = tuple(bots[seat["bot"]] for seat in seats)
            yield StoredGame(seats[0]["game"], seats[0]["pair"], players, _summary(seats))


def _texts(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))


def _summary(seats: list[sqlite3.Row]) -> Summary:
    game = seats[0]
    forfeit = Forfeit(game["forfeit_seat"], game["forfeit_kind"], game["forfeit_detail"])
    return Summary(
        winner=game["winner"],
        reason=game["reason"],
        levels=(game["level0"], game["level1"]),
        forfeit=forfeit if forfeit.kind else None,
        deals=game["deals"],
        worth=game["worth"],
        seats=[SeatFigures(*[seat[name] for name in FIGURES]) for seat in seats],
        first_fault={
            seat["seat"]: (seat["first_fault_kind"], seat["first_fault_detail"])
            for seat in seats
            if seat["faults"]
        },
    )


def sql_ids(bots: Iterable[Bot]) -> str:
    return f"({', '.join(f'{bot.id:d}' for bot in bots)})"


@contextmanager
def open_results(path: Path | None) -> Iterator[Results]:
    """The file, or the newest in the default folder, as it stands at this moment."""
    path = path or newest_file()
    with clear_errors(path):
        if not path.exists():
            raise ArenaError(f"{path} does not exist: name a results file, or leave it out for the newest")
        if not path.is_file():
            raise not_a_results_file(path)
        with ExitStack() as stack:
            try:
                database = stack.enter_context(_snapshot(path))
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                    raise
                # A killed run's journal needs files beside it, which a read-only folder cannot take.
                database = stack.enter_context(_snapshot(stack.enter_context(_writable_copy(path))))
            check_schema(database, path)
            yield Results(database, path, lacks_deals=overlay(database))


@contextmanager
def _snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """Its transaction is never committed."""
    # Not read-only, so that SQLite can finish what a killed run left; it falls back to that if it must.
    # SQLite wants a network drive's server in the path, and not as the address's host.
    address = re.sub("^file://(?!/)", "file:////", f"{path.resolve().as_uri()}?mode=rw")
    with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as database:
        database.execute("BEGIN")
        database.execute("SELECT 1 FROM sqlite_master").fetchall()
        yield database


@contextmanager
def _writable_copy(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "results")))
        for side in ("-wal", "-journal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path.resolve()}{side}", f"{copy}{side}")
        yield copy
