"""From format 1 to format 2: for good when a run continues the file, and only in memory for a reader.

What needs NumPy or pydantic is imported late, so that reading a new file does without them.
"""

import json
import sqlite3
from collections.abc import Iterator
from importlib import resources

from arena.referee.figures import deal_results
from arena.results.files import SCHEMA_VERSION, schema_version
from arena.results.packing import decks_dealt, unpack_record
from arena.results.rows import insert
from arena.results.settings import read_settings

_ONLY_WRITER_OF_FORMAT_1 = "0.1.0"
_NEW_TABLES = ("deals", "scores", "passed_over", "people", "tuning_steps", "reviews")
_SMALL_TABLES = ("settings", "sittings", "bots", "excluded")
_NEW_COLUMNS = {
    "sittings": (f"arena TEXT NOT NULL DEFAULT '{_ONLY_WRITER_OF_FORMAT_1}'", "arguments TEXT"),
    "bots": (
        "version TEXT NOT NULL DEFAULT ''",
        "shuffle_name TEXT NOT NULL DEFAULT ''",
        "entry TEXT",
        "language TEXT",
        "notes TEXT NOT NULL DEFAULT '[]'",
        "changed_in_play TEXT NOT NULL DEFAULT '[]'",
        "params TEXT NOT NULL DEFAULT '{}'",
        "person TEXT",
    ),
    "excluded": ("path TEXT", "person TEXT"),
    "pairs": ("adaptive INTEGER",),
    "seats": ("cpu_seconds REAL",),
}


def schema_statements() -> Iterator[str]:
    """One at a time, since `executescript` would commit the transaction that they belong to."""
    statement = ""
    for line in resources.files(__package__).joinpath("schema.sql").read_text("utf-8").splitlines(True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def migrate(database: sqlite3.Connection) -> None:
    """Call this inside a transaction, which makes it all or nothing."""
    if schema_version(database) < SCHEMA_VERSION:
        _upgrade(database, "main", tuple(_NEW_COLUMNS))
        fill_deals(database)
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def overlay(database: sqlite3.Connection) -> bool:
    """Lay temporary tables over those of an old file, which SQLite then finds first. Returns whether it did.

    The deals take a pass over every record, so their tables stay empty until `fill_deals` is called.
    """
    if schema_version(database) == SCHEMA_VERSION:
        return False
    for table in _SMALL_TABLES:
        database.execute(f"CREATE TEMP TABLE {table} AS SELECT * FROM main.{table}")
    for table in _NEW_COLUMNS.keys() - _SMALL_TABLES:
        nulls = ", ".join(f"NULL AS {column.split()[0]}" for column in _NEW_COLUMNS[table])
        database.execute(f"CREATE TEMP VIEW {table} AS SELECT *, {nulls} FROM main.{table}")
    _upgrade(database, "temp", _SMALL_TABLES)
    return True


def fill_deals(database: sqlite3.Connection) -> None:
    from arena.results.scores import store_deals

    with_luck = read_settings(database).has_luck
    for game, packed, forfeiter in database.execute(
        "SELECT game, record, forfeit_seat FROM records JOIN games USING (game)"
    ):
        record = unpack_record(packed)
        store_deals(database, game, deal_results(record), decks_dealt(record), forfeiter, with_luck=with_luck)


def _upgrade(database: sqlite3.Connection, place: str, tables: tuple[str, ...]) -> None:
    from arena.submissions.versions import Version

    for table in tables:
        for column in _NEW_COLUMNS.get(table, ()):
            database.execute(f"ALTER TABLE {place}.{table} ADD COLUMN {column}")
    for statement in schema_statements():
        if any(f"CREATE TABLE {table} " in statement for table in _NEW_TABLES):
            database.execute(statement.replace("CREATE TABLE ", f"CREATE TABLE {place}."))
    settings = {"begun_in": 1, "secret_seed": False}
    insert(
        database, "settings", [{"key": key, "value": json.dumps(value)} for key, value in settings.items()]
    )
    for bot, files in database.execute("SELECT id, files FROM bots").fetchall():
        stored = json.loads(files)
        fields = {"digests": stored["digests"], "own": stored["scratch"], "from_format_1": True}
        database.execute(
            "UPDATE bots SET files = ?, version = ?, shuffle_name = name WHERE id = ?",
            (json.dumps(fields), Version(stored["digests"]).short_hash, bot),
        )
