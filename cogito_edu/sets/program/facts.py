"""What has been found out about one submission so far, and the means to find out more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cogito_edu.running.messages import Cell, Failure, Outline, RunOptions
from cogito_edu.sets.program.choosing import candidates
from cogito_edu.sets.program.evidence import Evidence, Play
from cogito_edu.sets.program.runs import AS_WRITTEN, SAMPLE, Run, Runs

BATCH_OUTPUT = 350_000  # characters that one batch of runs may print, and still be quick to read
FULL_MARKS = 100  # which the criteria of the four parts total
MANY_DEALS = 100  # A fair deal gives under `VARIED` starts in these about once in a million times.


@dataclass
class ProgramFacts:
    """`score` gives the marks as they stand, to choose between ways of running or reading it."""

    cells: Sequence[Cell]
    outline: Outline
    runs: Runs
    score: Callable[["ProgramFacts"], float]
    options: RunOptions = AS_WRITTEN
    sample: Evidence = field(default_factory=lambda: Evidence([]))
    evidence: Evidence = field(default_factory=lambda: Evidence([]))  # the sample, or hundreds
    crash_before_playing: Failure | None = None  # where we had to call a function for it
    left_out: Sequence[Failure] = ()  # the errors of statements that are now skipped
    is_slow: bool = False
    kit: Sequence[str] = ()  # the kit's functions that it cannot play without
    fixed_start: Play | None = None  # the one game that it always plays
    may_be_canned: bool = False
    stops_at_the_end: bool = False  # when a game that cannot reach it is put there
    hides_the_end: Run | None = None  # a run that was put there, and did not print it

    def adopt(self, options: RunOptions, sample: Evidence) -> None:
        self.options, self.sample, self.evidence = options, sample, sample

    def skipping(self, statements: Sequence[str]) -> RunOptions:
        return self.options._replace(skip=[*self.options.skip, *statements])

    def score_of(self, sample: Evidence) -> float:
        return self.score(replace(self, sample=sample, evidence=sample))

    def read_afresh(self, runs: Sequence[Run]) -> Evidence:
        """Choose the cell that shows most of a game, then the best marked, and then the last."""
        found = candidates(runs)
        best = max(each.rank for each in found)
        found = [each for each in found if each.rank == best]
        return found[0] if len(found) == 1 else max(reversed(found), key=self.score_of)

    def rerun(self, options: RunOptions, numbers: range = SAMPLE) -> Evidence:
        """Make new runs, and read them in the same way as the sample."""
        return replace(self.sample, runs=self.runs.of(options, numbers))
