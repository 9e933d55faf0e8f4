"""Calling one of the student's functions on very many positions, as cheaply as Python can."""

import builtins
from contextlib import suppress

from cogito_edu.course.bench.calls import Function
from cogito_edu.course.bench.limits import Limits, skip
from cogito_edu.course.bench.plain import plain
from cogito_edu.course.bench.swapping import swapped
from cogito_edu.course.packing import NO, ODD, YES, pack, unpack
from cogito_edu.course.runner import Message

Answers = list[bytes | bytearray]

_PILE_SIZES = bytes(range(1, 46))


def sweep(function: Function, limits: Limits, request: Message) -> list[str]:
    """Packed answers for each packed batch, as far as time allows or up to an exception."""
    add_answers = _add_truths if request["answers"] == "truth" else _add_piles
    batches: list[str] = []
    answers: Answers = []

    def run() -> None:
        for batch in request["batches"]:
            add_answers(function, unpack(batch), answers)
            batches.append(pack(answers))
            answers.clear()
            limits.watchdog.progress += 1
            if limits.watchdog.out_of_time:
                return

    with swapped(builtins, print=skip), swapped(limits.console, is_muted=True):
        if "error" in limits.run(run, request["seed"]):
            batches.append(pack([*answers, ODD]))
    return batches


def _add_piles(function: Function, positions: list[bytes], answers: Answers) -> None:
    """Ordinary answers are packed with no Python of ours between the calls."""
    with suppress(TypeError, ValueError):
        answers.extend(map(bytearray, map(function, map(list, positions))))
        if not b"".join(answers).translate(None, _PILE_SIZES):
            return
    answers.clear()
    for position in positions:
        piles = list(position)
        value = plain(function(piles))
        answers.append(_packed(plain(piles) if value is None else value))


def _packed(piles: object) -> bytes:
    if isinstance(piles, list) and all(size in range(1, 46) for size in piles):
        return bytes(map(int, piles))
    return ODD


def _add_truths(function: Function, positions: list[bytes], answers: Answers) -> None:
    for value in map(function, map(list, positions)):
        answers.append(NO if value is False else _truth(plain(value)))


def _truth(value: object) -> bytes:
    return ODD if isinstance(value, dict | str) else YES if value else NO
