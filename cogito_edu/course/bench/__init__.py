"""The student's side of marking: it runs their code and reports what happened, as plain data.

It knows no right answers. In a notebook it shares the kernel; in the grader it has a process
to itself, and the judge is in another.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from opcode import opmap
from types import CodeType, FunctionType
from typing import Any

from cogito_edu import bulgarian
from cogito_edu.course.bench import calls, chance
from cogito_edu.course.bench.console import Console
from cogito_edu.course.bench.inert import replace_notebook_tools
from cogito_edu.course.bench.limits import Limits
from cogito_edu.course.bench.plain import plain
from cogito_edu.course.bench.source import STAND_IN
from cogito_edu.course.bench.statements import Statement, statements
from cogito_edu.course.bench.sweep import sweep
from cogito_edu.course.runner import Message


class Bench:
    """Holds the student's variables. `alone` says that this process is theirs to change."""

    def __init__(self, namespace: dict[str, Any] | None = None, *, alone: bool = False) -> None:
        self.namespace: dict[str, Any] = (
            {"__name__": "__main__"} if namespace is None else namespace
        )
        self._statements: list[Statement] = []
        if alone:
            replace_notebook_tools()

    def ask(self, request: Message, seconds: float) -> Message:
        """As a `Runner`, in this process."""
        return self.answer(request)

    def answer(self, request: Message) -> Message:
        reply: Message = getattr(self, "_" + request["do"])(request)
        return reply

    def _program(self, request: Message) -> Message:
        """Run a whole program on several seeds."""
        from cogito_edu.course.bench import program

        return program.answer(request)

    def _read(self, request: Message) -> Message:
        """Compile the cells and list their statements."""
        self._statements = list(statements(request["cells"]))
        return {"statements": [each._replace(code=None) for each in self._statements]}

    def _run(self, request: Message) -> Message:
        """Run one of the listed statements."""
        code = self._statements[request["statement"]].code
        assert code
        with Limits(self.namespace, request["seconds"], lent=request["lent"]) as limits:
            outcome = limits.run(partial(exec, code, self.namespace), request["seed"])
        return outcome | {"printed": outcome["printed"][:5_000]}

    def _look(self, request: Message) -> Message:
        """What a name holds and which other names its code relies on."""
        functions = [name for name, value in self.namespace.items() if type(value) is FunctionType]
        if request["name"] not in self.namespace:
            return {"functions": functions, "names": list(self.namespace)}
        value = self.namespace[request["name"]]
        with Limits(self.namespace, 0.5) as limits:
            shown = limits.run(partial(plain, value)).get("value")
        return {
            "functions": functions,
            "value": shown,
            "callable": callable(value),
            "empty": type(value) is FunctionType and _is_empty(value),
            "uses": sorted(self._names_used(value, set())),
        }

    def _call(self, request: Message) -> Message:
        with self._calling(request) as (function, limits):
            if request["unseeded"]:
                limits.enter_context(chance.only_seeds((), self.namespace))
            return {"calls": calls.in_detail(function, self.namespace, limits, request)}

    def _sweep(self, request: Message) -> Message:
        with self._calling(request) as (function, limits):
            return {"answers": sweep(function, limits, request)}

    @contextmanager
    def _calling(self, request: Message) -> Iterator[tuple[calls.Function, Limits]]:
        """Put the stand-ins in place, and afterwards every variable back as it was."""
        namespace, before = self.namespace, dict(self.namespace)
        try:
            for name, source in request["stand_ins"].items():
                home: dict[str, Any] = {"bulgarian": bulgarian, "random": random}
                exec(compile(source, STAND_IN, "exec"), home)
                namespace[name] = list(home.values())[-1]
            console = Console(manner=request.get("manner", 0))
            seconds, budget, lent = request["seconds"], request["budget"], request["lent"]
            with Limits(namespace, seconds, budget, lent, console) as limits:
                yield namespace[request["name"]], limits
        finally:
            for name in namespace.keys() - before.keys():
                del namespace[name]
            namespace.update(before)

    def _names_used(self, value: object, found: set[str]) -> set[str]:
        if isinstance(value, FunctionType):
            self._names_used(value.__code__, found)
        elif isinstance(value, CodeType):
            fresh = set(value.co_names) - found
            found |= fresh
            for each in (*value.co_consts, *map(self.namespace.get, fresh)):
                self._names_used(each, found)
        elif isinstance(value, type) and value.__module__ == self.namespace.get("__name__"):
            for each in vars(value).values():
                if isinstance(each, FunctionType):
                    self._names_used(each, found)
        return found


def _is_empty(function: FunctionType) -> bool:
    """Has it no more in it than a docstring and `pass`?"""

    def bare() -> None:
        pass

    def documented() -> None:
        """Bytecode differs between Pythons, so these two show what an empty function's is."""

    constants = [each for each in function.__code__.co_consts if each is not None]
    is_alike = _instructions(function) in (_instructions(bare), _instructions(documented))
    return is_alike and len(constants) <= bool(function.__doc__)


def _instructions(function: Any) -> list[tuple[int, int]]:
    code = function.__code__.co_code
    return [pair for pair in zip(code[::2], code[1::2], strict=True) if pair[0] != opmap["NOP"]]
