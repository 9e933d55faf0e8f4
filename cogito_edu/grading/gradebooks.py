"""Reading the sheet that a course site gave out: who is on it, and where the marks go."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cogito_edu.grading.sheets import Row, Sheet, bare_id, number
from cogito_edu.grading.sites import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

_CANVAS_ITEM = re.compile(r"(?P<title>.+?) ?\(\d+\)", re.DOTALL)
_BLACKBOARD_ITEM = re.compile(
    r"(?P<title>.+?) ?\[[^]\d]*: ?(?P<upto>[^]\d]*)(?P<most>\d[\d.,]*) ?(?P<kind>[^]]*)\]"
    r" ?(\|\d+)?"
)
_BRIGHTSPACE_ITEM = re.compile(
    r"(?P<title>.+?) Points Grade(?P<kind> ?<.*?(?:Max ?Points ?: ?(?P<most>[\d.,]+).*)?>)?",
    re.IGNORECASE,
)
_PARTICIPANT = re.compile(r"\D+(\d+)")
_COMMENTS = re.compile(r"feedback|[ck]omm?ent|retroaliment", re.IGNORECASE)
_USERNAME = "username|user name|benutzername|gebruikersnaam|nom d.utilisateur|nombre de usuario"
_OTHER_IDS = "sis user id|sis login id|student id|id number|orgdefinedid|e-?mail( address)?"
_TITLE_ROWS = 10  # that someone may have typed above the header


class Item(NamedTuple):
    """A column that takes marks."""

    column: int
    title: str
    most: str  # its maximum as the sheet writes it; empty if the sheet does not say
    in_points: bool = True


class Person(NamedTuple):
    row: Row
    id: str  # as in the names of the site's download; empty where that is not on the sheet
    other_ids: tuple[str, ...]
    names: tuple[str, ...]  # in each order; the first is for showing
    late: bool = False


class Layout(NamedTuple):
    site: str
    header: Row
    items: list[Item]
    people: list[Person]
    comments: int | None = None


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    site: str
    item: Item
    people: list[Person]
    comments: int | None  # the column for a line of feedback


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = Sheet.read(path)
    readers: list[Callable[[Row, list[Row]], Layout | None]]
    readers = [_brightspace, _blackboard, _canvas, _moodle]
    for index, header in enumerate(sheet.rows[:_TITLE_ROWS]):
        for reader in readers:
            if layout := reader(header, list(sheet.rows[index + 1 :])):
                item = _chosen(layout, column, sheet.name)
                return Gradebook(sheet, layout.site, item, layout.people, layout.comments)
    raise ValueError(
        f"{sheet.name} is not a gradebook of a known kind. Give the sheet as it was downloaded: "
        "Canvas's gradebook export, Moodle's grading worksheet for the assignment, "
        "Blackboard's Grade Center download or Brightspace's grade export."
    )


def _chosen(layout: Layout, wanted: str | None, name: str) -> Item:
    items, titles = (
        layout.items,
        ", ".join(f'"{layout.header.cell(i.column)}"' for i in layout.items),
    )
    if not items:
        raise ValueError(
            f"{name} has no column for marks. Make the assignment in {layout.site}, "
            "marked in points, and download the sheet again."
        )
    if wanted is not None:
        text = _plain(wanted)
        items = (
            [item for item in items if text == _plain(layout.header.cell(item.column))]
            or [item for item in items if text == _plain(item.title)]
            or [item for item in items if text in _plain(layout.header.cell(item.column))]
        )
    if not items:
        raise ValueError(f'{name} has no column for marks named "{wanted}". It has {titles}.')
    if len(items) > 1:
        raise ValueError(f"Say with --column which column of {name} to fill: {titles}.")
    (item,) = items
    if item.most and (number(item.most) or 0) <= 0:
        raise ValueError(
            f'{name} gives "{item.most}" as the maximum for "{item.title}". '
            "It must be a number above 0."
        )
    if not item.in_points:
        raise ValueError(
            f'"{item.title}" in {name} is not marked in points. Give it a maximum in points '
            f"in {layout.site} and download the sheet again."
        )
    if not layout.people:
        raise ValueError(f"{name} lists no students.")
    return item


def _canvas(header: Row, rows: list[Row]) -> Layout | None:
    id = _column(header, "id")
    student = _column(header, "student")
    if id is None or (student is None and id not in {1, 2}):
        return None
    # The name comes before the id, in one column or two.
    name = slice(id) if student is None else slice(student, student + 1)
    points = next((r for r in rows if not r.cell(id) and _has_a_number(r)), Row(0, (), ()))
    items = [
        Item(column, match["title"], points.cell(column))
        for column, heading in enumerate(header.cells)
        if (match := _CANVAS_ITEM.fullmatch(heading))
    ]
    if not items and _column(header, "student|section") is None:
        return None
    people = [
        Person(row, bare_id(row.cell(id)), _other_ids(header, row), _canvas_names(row.cells[name]))
        for row in rows
        if bare_id(row.cell(id)).isdigit()
    ]
    return Layout(CANVAS, header, items, people)


def _canvas_names(cells: tuple[str, ...]) -> tuple[str, ...]:
    last, _, first = ",".join(cells).partition(",")
    return _names(first, last)


def _blackboard(header: Row, rows: list[Row]) -> Layout | None:
    matches = [(c, m) for c, h in enumerate(header.cells) if (m := _BLACKBOARD_ITEM.fullmatch(h))]
    if not matches:
        return None
    items = [
        Item(column, m["title"], m["most"], not re.match("Letter|Perc|Text|Compl", m["kind"]))
        for column, m in matches
        if not m["upto"].strip()  # "up to 100" marks a total that Blackboard works out itself
    ]
    username = _column(header, _USERNAME)
    first, last = _column(header, "first ?name"), _column(header, "last ?name")
    if username is None:  # in another language; the order is always the same
        if matches[0][0] < 3:
            return None
        last, first, username = 0, 1, 2
    people = [
        Person(
            row,
            bare_id(row.cell(username)),
            _other_ids(header, row),
            _names(row.cell(first), row.cell(last)),
        )
        for row in rows
        if row.cell(username)
    ]
    # The feedback column of a download of several columns would belong to none of them.
    comments = _column(header, "feedback to (learner|user)") if len(items) == 1 else None
    return Layout(BLACKBOARD, header, items, people, comments)


def _brightspace(header: Row, rows: list[Row]) -> Layout | None:
    items = [
        Item(column, match["title"], match["most"] or "", bool(match["most"] or not match["kind"]))
        for column, heading in enumerate(header.cells)
        if (match := _BRIGHTSPACE_ITEM.fullmatch(heading))
    ]
    if not items and _column(header, "end-of-line indicator") is None:
        return None
    first, last = _column(header, "first ?name"), _column(header, "last ?name")
    username = _column(header, _USERNAME)
    people = [
        Person(
            row,
            "",
            _other_ids(header, row),
            _names(row.cell(first), row.cell(last)) or _names(row.cell(username).lstrip("#"), ""),
        )
        for row in rows
        if _other_ids(header, row)
    ]
    return Layout(BRIGHTSPACE, header, items, people)


def _moodle(header: Row, rows: list[Row]) -> Layout | None:
    """Its headings are in the site's language, so where they fail its fixed order tells."""
    id = _column(header, "identifier")
    in_english = id is not None
    id = id or 0
    students = [row for row in rows if _PARTICIPANT.fullmatch(row.cell(id))]
    if not in_english and (len(header.cells) < 4 or not students or students[0] != rows[0]):
        return None
    most = _column(header, "maximum grade")
    grade = _column(header, "grade")
    if grade is None:
        most = most or _constant_column(header, students)
        if not most:
            return None
        grade = most - 1
    name = _column(header, "full ?name") if in_english else id + 1
    status = _column(header, "status")
    people = [
        Person(
            row,
            bare_id(_PARTICIPANT.sub(r"\1", row.cell(id))),
            _other_ids(header, row),
            _names(row.cell(name), ""),
            late=bool(re.search(r"\blate\b", row.cell(status))),
        )
        for row in students
    ]
    maximum = next(filter(None, (row.cell(most) for row in students)), "")
    item = Item(grade, header.cell(grade), maximum, in_points=_column(header, "scale") is None)
    comments = [
        column
        for column, heading in enumerate(header.cells)
        if _COMMENTS.search(heading) and "submission" not in heading.lower()
    ]
    return Layout(MOODLE, header, [item], people, comments[-1] if comments else None)


def _constant_column(header: Row, rows: list[Row]) -> int | None:
    """The last column that holds one number throughout, after one of numbers and blanks."""
    for column in reversed(range(2, len(header.cells) - 1)):
        values = {number(row.cell(column)) for row in rows}
        marks = [row.cell(column - 1) for row in rows if row.cell(column - 1)]
        if len(values) == 1 and all(values) and all(number(mark) is not None for mark in marks):
            return column
    return None


def _column(header: Row, pattern: str) -> int | None:
    return next((c for c, h in enumerate(header.cells) if re.fullmatch(pattern, _plain(h))), None)


def _other_ids(header: Row, row: Row) -> tuple[str, ...]:
    ids = [
        bare_id(row.cell(column))
        for column, heading in enumerate(header.cells)
        if re.fullmatch(f"{_USERNAME}|{_OTHER_IDS}", _plain(heading))
    ]
    return tuple(dict.fromkeys(filter(None, [*ids, *(id.partition("@")[0] for id in ids)])))


def _names(first: str, last: str) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in (f"{first} {last}", f"{last} {first}"))
    return tuple(dict.fromkeys(filter(None, names)))


def _has_a_number(row: Row) -> bool:
    return any(number(cell) is not None for cell in row.cells)


def _plain(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())
