"""The results of a class, and their forms as text, `results.json` and `grades.csv`."""

import json
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from cogito_edu.grading.formats.sheets import for_excel
from cogito_edu.marking.findings import Finding, PartMark, tidy
from cogito_edu.marking.marks import Marks
from cogito_edu.running.messages import Cell
from cogito_edu.words import counted, first_few, listed

FORMAT = 1
TO_MARK = "to-mark.csv"
# The headings that mean something else in a sheet than a part's mark.
OWN_COLUMNS = {"student", "name", "score", "max_score", "status", "late", "file", "note"}
OWN_COLUMNS |= {"adjust", "code_file"}


@dataclass(frozen=True)
class Override:
    """An instructor's word on one student: a total, marks for parts, points to add, a note."""

    score: float | None = None
    parts: Mapping[str, float] = field(default_factory=dict)
    note: str = ""
    adjust: float = 0
    file: str = ""  # the one to mark
    source: str = field(default="overrides.csv", compare=False)  # the files that it stands in

    @property
    def stamp(self) -> str:
        """How a folder of results remembers it. That is stored, so the text must not change."""
        fields = f"score={self.score!r}, parts={dict(self.parts)!r}, note={self.note!r}"
        later = {"adjust": self.adjust, "file": self.file}
        return f"Override({fields}{''.join(f', {k}={v!r}' for k, v in later.items() if v)})"

    def unmarked(self, parts: Iterable[str]) -> list[str]:
        """Those of the parts that it gives no mark. A total counts for all."""
        return [part for part in parts if part not in self.parts and self.score is None]

    @property
    def sets_a_mark(self) -> bool:
        return self.score is not None or bool(self.parts or self.adjust)


@dataclass(frozen=True, repr=False)
class Result:
    """One student's result. `marks` are the grader's; `score` and `status` heed the override."""

    student: str
    name: str
    file: str
    marks: Marks
    late: bool = False
    site: str = ""
    page: str = ""  # the feedback page, from the folder of results
    earlier_attempts: tuple[str, ...] = ()
    other_files: tuple[str, ...] = ()
    fingerprint: str = ""  # the same for identical code
    origin: str = ""  # "solution" or "handout", if the code is just that
    override: Override = field(default_factory=Override)
    is_marked: bool = True  # whether the code was tried at all
    cells: tuple[Cell, ...] = ()  # as much as a page shows
    shortened: bool = False
    by_person: tuple[str, ...] = ()  # the set's parts that a person marks
    code_file: str = ""  # from the folder of results

    @property
    def parts(self) -> tuple[PartMark, ...]:
        """Those that were tried."""
        return self.marks.parts if self.is_marked else ()

    @property
    def is_settled(self) -> bool:
        """Whether the instructor has set the grader's mark. Points cannot be added to none."""
        given = self.override
        sets_a_part = any(part not in self.by_person for part in given.parts)
        return given.score is not None or sets_a_part or (self.is_marked and bool(given.adjust))

    @property
    def awaited(self) -> list[str]:
        """The parts that a person has yet to mark."""
        has_a_mark = self.is_marked or self.is_settled
        return self.override.unmarked(self.by_person) if has_a_mark else []

    @property
    def grader_status(self) -> str:
        """Whatever a person has marked, or has yet to."""
        return "graded" if self.marks.readable and not self.marks.doubts else self.marks.status

    @property
    def is_in_doubt(self) -> bool:
        """Whether the grader's own work needs a look."""
        return self.grader_status != "graded" and not self.is_settled

    @property
    def open_findings(self) -> list[Finding]:
        """The findings about no one part, but for those that the instructor has settled."""
        settled = {"doubt"} if self.is_marked else {"doubt", "fault"}
        return [f for f in self.marks.findings if not (self.is_settled and f.kind in settled)]

    @cached_property
    def definitions(self) -> dict[str, tuple[int, int]]:
        """The cell and the line that last define each name."""
        return {
            match[1] or match[2]: (cell.number, number)
            for cell in self.cells
            for number, line in enumerate(cell.source.split("\n"), 1)
            if (match := re.match(r"def (\w+)|(\w+) ?=", line))
        }

    def part_score(self, part: PartMark) -> float:
        return self.override.parts.get(part.id, part.score)

    def part_mark(self, part: PartMark) -> str:
        """In words."""
        if part.id in self.by_person and part.id not in self.override.parts:
            return f"up to {part.max_score}"
        if not part.max_score:
            return "right" if part.is_right else "not right"
        return f"{self.part_score(part)} of {part.max_score}"

    @property
    def unadjusted(self) -> float:
        if self.override.score is not None:
            return self.override.score
        return tidy(sum(map(self.part_score, self.marks.parts)))

    @property
    def score(self) -> float:
        adjust = self.override.adjust if self.is_settled else 0
        return tidy(min(max(self.unadjusted + adjust, 0), self.max_score))

    @property
    def max_score(self) -> float:
        return self.marks.max_score

    @property
    def status(self) -> str:
        return self.grader_status if self.is_in_doubt else "review" if self.awaited else "graded"

    @property
    def who(self) -> str:
        return f"{self.name} ({self.student})" if self.name else self.student

    @property
    def reason(self) -> str:
        """Why a person has to look, if one does."""
        if not self.is_in_doubt:
            return f"A person has yet to mark {listed(self.awaited)}." if self.awaited else ""
        causes = [f for f in self.marks.findings if f.kind == "fault"]
        return " ".join(dict.fromkeys(f.message for f in (*causes, *self.marks.doubts)))

    @property
    def why_nothing(self) -> str:
        """For work that was marked and earned nothing, the first cause."""
        if self.score or self.status != "graded" or self.is_settled:
            return ""
        if self.origin == "handout":
            return "Nothing was added to the handout."
        return next((f.message for f in self.marks.all_findings if f.kind == "fault"), "")

    @property
    def note(self) -> str:
        notes = [self.reason, self.why_nothing]
        if self.is_settled:
            notes.append(f"Set in {self.override.source}; the grader gave {self.marks.score}.")
        if self.earlier_attempts:
            notes.append(f"Earlier attempts, not marked: {first_few(self.earlier_attempts)}.")
        if self.other_files:
            notes.append(f"Other files, not marked: {first_few(self.other_files)}.")
        own = self.override.note
        return " ".join(filter(None, [own + "." * (own[-1:].isalnum() and any(notes)), *notes]))

    def __repr__(self) -> str:
        return f"<{self.who}: {self.score} of {self.max_score}, {self.status}>"


