"""Rows by the names of their columns, so that a later format may add columns anywhere."""

import itertools
import sqlite3
from collections.abc import Iterable, Mapping


def insert(database: sqlite3.Connection, table: str, rows: Iterable[Mapping[str, object]]) -> None:
    """The rows all have the same keys, in the same order."""
    rows = iter(rows)
    if first := next(rows, None):
        statement = f"INSERT INTO {table} ({', '.join(first)}) VALUES ({', '.join('?' * len(first))})"
        database.executemany(statement, (tuple(row.values()) for row in itertools.chain([first], rows)))


def insert_one(database: sqlite3.Connection, table: str, row: Mapping[str, object]) -> int:
    """Returns its id."""
    insert(database, table, [row])
    return int(database.execute("SELECT last_insert_rowid()").fetchone()[0])


def update(database: sqlite3.Connection, table: str, row_id: int, **columns: object) -> None:
    assignments = ", ".join(f"{name} = ?" for name in columns)
    database.execute(f"UPDATE {table} SET {assignments} WHERE rowid = ?", (*columns.values(), row_id))


def storable(text: str) -> str:
    """A file's name may hold bytes that are no text, which SQLite refuses."""
    return text.encode(errors="backslashreplace").decode()
