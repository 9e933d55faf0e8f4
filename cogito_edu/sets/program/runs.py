"""Asking for runs of the student's program, within the submission's allowance of time."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from time import process_time
from typing import Any

from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.allowance import CELL
from cogito_edu.running.console import LINE
from cogito_edu.running.messages import (
    Conditions,
    Failure,
    ProgramRun,
    RunOptions,
    RunProgram,
    is_stop,
)
from cogito_edu.running.wire import Halted
from cogito_edu.sets.printed.readers import PrintedRow, rows_of
from cogito_edu.sets.program.guided import conditions

# Output is cut early, since most long output is endless.
AS_WRITTEN = RunOptions(conditions()._replace(seconds=CELL, max_output=25_000), watch=True)
_START_UP = 1.0  # seconds, for imports and for other cells that hang


@dataclass(eq=False)
class Run:
    number: int
    seen: ProgramRun

    @cached_property
    def rows(self) -> list[PrintedRow]:
        return rows_of(self.seen.printed)

    @cached_property
    def held(self) -> list[PrintedRow]:
        return [PrintedRow(*pair) for pair in self.seen.held]

    @property
    def failures(self) -> list[Failure]:
        return self.seen.failures

    @property
    def transcript(self) -> str:
        lines = [row.text[:200] for row in self.rows]
        if len(lines) > 70:
            lines[45:-20] = [f"… {len(lines) - 65} more lines …"]
        return "\n".join(lines)

    def was_stopped(self, reason: str) -> bool:
        return any(is_stop(failure, reason) for failure in self.failures)


class Runs:
    """Run number n always has the same seed, so other options change only what they say."""

    def __init__(self, student: StudentCode) -> None:
        self.halt: Failure | None = None  # what last took the process down
        self._student, self._clock = student, process_time()
        self._first = random.Random(f"program {student.seed}").getrandbits(30)

    def of(self, options: RunOptions, numbers: range, budget: float = 1.0) -> list[Run]:
        """As many of the runs as fit in `budget`. None, if they take the process down."""
        student, allowance = self._student, self._student.allowance
        allowance.left -= process_time() - self._clock  # reading them takes time too
        self._clock = process_time()
        budget = min(budget, allowance.left - options.conditions.seconds)
        if budget < 0 or not numbers or (not student.outline.statements and student.unread):
            self.halt = self.halt or student.unread
            return []
        options = but(options, budget=budget, replace=options.replace[numbers.start : numbers.stop])
        request = RunProgram([self._first + number for number in numbers], options)
        spare = min(_START_UP, allowance.left + 0.5 - budget - options.conditions.seconds)
        seconds = allowance.backstop(options.conditions, spare)
        try:
            runs = student.ask(request, list[ProgramRun], seconds)
        except Halted as halt:
            self.halt, runs = halt.failure, []
        self._clock = process_time()
        allowance.left -= max(0.005, min(sum(run.seconds for run in runs), 2 * budget))
        return [Run(*pair) for pair in zip(numbers, runs, strict=False)]


def but(options: RunOptions, **changes: Any) -> RunOptions:
    """The same with some changes, to the options or to their conditions."""
    inner = {name: changes.pop(name) for name in Conditions._fields if name in changes}
    return options._replace(conditions=options.conditions._replace(**inner), **changes)


def only(number: int) -> range:
    return range(number, number + 1)


def output_size(rows: Sequence[PrintedRow]) -> int:
    """As the limit on output counts it."""
    return sum(len(row.text) + 1 + LINE for row in rows)
