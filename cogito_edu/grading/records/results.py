"""The results of a class: the grader's marks, with what people have made of them."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from cogito_edu.grading.records.store import RubricItem
from cogito_edu.grading.records.work import WHOLE, ShownCell, answer_in
from cogito_edu.marking.findings import AWAITS_PERSON, Finding, PartMark, tidy
from cogito_edu.marking.marks import Marks
from cogito_edu.words import counted, first_few, listed

UNMARKED = "A person has yet to mark it."
_DEFINITION = re.compile(r"(?:def|class) +(\w+)|(\w+) *(?::[^=]*)?=(?!=)")
_NAMED = 5  # students on one line of the summary


@dataclass(frozen=True)
class PersonMark:
    """A person's mark, worked out with the rubric as it is now."""

    score: float | None = None  # none for a mere comment, or if the parts make the total
    items: tuple[RubricItem, ...] = ()
    comment: str = ""
    source: str = ""  # such as "by Ada" or "in overrides.csv, line 2"
    seen: str = ""  # the work that it was given for
    problem: str = ""  # why it has to be looked at again; its score is provisional until then
    scaled: float | None = None  # its score in the part's new points, if only those have changed

    @property
    def words(self) -> list[str]:
        return [*map(str, self.items), *filter(None, [self.comment])]

    @property
    def summary(self) -> str:
        score = [] if self.score is None else [f"Mark: {self.score}"]
        return "\n".join([*score, *self.words]) or "Confirmed"


class Adjustment(NamedTuple):
    points: float
    reason: str

    def __str__(self) -> str:
        kind = "Penalty" if self.points < 0 else "Bonus"
        return f"{kind} ({signed(self.points)}){': ' if self.reason else '.'}{self.reason}"


@dataclass(frozen=True)
class Override:
    """All of one student's marks and adjustments by people, from sheets and the screen."""

    marks: Mapping[str, PersonMark] = field(default_factory=dict)  # by part, or for `WHOLE`
    settled: tuple[str, ...] = ()  # the parts, or `WHOLE`, whose doubts they have answered
    adjustments: tuple[Adjustment, ...] = ()
    has_extension: bool = False
    note: str = ""

    def score(self, part: str) -> float | None:
        return self.marks[part].score if part in self.marks else None


class HandedIn(NamedTuple):
    """A student's file, where it is needed after the run."""

    name: str
    copy: str  # its name among the kept files; empty if it was not kept


