"""Running a student's file from the top, as far as it goes."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from time import process_time
from types import ModuleType
from typing import Any, NamedTuple

from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import Failure
from cogito_edu.running.patching import patched_dict
from cogito_edu.running.statements import Step
from cogito_edu.running.student_tests import run_tests

Errors = Sequence[type[BaseException]]

_SLOW_SECONDS = 0.02  # a statement that takes longer is too costly to run hundreds of times
_RETRIES = 2  # which is enough for a cell that needs a later one, which needs a later one still


class Loader:
    """Runs groups of statements. A crash costs the rest of its group: one statement, or a cell.

    If it `hurries`, each stop halves the time limit, and past the budget only definitions are run.
    """

    def __init__(self, namespace: dict[str, Any], limits: Limits, hurries: bool = False) -> None:
        self._hurries = hurries
        self.printed: list[tuple[str, str]] = []
        self.slow: list[str] = []
        self.asked = False
        self.prompted: list[str] = []  # the statements that failed after a made-up reply
        self._namespace, self._limits = namespace, limits

    def run(self, groups: Sequence[Sequence[Step]]) -> list[Failure]:
        """Run the groups, and retry any that lacks a name: cells may be out of order."""
        failures = []
        for tries_left in range(_RETRIES, -1, -1):
            too_early = []
            for group in groups:
                failure = self._run(group)
                may_come_later = failure and failure.kind == "NameError" and group is not groups[-1]
                if may_come_later and tries_left:
                    too_early.append(group)
                else:
                    self.printed += self._limits.console.output
                    failures += [failure] if failure else []
            groups = too_early
        return failures

    def _run(self, group: Sequence[Step]) -> Failure | None:
        self._limits.console.clear()
        if broken := next((each.failure for each, _ in group if each.failure), None):
            return broken
        statement = group[0][0]
        if self._hurries and self._limits.is_over_budget and not statement.defines:
            return None

        def run() -> None:
            nonlocal statement
            for statement, code in group:
                assert code
                began = process_time()
                exec(code, self._namespace)
                if process_time() - began > _SLOW_SECONDS:
                    self.slow.append(statement.location)

        _, failure = self._limits.run(run)
        if self._hurries and failure and failure.is_costly:
            self._limits.timer.seconds /= 2
        self.asked |= bool(self._limits.console.prompts)
        self.prompted += [statement.location] if failure and self._limits.console.prompts else []
        return failure and failure._replace(statement=statement.location)


class Modules:
    """The files handed in beside the answer, for Python's `import` to find.

    `steps` has each by its path without `.py`, such as `util` or `lib/__init__`. Each starts with
    the variables in `extras`, and `stand_ins` take the place of whatever it gives those names.
    """

    def __init__(
        self, steps: dict[str, list[Step]], extras: dict[str, Any], stand_ins: dict[str, Any]
    ) -> None:
        self._steps, self._extras, self._stand_ins = steps, extras, stand_ins
        self._imported: list[str] = []

    @contextmanager
    def importable(self) -> Iterator[None]:
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self.forget()

    def forget(self) -> None:
        """Make the next `import` of each run it afresh."""
        while self._imported:
            sys.modules.pop(self._imported.pop(), None)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        loader: Any = self
        path = name.replace(".", "/")
        if any(each.startswith(f"{path}/") for each in self._steps):
            return ModuleSpec(name, loader, origin=f"{path}/__init__", is_package=True)
        return ModuleSpec(name, loader, origin=path) if path in self._steps else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        path = str(module.__spec__.origin)
        self._imported.append(module.__name__)
        self.run(path, module)

    def run(self, path: str, module: ModuleType, ends: Errors = ()) -> None:
        """After one of the errors in `ends`, later statements still run, but may fail unseen."""
        vars(module).update(self._extras, __file__=os.path.abspath(f"{path}.py"))
        steps = self._steps.get(path, ())
        for statement, _ in steps:
            if statement.failure:
                line = statement.failure.line or statement.line
                raise SyntaxError(
                    statement.failure.text, (f"<cell {line.cell}>", line.number, 0, "")
                )
        ignored = tuple(ends)
        for _, code in steps:
            assert code
            try:
                exec(code, vars(module))
            except ignored:
                ignored = (Exception, *ends)
            vars(module).update({n: f for n, f in self._stand_ins.items() if n in vars(module)})


class Script(NamedTuple):
    """One of the modules, which must be importable, as a program with the `given` variables."""

    modules: Modules
    name: str
    given: dict[str, Any]
    is_tests: bool

    def __call__(self) -> None:
        """Run it as Python does, or a file of tests as pytest does. Then close its files."""
        main = ModuleType(self.name if self.is_tests else "__main__")
        try:
            self._run_in(main, ends=(SystemExit,) if self.is_tests else ())  # `unittest.main()`
            if self.is_tests:
                run_tests(vars(main))
        finally:
            vars(main).clear()

    def imported(self) -> dict[str, Any]:
        """Import it afresh and return its variables, even if it runs and finds no input."""
        self._run_in(module := ModuleType(self.name), ends=(EOFError, SystemExit))
        return vars(module)

    def _run_in(self, module: ModuleType, ends: Errors = ()) -> None:
        vars(module).update(self.given)
        self.modules.forget()
        with patched_dict(sys.modules, {module.__name__: module}):
            self.modules.run(self.name, module, ends)
