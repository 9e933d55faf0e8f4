"""Asking for runs of the student's program, within one allowance of time for the submission."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from time import thread_time
from typing import Any, NamedTuple

from cogito_edu.course.bench.program.screen import LINE
from cogito_edu.course.errors import as_error
from cogito_edu.course.marks import Cell, Line
from cogito_edu.course.readers import Row, rows_of
from cogito_edu.course.runner import STOPPED, Halted, Message, Runner

ALLOWANCE = 7.5  # CPU seconds, theirs and ours, after which no more runs are made
_START_UP = 2.0  # for importing a large library, which the limits inside the process do not count
_QUICK_DEATHS = {"ended-python", "crashed-python", "garbled-reply"}


class Experiment(NamedTuple):
    """How the program is to be run. By default, just as it was written."""

    cells: Sequence[Cell]
    seconds: float = 0.4  # for each cell
    letters: int = 25_000  # printed by each cell, after which it is cut short
    watch: bool = False  # also report what its variables hold
    manner: int = 0  # of answering prompts
    skip: Sequence[str] = ()  # the sites of top-level statements to leave out
    unseed: bool = False  # ignore the seeds that it sets
    plant: Sequence[Any] = ()  # by run number, a position and the one to put in its place
    force: int | None = None  # fix the outcome of this one of its conditions
    forbid: str = ""  # the kit's function that it may not call


@dataclass(eq=False)
class Run:
    """One run. Everything in it came from the student's process, and has only its shape checked."""

    rows: list[Row] = field(default_factory=list)
    errors: list[Message] = field(default_factory=list)
    asked: bool = False
    kit: list[str] = field(default_factory=list)
    slow: list[str] = field(default_factory=list)
    variables: list[tuple[str, str]] = field(default_factory=list)
    number: int = 0

    @cached_property
    def held(self) -> list[Row]:
        return [Row(*pair) for pair in self.variables]

    @property
    def transcript(self) -> str:
        lines = [row.text[:200] for row in self.rows]
        if len(lines) > 70:
            lines[45:-20] = [f"… {len(lines) - 65} more lines …"]
        return "\n".join(lines)

    def was_stopped(self, reason: str) -> bool:
        return any(is_stop(error, reason) for error in self.errors)


def only(number: int) -> range:
    return range(number, number + 1)


def letters(rows: Sequence[Row]) -> int:
    """The size of some output, as the limit on it is counted."""
    return sum(len(row.text) + 1 + LINE for row in rows)


def is_stop(error: Message | None, *reasons: str) -> bool:
    return error is not None and error["type"] == STOPPED and error["text"] in reasons


class Runs:
    """Run number n always has the same seed, so an experiment changes only what it says."""

    def __init__(self, runner: Runner, seed: int) -> None:
        self.left = ALLOWANCE
        self.entries: list[str] = []  # the program's functions that need no arguments
        self.switches: list[Line] = []  # the conditions that can be forced
        self.halt: Message | None = None  # what last took the process down
        self._runner, self._clock = runner, thread_time()
        self._first = random.Random(f"program {seed}").getrandbits(30)

    def of(self, experiment: Experiment, numbers: range, budget: float = 1.0) -> list[Run]:
        """As many of the runs as fit in `budget`. None, if they take the process down."""
        self.left -= thread_time() - self._clock
        self._clock = thread_time()
        budget = min(budget, self.left - experiment.seconds)
        if budget < 0 or not numbers:
            return []
        seconds = min(budget + experiment.seconds + _START_UP, self.left + 0.5)
        seeds = [self._first + number for number in numbers]
        experiment = experiment._replace(plant=experiment.plant[numbers.start : numbers.stop])
        request = {"do": "program", "seeds": seeds, "budget": budget, **experiment._asdict()}
        try:
            reply = self._runner.ask(request, seconds)
            self._clock = thread_time()
            return self._read(reply, numbers, seconds)
        except Halted as halt:
            self.halt = as_error(halt)
            self.left -= 0.3 if halt.code in _QUICK_DEATHS else seconds
            return []

    def _read(self, reply: Message, numbers: range, seconds: float) -> list[Run]:
        try:
            runs = [_run(run, number) for run, number in zip(reply["runs"], numbers, strict=False)]
            self.entries = [name for name in reply["entries"] if name.isidentifier()]
            self.switches = [Line(int(cell), int(line), "") for cell, line in reply["switches"]]
            self.left -= max(0.005, min(seconds, float(reply["seconds"])))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise Halted("garbled-reply", "interfered with the marking of its output") from None
        return runs


def _run(run: Message, number: int) -> Run:
    return Run(
        rows_of((str(site), str(text)) for site, text in run["printed"]),
        [_error(error) for error in run["errors"]],
        bool(run["asked"]),
        [str(name) for name in run["kit"]],
        [str(site) for site in run["slow"]],
        [(str(site), str(text)) for site, text in run["held"]],
        number,
    )


def _error(error: Message) -> Message:
    cell, number, text, *_ = error["line"] or (0, 0, "")
    line = [int(cell), int(number), str(text)] if number else None
    return {key: str(error[key]) for key in ("type", "text", "statement")} | {"line": line}
