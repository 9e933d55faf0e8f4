"""The grader's results for a class, from which the reports can be written at any time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cogito_edu.grading.lms.matching import RowMatch
from cogito_edu.grading.lms.rosters import Person
from cogito_edu.grading.records.manifest import Names
from cogito_edu.grading.records.results import Result


@dataclass(frozen=True)
class GradebookCopy:
    name: str
    copy: str  # its name among the kept files
    column: str | None
    rows: Mapping[str, RowMatch]  # by student


@dataclass(frozen=True)
class GraderRun:
    set: str
    seed: int
    results: tuple[Result, ...]  # with no overrides
    names: Names
    title: str = ""  # of an instructor's own set
    statements: Mapping[str, str] = field(default_factory=dict)  # by part
    late: float = 0  # the points that late work loses
    gradebook: GradebookCopy | None = None
    absent: Mapping[str, Person] = field(default_factory=dict)  # on the gradebook, with no work
    former_ids: Mapping[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    unenforced: tuple[str, ...] = ()  # the guards that the machine lacked
    is_from_format_1: bool = False  # then it is enough to mark from, but not to write reports

    @property
    def points(self) -> dict[str, float]:
        return {part.id: part.max_score for part in self.results[0].marks.parts}

    @property
    def by_person(self) -> tuple[str, ...]:
        return self.results[0].by_person

    @cached_property
    def written_parts(self) -> list[str]:
        """The parts for a person that most of the class answered in the part's own cell.

        The others, such as style, are about the code.
        """
        marked = [result for result in self.results if result.is_marked]
        return [
            part
            for part in self.by_person
            if sum(bool(result.answer(part)) for result in marked) > len(marked) / 2
        ]
