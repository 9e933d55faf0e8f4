"""Which rows of a gradebook a submission belongs to."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cogito_edu.grading.formats.sheets import bare_id
from cogito_edu.grading.lms import moodle
from cogito_edu.grading.lms.brightspace import BRIGHTSPACE
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.lms.gradebook import Gradebook
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.names import (
    GROUP_WORD,
    Similarity,
    is_someone_else,
    letters,
    similarity,
)
from cogito_edu.grading.lms.rosters import Person


class RowMatch(NamedTuple):
    people: Sequence[Person] = ()  # one, or the members of a group
    doubt: str = ""  # why their rows must be left alone
    by_id_alone: bool = False  # the names neither agree nor clearly disagree

    @property
    def certain(self) -> Sequence[Person]:
        return () if self.doubt else self.people

    def known_names(self, label: Label) -> list[str]:
        """The student's name in the download, and then on the sheet."""
        on_the_sheet = (person.names[0] for person in self.certain if person.names)
        return list(filter(None, [label.name, *on_the_sheet]))

    def display_name(self, label: Label) -> str:
        """The download's name, or the sheet's if Canvas ran that together or a file has none."""
        if not (self.certain and self.certain[0].names) or moodle.is_group(label):
            return label.name
        is_run_together = label.lms == CANVAS and similarity(label.name, self.certain[0].names)
        return self.certain[0].shown if is_run_together or not label.name else label.name


def match(book: Gradebook, labels: Sequence[Label]) -> dict[str, RowMatch]:
    """Find each student's row on the gradebook, or the rows of their group."""
    found = dict(zip(labels, map(_Index(book).candidates, labels), strict=True))
    similarities = {
        label: similarity(label.name, people[0].names)
        for label, people in found.items()
        if len(people) == 1 and not moodle.is_group(label)
    }
    confirmed = {found[label][0] for label, each in similarities.items() if each is Similarity.SAME}
    unconfirmed = [p.names[0] for p in book.people if p.names and p not in confirmed]
    # Canvas puts a group's name beside one member's id. Then every id is found, and no name.
    all_groups = (
        1 < len(similarities) == len(labels) <= len(book.people) / 2
        and max(similarities.values()) < Similarity.WITHIN
    )

    def matched(label: Label, people: list[Person]) -> RowMatch:
        if not people:
            return RowMatch(doubt="not found on the sheet")
        if moodle.is_group(label):
            return RowMatch(people)
        if len(people) > 1:
            return RowMatch(people, "several rows match")
        (person,) = people
        if not label.name or not person.names:
            return RowMatch(people)
        is_group = all_groups or re.search(rf"{GROUP_WORD}|\d$", label.name)
        may_differ = label.lms == CANVAS and is_group and similarities[label] is Similarity.NONE
        if is_someone_else(label.name, () if may_differ else person.names, unconfirmed):
            return RowMatch(people, f"on the sheet that id is {person.shown}'s")
        return RowMatch(people, by_id_alone=similarities[label] < Similarity.WITHIN)

    return {label.student: matched(label, people) for label, people in found.items()}


def absent(
    people: Sequence[Person], rows: Mapping[str, RowMatch], former_ids: Mapping[str, str]
) -> dict[str, Person]:
    """The people on the gradebook who have no submission, by an id that is nobody else's."""
    present = {person for row in rows.values() for person in row.people}
    taken = {"", *map(bare_id, (*rows, *former_ids))}
    ids = [person.id or next(iter(person.other_ids), "") for person in people]
    return {
        id: person
        for id, person in zip(ids, people, strict=True)
        if person not in present and id not in taken and ids.count(id) == 1
    }


class _Index:
    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_any_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person in book.people:
            self._by_id[person.id].append(person)
            for id in {person.id, *person.other_ids} - {""}:
                self._by_any_id[id].append(person)
            # On a sheet without names, `ada.example` is as good as one.
            for name in set(map(letters, person.names or person.other_ids)) - {""}:
                self._by_name[name].append(person)

    def candidates(self, label: Label) -> list[Person]:
        if not label.lms:
            return self._by_any_id[bare_id(label.student)] or self._by_name[letters(label.student)]
        if moodle.is_group(label):
            return moodle.members(label, self._book.people)
        if label.lms == self._book.lms and label.lms != BRIGHTSPACE:  # whose sheet has other ids
            return self._by_id[bare_id(label.student)]
        # Here the number that the download goes by means nothing on the sheet.
        id = bare_id(label.sheet_id)
        named = self._by_name[letters(label.name)]
        return self._by_any_id[id] or [each for each in named if not _has_a_different_id(each, id)]


def _has_a_different_id(person: Person, id: str) -> bool:
    """Whether the row has an id of the same form as `id`. Then it is only a namesake's."""
    kind = re.sub(r"\d+", "0", id)
    return "0" in kind and any(re.sub(r"\d+", "0", other) == kind for other in person.other_ids)
