"""What has been found out about one submission so far, and the means to find out more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.course.marks import Cell, Line
from cogito_edu.course.program.evidence import Evidence, candidates
from cogito_edu.course.program.runs import Experiment, Run, Runs
from cogito_edu.course.runner import Message

SAMPLE = range(6)  # the runs whose variables are watched
PATIENCE = 2.0  # seconds, for a program that may only be slow
BRIEFLY = 0.06  # seconds, for one that is known to hang
WORK = 350_000  # letters that one batch of runs may print


@dataclass
class Inquiry:
    """`score` gives the marks as they stand, to choose between ways of running or reading it."""

    cells: Sequence[Cell]
    runs: Runs
    score: Callable[["Inquiry"], int]
    experiment: Experiment
    sample: Evidence = field(default_factory=lambda: Evidence([]))
    evidence: Evidence = field(default_factory=lambda: Evidence([]))  # the sample, or hundreds
    called: str = ""  # the function that we had to call for it
    forced: Line | None = None  # the condition that kept it from playing
    left_out: Sequence[Message] = ()  # the errors of statements that are now skipped
    is_slow: bool = False
    kit: Sequence[str] = ()  # the kit's functions that it cannot play without
    fixed_start: Piles | None = None
    is_canned: bool = False
    may_be_canned: bool = False
    stops_if_sorted: bool = False  # when a game that never stops has its final piles lined up
    passes_the_end: bool = False  # when a game that cannot reach the end is put there

    def adopt(self, experiment: Experiment, sample: Evidence) -> None:
        self.experiment, self.sample, self.evidence = experiment, sample, sample

    def score_of(self, sample: Evidence) -> int:
        return self.score(replace(self, sample=sample, evidence=sample))

    def read_afresh(self, runs: Sequence[Run]) -> Evidence:
        """Of the cells that are most like the program, the last of those that do best."""
        options = candidates(runs)
        best = max(each.standing for each in options)
        options = [each for each in options if each.standing == best]
        return options[0] if len(options) == 1 else max(reversed(options), key=self.score_of)

    def rerun(self, experiment: Experiment, numbers: range = SAMPLE) -> Evidence:
        """New runs, read in the way that suits the sample."""
        return self.sample.extended(self.runs.of(experiment, numbers))
