"""The names that course sites give to what students hand in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arena.submissions.kinds import is_report, is_source, suffix
from arena.submissions.refusals import mend_for
from arena.submissions.zips import is_zip

_LATE = r"(?:_(?:LATE|late))?"
_CANVAS = (
    # NAME_[LATE_]USERID_FILEID_file, where the numbers are not a year and a month, nor both tiny.
    re.compile(
        rf"(?P<name>.+?){_LATE}_(?!20\d\d_[01]?\d_|\d\d?_\d_)"
        r"(?P<user>[1-9]\d*)_(?P<serial>[1-9]\d*)_(?P<file>.+)",
        re.DOTALL,
    ),
    re.compile(r"(?:LATE_)?(?P<name>anon)_(?P<user>[A-Za-z\d]{5})_(?P<serial>\d+)_(?P<file>.+)", re.DOTALL),
    re.compile(rf"(?P<name>.+?){_LATE}_(?P<user>\d+)_(?P<serial>)(?P<file>(?:text|link)\.html)", re.DOTALL),
)
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<user>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL)
# With small numbers after it, such a word begins a name that someone typed.
_NOBODY = re.compile(
    r"(my|our)?_?(team|group|pair|bot|agent|player|entry|submission|model|v|ver|version|run|round|week|hw|lab)",
    re.IGNORECASE,
)
_SMALL = 1000
_UPLOADED_AGAIN = re.compile(
    r"(?<=.)(?:-\d{1,2}| ?\(\d{1,2}\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.[^.]+$|$)"
)


class Upload(NamedTuple):
    """`student` is a name and a number. `order` grows with each upload of a student's."""

    student: tuple[str, str]
    file: str
    order: tuple[int, int]
    is_moodle: bool = False

    @property
    def lasting(self) -> str:
        """Canvas keeps the number when a student's name changes. Moodle's is new in each assignment."""
        return f"Moodle {self.student[0]}" if self.is_moodle else f"Canvas {self.student[1]}"


def upload_named(name: str) -> Upload | None:
    if found := _MOODLE.fullmatch(name):
        user = found["user"] or ""
        return Upload((found["name"], user), found["file"] or "", (int(user[:18] or 0), 0), is_moodle=True)
    if found := next(filter(None, (pattern.fullmatch(name) for pattern in _CANVAS)), None):
        serial = int(found["serial"][:18] or 0)
        if serial >= _SMALL or not _NOBODY.fullmatch(found["name"]):
            return Upload((found["name"], found["user"]), found["file"], (serial, copy_of(found["file"])[1]))
    return None


def upload_of(name: str) -> Upload:
    upload = upload_named(name)
    assert upload is not None
    return upload


def copy_of(name: str) -> tuple[str, int]:
    """The name as it was first, and which copy this is: Canvas adds -1 or a code, and a browser (1)."""
    again = _UPLOADED_AGAIN.search(name)
    return _UPLOADED_AGAIN.sub("", name), int(re.sub(r"\D", "", again[0])[-2:] or 0) if again else 0


def restore_names(names: Iterable[str]) -> dict[str, str]:
    """From the names that a student gave to the newest files that have them.

    Data keeps the name of a copy too, since it may be the true one.
    """
    uploads = {name: upload for name in names if (upload := upload_named(name))}
    restored = {}
    for name, upload in sorted(uploads.items(), key=lambda item: item[1].order):
        restored[copy_of(upload.file)[0]] = name
        if suffix(upload.file) == ".jar" or not (is_source(upload.file) or is_zip(upload.file)):
            restored[upload.file] = name
    return dict(sorted(restored.items()))


def students_in(names: Iterable[str]) -> int:
    """Those with work to show: a bot's data may well be called `net_12_256_best.bin`."""
    uploads = filter(None, map(upload_named, names))
    tests = (is_source, is_zip, is_report, mend_for)
    return len({one.student for one in uploads if one.is_moodle or any(test(one.file) for test in tests)})
