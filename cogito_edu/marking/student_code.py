"""A student's code as the judge sees it: something to put questions to, through a runner."""

import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.unreturned import take_other_answer
from cogito_edu.running import messages, wire
from cogito_edu.running.allowance import Allowance
from cogito_edu.running.messages import (
    Cell,
    Conditions,
    Failure,
    Found,
    Loaded,
    Observation,
    Outcome,
    Outline,
    Request,
    is_stop,
)
from cogito_edu.running.packing import Table
from cogito_edu.running.plain import plain, restored
from cogito_edu.running.wire import Halted, Runner

LEAST_CALLS = 5  # that are made, however slow they are

_REQUESTS_A_TRIAL = 3  # each has a budget of about a second
_REQUESTS_A_SWEEP = 10

Known = TypeVar("Known")


class StudentCode:
    """A file's cells; or, if `is_live`, a notebook's variables and the cells that made them."""

    def __init__(
        self,
        runner: Runner,
        cells: Sequence[Cell],
        seed: int,
        conditions: Conditions,
        is_live: bool = False,
    ) -> None:
        self.cells, self.seed, self.is_live = cells, seed, is_live
        self.allowance = Allowance(is_patient=not is_live)
        self.conditions = conditions  # the engine changes these for each trial
        self.names: dict[str, str] = {}  # what they called a part, where that is something else
        # If set, a call that returns nothing may give an answer of this type in another way.
        self.takes_output: type | None = None
        self.slow: set[str] = set()  # the parts that were tried on fewer cases than planned
        self.unread: Failure | None = None  # what took the process down before anything ran
        self._runner, self._loading = runner, conditions
        self._since_the_start: list[tuple[Request, Any]] = []  # to repeat in a fresh process
        self._is_lost = False
        self._known: dict[object, Any] = {}

    def known(self, find_out: Callable[["StudentCode"], Known]) -> Known:
        """For what several parts need."""
        if find_out not in self._known:
            self._known[find_out] = find_out(self)
        found: Known = self._known[find_out]
        return found

    def ask(self, request: Request, reply: Any, seconds: float) -> Any:
        """The reply, or `Halted`. A process that was lost is first brought back to where it was."""
        try:
            for earlier, kind in self._since_the_start if self._is_lost else ():
                wire.send(self._runner, earlier, kind, 2 * self.allowance.backstop(self._loading))
            self._is_lost = False
            return wire.send(self._runner, request, reply, seconds)
        except Halted as halt:
            self._is_lost = True
            self.allowance.lost_the_process(halt.code, seconds)
            raise

    @cached_property
    def outline(self) -> Outline:
        try:
            outline: Outline = self.ask(messages.Read(self.cells), Outline, 5.0)
        except Halted as halt:
            self.unread = halt.failure
            return Outline([], [], [], [])
        self._since_the_start.append((messages.Read(self.cells), Outline))
        self.allowance.allow_for(outline.imports)
        return outline

    @cached_property
    def loaded(self) -> Loaded:
        """If a statement takes the process down, they are tried one by one to find which."""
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
            return self._load([each.site for each in statements])
        sites, failures = list[str](), []
        for each in statements[:500]:
            try:
                if len(failures) < 4 or each.kind:
                    self._load([each.site])
                    sites.append(each.site)
            except Halted as halt:
                failures.append(halt.failure._replace(line=each.line, statement=each.site))
        del self._since_the_start[1:]
        try:
            loaded = self._load(sites)
        except Halted as halt:
            return Loaded([*failures, halt.failure], [], [])
        return loaded._replace(failures=[*failures, *loaded.failures])

    @cached_property
    def variables(self) -> Mapping[str, str]:
        """For each, "function" if it is one of their own."""
        _ = self.loaded
        with suppress(Halted):
            return dict(self.ask(messages.ListNames(), dict[str, str], 1.5))
        return {}

    def look(self, name: str) -> Found:
        name = self.names.get(name, name)
        if name not in self._known:
            self._known[name] = Found(name in self.variables)
            with suppress(Halted):
                self._known[name] = self.ask(messages.Look(name), Found, 1.5)
        seen: Found = self._known[name]
        return seen._replace(value=restored(seen.value))

    def call(self, name: str, cases: Sequence[Sequence[Any]], **options: Any) -> Calls:
        """Call a part on each case, until time runs out or it has to be ended.

        `options` are those of `CallEach`. A call that overruns is made again with more time.
        """
        theirs, allowance, calls = self.names.get(name, name), self.allowance, Calls()
        first_seed = random.Random(f"{self.seed}/{name}").randrange(10**6)
        parts = {self.names.get(each, each): each for each in options.get("observe", ())}
        options["observe"] = {name: options["observe"][part] for name, part in parts.items()}
        seconds, requests = allowance.seconds, 0
        while len(calls) < len(cases) and not calls.was_cut_short:
            if (requests := requests + 1) > _REQUESTS_A_TRIAL and len(calls) >= LEAST_CALLS:
                self.slow.add(name)
                break
            rest, seed = cases[len(calls) :], first_seed + len(calls)
            data = [[*map(plain, case)] for case in rest]
            request = messages.CallEach(theirs, data, seed, self._limited(seconds), **options)
            try:
                outcomes = self.ask(request, list[Outcome], allowance.backstop(request.conditions))
            except Halted as halt:
                return Calls([*calls, Call(theirs, None, failure=halt.failure)])
            if not outcomes:
                return Calls([Call(theirs, None, failure=wire.garbled().failure)])
            if is_stop(outcomes[-1].failure, "never-ends"):
                if seconds < allowance.second_try:
                    seconds = allowance.second_try
                    outcomes.pop()
                else:
                    allowance.met_endless_code()
            for number, (case, outcome) in enumerate(zip(rest, outcomes, strict=False)):
                calls.append(self._call_of(theirs, case, seed + number, outcome, parts))
        return calls

    def sweep(self, name: str, tables: list[Table], answers: str, is_brief: bool) -> list[str]:
        """The answers to packed tables, as far as time allows or up to a crash. Raises `Halted`."""
        found: list[str] = []
        for _ in range(_REQUESTS_A_SWEEP):
            conditions, theirs = self._limited(self.allowance.seconds), self.names.get(name, name)
            rest = tables[len(found) :]
            request = messages.Sweep(theirs, rest, answers, self.seed, conditions, is_brief)
            found += self.ask(request, list[str], self.allowance.backstop(conditions))
            if len(found) >= len(tables) or not found or found[-1].endswith("? "):
                break
        return found

    def trace(self, call: Call) -> list[Observation]:
        conditions = self._limited(self.allowance.seconds / 2)
        request = messages.Trace(
            call.name, plain(list(call.arguments or ())), call.seed, conditions
        )
        with suppress(Halted):
            return list(self.ask(request, list[Observation], self.allowance.backstop(conditions)))
        return []

    def _limited(self, seconds: float) -> Conditions:
        return self.conditions._replace(seconds=seconds, budget=self.allowance.seconds)

    def _load(self, sites: list[str]) -> Loaded:
        seconds = self.allowance.seconds
        conditions = self._loading._replace(seconds=seconds, budget=1.5 * seconds)
        request = messages.Load(sites, self.seed, conditions)
        loaded: Loaded = self.ask(request, Loaded, self.allowance.backstop(conditions))
        costly = {each.statement for each in loaded.failures if each.is_costly}
        again = messages.Load(
            [site for site in sites if site not in costly], self.seed, self._loading
        )
        self._since_the_start.append((again, Loaded))
        return loaded

    def _call_of(
        self, name: str, case: Sequence[Any], seed: int, outcome: Outcome, parts: Mapping[str, str]
    ) -> Call:
        value, failure, printed, asked, after, inner, held = outcome
        inner = inner and [
            messages.InnerCall(parts.get(n, n), restored(given), restored(gave), parts.get(by, by))
            for n, given, gave, by in inner
        ]
        after = restored(after) if isinstance(after, list) else []
        call = Call(name, case, restored(value), failure, after, printed, asked, inner, held, seed)
        if self.takes_output and value is None and not failure:
            take_other_answer(call, self.takes_output)
        return call
