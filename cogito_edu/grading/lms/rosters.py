"""Who is on a gradebook and where their marks go, in one form for every LMS."""

import re
from typing import NamedTuple

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, bare_id

USERNAME = "username|user name|benutzername|gebruikersnaam|nom d.utilisateur|nombre de usuario"
_OTHER_IDS = "sis user id|sis login id|student id|id number|orgdefinedid|e-?mail( address)?"


class GradeItem(NamedTuple):
    """A column that takes marks."""

    column: int
    title: str
    maximum: str  # as the sheet writes it; empty if the sheet does not say
    in_points: bool = True


class Person(NamedTuple):
    row: Row
    id: str  # as in the names of the LMS's download; empty where that is not on the sheet
    other_ids: tuple[str, ...]
    names: tuple[str, ...]  # in each order; the first is for showing
    late: bool = False
    group: str | None = None  # if the sheet has groups

    @property
    def shown(self) -> str:
        return printable(next(filter(None, [*self.names, self.id, *self.other_ids]), ""))


class Roster(NamedTuple):
    lms: str
    items: list[GradeItem]
    people: list[Person]
    comments: int | None = None
    is_named: bool = True  # whether the headings say that these items take marks


def column_of(header: Row, pattern: str) -> int | None:
    return next(
        (c for c, h in enumerate(header.cells) if re.fullmatch(pattern, plain_heading(h))), None
    )


def other_ids(header: Row, row: Row) -> tuple[str, ...]:
    ids = [
        bare_id(row.cell(column))
        for column, heading in enumerate(header.cells)
        if re.fullmatch(f"{USERNAME}|{_OTHER_IDS}", plain_heading(heading))
    ]
    return tuple(dict.fromkeys(filter(None, [*ids, *(id.partition("@")[0] for id in ids)])))


def both_orders(first: str, last: str) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in (f"{first} {last}", f"{last} {first}"))
    return tuple(dict.fromkeys(filter(None, names)))


def plain_heading(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())
