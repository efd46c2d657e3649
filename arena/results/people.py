"""The roster that a results file keeps, and whose hand-in is whose."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from arena.results.reader import Results
from arena.results.rows import insert
from arena.results.writer import Writer
from arena.submissions.owners import team_id
from arena.submissions.roster import Person


class Entrant(NamedTuple):
    """`hand_in` is the name of a bot or of an excluded hand-in, or None if they never handed one in."""

    id: str
    name: str
    alias: str | None
    hand_in: str | None


def read_people(results: Results) -> list[Entrant]:
    """In the roster's order. A group's members share a hand-in, and whoever has two has two rows."""
    present: dict[str, list[str]] = defaultdict(list)
    earlier: dict[str, str] = {}
    for owner, name, is_present in results.database.execute("""
        SELECT person, name, active FROM (SELECT * FROM bots ORDER BY id) WHERE person NOTNULL
        UNION ALL SELECT person, name, 1 FROM excluded WHERE person NOTNULL"""):
        earlier[owner] = name
        present[owner] += [name] if is_present else []
    entrants = []
    for person in read_stored_roster(results):
        owners = [person.id, *map(team_id, person.teams)]
        names: list[str | None] = list(dict.fromkeys(name for owner in owners for name in present[owner]))
        names = names or [next((earlier[owner] for owner in owners if owner in earlier), None)]
        entrants += [Entrant(person.id, person.name, person.alias, name) for name in names]
    return entrants


def read_stored_roster(results: Results) -> list[Person]:
    rows = results.database.execute("SELECT id, name, alias, other_ids, teams FROM people ORDER BY rowid")
    return [
        Person(own_id, name, alias, tuple(json.loads(other_ids)), tuple(json.loads(teams)))
        for own_id, name, alias, other_ids, teams in rows
    ]


def read_owners(results: Results) -> dict[int, str]:
    """By version, of those that have one."""
    return dict(results.database.execute("SELECT id, person FROM bots WHERE person NOTNULL"))


def store_roster(writer: Writer, people: Sequence[Person]) -> None:
    rows = (
        person._asdict() | {"other_ids": json.dumps(person.other_ids), "teams": json.dumps(person.teams)}
        for person in people
    )
    with writer.transaction() as database:
        database.execute("DELETE FROM people")
        insert(database, "people", rows)
