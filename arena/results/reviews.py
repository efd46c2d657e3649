"""The decisions that `arena analyse` has marked, kept for replays."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.results.files import SCHEMA_VERSION, clear_errors, schema_version, sole_writer
from arena.results.reader import Results
from arena.results.rows import insert


class Review(NamedTuple):
    """`kind` is declare, bury, lead or follow. `cost` is in points, on what the seat knew.

    `event` counts the record's events before the decision, so it is the move's own index, unless that was
    a pass.
    """

    game: int
    seat: int
    request: int
    deal: int
    event: int
    kind: str
    coach: str
    played: tuple[str, ...]
    advised: tuple[str, ...]
    cost: float


def read_reviews(results: Results, game: int) -> list[Review]:
    """In the order of play."""
    query = f"SELECT {', '.join(Review._fields)} FROM reviews WHERE game = ? ORDER BY event, request"
    return [
        Review._make([*row[:-3], tuple(json.loads(row[-3])), tuple(json.loads(row[-2])), row[-1]])
        for row in results.database.execute(query, (game,))
    ]


def reviewed_games(results: Results) -> list[int]:
    """The one with the dearest move first."""
    query = "SELECT game FROM reviews GROUP BY game ORDER BY max(cost) DESC, game"
    return [game for (game,) in results.database.execute(query)]


def store_reviews(path: Path, bots: Collection[int], reviews: Iterable[Review]) -> None:
    """In place of all earlier ones of these bots. Raises ArenaError if the file cannot take them."""
    rows = [
        review._asdict() | {"played": json.dumps(review.played), "advised": json.dumps(review.advised)}
        for review in reviews
    ]
    with clear_errors(path), sole_writer(path):
        written = path.stat()
        with closing(sqlite3.connect(path)) as database, database:
            if schema_version(database) != SCHEMA_VERSION:
                raise ArenaError(f"{path} has an older format, and is left as it is")
            forget = "DELETE FROM reviews WHERE (game, seat) IN (SELECT game, seat FROM seats WHERE bot = ?)"
            database.executemany(forget, [(bot,) for bot in bots])
            insert(database, "reviews", rows)
        # "The newest file" is the one that was last played in.
        with suppress(OSError):
            os.utime(path, ns=(written.st_atime_ns, written.st_mtime_ns))
