"""What there is to mark, in what order, and which answers are the same."""

import hashlib
import re
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from cogito_edu.grading.records.class_marks import ClassMarks
from cogito_edu.grading.records.grader_run import GraderRun
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.work import WHOLE, Reads, answer_key
from cogito_edu.grading.reports.overview import cause_of

QUEUE, PART, STUDENT = "queue", "part", "student"  # what one goes through


class Task(NamedTuple):
    student: str
    part: str  # or `WHOLE`


class Tasks:
    """One revision of the class's marks. An action applies to the revision that its marker saw."""

    def __init__(self, run: GraderRun, marks: ClassMarks) -> None:
        self.run, self.marks, self.results = run, marks, marks.results
        self.parts = [WHOLE, *run.points]

    def __contains__(self, task: Task) -> bool:
        return task.student in self.results and task.part in self.parts

    def waits(self, task: Task) -> bool:
        return task.part in self.results[task.student].waiting

    @cached_property
    def left(self) -> int:
        return sum(len(result.waiting) for result in self.results.values())

    @cached_property
    def aliases(self) -> dict[str, str]:
        """A label such as `Student 3` for each student, in a shuffled order, for hiding names."""
        shuffled = sorted(self.results, key=lambda id: hashlib.sha256(ascii(id).encode()).digest())
        return {student: f"Student {number}" for number, student in enumerate(shuffled, 1)}

    def students(self, hides_names: bool) -> list[str]:
        return list(self.aliases if hides_names else self.results)

    def listed(self, scope: str, around: Task, hides_names: bool) -> list[Task]:
        """The tasks of a scope. The queue keeps those that are done, so that nothing moves."""
        students = self.students(hides_names)
        if scope == STUDENT:
            return [Task(around.student, part) for part in self.parts]
        if scope == PART:
            return [Task(student, around.part) for student in students]
        return [
            Task(student, part)
            for part in self.parts
            for student in students
            if _is_for_a_person(self.results[student], part)
        ]

    def same_as(self, task: Task) -> list[Result]:
        """The other students who still wait with the same answer, or the same doubt."""
        part, own = task.part, self._group_key(self.results[task.student], task.part)
        return [
            result
            for result in self.results.values()
            if own and result.student != task.student and part in result.waiting
            if part not in result.override.marks and self._group_key(result, part) == own
        ]

    def _group_key(self, result: Result, part: str) -> Hashable:
        """A value that students share if they can be marked together, or else `None`."""
        if part not in result.by_person:
            # What stands between backticks is the student's own, such as a file's name.
            doubts = result.doubts.get(part, ())
            causes = tuple((cause_of(f), re.sub("`[^`]*`", "", f.message)) for f in doubts)
            return (causes, result.automatic(part)) if causes else None
        if result.shortened or not result.is_marked:
            return None
        has_its_cell = any(cell.part == part for cell in result.cells)
        is_written = part in self.run.written_parts and has_its_cell
        reads = Reads.TEXT if is_written else Reads.CODE | Reads.TEXT
        return reads, answer_key(result.cells, part, reads)


def _is_for_a_person(result: Result, part: str) -> bool:
    return part in result.waiting or part in result.override.marks or part in result.doubts
