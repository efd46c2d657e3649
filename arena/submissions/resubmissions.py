"""Of the hand-ins that one entrant made in turn, the last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence, Set
from pathlib import Path

from arena.submissions.downloads import copy_of, upload_named
from arena.submissions.errors import PassedOver
from arena.submissions.hand_in import HandIn, Refused


def latest_uploads(
    found: Sequence[HandIn | Refused], typed: Set[Path], *, renumbered: bool = False
) -> tuple[list[HandIn | Refused], list[PassedOver]]:
    """Of a student who is in several downloads. Whoever `typed` the path of a hand-in wants that one.

    Students may have been `renumbered` or renamed, unless one download has two who would then be the same.
    """
    uploads = {one.path: upload for one in found if (upload := upload_named(one.path.name))}
    students = {(path.parent, upload.lasting, upload.student) for path, upload in uploads.items()}
    shared = {lasting for (_, lasting), count in Counter(one[:2] for one in students).items() if count > 1}

    def student_of(one: HandIn | Refused) -> Hashable | None:
        if (upload := uploads.get(one.path)) and typed.isdisjoint([one.path, *one.siblings]):
            return upload.lasting if renumbered and upload.lasting not in shared else upload.student
        return None

    return keep_latest(found, student_of)


def keep_latest(
    found: Sequence[HandIn | Refused], series_of: Callable[[HandIn | Refused], Hashable | None]
) -> tuple[list[HandIn | Refused], list[PassedOver]]:
    """One of each series, and all that are in none; and the rest."""
    series = defaultdict(list)
    for one in found:
        series[series_of(one)].append(one)
    series.pop(None, None)
    earlier = [one for each in series.values() for one in sorted(each, key=_lateness)[:-1]]
    passed_over = [
        PassedOver(path, "a later hand-in replaces it")
        for one in earlier
        for path in (one.path, *one.siblings)
    ]
    gone = set(map(id, earlier))
    return [one for one in found if id(one) not in gone], passed_over


def _lateness(one: HandIn | Refused) -> tuple[object, ...]:
    """By the site's numbers, then a copy's, then the folders' names, where week10 comes after week9."""
    uploads = filter(None, (upload_named(path.name) for path in (one.path, *one.siblings)))
    folders = re.sub(r"\d+", lambda number: number[0].zfill(20), str(one.path.parent))
    return max((upload.order for upload in uploads), default=(0, 0)), copy_of(one.path.name)[1], folders
