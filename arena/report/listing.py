"""What would play, and what would not and why."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator

from arena.report.faults import as_typed
from arena.report.tables import Note, Output, text_table, with_notes
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn, Refused
from arena.text import shorten


def render_listing(field: Field, style: str) -> Output:
    hand_ins = field.everyone
    remarks = [Note(f"Note: {remark}") for remark in field.remarks]
    if style == "json":
        passed_over = [{"path": as_typed(one.path), "reason": one.reason} for one in field.passed_over]
        document = {
            "hand_ins": [_fields(one) | {"person": one.person} for one in hand_ins],
            "passed_over": passed_over,
            "identical": field.identical(),
            "absent": [{"id": one.id, "name": one.name, "alias": one.alias} for one in field.absent()],
            "unmatched": list(field.strays),
        }
        return with_notes(json.dumps(document, indent=2), remarks, style)
    headers, rows = ["bot", "path", "plays", "language"], list(map(_cells, hand_ins))
    if field.owners:
        headers.insert(1, "id")
        rows = [[name, one.person or "", *rest] for one, (name, *rest) in zip(hand_ins, rows, strict=True)]
    table = text_table(headers, rows, style, left=range(len(headers)))
    return with_notes(table, [*remarks, *_notes(field)], style)


def what_plays(hand_in: HandIn) -> str:
    """Its entry point, and the command if the manifest gives one."""
    run = hand_in.reading.manifest.run
    command = run and (run[2] if run[:2] == ("sh", "-c") and len(run) == 3 else shlex.join(run))
    return hand_in.reading.entry + (f" ({shorten(command, 30)})" if command else "")


def _path(one: HandIn | Refused) -> str:
    return as_typed(one.path) + (one.variant.suffix if isinstance(one, HandIn) and one.variant else "")


def _fields(one: HandIn | Refused) -> dict[str, object]:
    fields = {"name": one.name, "path": _path(one), "siblings": list(map(as_typed, one.siblings))}
    if isinstance(one, Refused):
        return {
            **fields,
            "entry": None,
            "language": None,
            "runs_in": None,
            "problem": one.problem,
            "notes": [],
            "params": {},
        }
    reading = one.reading
    return {
        **fields,
        "entry": reading.entry,
        "language": reading.language,
        "runs_in": reading.home or "./",
        "problem": None,
        "notes": one.notes,
        "params": one.params,
    }


def _cells(one: HandIn | Refused) -> list[str]:
    if isinstance(one, Refused):
        return [one.name, as_typed(one.path), "(excluded)", ""]
    return [one.name, _path(one), what_plays(one), one.reading.language or ""]


def _notes(field: Field) -> Iterator[Note]:
    for one in field.everyone:
        superseded = one.superseded if isinstance(one, HandIn) else ()
        if parts := [path.name for path in one.siblings if path.name not in superseded]:
            yield Note(f"Uploaded with {one.name}, and part of that hand-in: {', '.join(parts)}")
    yield from (Note(f"Note: {one.name}: {note}") for one in field.hand_ins for note in one.notes)
    yield from (Note(f"Excluded: {one.name}: {one.problem}") for one in field.refused)
    yield from (Note(f"Identical: {'; '.join(names)}") for names in field.identical())
    for name, doubt in field.strays.items():
        yield Note(f"Matches nobody on the roster: {name}{doubt and f' ({doubt})'}")
    if absent := field.absent():
        people = (one.name if one.id == one.name else f"{one.name} ({one.id})" for one in absent)
        yield Note(f"Handed in nothing: {'; '.join(people)}")
    by_reason = defaultdict(list)
    for passed in field.passed_over:
        by_reason[passed.reason].append(as_typed(passed.path))
    yield from (Note(f"Passed over ({reason}): {', '.join(paths)}") for reason, paths in by_reason.items())
