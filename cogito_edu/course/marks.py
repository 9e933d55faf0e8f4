"""What marking produces: findings, a mark for each part, and the marks for a whole set."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

DEFAULT_SET = "bulgarian"
DEFAULT_SEED = 0


class Cell(NamedTuple):
    """A student's Python. Cells count from 1, as they lie in the notebook; a script is cell 0."""

    number: int
    source: str


class Line(NamedTuple):
    """A line of the student's code, counted from 1 within its cell."""

    cell: int
    number: int
    text: str
    prompt: int = 0  # in a running notebook, the number shown beside the cell

    def __str__(self) -> str:
        cell = f"[{self.prompt}]" if self.prompt else self.cell
        return f"cell {cell}, line {self.number}" if cell else f"line {self.number}"


@dataclass(frozen=True)
class Finding:
    """One thing to tell a student. All of it is plain text, with code between `backticks`.

    A fault cost points, a remark did not, and a doubt asks a person to look.
    """

    code: str
    message: str
    kind: Literal["fault", "remark", "doubt"] = "fault"
    hints: tuple[str, ...] = ()  # opened one at a time
    watch: str = ""  # a line to run, to see it happen
    line: Line | None = None
    transcript: str = ""  # what the code printed, where that is the evidence
    lesson: str = ""  # the notebook to revisit, such as "05-iteration"


@dataclass(frozen=True)
class PartMark:
    """The first finding is the main one."""

    id: str
    score: int
    max_score: int
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, repr=False)
class Marks:
    """The marks for one submission. Its own findings are those that belong to no one part."""

    set: str
    parts: tuple[PartMark, ...]
    findings: tuple[Finding, ...] = ()
    readable: bool = True

    @property
    def score(self) -> int:
        return sum(part.score for part in self.parts)

    @property
    def max_score(self) -> int:
        return sum(part.max_score for part in self.parts)

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        return (*self.findings, *(finding for part in self.parts for finding in part.findings))

    @property
    def status(self) -> Literal["graded", "review", "unreadable"]:
        if not self.readable:
            return "unreadable"
        return "review" if any(f.kind == "doubt" for f in self.all_findings) else "graded"

    def __repr__(self) -> str:
        from cogito_edu.course.card import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from cogito_edu.course.card import as_html

        return as_html(self)
