"""Asking for runs of the student's program, within the submission's time budget."""

import random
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

SAMPLE = range(6)  # the runs whose variables are all watched
FEW = 3  # runs or games, where each costs much time and one alone could mislead
CUT_SHORT = ("endless-printing", "endless-input", SEEN_ENOUGH)  # by our limits, and not by theirs
BATCH, LONG_BATCH = 1.0, 1.5  # seconds for one request's runs: a sample, and hundreds or slow ones
_MAX_OUTPUT = 25_000  # characters. Output is cut early, since most long output is endless.
_START_UP = 1.0  # seconds, for imports and for other cells that hang
_OVERRUN = 0.5  # seconds by which the last request may pass the time budget
_LEAST_COST = 0.005  # seconds that a request is charged, so that quick ones also come to an end
_OPENING = 200  # rows, which hold a game's first rounds in any format
_PAGE, _WIDTH = 70, 200  # lines and characters of a transcript, about what a person will read
_HEAD, _TAIL = 45, 20  # lines that are kept of a longer one

_KIT = exercise_set("bulgarian").exercises["main"].run_settings.forbidden
_NOTED = _KIT and _KIT._replace(is_only_noted=True)
_TOPIC = Topic(*prompts.TOPIC)
_SETTINGS = RunSettings(CELL_SECONDS, max_output=_MAX_OUTPUT, forbidden=_NOTED, topic=_TOPIC)
AS_WRITTEN = RunOptions(_SETTINGS, watch=True)


class Run:
    """One run of the program, from the top."""

    def __init__(self, number: int, seen: ProgramRun) -> None:
        self.number, self.seen, self.failures = number, seen, seen.failures
        self.rows = readers.rows_of(seen.printed)
        self.snapshots = [(location, tuple(piles)) for location, piles in seen.snapshots]
        self.loops = {loop.location: loop for loop in seen.loops}
        self.has_hung = self.was_stopped("never-ends")

    @cached_property
    def shown(self) -> dict[rules.Piles, list[readers.Sighting]]:
        """The positions that any reader sees in the opening of the output."""
        return readers.shown_in(self.rows[:_OPENING])

    @property
    def transcript(self) -> str:
        lines = [row.text[:_WIDTH] for row in self.rows]
        if len(lines) > _PAGE:
            lines[_HEAD:-_TAIL] = [f"… {len(lines) - _HEAD - _TAIL} more lines …"]
        return "\n".join(lines)

    def was_stopped(self, *reasons: str) -> bool:
        return any(is_stop(failure, *reasons) for failure in self.failures)

    def finding(
        self, code: str, text: str, kind: Literal["fault", "doubt"] = "fault", **more: Any
    ) -> Finding:
        return Finding(code, text, kind, transcript=self.transcript, lesson="05-iteration", **more)


class Runs:
    """Makes the runs. Run number n always has the same seed, whatever its options."""

    def __init__(self, student: StudentCode) -> None:
        self.halt: Failure | None = None  # what last took the process down
        self._student, self._clock = student, process_time()
        self._first = random.Random(f"program {student.seed}").getrandbits(30)

    def of(self, options: RunOptions, numbers: range, budget: float = BATCH) -> list[Run]:
        """Make as many of the runs as fit in `budget`, or none if they take the process down."""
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
        spare = min(_START_UP, time_budget.left + _OVERRUN - budget - options.run_settings.seconds)
        seconds = time_budget.backstop(options.run_settings, spare)
        try:
            runs = student.ask(request, list[ProgramRun], seconds)
        except Halted as halt:
            self.halt, runs = halt.failure, []
        self._clock = process_time()
        spent = min(sum(run.seconds for run in runs), 2 * budget)  # as the reply may be untrue
        time_budget.left -= max(_LEAST_COST, spent)
        return [Run(*pair) for pair in zip(numbers, runs, strict=False)]


def with_changes(options: RunOptions, **changes: Any) -> RunOptions:
    """Copy the options, with changes to them or to their run settings."""
    inner = {name: changes.pop(name) for name in RunSettings._fields if name in changes}
    return options._replace(run_settings=options.run_settings._replace(**inner), **changes)


def only(number: int) -> range:
    return range(number, number + 1)
