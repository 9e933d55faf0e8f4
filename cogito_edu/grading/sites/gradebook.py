"""The sheet that a course site gave out, and the column of it that is to be filled."""

from dataclasses import dataclass
from pathlib import Path

from cogito_edu.grading.formats.sheets import Sheet, number
from cogito_edu.grading.sites import site_roll
from cogito_edu.grading.sites.rolls import Item, Person, Roll, plain_heading

_TITLE_ROWS = 10  # that someone may have typed above the header


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    site: str
    item: Item
    people: list[Person]
    comments: int | None  # the column for a line of feedback


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = Sheet.read(path)
    for index, header in enumerate(sheet.rows[:_TITLE_ROWS]):
        if roll := site_roll(header, list(sheet.rows[index + 1 :])):
            item = _chosen(roll, column, sheet.name)
            return Gradebook(sheet, roll.site, item, roll.people, roll.comments)
    raise ValueError(
        f"{sheet.name} is not a gradebook of a known kind. Give the sheet as it was downloaded: "
        "Canvas's gradebook export, Moodle's grading worksheet for the assignment, "
        "Blackboard's Grade Center download or Brightspace's grade export."
    )


def _chosen(roll: Roll, wanted: str | None, name: str) -> Item:
    items = roll.items
    titles = ", ".join(f'"{roll.header.cell(item.column)}"' for item in items)
    if not items:
        raise ValueError(
            f"{name} has no column for marks. Make the assignment in {roll.site}, "
            "marked in points, and download the sheet again."
        )
    if wanted is not None:
        text = plain_heading(wanted)
        items = (
            [item for item in items if text == plain_heading(roll.header.cell(item.column))]
            or [item for item in items if text == plain_heading(item.title)]
            or [item for item in items if text in plain_heading(roll.header.cell(item.column))]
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
            f"in {roll.site} and download the sheet again."
        )
    if not roll.people:
        raise ValueError(f"{name} lists no students.")
    return item
