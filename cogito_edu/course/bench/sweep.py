"""Calling one of the student's functions on very many positions, as cheaply as Python can."""

import builtins
from contextlib import suppress
from numbers import Integral
from typing import Any

from cogito_edu.course.bench.calls import Function
from cogito_edu.course.bench.limits import Limits, skip
from cogito_edu.course.bench.plain import plain
from cogito_edu.course.packing import END, NO, ODD, YES, Batch, as_text, unpack_table
from cogito_edu.course.runner import Message
from cogito_edu.running.swapping import swapped

_PILE_SIZES = bytes(range(1, 46))


def sweep(function: Function, limits: Limits, request: Message) -> list[str]:
    """The answers to each batch as text, as far as time allows or up to an exception."""
    answer = _truths if request["answers"] == "truth" else _piles
    batches: list[str] = []
    sizes: list[Any] = []  # of the answers so far in one batch, with END after each answer

    def run() -> None:
        for batch in request["batches"]:
            batches.append(as_text(answer(function, batch, sizes)))
            sizes.clear()
            limits.watchdog.progress += 1
            if limits.watchdog.out_of_time:
                return

    with swapped(builtins, print=skip), swapped(limits.console, is_muted=True):
        if "error" in limits.run(run, request["seed"]):
            kept = [s if isinstance(s, Integral) and int(s) in range(ODD) else ODD for s in sizes]
            batches.append(as_text(bytes([*kept, ODD, END])))
    return batches


def _piles(function: Function, batch: Batch, sizes: list[Any]) -> bytearray:
    """Ordinary answers are checked all at once. Only a batch with an odd one is done again."""
    positions = unpack_table(*batch)
    with suppress(TypeError, ValueError):
        for piles in positions:
            sizes.extend(function(piles))
            sizes.append(END)
        answers = bytearray(sizes)
        if len(answers.translate(None, _PILE_SIZES)) == len(positions):
            return answers
    sizes.clear()
    for piles in unpack_table(*batch):
        value = plain(function(piles))
        sizes += [*_sizes_in(plain(piles) if value is None else value), END]
    return bytearray(sizes)


def _sizes_in(piles: object) -> list[int]:
    if isinstance(piles, list) and all(size in range(1, 46) for size in piles):
        return list(map(int, piles))
    return [ODD]


def _truths(function: Function, batch: Batch, sizes: list[Any]) -> bytearray:
    for value in map(function, unpack_table(*batch)):
        sizes.append(NO if value is False else _truth(plain(value)))
        sizes.append(END)
    return bytearray(sizes)


def _truth(value: object) -> int:
    return ODD if isinstance(value, dict | str) else YES if value else NO
