"""What the marks say about the class as a whole."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from cogito_edu.grading.records.results import Result, Results
from cogito_edu.marking.findings import Finding

_ONLY_CONSEQUENCES = {"no-game", "not-seen"}  # of a fault that is listed itself
_ERROR = re.compile(r"\b[A-Z]\w*(Error|Exception)\b")


class Band(NamedTuple):
    label: str
    students: int


class PartAverage(NamedTuple):
    id: str
    mean: float
    max_score: float
    perfect: int  # students with all its points


class CommonMistake(NamedTuple):
    part: str  # empty for the submission as a whole
    cause: str
    example: Finding
    students: list[Result]


def spread(results: Results) -> list[Band]:
    """How many graded marks fall in each band of ten per cent. Full marks have their own band."""
    graded = (result for result in results if result.status == "graded")
    # Rounded first, or a float just under a band's edge would fall in the band below.
    tens = Counter(int(round(10 * r.score / r.max_score, 6)) for r in graded)
    return [
        Band(f"{10 * ten}–{10 * ten + 9}" if ten < 10 else "100", tens[ten]) for ten in range(11)
    ]


def part_averages(results: Results) -> list[PartAverage]:
    """The average of each part that carries points, over the marks that are certain."""
    sure = [r for r in results if not r.needs_review and r.marks.readable]
    averages = []
    for part in results.submissions[0].marks.parts:
        id, most = part.id, part.max_score
        scores = [result.score_of(id) for result in sure if not result.lacks_a_mark(id)]
        if scores and most:
            averages.append(PartAverage(id, sum(scores) / len(scores), most, scores.count(most)))
    return averages


def mistakes(results: Results) -> list[CommonMistake]:
    """The class's mistakes, the commonest first. Untouched handouts are left out."""
    found: dict[tuple[str, str], CommonMistake] = {}
    for result in results:
        if not result.marks.readable or result.origin == "handout":
            continue
        by_part = {part.id: part.findings for part in result.marks.parts}
        for part, findings in {"": result.marks.findings, **by_part}.items():
            faults = [f for f in findings if f.kind == "fault" and f.code not in _ONLY_CONSEQUENCES]
            for cause, fault in sorted({cause_of(f): f for f in reversed(faults)}.items()):
                mistake = found.setdefault((part, cause), CommonMistake(part, cause, fault, []))
                mistake.students.append(result)
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))


def cause_of(finding: Finding) -> str:
    """The finding's code in words, and the kind of error if it tells of one."""
    words, error = finding.code.replace("-", " "), _ERROR.search(finding.message)
    return f"{words} ({error[0]})" if error else words


def identical(results: Results) -> list[list[Result]]:
    """Groups with the same code, other than the handout's and the published solution's."""
    groups = defaultdict(list)
    for result in results:
        if result.fingerprint and not result.origin:
            groups[result.fingerprint].append(result)
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
