"""Calling one of the student's functions on a list of cases, and noting all that happens."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from cogito_edu.course.bench.limits import Limits
from cogito_edu.course.bench.plain import plain
from cogito_edu.course.runner import ENDS_A_TRIAL, Message

MAX_INNER_CALLS = 400
MAX_KEPT = 2_000_000  # characters of output, over all the calls of one request

Function = Callable[..., Any]


def in_detail(
    function: Function, namespace: dict[str, Any], limits: Limits, request: Message
) -> list[Message]:
    """For each case: what came back, the arguments afterwards, the output and the inner calls."""
    inner: list[Message] = []
    for name in request["observe"]:
        if callable(namespace.get(name)):
            namespace[name] = _observed(name, namespace[name], inner)
    outcomes, kept = [], 0
    for number, case in enumerate(request["cases"]):
        arguments: Any = plain(case)  # a copy
        inner.clear()
        # A call with no arguments can be repeated only by its seed.
        seed = request["seed"] + number if not (case and number) else None
        outcome = limits.run(partial(_plain_call, function, arguments), seed)
        del outcome["asked"]
        if printed := outcome.pop("printed")[: request["keep"]]:
            outcome["printed"], kept = printed, kept + len(printed)
        if (after := plain(arguments)) != case:
            outcome["after"] = after
        if inner:
            outcome["inner"] = inner[:]
        outcomes.append(outcome)
        stopped = "error" in outcome and outcome["error"]["type"] in ENDS_A_TRIAL
        if stopped or limits.watchdog.out_of_time or kept > MAX_KEPT:
            break
    return outcomes


def _plain_call(function: Function, arguments: list[object]) -> object:
    return plain(function(*arguments))


def _observed(name: str, function: Function, calls: list[Message]) -> Function:
    """`function`, noting what each call was given or else made, and the calls within it."""

    @wraps(function)
    def observed(*arguments: object, **options: object) -> object:
        if len(calls) >= MAX_INNER_CALLS:
            return function(*arguments, **options)
        call: Message = {"name": name, "given": [plain(each) for each in arguments]}
        calls.append(call)
        first = len(calls)
        try:
            value = function(*arguments, **options)
            if not arguments:
                call["value"] = plain(value)
            return value
        finally:
            call["nested"] = len(calls) - first

    return observed
