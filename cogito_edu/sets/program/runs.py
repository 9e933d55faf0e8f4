"""Asking for runs of the student's program, within the submission's allowance of time."""

import random
from dataclasses import dataclass
from functools import cached_property
from time import process_time
from typing import Any, Literal

from cogito_edu.bulgarian import prompts, rules
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.sets import exercise_set
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running import messages
from cogito_edu.running.messages import Failure, ProgramRun, RunOptions, RunSettings, is_stop
from cogito_edu.running.prompts import Topic
from cogito_edu.running.time_budget import CELL_SECONDS
from cogito_edu.running.variables import SEEN_ENOUGH
from cogito_edu.running.wire import Halted
from cogito_edu.sets.printed import readers

_GUIDED = exercise_set("bulgarian").exercises["main"].run_settings.forbidden
_THE_KIT = messages.Forbidden(_GUIDED.names if _GUIDED else (), is_only_noted=True)
# Output is cut early, since most long output is endless.
AS_WRITTEN = RunOptions(
    RunSettings(
        seconds=CELL_SECONDS, max_output=25_000, forbidden=_THE_KIT, topic=Topic(*prompts.TOPIC)
    ),
    watch=True,
)
CUT_SHORT = ("endless-printing", "endless-input", SEEN_ENOUGH)  # by our limits, and not by theirs

_START_UP = 1.0  # seconds, for imports and for other cells that hang
_OPENING = 200  # rows, which hold a game's first rounds in any format


@dataclass(eq=False)
class Run:
    number: int
    seen: ProgramRun

    @cached_property
    def rows(self) -> list[readers.PrintedRow]:
        return readers.rows_of(self.seen.printed)

    @cached_property
    def snapshots(self) -> list[tuple[str, rules.Piles]]:
        return [(location, tuple(piles)) for location, piles in self.seen.snapshots]

    @cached_property
    def shown(self) -> dict[rules.Piles, list[readers.Sighting]]:
        """The positions that any reader sees in the opening of the output."""
        return readers.shown_in(self.rows[:_OPENING])

    @cached_property
    def loops(self) -> dict[str, messages.Loop]:
        return {loop.location: loop for loop in self.seen.loops}

    @property
    def failures(self) -> list[Failure]:
        return self.seen.failures

    @property
    def transcript(self) -> str:
        lines = [row.text[:200] for row in self.rows]
        if len(lines) > 70:
            lines[45:-20] = [f"… {len(lines) - 65} more lines …"]
        return "\n".join(lines)

    def was_stopped(self, *reasons: str) -> bool:
        return any(is_stop(failure, *reasons) for failure in self.failures)

    def finding(
        self, code: str, text: str, kind: Literal["fault", "doubt"] = "fault", **more: Any
    ) -> Finding:
        return Finding(code, text, kind, transcript=self.transcript, lesson="05-iteration", **more)


class Runs:
    """Run number n always has the same seed, so other options change only what they say."""

    def __init__(self, student: StudentCode) -> None:
        self.halt: Failure | None = None  # what last took the process down
        self._student, self._clock = student, process_time()
        self._first = random.Random(f"program {student.seed}").getrandbits(30)

    def of(self, options: RunOptions, numbers: range, budget: float = 1.0) -> list[Run]:
        """As many of the runs as fit in `budget`. None, if they take the process down."""
        student, time_budget = self._student, self._student.time_budget
        time_budget.left -= process_time() - self._clock  # reading them takes time too
        self._clock = process_time()
        budget = min(budget, time_budget.left - options.run_settings.seconds)
        if budget < 0 or not numbers or (not student.outline.statements and student.unread):
            self.halt = self.halt or student.unread
            return []
        lists = options.replace[numbers.start : numbers.stop]
        options = with_changes(options, budget=budget, replace=lists)
        request = messages.RunProgram([self._first + number for number in numbers], options)
        spare = min(_START_UP, time_budget.left + 0.5 - budget - options.run_settings.seconds)
        seconds = time_budget.backstop(options.run_settings, spare)
        try:
            runs = student.ask(request, list[ProgramRun], seconds)
        except Halted as halt:
            self.halt, runs = halt.failure, []
        self._clock = process_time()
        time_budget.left -= max(0.005, min(sum(run.seconds for run in runs), 2 * budget))
        return [Run(*pair) for pair in zip(numbers, runs, strict=False)]


def with_changes(options: RunOptions, **changes: Any) -> RunOptions:
    """The same with some changes, to the options or to their run settings."""
    inner = {name: changes.pop(name) for name in RunSettings._fields if name in changes}
    return options._replace(run_settings=options.run_settings._replace(**inner), **changes)


def only(number: int) -> range:
    return range(number, number + 1)