@dataclass(frozen=True, repr=False)
class Results:
    """What `grade` returns. Loop over it, or look a student up: `results["ada"].score`."""

    set: str
    seed: int
    out: Path
    submissions: tuple[Result, ...]
    notices: tuple[str, ...] = ()  # what the instructor should know about this run
    gradebook: Path | None = None  # the filled-in copy
    unchanged: int = 0  # how many were not marked again, their code having been marked before
    title: str = ""  # of an instructor's own set

    def __iter__(self) -> Iterator[Result]:
        return iter(self.submissions)

    def __len__(self) -> int:
        return len(self.submissions)

    def __getitem__(self, student: str) -> Result:
        return {result.student: result for result in self}[student]

    @property
    def tally(self) -> dict[str, int]:
        counts = Counter(r.status if r.is_in_doubt or not r.awaited else "awaits" for r in self)
        words = {"graded": "graded", "review": "to review", "unreadable": "unreadable"}
        if self.submissions[0].by_person:
            words["awaits"] = "for a person to finish"
        return {word: counts[status] for status, word in words.items()}

    @property
    def headline(self) -> str:
        tally = ", ".join(f"{count} {word}" for word, count in self.tally.items() if count)
        scores = [result.score for result in self if result.status == "graded"]
        headline = f"{counted(len(self), 'submission')} for the {self.set} set: {tally}."
        if not scores:
            return headline
        median = tidy(statistics.median(scores))
        return f"{headline} Median {median} of {self.submissions[0].max_score}."

    def summary(self) -> str:
        """The headline, and all that a person has to act on."""
        alike = defaultdict(list)
        for result in self:
            if result.is_in_doubt:
                alike[f"{result.status}: {result.reason}"].append(result.who)
            elif result.why_nothing:
                alike[f"no points: {result.why_nothing}"].append(result.who)
        waiting = [f"{first_few(students, 5)}, {why}" for why, students in alike.items()]
        if awaited := sum(bool(result.awaited) for result in self):
            waiting.append(
                f"{TO_MARK} lists {counted(awaited, 'submission')} with parts for a person. "
                "Fill it in, and run this again."
            )
        return "\n".join([self.headline, *(f"- {line}" for line in (*waiting, *self.notices))])

    def __repr__(self) -> str:
        width = max(len(result.who) for result in self)
        rows = [f"{r.who:<{width}}  {r.score:>5}  {r.status}{', late' * r.late}" for r in self]
        return "\n".join([*rows, "", self.summary()])


def results_json(results: Results) -> Iterator[bytes]:
    submissions = [
        {
            "student": result.student,
            "name": result.name,
            "file": result.file,
            "status": result.status,
            "score": result.score,
            "max_score": result.max_score,
            "late": result.late,
            "parts": [
                {
                    "id": part.id,
                    "score": result.part_score(part),
                    "max_score": part.max_score,
                    "findings": [_finding(finding) for finding in part.findings],
                }
                for part in result.marks.parts
            ],
            "findings": [_finding(finding) for finding in result.marks.findings],
            "grader_score": result.marks.score,
            "overridden": result.is_settled,
            "note": result.note,
            "feedback": result.page,
            "earlier_attempts": result.earlier_attempts,
            "other_files": result.other_files,
            "fingerprint": result.fingerprint,
            "same_as_solution": result.origin == "solution",
        }
        for result in results
    ]
    document = {"format": FORMAT, "set": results.set, "seed": results.seed}
    pieces = json.JSONEncoder(indent=1).iterencode(document | {"submissions": submissions})
    return map(str.encode, pieces)


def grades_csv(results: Results) -> bytes:
    parts = [column_of(part.id) for part in results.submissions[0].marks.parts]
    header = ["student", "name", "score", "max_score", "status", "late", *parts, "file", "note"]
    rows: list[list[str | float]] = [
        [
            *(r.student, r.name, r.score, r.max_score, r.status, "yes" if r.late else ""),
            *map(r.part_score, r.marks.parts),
            *(r.file, r.note),
        ]
        for r in results
    ]
    return for_excel([header, *rows])


def to_mark_csv(results: Results) -> bytes:
    """A sheet of overrides, empty where a person has yet to give a mark."""
    parts = results.submissions[0].by_person
    rows: list[list[str | float]] = [
        [r.student, r.name, *(r.override.parts.get(part, "") for part in parts), "", r.code_file]
        for r in results
        if r.awaited
    ]
    return for_excel([["student", "name", *map(column_of, parts), "note", "code_file"], *rows])


def column_of(part: str) -> str:
    return f"{part} (part)" if plain_heading(part) in OWN_COLUMNS else part


def plain_heading(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.lower())


def _finding(finding: Finding) -> dict[str, Any]:
    line = finding.line and {"cell": finding.line.cell, "number": finding.line.number}
    fields = vars(finding) | {"message": finding.message, "line": line}
    del fields["text"], fields["verb"], fields["leeway"]
    return {name: value for name, value in fields.items() if value}
