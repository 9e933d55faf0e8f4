"""Moodle: the names in its download, and its grading worksheet."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row, parse_number
from cogito_edu.grading.lms.labels import Label, match_in_path
from cogito_edu.grading.lms.names import GROUP_WORD, Similarity, letters, similarity
from cogito_edu.grading.lms.rosters import (
    GradeItem,
    Person,
    Roster,
    column_of,
    person_in,
    plain_heading,
)

MOODLE = "Moodle"
GROUP = "group-"  # before a group's number, which may be some participant's too

_DEFAULT_GROUP = f"{GROUP}0"  # of those who are in no group; its folder has no number
_NAME = re.compile(
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_)[a-z]+_?(?P<file>.*)"
)
_PARTICIPANT = re.compile(r"\D+(\d+)")
_FEWEST_COLUMNS = 4  # the id, the name, the grade and its maximum
_COMMENTS = re.compile(r"feedback|[ck]omm?ent|retroaliment", re.IGNORECASE)
_GRADE = "bewertung|calificación|cijfer|nota|note|valutazione"
_MAXIMUM = r"maximum grade|bestwertung|.*\bm[aá]xim.*"
_SCALE = "scale|skala|escala|échelle|barème|schaal|scala"


def labels_of(entries: list[Entry]) -> list[Label | None]:
    return list(map(_label, entries))


def with_groups(labels: list[Label | None], people: Sequence[Person]) -> list[Label | None]:
    """The labels, with `GROUP` before each id that is a group's."""
    # A group's folder looks like a student's. The worksheet tells, or else the names do.
    own = {label for label in labels if label and label.lms == MOODLE}
    groups = {letters(person.group) for person in people if person.group is not None}
    names = {person.id: person.names for person in people}
    is_group_work = (
        groups
        or any(map(is_group, own))
        or all(re.search(rf"\b({GROUP_WORD})\w?(\b|\d)", each.name.lower()) for each in own)
    )

    def is_a_members(label: Label) -> bool:
        """Whether this is one member's copy, under their own name and id, as in older Moodles."""
        fit = similarity(label.name, names.get(label.student, ()))
        return letters(label.name) not in groups and fit >= Similarity.WITHIN

    def relabelled(label: Label) -> Label:
        is_unsure = not people and "-" in label.name  # `Group A-Ada Example` is such a copy
        if is_group(label) or is_unsure or is_a_members(label):
            return label
        return replace(label, student=GROUP + label.student)

    return [relabelled(each) if each and each in own and is_group_work else each for each in labels]


def is_group(label: Label) -> bool:
    return label.lms == MOODLE and label.student.startswith(GROUP)


def members(group: Label, people: Sequence[Person]) -> list[Person]:
    """The people in a group. Its folder's name may lack some of its punctuation."""
    alike = [p for p in people if p.group and letters(p.group) == letters(group.name)]
    if len({person.group for person in alike}) > 1:
        return [person for person in alike if person.group == group.name]
    return alike or [p for p in people if p.group == "" and group.student == _DEFAULT_GROUP]


def roster(header: Row, rows: list[Row]) -> Roster | None:
    """Read a worksheet. Its headings may be in any language, but the id and name come first."""
    id = column_of(header, "identifier")
    in_english = id is not None
    id = id or 0
    students = [row for row in rows if _PARTICIPANT.fullmatch(row.cell(id))]
    if not in_english and (
        len(header.cells) < _FEWEST_COLUMNS or not students or students[0] != rows[0]
    ):
        return None
    named = _grade_columns(header)
    columns = named or _before_a_maximum(header, students)
    items = [_item(header, students, column, in_english) for column in columns]
    if not items:
        return None
    name = column_of(header, "full ?name") if in_english else id + 1
    status, group = column_of(header, "status"), column_of(header, rf"({GROUP_WORD})\w{{0,2}}")

    def person(row: Row) -> Person:
        found = person_in(header, row, _PARTICIPANT.sub(r"\1", row.cell(id)), row.cell(name), "")
        # When marking is anonymous, everyone is called by the word before their id.
        anonymous = row.cell(id).rstrip("0123456789")
        return found._replace(
            names=(*found.names, anonymous) if found.names else (),
            late=bool(re.search(r"\blate\b", row.cell(status))),
            group=None if group is None else row.cell(group),
        )

    comments = [
        column
        for column, heading in enumerate(header.cells)
        if _COMMENTS.search(heading) and "submission" not in heading.lower()
    ]
    people = list(map(person, students))
    return Roster(MOODLE, items, people, comments[-1] if comments else None, bool(named))


def _label(entry: Entry) -> Label | None:
    if not (found := match_in_path(_NAME, entry)):
        return None
    match, file = found
    student, page = match["id"] or _DEFAULT_GROUP, f"{match['prefix']}file_feedback"
    return Label(student, file, MOODLE, match["name"], page=page)


def _grade_columns(header: Row) -> list[int]:
    """The columns whose headings say that they take marks."""
    # In any language, the last heading like `Last modified (grade)` holds the word for it.
    headings = list(map(plain_heading, header.cells))
    bracketed = re.findall(r"[(\uff08]([^()\n]+)[)\uff09]$", "\n".join(headings), re.MULTILINE)
    for wanted in "grade", *map(re.escape, bracketed[-1:]), _GRADE:
        if columns := [c for c, heading in enumerate(headings) if re.fullmatch(wanted, heading)]:
            return columns
    return []


def _item(header: Row, rows: list[Row], grade: int, in_english: bool) -> GradeItem:
    """Describe the `grade` column. Its maximum is in the next, unless a scale stands there."""
    most = column_of(header, _MAXIMUM)
    if most is None and not in_english:
        most = grade + 1
    maximum = next(filter(None, (row.cell(most) for row in rows)), "")
    is_scale = column_of(header, _SCALE) is not None or not (in_english or parse_number(maximum))
    return GradeItem(grade, header.cell(grade), maximum, in_points=not is_scale)


def _before_a_maximum(header: Row, rows: list[Row]) -> list[int]:
    """The columns that might take marks, as the next holds one number throughout."""
    values = ({parse_number(row.cell(c + 1)) for row in rows} for c in range(len(header.cells)))
    return [c for c, after in enumerate(values) if c > 1 and len(after) == 1 and all(after)]
