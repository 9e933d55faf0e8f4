"""The one scorer: a part has criteria, and each verdict says which of them were not met."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cogito_edu.marking.calls import Calls
from cogito_edu.marking.findings import Finding, PartMark, tidy
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import RunSettings


class Criterion(NamedTuple):
    points: float  # scaled, together with the part's others, to what the set gives the part
    text: str
    test: Callable[[Calls], object] | None = None


class Verdict(NamedTuple):
    finding: Finding
    unmet: Sequence[Criterion] = ()
    share: float = 1.0  # that is kept of what the other criteria earn


@dataclass(eq=False)
class Part:
    """Something that earns points. Most are an `Exercise`; any other brings its own `judge`."""

    name: str
    criteria: list[Criterion] = field(default_factory=list)
    judge: Callable[[StudentCode], Iterable[Verdict]] | None = None
    about_the_file: Callable[[StudentCode], Iterable[Finding]] = lambda _: ()
    run_settings: RunSettings = field(default_factory=RunSettings)
    statement: str = ""  # Markdown

    def scaled(self, points: float) -> list[Criterion]:
        scale = points / sum(each.points for each in self.criteria)
        return [each._replace(points=tidy(each.points * scale)) for each in self.criteria]


def earned(part: Part, verdicts: Sequence[Verdict]) -> float:
    """Return the share of the part's points that the verdicts leave, from 0 to 1."""
    unmet = {criterion for verdict in verdicts for criterion in verdict.unmet}
    met = sum(each.points for each in part.criteria if each not in unmet)
    kept = min((verdict.share for verdict in verdicts), default=1.0)
    return kept * met / sum(each.points for each in part.criteria)


def scored(part: Part, points: float, verdicts: Sequence[Verdict]) -> PartMark:
    costly_first = sorted(verdicts, key=lambda each: (not each.unmet, each.share == 1))
    findings = tuple(verdict.finding for verdict in costly_first)
    return PartMark(part.name, tidy(points * earned(part, verdicts)), tidy(points), findings)
