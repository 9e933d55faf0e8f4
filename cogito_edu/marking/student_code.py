"""The judge's proxy for a student's code, which it reaches by requests to a runner."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from cogito_edu.marking.cases import Case
from cogito_edu.running import messages, wire
from cogito_edu.running.batches import BATCH
from cogito_edu.running.messages import (
    Cell,
    Failure,
    Found,
    Line,
    Loaded,
    Observation,
    Outline,
    Record,
    Request,
    RunSettings,
    Target,
    is_stop,
)
from cogito_edu.running.serialising import deserialise
from cogito_edu.running.time_budget import TimeBudget
from cogito_edu.running.wire import Halted, Runner

LEAST_CALLS = 5  # that are made, however slow they are

_REQUESTS_FOR_CASES = 3  # each has a budget of about a second
_REQUESTS_FOR_BATCHES = 10
_TO_COMPILE, _TO_LOOK = 5.0, 1.5  # seconds for requests that call nothing, many times their need
_LOADING = 1.5  # times a call's limit, so that one endless statement leaves time for the others
# Of a file that takes the process down, so many statements are tried alone. Each death costs a new
# process, so after a few only definitions are.
_MAX_STATEMENTS, _MAX_DEATHS = 500, 4

Known = TypeVar("Known")


class StudentCode:
    """A file's cells; or, if `is_live`, a notebook's variables and the cells that made them."""

    def __init__(
        self,
        runner: Runner,
        cells: Sequence[Cell],
        seed: int,
        run_settings: RunSettings,
        is_live: bool = False,
    ) -> None:
        self.cells, self.seed, self.is_live = cells, seed, is_live
        self.time_budget = TimeBudget(is_patient=not is_live)
        self.run_settings = run_settings  # the engine changes these for each part
        self.names: dict[str, str] = {}  # what they called a part, where that is something else
        self.slow: set[str] = set()  # the parts that were tried on fewer cases than planned
        self.changes_arguments: set[str] = set()  # the parts that were seen to
        self.prints: set[str] = set()
        self.unread: Failure | None = None  # what took the process down before anything ran
        self._runner, self._loading = runner, run_settings
        self._since_the_start: list[tuple[Request, Any]] = []  # to repeat in a fresh process
        self._is_lost = False
        self._known: dict[object, Any] = {}

    def known(self, find_out: Callable[["StudentCode"], Known]) -> Known:
        """Call `find_out` once for this student, however many parts need its result."""
        if find_out not in self._known:
            self._known[find_out] = find_out(self)
        found: Known = self._known[find_out]
        return found

    def ask(self, request: Request, reply: Any, seconds: float) -> Any:
        """Send a request, or raise `Halted`. After a process was lost, the file is loaded again."""
        try:
            for earlier, kind in self._since_the_start if self._is_lost else ():
                wire.send(self._runner, earlier, kind, 2 * self.time_budget.backstop(self._loading))
            self._is_lost = False
            return wire.send(self._runner, request, reply, seconds)
        except Halted as halt:
            self._is_lost = True
            self.time_budget.lost_the_process(halt.code, seconds)
            raise

    @cached_property
    def outline(self) -> Outline:
        try:
            outline: Outline = self.ask(messages.Read(self.cells), Outline, _TO_COMPILE)
        except Halted as halt:
            self.unread = halt.failure
            return Outline([], [], [], [])
        self._since_the_start.append((messages.Read(self.cells), Outline))
        self.time_budget.allow_for(outline.imports)
        return outline

    @cached_property
    def loaded(self) -> Loaded:
        """Load the file. If that ends the process, load it a statement at a time to find which."""
        statements, defined = [], set[str]()
        for each in self.outline.statements:
            # A second copy of a handout's cell must not wipe out the answer above it.
            if not (each.kind == "stub" and defined.issuperset(each.defines)):
                statements.append(each)
                defined.update(() if each.failure else each.defines)
        if self.is_live or self.unread:
            failures = [each.failure for each in statements if each.failure]
            return Loaded([self.unread] if self.unread else failures, [], [])
        with suppress(Halted):
            return self._load([each.location for each in statements])
        locations, failures = list[str](), []
        for each in statements[:_MAX_STATEMENTS]:
            try:
                if len(failures) < _MAX_DEATHS or each.kind:
                    self._load([each.location])
                    locations.append(each.location)
            except Halted as halt:
                failures.append(halt.failure._replace(line=each.line, statement=each.location))
        del self._since_the_start[1:]
        try:
            loaded = self._load(locations)
        except Halted as halt:
            return Loaded([*failures, halt.failure], [], [])
        return loaded._replace(failures=[*failures, *loaded.failures])

    @cached_property
    def variables(self) -> Mapping[str, str]:
        """Map each variable to "function" if it is a function of the student's, or else to ""."""
        _ = self.loaded
        with suppress(Halted):
            return dict(self.ask(messages.ListNames(), dict[str, str], _TO_LOOK))
        return {}

    def look(self, name: str) -> Found:
        name = self.names.get(name, name)
        if name not in self._known:
            self._known[name] = Found(name in self.variables)
            with suppress(Halted):
                self._known[name] = self.ask(messages.Look(name), Found, _TO_LOOK)
        seen: Found = self._known[name]
        return seen._replace(value=deserialise(seen.value))

    def run(
        self, target: Target, cases: Sequence[Case], keep: int, observe: Sequence[str] = ()
    ) -> list[tuple[Record, int]]:
        """Run each case, until time runs out or one has to be ended. Each record has its seed.

        A case that overruns is run again with more time.
        """
        name, time_budget, records = target.name, self.time_budget, list[Record]()
        target = target._replace(name=self.names.get(name, name))
        parts = {self.names.get(each, each): each for each in observe}
        first_seed = random.Random(f"{self.seed}/{name}").randrange(10**6)
        seconds, requests = time_budget.seconds, 0
        while len(records) < len(cases) and not (records and records[-1].was_ended):
            if (requests := requests + 1) > _REQUESTS_FOR_CASES and len(records) >= LEAST_CALLS:
                self.slow.add(name)
                break
            rest, seed = [case.data for case in cases[len(records) :]], first_seed + len(records)
            request = messages.RunCases(target, rest, seed, self._limited(seconds), keep, [*parts])
            try:
                more = self.ask(request, list[Record], time_budget.backstop(request.run_settings))
                more = more or [Record(failure=wire.garbled().failure)]
            except Halted as halt:
                more = [Record(failure=halt.failure)]
            if is_stop(more[-1].failure, "never-ends"):
                if seconds < time_budget.second_try:
                    seconds = time_budget.second_try
                    more.pop()
                else:
                    time_budget.met_endless_code()
            records += more
        if any(each.after for each in records):
            self.changes_arguments.add(name)
        if any(text for each in records for _, text in each.printed):
            self.prints.add(name)
        return [(_with_part_names(each, parts), first_seed + n) for n, each in enumerate(records)]

    def run_batches(self, name: str, batches: Sequence[str], reply: str) -> list[Any]:
        """Run the batches until time is up or one crashes. Raises `Halted`."""
        replies: list[Any] = []
        for _ in range(_REQUESTS_FOR_BATCHES if batches else 0):
            run_settings = self._limited(self.time_budget.seconds)
            theirs, rest = self.names.get(name, name), batches[len(replies) :]
            request = messages.RunBatches(theirs, rest, reply, self.seed, run_settings)
            replies += self.ask(request, list[Any], self.time_budget.backstop(run_settings))
            last = replies[-1] if replies else None
            is_whole = len(last) == BATCH if isinstance(last, list) else last is not None
            if len(replies) >= len(batches) or not is_whole:
                break
        return replies

    def trace(self, target: Target, case: Case, seed: int) -> list[Observation]:
        run_settings = self._limited(self.time_budget.seconds / 2)
        target = target._replace(name=self.names.get(target.name, target.name))
        request = messages.Trace(target, case.data, seed, run_settings)
        with suppress(Halted):
            return list(
                self.ask(request, list[Observation], self.time_budget.backstop(run_settings))
            )
        return []

    def constructs(self, target: Target, without: Sequence[str]) -> dict[str, Line]:
        """Find what the answer is written with. Nothing is found if its source is not at hand."""
        target = target._replace(name=self.names.get(target.name, target.name))
        request = messages.ListConstructs(target, [self.names.get(n, n) for n in without])
        with suppress(Halted):
            return dict(self.ask(request, dict[str, Line], _TO_COMPILE))
        return {}

    def _limited(self, seconds: float) -> RunSettings:
        return self.run_settings._replace(seconds=seconds, budget=self.time_budget.seconds)

    def _load(self, locations: list[str]) -> Loaded:
        seconds = self.time_budget.seconds
        run_settings = self._loading._replace(seconds=seconds, budget=_LOADING * seconds)
        request = messages.Load(locations, self.seed, run_settings)
        loaded: Loaded = self.ask(request, Loaded, self.time_budget.backstop(run_settings))
        costly = {each.statement for each in loaded.failures if each.is_costly}
        again = messages.Load(
            [location for location in locations if location not in costly], self.seed, self._loading
        )
        self._since_the_start.append((again, Loaded))
        return loaded


def _with_part_names(record: Record, parts: Mapping[str, str]) -> Record:
    """Rename the record's inner calls from the student's spellings to the parts' names."""
    if not record.inner or all(theirs == part for theirs, part in parts.items()):
        return record
    inner = [
        call._replace(name=parts.get(call.name, call.name), inside=parts.get(call.inside, ""))
        for call in record.inner
    ]
    return record._replace(inner=inner)
