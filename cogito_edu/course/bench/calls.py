"""Calling one of the student's functions, a few times in detail or many times in a sweep."""

import builtins
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from cogito_edu.course.bench.limits import Limits, skip
from cogito_edu.course.bench.plain import plain
from cogito_edu.course.bench.swapping import swapped
from cogito_edu.course.packing import NO, ODD, YES, pack, unpack
from cogito_edu.course.runner import ENDS_A_TRIAL, Message

BATCH = 64
MAX_INNER_CALLS = 400
MAX_KEPT = 2_000_000  # characters of output, over all the calls of one request

Function = Callable[..., Any]

_PILE_SIZES = bytes(range(1, 46))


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


def in_a_sweep(function: Function, limits: Limits, request: Message) -> str:
    """The packed answers for packed positions, as far as time allows or up to an exception."""
    positions, watchdog = unpack(request["positions"]), limits.watchdog
    answers: list[bytes | bytearray] = []
    add_answers = _add_truths if request["answers"] == "truth" else _add_piles

    def sweep() -> None:
        for first in range(0, len(positions), BATCH):
            add_answers(function, positions[first : first + BATCH], answers)
            watchdog.progress += 1
            if watchdog.out_of_time:
                return

    with swapped(builtins, print=skip), swapped(limits.console, is_muted=True):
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


def _add_piles(
    function: Function, positions: list[bytes], answers: list[bytes | bytearray]
) -> None:
    """Ordinary answers are packed with no Python of ours between the calls."""
    first = len(answers)
    with suppress(TypeError, ValueError):
        answers.extend(map(bytearray, map(function, map(list, positions))))
        if not b"".join(answers[first:]).translate(None, _PILE_SIZES):
            return
    del answers[first:]
    for position in positions:
        piles = list(position)
        value = plain(function(piles))
        answers.append(_packed(plain(piles) if value is None else value))


def _packed(piles: object) -> bytes:
    if isinstance(piles, list) and all(
        type(s) in (int, float) and s in range(1, 46) for s in piles
    ):
        return bytes(map(int, piles))
    return ODD


def _add_truths(
    function: Function, positions: list[bytes], answers: list[bytes | bytearray]
) -> None:
    answers.extend(NO if v is False else _truth(v) for v in map(function, map(list, positions)))


def _truth(value: object) -> bytes:
    value = plain(value)
    return ODD if isinstance(value, dict | str) else YES if value else NO
