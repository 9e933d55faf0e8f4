"""Moodle: the names in its download, and its grading worksheet."""

import re

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row, bare_id, number
from cogito_edu.grading.sites.labels import Label, find
from cogito_edu.grading.sites.rolls import Item, Person, Roll, both_orders, column_of, other_ids

MOODLE = "Moodle"

_NAME = re.compile(r"(?P<prefix>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_)[a-z]+_?(?P<file>.*)")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_COMMENTS = re.compile(r"feedback|[ck]omm?ent|retroaliment", re.IGNORECASE)


def labels_of(entries: list[Entry]) -> list[Label | None]:
    return list(map(_label, entries))


def roll(header: Row, rows: list[Row]) -> Roll | None:
    """Its headings are in the site's language, so where they fail its fixed order tells."""
    id = column_of(header, "identifier")
    in_english = id is not None
    id = id or 0
    students = [row for row in rows if _PARTICIPANT.fullmatch(row.cell(id))]
    if not in_english and (len(header.cells) < 4 or not students or students[0] != rows[0]):
        return None
    most = column_of(header, "maximum grade")
    grade = column_of(header, "grade")
    if grade is None:
        most = most or _constant_column(header, students)
        if not most:
            return None
        grade = most - 1
    name = column_of(header, "full ?name") if in_english else id + 1
    status = column_of(header, "status")
    people = [
        Person(
            row,
            bare_id(_PARTICIPANT.sub(r"\1", row.cell(id))),
            other_ids(header, row),
            both_orders(row.cell(name), ""),
            late=bool(re.search(r"\blate\b", row.cell(status))),
        )
        for row in students
    ]
    maximum = next(filter(None, (row.cell(most) for row in students)), "")
    item = Item(grade, header.cell(grade), maximum, in_points=column_of(header, "scale") is None)
    comments = [
        column
        for column, heading in enumerate(header.cells)
        if _COMMENTS.search(heading) and "submission" not in heading.lower()
    ]
    return Roll(MOODLE, header, [item], people, comments[-1] if comments else None)


def _label(entry: Entry) -> Label | None:
    if not (found := find(_NAME, entry)):
        return None
    match, file = found
    return Label(match["id"], file, MOODLE, match["name"], page=f"{match['prefix']}file_feedback")


def _constant_column(header: Row, rows: list[Row]) -> int | None:
    """The last column that holds one number throughout, after one of numbers and blanks."""
    for column in reversed(range(2, len(header.cells) - 1)):
        values = {number(row.cell(column)) for row in rows}
        marks = [row.cell(column - 1) for row in rows if row.cell(column - 1)]
        if len(values) == 1 and all(values) and all(number(mark) is not None for mark in marks):
            return column
    return None