@dataclass(frozen=True, repr=False)
class Result:
    """One student's result. `marks` are the grader's; `score` and `status` apply the override."""

    student: str
    name: str
    file: str
    marks: Marks
    late: bool = False
    site: str = ""  # the LMS, which is stored under this name
    page: str = ""  # the feedback page, from the folder of results
    earlier_attempts: tuple[str, ...] = ()
    other_files: tuple[str, ...] = ()
    fingerprint: str = ""  # the same for identical code
    origin: str = ""  # "solution" or "handout", if the code is just that
    override: Override = field(default_factory=Override)
    is_marked: bool = True  # whether the code was tried at all
    work: str = ""  # its name among the kept files
    cells: tuple[ShownCell, ...] = ()  # as much of it as a page shows
    shortened: bool = False
    handed_in: HandedIn | None = None
    by_person: tuple[str, ...] = ()  # the set's parts that a person marks
    code_file: str = ""  # from the folder of results

    @property
    def who(self) -> str:
        return f"{self.name} ({self.student})" if self.name else self.student

    @property
    def has_a_mark(self) -> bool:
        """Whether the grader or a person has given any mark."""
        return self.is_marked or self.is_overridden

    @property
    def is_overridden(self) -> bool:
        """Whether a person has set the total, or a part that is the grader's."""
        marks = self.override.marks.items()
        return any(mark.score is not None and part not in self.by_person for part, mark in marks)

    @property
    def parts(self) -> tuple[PartMark, ...]:
        """The parts that were tried, or that a person has marked or commented on."""
        return tuple(p for p in self.marks.parts if self.is_marked or p.id in self.override.marks)

    @cached_property
    def by_part(self) -> dict[str, PartMark]:
        """The grader's mark for the `WHOLE`, and then for each part."""
        whole = PartMark(WHOLE, self.marks.score, self.max_score, self.marks.findings)
        return {part.id: part for part in (whole, *self.marks.parts)}

    @cached_property
    def doubts(self) -> dict[str, list[Finding]]:
        """The grader's reasons to ask a person, settled or not, by part or under `WHOLE`."""
        return {
            part.id: doubts
            for part in self.by_part.values()
            if (doubts := [f for f in part.findings if self._asks_a_person(f)])
        }

    def _asks_a_person(self, finding: Finding) -> bool:
        return finding.code != AWAITS_PERSON and (finding.kind == "doubt" or not self.is_marked)

    @cached_property
    def waiting(self) -> dict[str, str]:
        """Why a person has to look at each part, or at the `WHOLE`. A total settles every part."""
        given, reasons = self.override, {}
        for part in self.by_part:
            if part in given.marks and given.marks[part].problem:
                reasons[part] = given.marks[part].problem
            elif part in self.doubts and part not in given.settled:
                reasons[part] = " ".join(dict.fromkeys(f.message for f in self._causes(part)))
            elif part in self.by_person and self.has_a_mark and given.score(part) is None:
                reasons[part] = UNMARKED
            if given.score(WHOLE) is not None:
                break
        return reasons

    def _causes(self, part: str) -> list[Finding]:
        faults = [f for f in self.marks.findings if f.kind == "fault" and part == WHOLE]
        return [*faults, *self.doubts[part]]

    @property
    def unmarked_parts(self) -> list[str]:
        """The parts for a person that have no mark, or a stale or disputed one."""
        return [part for part in self.by_person if part in self.waiting]

    @property
    def needs_review(self) -> dict[str, str]:
        """The reasons in `waiting` other than a missing first mark: doubts and stale marks."""
        return {part: reason for part, reason in self.waiting.items() if reason != UNMARKED}

    @property
    def grader_status(self) -> str:
        """The status that the grader gave, leaving out the parts for a person."""
        return "graded" if self.marks.readable and not self.marks.doubts else self.marks.status

    @property
    def status(self) -> str:
        if not (self.marks.readable or self.is_overridden):
            return "unreadable"
        return "review" if self.waiting else "graded"

    def findings(self, part: str) -> list[Finding]:
        """The grader's findings on a part or the `WHOLE`, without the doubts that are settled."""
        findings = self.by_part[part].findings
        if part in self.waiting:
            return list(findings)
        return [f for f in findings if f.kind != "doubt" and not self._asks_a_person(f)]

    def comments_on(self, part: str) -> list[str]:
        """A person's rubric items and comment for a part, unless the mark is stale or disputed."""
        mark = self.override.marks.get(part)
        return mark.words if mark and not mark.problem else []

    def answer(self, part: str) -> list[ShownCell]:
        return answer_in(self.cells, part)

    @cached_property
    def definitions(self) -> dict[str, tuple[int, int]]:
        """The cell and the line that last define each name."""
        return {
            match[1] or match[2]: (cell.number, number)
            for cell in self.cells
            if not cell.is_text
            for number, line in enumerate(cell.source.split("\n"), 1)
            if (match := _DEFINITION.match(line))
        }

    def score_of(self, part: str) -> float:
        """The mark that counts for a part, a person's or else the grader's; or the total."""
        if part == WHOLE:
            return self.score
        given = self.override.score(part)
        return self.by_part[part].score if given is None else given

    def automatic(self, part: str) -> float | None:
        """The grader's mark for a part or the `WHOLE`, if it gave one."""
        return self.by_part[part].score if self.is_marked and part not in self.by_person else None

    def worth(self, part: str) -> float:
        return self.by_part[part].max_score

    def lacks_a_mark(self, part: str) -> bool:
        has_none_from_a_person = part in self.waiting or self.override.score(part) is None
        return self.automatic(part) is None and has_none_from_a_person

    def score_in_words(self, part: PartMark) -> str:
        """The part's mark as `3 of 5`, `up to 5` if it has none, or `right` if it has no points."""
        if self.lacks_a_mark(part.id):
            return f"up to {part.max_score}"
        if not part.max_score:
            return "right" if part.is_right else "not right"
        return f"{self.score_of(part.id)} of {part.max_score}"

    @property
    def sum_of_parts(self) -> float:
        return tidy(sum(self.score_of(part.id) for part in self.marks.parts))

    @property
    def unadjusted(self) -> float:
        total = self.override.score(WHOLE)
        return self.sum_of_parts if total is None else total

    @property
    def adjustments(self) -> tuple[Adjustment, ...]:
        return self.override.adjustments if self.has_a_mark else ()

    @cached_property
    def score(self) -> float:
        adjusted = self.unadjusted + sum(each.points for each in self.adjustments)
        return tidy(min(max(adjusted, 0), self.max_score))

    @cached_property
    def max_score(self) -> float:
        return self.marks.max_score

    @property
    def reason(self) -> str:
        """Why a person has to look, if one does."""
        parts_with = defaultdict(list)
        for part, reason in self.needs_review.items():
            parts_with[reason].append(f"`{part}`" if part else "")
        if not parts_with and self.unmarked_parts:
            return f"A person has yet to mark {listed(self.unmarked_parts)}."
        return " ".join(
            f"{listed(parts)}: {reason}" if all(parts) else reason
            for reason, parts in parts_with.items()
        )

    @property
    def reason_for_zero(self) -> str:
        """The first fault, if the work was marked and earned nothing."""
        if self.unadjusted or self.status != "graded" or self.is_overridden:
            return ""
        if self.origin == "handout":
            return "Nothing was added to the handout."
        return next((f.message for f in self.marks.all_findings if f.kind == "fault"), "")

    @property
    def note(self) -> str:
        notes = [self.override.note, self.reason, self.reason_for_zero]
        if self.is_overridden:
            marks = self.override.marks.values()
            sources = list(dict.fromkeys(mark.source for mark in marks if mark.score is not None))
            notes.append(f"Set {listed(sources)}; the grader gave {self.marks.score}.")
        notes += map(str, self.adjustments)
        if self.earlier_attempts:
            notes.append(f"Earlier attempts, not marked: {first_few(self.earlier_attempts)}.")
        if self.other_files:
            notes.append(f"Other files, not marked: {first_few(self.other_files)}.")
        *earlier, last = list(filter(None, notes)) or [""]
        return " ".join([*(f"{note}." if note[-1].isalnum() else note for note in earlier), last])

    def __repr__(self) -> str:
        return f"<{self.who}: {self.score} of {self.max_score}, {self.status}>"


