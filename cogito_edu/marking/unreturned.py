"""An answer that was printed, or left in the argument, instead of being returned."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.comparing import PRINTED
from cogito_edu.marking.exercise import Exercise
from cogito_edu.running.serialising import deserialise, serialise
from cogito_edu.running.source import CANNOT_COMPILE, MAX_LINE, parsed

_ALIKE = ({list, tuple, set}, {int, float})


def with_other_answers(exercise: Exercise, calls: Calls) -> Calls:
    """Copy the calls as if each had returned what it printed, or left in its argument."""
    return Calls(_with_other_answer(exercise, call) for call in calls)


def may_print_it_in_words(calls: Calls) -> Call | None:
    """Return a wrong call, if none has a value and each right answer has its own output."""
    pairs = {(call.printed, repr(call.expected)) for call in calls}
    texts, answers = {text for text, _ in pairs}, {answer for _, answer in pairs}
    is_one_to_one = 1 < len(texts) == len(answers) == len(pairs)
    is_silent = all(call.value is None for call in calls)
    wrong = (call for call in calls.wrong if not call.failure and call.printed.strip())
    return next(wrong, None) if is_one_to_one and is_silent else None


def _with_other_answer(exercise: Exercise, call: Call) -> Call:
    if call.value is not None or call.record.failure or call.case.steps:
        return call
    readings = []
    for value, given_by in _candidates(call):
        is_compared_output = given_by == "print" and PRINTED in exercise.options.aspects
        if is_compared_output and call.reference.printed:
            continue  # the task asks for that output
        readings.append(other := copy(call))
        other.value, other.given_by = value, given_by
        if is_compared_output:
            other.output = call.reference.output  # what it printed has been read as its value
        exercise.assess(other)
    return max(readings, key=lambda other: other.is_right, default=call)


def _candidates(call: Call) -> Iterator[tuple[Any, str]]:
    """Yield the values of the solution's type that the call printed or left, likeliest first."""
    kind, text = type(call.expected), call.printed.strip()
    kinds = next((alike for alike in _ALIKE if kind in alike), {kind})
    line = text.rpartition("\n")[2].strip()
    printed = [each for each in (line, text) if each] if kind is str else [*_values_ending(line)]
    yield from ((each, "print") for each in printed if type(each) in kinds)
    if call.record.after and type(call.after[0]) in kinds & {list, set, dict}:
        yield call.after[0], "argument"
    if kind in (list, tuple) and text.splitlines() == [str(item).strip() for item in call.expected]:
        yield call.expected, "print"


def _values_ending(line: str) -> Iterator[Any]:
    """Yield each literal that the line ends with, after any label, longest first."""
    for start in re.finditer(r"^|(?<=[\s:=])(?=\S)", line[:MAX_LINE]):
        text = line[start.start() :]
        is_spaced_numbers = text.replace(" ", "").isdigit()
        with suppress(*CANNOT_COMPILE, TypeError):
            [statement] = parsed(text.replace(" ", ",") if is_spaced_numbers else text).body
            if isinstance(statement, ast.Expr):
                yield deserialise(serialise(ast.literal_eval(statement.value)))
