"""The names that course sites give to what students hand in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arena.submissions.kinds import is_source, suffix
from arena.submissions.zips import is_zip

# NAME_[LATE_]USERID_FILEID_file, where the numbers are not a year and a month.
_CANVAS = re.compile(
    r"(?P<name>.+?)(?:_(?:LATE|late))?_(?!20\d\d_[01]?\d_)(?P<user>\d+)_(?P<serial>\d+)_(?P<file>.+)",
    re.DOTALL,
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<user>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL)
_UPLOADED_AGAIN = re.compile(
    r"(?<=.)(?:-\d{1,2}| ?\(\d{1,2}\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.[^.]+$)"
)


class Upload(NamedTuple):
    """`order` grows with each upload of a student's."""

    student: tuple[str, str]
    file: str
    order: tuple[int, int]


def upload_named(name: str) -> Upload | None:
    if found := _MOODLE.fullmatch(name):
        return Upload((found["name"], found["user"]), found["file"] or "", (0, 0))
    if found := _CANVAS.fullmatch(name):
        again = _UPLOADED_AGAIN.search(found["file"])
        order = int(found["serial"][:18]), int(re.sub(r"\D", "", again[0])[-2:] or 0) if again else 0
        return Upload((found["name"], found["user"]), found["file"], order)
    return None


def upload_of(name: str) -> Upload:
    upload = upload_named(name)
    assert upload is not None
    return upload


def restore_names(names: Iterable[str]) -> dict[str, str]:
    """From the names that a student gave to the newest files that have them.

    Canvas adds -1 or a code, and a browser (1), to a name that is uploaded again.
    Data keeps that name too, since it may be the true one.
    """
    uploads = {name: upload for name in names if (upload := upload_named(name))}
    restored = {}
    for name, upload in sorted(uploads.items(), key=lambda item: item[1].order):
        restored[_UPLOADED_AGAIN.sub("", upload.file)] = name
        if suffix(upload.file) == ".jar" or not (is_source(upload.file) or is_zip(upload.file)):
            restored[upload.file] = name
    return dict(sorted(restored.items()))


def students_in(names: Iterable[str]) -> int:
    return len({upload.student for name in names if (upload := upload_named(name))})