class Regraded(NamedTuple):
    result: Result
    before: float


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
    regraded: tuple[Regraded, ...] = ()  # the marks that have changed, the largest fall first

    def __iter__(self) -> Iterator[Result]:
        return iter(self.submissions)

    def __len__(self) -> int:
        return len(self.submissions)

    def __getitem__(self, student: str) -> Result:
        return {result.student: result for result in self}[student]

    @property
    def tally(self) -> dict[str, int]:
        counts = Counter("awaits" if r.waiting and not r.needs_review else r.status for r in self)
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
            if result.needs_review:
                alike[f"{result.status}: {result.reason}"].append(result.who)
            elif result.reason_for_zero:
                alike[f"no points: {result.reason_for_zero}"].append(result.who)
        lines = [f"{first_few(students, _NAMED)}, {why}" for why, students in alike.items()]
        if awaited := sum(bool(result.unmarked_parts) for result in self):
            lines.append(f"A person has parts to mark in {counted(awaited, 'submission')}.")
        if self.regraded:
            fell = sum(each.result.score < each.before for each in self.regraded)
            lines.append(
                f"{counted(len(self.regraded), 'mark')} changed, of which {fell} fell. "
                "class.html lists each, before and after."
            )
        return "\n".join([self.headline, *(f"- {line}" for line in (*lines, *self.notices))])

    def __repr__(self) -> str:
        width = max(len(result.who) for result in self)
        rows = [
            f"{r.who:<{width}}  {r.score:>5}  {r.status}{', late' if r.late else ''}" for r in self
        ]
        return "\n".join([*rows, "", self.summary()])


def signed(points: float) -> str:
    """The points with their sign. A minus is a plain hyphen, which every code page has."""
    return f"{points:+}" if points else "0"
