"""Running cases and recording all that happens. Solutions and students' code both come here."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from typing import Any

from cogito_edu.running.case_folder import CaseFolder, case_folder
from cogito_edu.running.console import Console
from cogito_edu.running.limits import Limits
from cogito_edu.running.loading import Script
from cogito_edu.running.messages import (
    END_OF_STEP,
    Failure,
    InnerCall,
    Outcome,
    Record,
    RunCases,
    Target,
    Trace,
)
from cogito_edu.running.patching import Patches, patched_dict
from cogito_edu.running.serialising import deserialise, serialise
from cogito_edu.running.source import described
from cogito_edu.running.stopping import Stopped

# These two keep a reply well within the size that the grader accepts.
_MAX_OUTPUT = 2_000_000  # characters, over all the cases of one request
_MAX_INNER_CALLS = 200  # of each observed function, in one case

Function = Callable[..., Any]


def run_cases(
    answer: Any, namespace: dict[str, Any], limits: Limits, request: RunCases
) -> list[Record]:
    """Run as many cases as the budget allows, up to the first that has to be stopped.

    `answer` is the function, class or value. For a script, it is a function that runs it.
    """
    target, cases, console = request.target, request.cases, limits.console
    inner = InnerCalls()
    records: list[Record] = []
    run, room = CaseRun(answer, namespace, target, {}), _MAX_OUTPUT

    def run_until_a_failure() -> None:
        nonlocal run
        while len(records) < len(cases) and room >= 0 and not (records and limits.is_over_budget):
            run = CaseRun(answer, namespace, target, cases[len(records)])
            run.prepare(folder, limits, request.seed + len(records))
            note(serialise(run()), None)

    def note(value: object, failure: Failure | None) -> None:
        nonlocal room
        if printed := console.output:
            text = "".join(text for _, text in printed)
            printed = [("", text[-request.keep :])] if len(text) > request.keep else printed
            room -= min(len(text), request.keep)
        failure = failure and failure._replace(declared=run.declared)
        asked, after, files = bool(console.prompts), run.changed_arguments(), folder.changes()
        records.append(
            Record(value, failure, printed, asked, after, files, run.steps, inner.take())
        )

    with case_folder(target.files) as folder, inner.observing(namespace, request.observe):
        while failure := limits.run(run_until_a_failure)[1]:
            note(None, failure)
            if failure.is_costly:
                break
    return records


@contextmanager
def prepared_case(
    answer: Any, namespace: dict[str, Any], limits: Limits, request: Trace
) -> Iterator["CaseRun"]:
    """Set up the case of a `Trace` just as `run_cases` did, and yield it to be called."""
    with case_folder(request.target.files) as folder:
        run = CaseRun(answer, namespace, request.target, request.case)
        run.prepare(folder, limits, request.seed)
        yield run


class CaseRun:
    """One run of one case: `prepare` it, and then call it."""

    def __init__(
        self, answer: Any, namespace: dict[str, Any], target: Target, case: Mapping[str, Any]
    ) -> None:
        self.case = case
        self.steps: list[Outcome] = []
        self.declared = ""  # which of the exercise's `raises` ended it
        self._answer, self._namespace, self._target = answer, namespace, target
        self._is_script = target.kind == "script"
        self._arguments = deserialise(case.get("arguments", []), keeps_arrays=True)

    def prepare(self, folder: CaseFolder, limits: Limits, seed: int) -> None:
        folder.prepare(self.case, self._is_script)
        limits.reseed(self.case.get("seed", seed))
        limits.next_call()
        sys.argv = [f"{self._target.name}.py", *self.case.get("argv", ())]  # `Limits` puts it back
        limits.console.type_only(self.case.get("typed", [] if self._is_script else None))

    def __call__(self) -> Any:
        if today := self.case.get("today"):
            from cogito_edu.running.dates import on_the_day  # as few cases need `datetime`

            with on_the_day(today, self._namespace):
                return self._run()
        return self._run()

    def _run(self) -> Any:
        try:
            if steps := self.case.get("steps"):
                return self._run_steps(steps)
            if self._target.kind == "variable":
                return self._answer
            if self._is_script:
                self._answer()
                return None
            keywords = self.case.get("keywords")
            keywords = deserialise(keywords, keeps_arrays=True) if keywords else {}
            return self._answer(*self._arguments, **keywords)
        except BaseException as error:
            self.declared = self._declared_as(error)
            if isinstance(error, SystemExit) and isinstance(error.code, str):
                print(error.code)  # as Python does when it leaves
            raise

    def changed_arguments(self) -> Any:
        """Return the arguments as they are now, or `None` if the call left them unchanged."""
        given = self.case.get("arguments")
        is_same = not given or serialise(self._arguments, keeps_arrays=True) == given
        return None if is_same else serialise(self._arguments)

    def _run_steps(self, steps: Sequence[str]) -> Any:
        """Run each step and record its outcome. As in a doctest, an expected error is one."""
        console = Console.current
        assert console
        if isinstance(self._answer, Script):
            console.type_only([])
            outer, own = self._answer.imported(), {}
            console.clear()
            console.type_only(self.case.get("typed", []))
        else:
            outer, own = self._namespace, {self._target.name: self._answer}
        for name, path in self._target.imports.items():
            module, _, attribute = path.partition(":")
            found = import_module(module)
            own[name] = getattr(found, attribute) if attribute else found
        variables, value = _Scope(outer, own), None
        for step in steps:
            try:
                code = compile(step, "<string>", "eval")
            except SyntaxError:
                code = compile(step, "<string>", "exec")
            try:
                value = eval(code, variables)
                self.steps.append(Outcome(serialise(value)))
            except Exception as error:
                if not (declared := self._declared_as(error)):
                    raise
                self.steps.append(Outcome(None, described(error)._replace(declared=declared)))
            console.mark(END_OF_STEP)
        return value

    def _declared_as(self, error: BaseException) -> str:
        """Return the one of `raises` that the error is. Names match, as the classes are theirs."""
        names = [kind.__name__ for kind in type(error).__mro__]
        if self._target.is_tests and not isinstance(error, Stopped):
            names.append("AssertionError")  # any error fails a test
        return next((name for name in names if name in self._target.raises), "")


class _Scope(dict[str, Any]):
    """The variables of a case's steps. Any other name is looked up in `outer`, the student's."""

    def __init__(self, outer: dict[str, Any], own: Mapping[str, Any]) -> None:
        super().__init__(own)
        self._outer = outer

    def __missing__(self, name: str) -> Any:
        return self._outer[name]


class InnerCalls:
    """Records the calls that a student's code makes to some of their other functions."""

    def __init__(self) -> None:
        self._calls: list[InnerCall] = []
        self._counts: dict[str, int] = {}
        self._running = [""]

    def take(self) -> list[InnerCall]:
        """Return the calls so far, and start afresh."""
        calls, self._calls, self._counts = self._calls, [], {}
        return calls

    def observing(self, namespace: dict[str, Any], names: Sequence[str]) -> Patches:
        values = ((name, namespace.get(name)) for name in names)
        functions = {name: f for name, f in values if callable(f) and not isinstance(f, type)}
        return patched_dict(namespace, {n: self._observed(n, f) for n, f in functions.items()})

    def _observed(self, name: str, function: Function) -> Function:
        @wraps(function, updated=())
        def observed(*arguments: object, **keywords: object) -> object:
            calls, place = self._calls, len(self._calls)
            self._counts[name] = self._counts.get(name, 0) + 1
            if is_noted := self._counts[name] <= _MAX_INNER_CALLS:
                given = [*map(serialise, arguments), *map(serialise, keywords.values())]
                calls.append(InnerCall(name, given, None, self._running[-1]))
            self._running.append(name)
            try:
                value = function(*arguments, **keywords)
            finally:
                self._running.pop()
            if is_noted and not arguments:
                calls[place] = calls[place]._replace(value=serialise(value))
            return value

        return observed
