"""Writing a results file. There is one writer, and each game is committed whole."""

import dataclasses
import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.results.files import (
    APPLICATION_ID,
    SCHEMA_VERSION,
    check_schema,
    clear_errors,
    new_file,
    sole_writer,
)
from arena.results.migrations import migrate, schema_statements
from arena.results.packing import PackedGame
from arena.results.reader import Results
from arena.results.rows import insert, update
from arena.results.scores import store_deals
from arena.results.settings import Settings

_PAGE_OF_PAIRS = 500
_PAIR_COLUMNS = "pair, seat0, seat1, seat2, seat3, meeting, adaptive"


class Pair(NamedTuple):
    """Two games on the same cards. `seats` holds bots' ids as they sit in the first.

    `adaptive` is whether that schedule chose it, or None if the file does not say.
    """

    number: int
    seats: tuple[int, ...]
    meeting: int
    adaptive: bool | None = False

    @property
    def games(self) -> tuple[int, int]:
        return 2 * self.number - 1, 2 * self.number

    def seats_in(self, game: int) -> tuple[int, ...]:
        return self.seats if game % 2 else tuple(self.seats[seat ^ 1] for seat in range(4))


class Writer(Results):
    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another joins it."""
        if self.database.in_transaction:
            yield self.database
            return
        with clear_errors(self.path), self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield self.database

    def next_pair_number(self) -> int:
        return int(self.database.execute("SELECT coalesce(max(pair), 0) + 1 FROM pairs").fetchone()[0])

    def plan(self, lineups: Iterable[tuple[Sequence[int], int]], *, adaptive: bool = False) -> None:
        """Add pairs to the end of the schedule, each as its seats and its meeting."""
        with self.transaction() as database:
            rows = (
                _by_seat(seats) | {"meeting": meeting, "adaptive": adaptive} for seats, meeting in lineups
            )
            insert(database, "pairs", rows)

    def reseat(self, unplayed: Pair, seats: Sequence[int]) -> None:
        with self.transaction() as database:
            update(database, "pairs", unplayed.number, **_by_seat(seats))

    def pairs(self, *, first: int = 1, among: Iterable[int] | None = None) -> Iterator[Pair]:
        """The schedule, or the part of it in which these bots meet each other."""
        ids = ", ".join(f"{bot:d}" for bot in among or ())
        return self._pairs_where("1" if among is None else f"seat0 IN ({ids}) AND seat1 IN ({ids})", first)

    def unfinished_pairs(self) -> list[Pair]:
        """Those that the adaptive schedule chose, and that lack a game."""
        stored = "SELECT count(*) FROM games WHERE game IN (2 * pairs.pair - 1, 2 * pairs.pair)"
        return list(self._pairs_where(f"adaptive AND ({stored}) < 2", 1))

    def count_games(self) -> int:
        return int(self.database.execute("SELECT count(*) FROM games").fetchone()[0])

    def can_anchor(self, label: str) -> bool:
        query = "SELECT 1 FROM bots WHERE label = ? AND active AND benched_at IS NULL"
        return self.database.execute(query, (label,)).fetchone() is not None

    def _pairs_where(self, condition: str, first: int) -> Iterator[Pair]:
        """A page at a time, so that no query stays open across commits."""
        query = f"SELECT {_PAIR_COLUMNS} FROM pairs WHERE pair >= ? AND {condition} ORDER BY pair LIMIT ?"
        while rows := self.database.execute(query, (first, _PAGE_OF_PAIRS)).fetchall():
            yield from (Pair(row[0], row[1:5], *row[5:]) for row in rows)
            first = rows[-1][0] + 1

    def endings(self, pair: Pair) -> dict[int, tuple[int | None, str | None]]:
        """For each stored game of the pair, the seat that forfeited it and the kind of fault, if any."""
        query = "SELECT game, forfeit_seat, forfeit_kind FROM games WHERE game IN (?, ?)"
        return {game: (seat, kind) for game, seat, kind in self.database.execute(query, pair.games)}

    def store(self, pair: Pair, number: int, game: PackedGame) -> None:
        summary = game.summary
        forfeit_seat, forfeit_kind, forfeit_detail = summary.forfeit or (None, None, None)
        row = {
            "game": number,
            "pair": pair.number,
            "winner": summary.winner,
            "reason": summary.reason,
            "level0": summary.levels[0],
            "level1": summary.levels[1],
            "deals": summary.deals,
            "decisions": summary.decisions,
            "worth": summary.worth,
            "forfeit_seat": forfeit_seat,
            "forfeit_kind": forfeit_kind,
            "forfeit_detail": forfeit_detail,
        }
        seats = []
        for seat, (bot, figures) in enumerate(zip(pair.seats_in(number), summary.seats, strict=True)):
            kind, detail = summary.first_fault.get(seat, (None, None))
            fault = {"first_fault_kind": kind, "first_fault_detail": detail}
            seats.append({"game": number, "seat": seat, "bot": bot, **vars(figures), **fault})
        with self.transaction() as database:
            insert(database, "games", [row])
            insert(database, "seats", seats)
            store_deals(
                database, number, game.deals, game.decks, forfeit_seat, with_luck=self.settings.has_luck
            )
            insert(database, "records", [{"game": number, "record": game.record}])
            insert(
                database,
                "logs",
                [{"game": number, "seat": seat, "log": log} for seat, log in game.logs.items()],
            )

    def bench(self, bot: int, game: int, cause: str) -> None:
        with self.transaction() as database:
            update(database, "bots", bot, benched_at=game, benched_for=cause)


def _by_seat(seats: Sequence[int]) -> dict[str, int]:
    return {f"seat{seat}": bot for seat, bot in enumerate(seats)}


@contextmanager
def open_writer(path: Path | None, wanted: Settings) -> Iterator[Writer]:
    """Continue the file or begin it. An empty `wanted.seed` means the stored one, or a new secret."""
    path = path or new_file()
    with clear_errors(path):
        if path.is_dir():
            raise ArenaError(f"{path} is a folder: give --out the name of a file")
        path.parent.mkdir(parents=True, exist_ok=True)
        with sole_writer(path), closing(sqlite3.connect(path, isolation_level=None)) as database:
            is_new = not database.execute("SELECT 1 FROM sqlite_master").fetchone()
            if is_new:
                seed = wanted.seed or secrets.token_hex(16)
                _create(database, dataclasses.replace(wanted, seed=seed, secret_seed=not wanted.seed))
            check_schema(database, path)
            _check_settings(Writer(database, path), wanted)
            database.execute("PRAGMA journal_mode = WAL")
            # With WAL this survives any crash of the arena; a power cut may cost only the last games.
            database.execute("PRAGMA synchronous = NORMAL")
            try:
                with Writer(database, path).transaction():
                    migrate(database)
                yield Writer(database, path)
            finally:
                _put_away(database, path, remove_if_unused=is_new)


def _create(database: sqlite3.Connection, settings: Settings) -> None:
    # A record is a few kilobytes, and small pages waste less around it.
    database.execute("PRAGMA page_size = 2048")
    marks = (f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {SCHEMA_VERSION}")
    for statement in ("BEGIN", *marks, *schema_statements()):
        database.execute(statement)
    insert(
        database,
        "settings",
        [{"key": key, "value": json.dumps(value)} for key, value in settings.as_dict().items()],
    )
    database.execute("COMMIT")


def _check_settings(writer: Writer, wanted: Settings) -> None:
    stored = writer.settings
    if differences := stored.differences(dataclasses.replace(wanted, seed=wanted.seed or stored.seed)):
        raise ArenaError(
            f"{writer.path} was played with {'; '.join(differences)}: use the same again, or another --out"
        )


def _put_away(database: sqlite3.Connection, path: Path, *, remove_if_unused: bool) -> None:
    # Without its journal the file stands alone, also in a read-only folder. A reader or a full disk can
    # prevent this, at no harm.
    with suppress(sqlite3.Error):
        database.execute("PRAGMA busy_timeout = 100")
        database.execute("PRAGMA journal_mode = DELETE")
        if remove_if_unused and not database.execute("SELECT 1 FROM bots WHERE active").fetchone():
            database.close()  # Windows removes no file that is open.
            path.unlink()
