"""`run.json`: what a folder remembers of its last run, and whether a new one is of that class."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cogito_edu.grading.lms.moodle import GROUP
from cogito_edu.grading.lms.names import Similarity, similarity

FORMAT = 2

Names = Mapping[str, Sequence[str]]  # for each student's id, the names that they go by


class GraderMark(NamedTuple):
    score: float
    status: str
    fingerprint: str


class Published(NamedTuple):
    """What the reports say of one student."""

    score: float
    is_final: bool
    work: str  # its name among the kept files
    file: str


class SheetMark(NamedTuple):
    """A mark from a sheet, with the work that it was given for, which no sheet records."""

    student: str
    part: str
    score: float
    work_id: str  # as its row has it
    seen: str  # the work that it was given for


@dataclass(frozen=True)
class Manifest:
    set: str
    seed: int | None = None
    files: Mapping[str, str] = field(default_factory=dict)  # each report's digest
    names: Mapping[str, str] = field(default_factory=dict)  # of everyone who was ever marked here
    marks: Mapping[str, GraderMark] = field(default_factory=dict)
    published: Mapping[str, Published] = field(default_factory=dict)
    before: Mapping[str, float] = field(default_factory=dict)  # scores that the last run changed
    sheet_marks: tuple[SheetMark, ...] = ()
    changes: int = 0  # how many of the screen's had been made
    format: int = FORMAT

    def former_ids(self, now: Names) -> dict[str, str]:
        """The students whose id has changed since the last run, as `{former: present}`."""
        # Moodle's group 7 is `7` in a run that cannot tell it from a student, and else `group-7`.
        others = {s.removeprefix(GROUP) if s.startswith(GROUP) else GROUP + s: s for s in now}
        return {
            former: student
            for former, student in others.items()
            if former not in now
            if similarity(self.names.get(former, ""), now[student]) is Similarity.SAME
        }

    def with_ids(self, new_ids: Mapping[str, str]) -> "Manifest":
        def renamed(table: Mapping[str, Any]) -> dict[str, Any]:
            return {new_ids.get(student, student): value for student, value in table.items()}

        return replace(
            self,
            marks=renamed(self.marks),
            published=renamed(self.published),
            sheet_marks=tuple(
                mark._replace(student=new_ids.get(mark.student, mark.student))
                for mark in self.sheet_marks
            ),
        )

    def same_students(self, now: Names) -> list[str]:
        """The students of the last run who are in this one, by id and by name if there is one."""
        was = self.names
        return [
            student
            for student, names in now.items()
            if student in self.marks
            and not (
                names and was.get(student) and similarity(was[student], names) < Similarity.WITHIN
            )
        ]

    def reused_ids(self, now: Names) -> Collection[str]:
        """The ids from earlier runs that now seem to be someone else's."""
        is_same_class = len(self.same_students(now)) > min(len(self.marks), len(now)) / 2
        least = Similarity.UNSURE if is_same_class else Similarity.WITHIN
        return {s for s in now if s in self.names and similarity(self.names[s], now[s]) < least}

    @property
    def was_the_wrong_set(self) -> bool:
        """Whether most of the class went to review, as it does when `--set` is wrong."""
        statuses = [mark.status for mark in self.marks.values()]
        return not self.sheet_marks and statuses.count("review") > len(statuses) / 2
