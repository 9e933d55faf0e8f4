"""Calling one of the student's functions on a list of cases, and noting all that happens."""

import sys
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import CallEach, InnerCall, Outcome
from cogito_edu.running.plain import plain, restored
from cogito_edu.running.stopping import frames_in_call
from cogito_edu.running.variables import Onlooker

MAX_KEPT = 2_000_000  # characters of output, over all the calls of one request

Function = Callable[..., Any]


def call_each(namespace: dict[str, Any], limits: Limits, request: CallEach) -> list[Outcome]:
    """As many calls as the budget allows, up to the first that had to be ended."""
    function, console = namespace[request.name], limits.console
    inner = InnerCalls(request.observe)
    for name in request.observe:
        if callable(namespace.get(name)):
            namespace[name] = inner.observed(name, namespace[name])
    outcomes, kept = [], 0
    for number, case in enumerate(request.cases):
        if not (case and number):  # a call with no arguments can be repeated only by its seed
            limits.reseed(request.seed + number)
        onlooker = Onlooker() if request.watch else None
        console.on_line = partial(_look, onlooker) if onlooker else None
        answer, failure = limits.run(partial(_plain_call, function, restored(case)))
        value, after = answer or (None, case)
        printed = console.output
        if (size := sum(len(text) for _, text in printed)) > request.keep:
            printed = [("", "".join(text for _, text in printed)[-request.keep :])]
        kept += min(size, request.keep)
        after, held = None if after == case else after, onlooker.held if onlooker else ()
        asked = bool(console.prompts)
        outcomes.append(Outcome(value, failure, printed, asked, after, inner.taken(), held))
        if (failure and failure.is_costly) or limits.is_over_budget or kept > MAX_KEPT:
            break
    return outcomes


def _plain_call(function: Function, arguments: list[object]) -> tuple[object, object]:
    return plain(function(*arguments)), plain(arguments)


def _look(onlooker: Onlooker) -> None:
    for frame in frames_in_call(sys._getframe()):
        if is_students(frame.f_code.co_filename):
            onlooker.look(frame.f_lineno, frame)


class InnerCalls:
    """Notes the first calls of some functions."""

    def __init__(self, most: Mapping[str, int]) -> None:
        self._most, self._room = most, dict(most)
        self._calls: list[InnerCall] = []
        self._running = [""]

    def taken(self) -> list[InnerCall]:
        """Those so far. It then starts afresh."""
        calls, self._calls, self._room = self._calls, [], dict(self._most)
        return calls

    def observed(self, name: str, function: Function) -> Function:
        @wraps(function)
        def observed(*arguments: object, **options: object) -> object:
            calls, place = self._calls, len(self._calls)
            if is_noted := self._room[name] > 0:
                self._room[name] -= 1
                given = [*map(plain, arguments), *map(plain, options.values())]
                calls.append(InnerCall(name, given, None, self._running[-1]))
            self._running.append(name)
            try:
                value = function(*arguments, **options)
            finally:
                self._running.pop()
            if is_noted and not arguments:
                calls[place] = calls[place]._replace(value=plain(value))
            return value

        return observed
