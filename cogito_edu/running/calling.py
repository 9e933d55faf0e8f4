"""Calling one of the student's functions on a list of cases, and noting all that happens."""

import sys
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import CallEach, Failure, InnerCall, Outcome
from cogito_edu.running.plain import plain, restored
from cogito_edu.running.stopping import frames_in_call
from cogito_edu.running.variables import Onlooker

MAX_KEPT = 2_000_000  # characters of output, over all the calls of one request

Function = Callable[..., Any]


def call_each(namespace: dict[str, Any], limits: Limits, request: CallEach) -> list[Outcome]:
    """As many calls as the budget allows, up to the first that had to be ended."""
    function, cases, console = namespace[request.name], request.cases, limits.console
    inner = InnerCalls(request.observe)
    for name in request.observe:
        if callable(namespace.get(name)):
            namespace[name] = inner.observed(name, namespace[name])
    outcomes: list[Outcome] = []
    onlooker, room = None, MAX_KEPT

    def make_calls() -> None:
        nonlocal onlooker
        while len(outcomes) < len(cases) and room >= 0 and not (outcomes and limits.is_over_budget):
            case = cases[number := len(outcomes)]
            if not (case and number):  # a call with no arguments can be repeated only by its seed
                limits.reseed(request.seed + number)
            if request.watch:
                console.on_line = partial(_look, onlooker := Onlooker())
            limits.next_call()
            arguments = [*map(restored, case)]
            value, after = plain(function(*arguments)), [*map(plain, arguments)]
            note(value, None if after == case else after, None)

    def note(value: object, after: object, failure: Failure | None) -> None:
        nonlocal room
        if printed := console.output:
            text = "".join(text for _, text in printed)
            printed = [("", text[-request.keep :])] if len(text) > request.keep else printed
            room -= min(len(text), request.keep)
        asked, held = bool(console.prompts), onlooker.held if onlooker else ()
        outcomes.append(Outcome(value, failure, printed, asked, after, inner.taken(), held))

    while failure := limits.run(make_calls)[1]:
        note(None, None, failure)
        if failure.is_costly:
            break
    return outcomes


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
