"""A class list, as Canvas, Moodle or a spreadsheet saves it."""

import csv
import io
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.submissions.decoding import decode, is_utf8
from arena.submissions.words import CHINESE, folded, words_of
from arena.text import listed, printable, shorten

MAX_BYTES = 16 << 20

_MOST_TITLE_ROWS = 30
# Of two that fit alike the first is taken, so that a lone column may hold "Lee, Ann".
_SEPARATORS = "\t,;|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEADINGS = {
    "id": r"(sis|canvas|moodle)?(student|user|login|participant|person|integration|net|[su])?id(number|no)?"
    r"|(student|roll|matriculation|registration)(number|num|no|code)|identifi(er|ant|cador)|uin"
    r"|login|user(name)?|email(address|adresse)?|matrikel(nummer|nr)|idnummer|numerodidentification"
    r"|(学生)?[学學编編帐账][号號]|标识符?|用户名|(电子)?邮[箱件](地址)?|電子郵件",
    "name": r"(student|full|real|sortable|chinese|english)?names?|students?|participant|pinyin"
    r"|vollstandigername|nom(complet)?|nombre(completo)?"
    r"|(学生|學生)?姓名|学生|學生|全名|中文名|英文名|拼音",
    "first": r"(first|given|fore)names?|first|vorname|prenom|名字?",
    "last": r"(last|family|sur)name|last|nachname|nomdefamille|apellidos?|姓氏?",
    "alias": r"alias|pseudonym|handle|nick(name)?|(display|screen|public|bot|code)name"
    r"|[别別化]名|昵称|暱稱|代号",
    "team": r"(group|team)(s|name)?|gruppen?|[小分][组組]|[组队]名|队伍",
}
# Canvas's own rows, and a spreadsheet's last.
_NOBODY = re.compile(r"pointspossible|studenttest|teststudent|(total|合计|总计)\d*人?")
# What a spreadsheet makes of an id.
_WITH_THOUSANDS = re.compile(r"\d{1,3}([ ,.']\d{3})+")
_WITH_AN_EXPONENT = re.compile(r"(\d)[.,](\d+)E\+(\d\d?)")
_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)|(\d+)[.,]0""")


class Person(NamedTuple):
    """`other_ids` are whatever else a file may call them: a login, an address, a name in another script."""

    id: str
    name: str
    alias: str | None = None
    other_ids: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()


class _Row(NamedTuple):
    line: int
    cells: Mapping[str, Sequence[str]]


def read_roster(path: Path) -> list[Person]:
    try:
        with path.open("rb") as file:
            return parse_roster(file.read(MAX_BYTES + 1))
    except OSError as error:
        problem = f"cannot be read: {error.strerror}; give --roster a CSV file"
    except (ValueError, csv.Error) as error:
        problem = str(error)
    raise ArenaError(printable(f"the roster {path} {problem}"))


def parse_roster(data: bytes) -> list[Person]:
    """Raises ValueError with the rest of a sentence about the file."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"is over {MAX_BYTES >> 20} MiB: keep only its columns of ids and names")
    if data.startswith(_WORKBOOKS):
        raise ValueError('is a workbook or a zip: open it, and save it as "CSV UTF-8"')
    rows = [row for row in _rows(data) if _is_somebody(row)]
    if not rows:
        raise ValueError("has headings, but nobody under them: add a row for each person")
    columns = [set(ids) - {""} for ids in zip(*(row.cells["id"] for row in rows), strict=True)]
    merits = [(len(ids), not any("@" in one for one in ids)) for ids in columns]
    chief = merits.index(max(merits)) if merits else 0
    people: dict[str, tuple[int, Person]] = {}
    for row in rows:
        person = _person(row, chief)
        line, earlier = people.setdefault(person.id, (row.line, person))
        if earlier.name != person.name:
            raise ValueError(
                f"gives the id {shorten(person.id, 60)} to two people, in lines {line} and {row.line}: "
                "correct one"
            )
        # Someone in two sections or groups may have a row for each.
        teams = tuple(dict.fromkeys(earlier.teams + person.teams))
        people[person.id] = line, earlier._replace(teams=teams, alias=earlier.alias or person.alias)
    return [person for _, person in people.values()]


