"""Calling one of the student's functions, a few times in detail or many times in a sweep."""

import builtins
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

from cogito_edu.course.bench.limits import Limits, skip
from cogito_edu.course.bench.plain import plain
from cogito_edu.course.bench.swapping import swapped
from cogito_edu.course.packing import NO, ODD, YES, pack, unpack
from cogito_edu.course.runner import Message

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
            namespace[name] = _observed(name, namespace[name], limits, inner)
    outcomes, kept = [], 0
    for number, case in enumerate(request["cases"]):
        arguments = deepcopy(case)
        inner.clear()
        outcome = limits.run(partial(_plain_call, function, arguments), request["seed"] + number)
        outcome["printed"] = outcome["printed"][: request["keep"]]
        outcomes.append(outcome | {"after": plain(arguments), "inner": inner[:]})
        kept += len(outcome["printed"])
        stopped = outcome.get("error", {}).get("type") in {"Stopped", "MemoryError"}
        if stopped or limits.watchdog.out_of_time or kept > MAX_KEPT:
            break
    return outcomes


def in_a_sweep(function: Function, limits: Limits, request: Message) -> str:
    """The packed answers for packed positions, as far as time allows or up to an exception."""
    positions, watchdog = unpack(request["positions"]), limits.watchdog
    answers: list[bytes] = []
    shrink = _truth if request["answers"] == "truth" else _piles

    def sweep() -> None:
        for position in positions:
            piles = list(position)
            answers.append(shrink(function(piles), piles))
            watchdog.progress += 1
            if watchdog.out_of_time:
                return

    with swapped(builtins, print=skip), swapped(limits.console, write=len, input=_no_reply):
        failed = "error" in limits.run(sweep, request["seed"])
    return pack(answers + [ODD] * failed)


def _plain_call(function: Function, arguments: list[object]) -> object:
    return plain(function(*arguments))


def _observed(name: str, function: Function, limits: Limits, calls: list[Message]) -> Function:
    """`function`, noting each call and which part of the output it printed."""

    def observed(*arguments: object, **options: object) -> object:
        if len(calls) >= MAX_INNER_CALLS:
            return function(*arguments, **options)
        call: Message = {"name": name, "given": plain(arguments), "from": limits.console.length}
        calls.append(call)
        first = len(calls)
        try:
            value = function(*arguments, **options)
            call["value"] = plain(value)
            return value
        finally:
            call |= {"to": limits.console.length, "nested": len(calls) - first}

    return observed


def _no_reply(*_: object) -> str:
    return ""


def _piles(value: Any, argument: list[int]) -> bytes:
    if type(value) is not list and type(value) is not tuple:
        value = argument if value is None else plain(value)
    try:
        sizes = bytes(sorted(value))
    except (TypeError, ValueError):
        return ODD
    return sizes if sizes and sizes[0] and sizes[-1] <= 45 else ODD


def _truth(value: object, _: object) -> bytes:
    if value is False:
        return NO
    value = plain(value)
    return ODD if isinstance(value, dict | str) else YES if value else NO
