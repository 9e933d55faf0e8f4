"""The marks for one submission, which show themselves in a notebook and print as text."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from cogito_edu.marking import feedback
from cogito_edu.marking.findings import AWAITS_PERSON, Finding, PartMark, tidy

DEFAULT_SEED = 0


@dataclass(frozen=True, repr=False)
class Marks:
    """The marks for each part. Its own `findings` are those that belong to no one part."""

    set: str
    parts: tuple[PartMark, ...]
    findings: tuple[Finding, ...] = ()
    readable: bool = True
    file: str = ""  # that was marked, where the reader needs to be told

    @property
    def score(self) -> float:
        return tidy(sum(part.score for part in self.parts))

    @property
    def max_score(self) -> float:
        return tidy(sum(part.max_score for part in self.parts))

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        return (*self.findings, *(finding for part in self.parts for finding in part.findings))

    @property
    def doubts(self) -> list[Finding]:
        """The reasons to check the grader's marks. A part for a person is not one of them."""
        return [f for f in self.all_findings if f.kind == "doubt" and f.code != AWAITS_PERSON]

    @property
    def status(self) -> Literal["graded", "review", "unreadable"]:
        if not self.readable:
            return "unreadable"
        return "review" if any(f.kind == "doubt" for f in self.all_findings) else "graded"

    def for_a_terminal(self) -> "Marks":
        """Reword any advice on which set to use for the command line: `--set NAME`."""
        advice = re.compile(r'`set="([\w-]+)"`')
        findings = (replace(f, text=advice.sub(r"`--set \1`", f.text)) for f in self.findings)
        return replace(self, findings=tuple(findings))

    def __repr__(self) -> str:
        return feedback.as_text(self.findings, self.parts if self.readable else (), self._total)

    def _repr_html_(self) -> str:
        return feedback.as_html(self.findings, self.parts if self.readable else (), self._total)

    @property
    def _total(self) -> str:
        has_no_file = any(finding.code == "no-file" for finding in self.findings)
        if has_no_file or (len(self.parts) < 2 and not self.file):
            return ""
        status = "graded" if self.readable and not self.doubts else self.status
        return feedback.total(self.parts, status, self.file)
