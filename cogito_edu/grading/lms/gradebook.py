"""The sheet that an LMS gave out, and the column of it that is to be filled."""

import re
from dataclasses import dataclass
from pathlib import Path

from cogito_edu.grading.formats.sheets import Row, Sheet, parse_number
from cogito_edu.grading.lms import lms_roster
from cogito_edu.grading.lms.moodle import MOODLE
from cogito_edu.grading.lms.rosters import GradeItem, Person, Roster, plain_heading

_TITLE_ROWS = 10  # that someone may have typed above the header


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    lms: str
    item: GradeItem
    maximum: float | None  # the item's, if the sheet gives one
    decimal_mark: str
    people: list[Person]
    comments: int | None  # the column for a line of feedback


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = Sheet.read(path)
    for index, header in enumerate(sheet.rows[:_TITLE_ROWS]):
        if roster := lms_roster(header, list(sheet.rows[index + 1 :])):
            item = _column_to_fill(roster, header, column, sheet.name)
            mark = _decimal_mark(sheet, item, roster.people)
            maximum = _maximum(item, roster.lms, mark, sheet.name)
            return Gradebook(sheet, roster.lms, item, maximum, mark, roster.people, roster.comments)
    raise ValueError(
        f"{sheet.name} is not a gradebook of a known kind. Give the sheet as it was downloaded: "
        "Canvas's gradebook export, Moodle's grading worksheet for the assignment, "
        "Blackboard's Grade Center download or Brightspace's grade export."
    )


def _column_to_fill(roster: Roster, header: Row, wanted: str | None, name: str) -> GradeItem:
    items = roster.items
    titles = ", ".join(f'"{header.cell(item.column)}"' for item in items)
    if not items:
        raise ValueError(
            f"{name} has no column for marks. Make the assignment in {roster.lms}, "
            "marked in points, and download the sheet again."
        )
    if wanted is not None:
        text = plain_heading(wanted)
        items = (
            [item for item in items if text == plain_heading(header.cell(item.column))]
            or [item for item in items if text == plain_heading(item.title)]
            or [item for item in items if text in plain_heading(header.cell(item.column))]
        )
    if not items:
        raise ValueError(f'{name} has no column for marks named "{wanted}". It has {titles}.')
    if len(items) > 1 or not (roster.is_named or wanted):
        raise ValueError(f"Say with --column which column of {name} to fill: {titles}.")
    (item,) = items
    if not item.in_points:
        raise ValueError(
            f'"{item.title}" in {name} is not marked in points. Give it a maximum in points '
            f"in {roster.lms} and download the sheet again."
        )
    if not roster.people:
        raise ValueError(f"{name} lists no students.")
    return item


def _decimal_mark(sheet: Sheet, item: GradeItem, people: list[Person]) -> str:
    own = [item.maximum, *(person.row.cell(item.column) for person in people)]
    for cell in (*own, *(cell for row in sheet.rows for cell in row.cells)):
        if decimal := re.fullmatch(r"\d+(?:\D\d{3})*([.,])(\d\d?|\d{4,})", cell):
            return decimal[1]
    return "," if sheet.separator == ";" else "."


def _maximum(item: GradeItem, lms: str, decimal_mark: str, name: str) -> float | None:
    """The column's maximum as a number, if the sheet gives one."""
    # Moodle may write 10 as `10.000`. The others write no such zeros, and may group thousands.
    text = item.maximum
    grouped = re.fullmatch(r"[1-9]\d{0,2}([\s.,'’])\d{3}((?:\1\d{3})*(?:(?!\1)[.,]\d+)?)", text)
    advice = "It must be a number above 0."
    if grouped and lms != MOODLE:
        mark, more = grouped.groups()
        if more or mark not in ".," or (text.endswith("0") and "," in (mark, decimal_mark)):
            text = text.replace(mark, "")
        elif text.endswith("0") or mark != decimal_mark:
            text, advice = "", f"Its `{mark}` may mark thousands or decimals: write it plainly."
    maximum = parse_number(text)
    if item.maximum and (maximum or 0) <= 0:
        raise ValueError(
            f'{name} gives "{item.maximum}" as the maximum for "{item.title}". {advice}'
        )
    return maximum
