"""Who is on a gradebook and where their marks go, in one form for every LMS."""

import re
from collections.abc import Iterable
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


def person_in(header: Row, row: Row, id: str, first_name: str, last_name: str) -> Person:
    """The person in a row, with any other ids that its columns hold."""
    ids = [
        bare_id(row.cell(column))
        for column, heading in enumerate(header.cells)
        if re.fullmatch(f"{USERNAME}|{_OTHER_IDS}", plain_heading(heading))
    ]
    ids += [address.partition("@")[0] for address in ids]
    orders = f"{first_name} {last_name}", f"{last_name} {first_name}"
    names = (" ".join(name.split()) for name in orders)
    return Person(row, bare_id(id), _distinct(ids), _distinct(names))


def plain_heading(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))
