"""The leaderboard for grading: a row for every hand-in, and for everyone on the roster."""

from collections import defaultdict
from pathlib import Path

from arena.report.faults import as_typed
from arena.report.tables import Identifier, csv_table
from arena.results.people import Entrant
from arena.results.roll import Submission
from arena.results.standings import Row, Standings
from arena.submissions.downloads import upload_named

_COLUMNS = (
    *(
        "id",
        "person",
        "name",
        "path",
        "status",
        "rank",
        "elo",
        "elo_low",
        "elo_high",
        "rank_low",
        "rank_high",
    ),
    *("games", "wins", "losses", "draws", "faults", "version", "reason"),
)

_Line = dict[str, object]


def spreadsheet(standings: Standings) -> str:
    """The ranked come first. A group's hand-in has a row for each member."""
    rows = {row.name: row for row in standings.rows}
    owners: dict[str | None, list[Entrant]] = defaultdict(list)
    for person in standings.people:
        owners[person.hand_in].append(person)
    lines: list[_Line] = []
    for one in standings.hand_ins:
        if (
            standings.current
            and one.label in standings.marks
            and not one.problem
            and not _stands_for(one, owners)
        ):
            continue
        line = _hand_in(one, None if one.problem else rows.get(one.label), standings)
        lines += [line | _person(person, standings) for person in owners.get(one.name, ())] or [line]
    order = {name: place for place, name in enumerate(rows)}
    lines.sort(key=lambda line: order[str(line["name"])] if "rank" in line else len(order))
    lines += [_person(person, standings) | {"status": "no hand-in"} for person in owners[None]]
    most = max(map(len, standings.other_ids.values()), default=0)
    columns = [*_COLUMNS, *(f"id_{number}" for number in range(2, most + 2))]
    return csv_table(columns, [[line.get(column) for column in columns] for line in lines])


def _stands_for(one: Submission, owners: dict[str | None, list[Entrant]]) -> bool:
    """Whether someone on the roster would have no row without it."""
    return one.label == one.name and one.name in owners


def _hand_in(one: Submission, row: Row | None, standings: Standings) -> _Line:
    path = Path(one.path) if one.path else None
    upload = path and upload_named(path.name)
    unrated = next((bot.reason for bot in reversed(standings.excluded) if bot.name == one.label), None)
    reason = one.problem or (None if row else unrated)
    line: _Line = {
        "id": Identifier(upload.student[1]) if upload and not standings.people else None,
        "name": Identifier(one.label),
        "path": path and as_typed(path),
        "status": _status(one, row, reason, standings),
        "version": one.version and Identifier(one.version),
        "reason": reason and reason.partition("\n")[0],
    }
    if row and row.score.games:
        line |= {"rank": row.rank, "rank_low": row.rank_low, "rank_high": row.rank_high}
        # Whole numbers, since a decimal point is read otherwise in many countries.
        line |= zip(("elo", "elo_low", "elo_high"), map(round, vars(row.rating).values()), strict=True)
        line |= {"games": row.score.games, **vars(row.score), "faults": row.faults}
    return line


def _status(one: Submission, row: Row | None, reason: str | None, standings: Standings) -> str:
    if one.problem:
        return "excluded"
    if mark := standings.marks.get(one.label):
        return mark
    if row:
        return "rated" if row.score.games else "no games"
    return "benched" if reason and reason.startswith("benched") else "disqualified"


def _person(person: Entrant, standings: Standings) -> _Line:
    others = {f"id_{number}": Identifier(one) for number, one in enumerate(standings.other_ids[person.id], 2)}
    return {"id": Identifier(person.id), "person": person.name, **others}
