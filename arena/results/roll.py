"""Everything that was handed in, whether it played or not."""

import json
from typing import NamedTuple

from arena.results.reader import Results


class Submission(NamedTuple):
    """A version of a bot, or a hand-in that could not be read and so has no `version`.

    `problem` is why it was excluded from the latest sitting.
    """

    name: str
    label: str
    path: str | None
    version: str | None
    problem: str | None


def read_hand_ins(results: Results) -> list[Submission]:
    """The excluded come last. On a ladder, the version before an excluded one plays on under its name."""
    rows = results.database.execute("""
        SELECT name, label, path, version, NULL FROM bots
        WHERE active OR label NOT IN (SELECT name FROM excluded)
        UNION ALL
        SELECT excluded.name, excluded.name, coalesce(excluded.path, bots.path), version, reason
        FROM excluded LEFT JOIN bots ON label = excluded.name AND NOT active""")
    return [Submission(name, label, path and json.loads(path), *rest) for name, label, path, *rest in rows]