def _rows(data: bytes) -> Iterator[_Row]:
    """Those under the row that has the most known headings."""
    texts = list(_texts(data))
    found = [
        (text, separator, at, columns)
        for text in texts
        for separator in _SEPARATORS
        for at, columns in enumerate(_first_rows(text, separator))
        if columns.keys() - {"id", "team"}
    ]
    if not found:
        first = listed(texts[0].strip().splitlines()[:1], 80)
        raise ValueError(
            f"has no column of names{f' in `{first}`' if first else ''}: "
            'put headings above the people, such as `id,name,alias`, and save it as "CSV UTF-8"'
        )
    text, separator, at, columns = max(found, key=lambda one: sum(map(len, one[3].values())))
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    headings = next(itertools.islice(reader, at, None))
    try:
        for row in reader:
            if row != headings:
                yield _Row(reader.line_num, _cells(row, columns, len(headings), reader.line_num))
    except csv.Error as error:
        raise ValueError(f"cannot be read at line {reader.line_num} ({error}): check its quotes") from None


def _texts(data: bytes) -> Iterator[str]:
    """The likeliest reading first. The headings tell Traditional Chinese from Simplified."""
    text = decode(data).replace("\0", "")
    if is_utf8(data) or b"\0" in data:
        yield text
        return
    # "Conceição" also reads as Chinese, but never as a Chinese name.
    yield (
        text
        if re.search(rf"(?<![A-Za-z])[{CHINESE}]\s*[{CHINESE}]", text)
        else data.decode("cp1252", "replace")
    )
    yield data.decode("cp950", "replace")


def _first_rows(text: str, separator: str) -> Iterator[dict[str, list[int]]]:
    """For each, the columns of each kind, were it the row of headings."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        for row in itertools.islice(reader, _MOST_TITLE_ROWS):
            columns = defaultdict(list)
            for at, heading in enumerate(row):
                if kind := _kind_of(heading[:100]):
                    columns[kind].append(at)
            yield columns


def _kind_of(heading: str) -> str | None:
    """It may be in two languages, or have a remark in brackets."""
    for part in (heading, *re.split(rf"([{CHINESE}]+)", re.sub(r"[(（].*", "", heading))):
        plain = folded(part.replace("#", " number"))
        for kind, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, plain):
                return kind
    return None


def _cells(
    row: Sequence[str], columns: Mapping[str, list[int]], width: int, line: int
) -> dict[str, list[str]]:
    if any(cell.strip() for cell in row[width:]):
        raise ValueError(f"has more cells than headings in line {line}: put a name with a comma in quotes")
    cells = {kind: [row[at] if at < len(row) else "" for at in columns.get(kind, ())] for kind in _HEADINGS}
    if any("\n" in cell.strip() and len(cell.splitlines()) > 2 for cell in cells["name"] + cells["id"]):
        raise ValueError(f"has a cell that runs on to line {line}: close its quotes")
    return {kind: list(map(_undressed, values)) for kind, values in cells.items()}


def _undressed(cell: str) -> str:
    text = " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())
    if _WITH_THOUSANDS.fullmatch(text):
        return re.sub(r"\D", "", text)
    if (number := _WITH_AN_EXPONENT.fullmatch(text)) and len(number[2]) == int(number[3]):
        return number[1] + number[2]
    dressed = _AS_TEXT.fullmatch(text)
    return "".join(dressed.groups("")) if dressed else text


def _name_in(row: _Row) -> str:
    name, first, last = (next(filter(None, row.cells[kind]), "") for kind in ("name", "first", "last"))
    # Beside a column of first names, "Name" is the family's; and the other way round.
    if name and ((first and last) or folded(first + last) in folded(name)):
        return name
    first, last = first or name, last or name
    return last + first if re.fullmatch(f"[{CHINESE}]+", first + last) else f"{first} {last}".strip()


def _is_somebody(row: _Row) -> bool:
    name = _name_in(row)
    has_words = any(map(words_of, (name, *row.cells["id"], *row.cells["alias"])))
    return has_words and not _NOBODY.fullmatch(folded(name))


def _person(row: _Row, chief: int) -> Person:
    """`chief` is the column of ids that tells most people apart; of equals, the first that is no address."""
    cells = row.cells
    ids = [one for one in (*cells["id"][chief : chief + 1], *cells["id"]) if words_of(one)]
    if ids and _WITH_AN_EXPONENT.fullmatch(ids[0]):
        raise ValueError(
            f"has the id {ids[0]} in line {row.line}, which a spreadsheet has cut short: "
            "export it again, or format that column as text"
        )
    alias = next(filter(None, cells["alias"]), None)
    name = _name_in(row) or alias or ids[0]
    own_id = ids[0] if ids else name
    others = [one for one in dict.fromkeys(ids) if one != own_id] + [
        one for one in cells["name"] if one not in name
    ]
    teams = [team.strip() for cell in cells["team"] for team in cell.split(",") if team.strip()]
    return Person(own_id, name, alias, tuple(others), tuple(teams))
