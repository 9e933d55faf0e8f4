"""Calling one of the student's functions on very many lists, as cheaply as Python can."""

import builtins
from contextlib import suppress
from typing import Any

from cogito_edu.running.calling import Function
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import Sweep
from cogito_edu.running.packing import (
    END,
    LARGEST,
    NO,
    ODD,
    YES,
    Table,
    as_text,
    checksum,
    rows_in,
    size_of,
)
from cogito_edu.running.plain import Opaque, plain, restored
from cogito_edu.running.surroundings import skip
from cogito_edu.running.swapping import swapped

_SMALL = range(1, LARGEST + 1)
_SMALL_BYTES = bytes(_SMALL)


def sweep(function: Function, limits: Limits, request: Sweep) -> list[str]:
    """The answers to each table as text, as far as the budget allows or up to an exception."""
    answer = _truths if request.answers == "truth" else _numbers
    tables: list[str] = []
    numbers: list[Any] = []  # of the answers so far to one table, with END after each answer

    def run() -> None:
        for table in request.tables:
            text = as_text(answer(function, table, numbers))
            tables.append(checksum(text) if request.is_brief else text)
            numbers.clear()
            limits.timer.calls += 1
            if limits.is_over_budget:
                return

    limits.reseed(request.seed)
    with swapped(builtins, print=skip), swapped(limits.console, is_muted=True):
        if limits.run(run)[1]:
            kept = [n if type(n) is int and 0 <= n < ODD else ODD for n in plain(numbers[:9_999])]
            tables.append(as_text(bytes([*kept, ODD, END])))
    return tables


def _numbers(function: Function, table: Table, numbers: list[Any]) -> bytearray:
    """Ordinary answers are checked all at once. Only a table with an odd one is done again."""
    with suppress(TypeError, ValueError):
        for given in rows_in(table):
            numbers.extend(function(given))
            numbers.append(END)
        answers = bytearray(numbers)
        if len(answers.translate(None, _SMALL_BYTES)) == size_of(table):
            return answers
    numbers.clear()
    for given in rows_in(table):
        value = function(given)
        value = restored(plain(given if value is None else value))
        is_small = isinstance(value, list | tuple) and all(each in _SMALL for each in value)
        numbers += [*(map(int, value) if is_small else [ODD]), END]
    return bytearray(numbers)


def _truths(function: Function, table: Table, numbers: list[Any]) -> bytearray:
    for given in rows_in(table):
        value = function(given)
        numbers.append(NO if value is False else _truth(restored(plain(value))))
        numbers.append(END)
    return bytearray(numbers)


def _truth(value: object) -> int:
    return ODD if isinstance(value, Opaque | str) else YES if value else NO
