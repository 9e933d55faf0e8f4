"""An answer that was printed, or left in the argument, instead of being returned."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cogito_edu.marking.calls import Call, Calls
from cogito_edu.running.plain import plain, restored
from cogito_edu.running.source import CANNOT_COMPILE, parsed

_ALIKE = ({list, tuple, set}, {int, float})


def take_other_answer(call: Call, kind: type) -> None:
    """Make that the call's value, if there is one of the right kind."""
    kinds = next((alike for alike in _ALIKE if kind in alike), {kind})
    line = call.printed.strip().rpartition("\n")[2].strip()
    printed = [line] * bool(line) if kind is str else list(_values_ending(line))
    if values := [each for each in printed if type(each) in kinds]:
        call.value, call.verb = values[0], "printed"
    elif call.after and type(call.after[0]) in kinds & {list, set, dict}:
        call.value, call.verb = call.after[0], "returned `None`, and changed its argument to"


def may_print_it_in_words(calls: Calls) -> bool:
    """Does it return nothing at all, and print one thing for each of the right answers?"""
    pairs = {(call.printed, repr(call.expected)) for call in calls}
    texts, answers = {text for text, _ in pairs}, {answer for _, answer in pairs}
    return all(call.value is None for call in calls) and 1 < len(texts) == len(answers) == len(
        pairs
    )


def _values_ending(line: str) -> Iterator[Any]:
    """What is left of the line once a label is taken off it, longest first."""
    for start in re.finditer(r"^|(?<=[\s:=])(?=\S)", line[:200]):
        text = line[start.start() :]
        with suppress(*CANNOT_COMPILE, TypeError):
            [statement] = parsed(
                text.replace(" ", ",") if text.replace(" ", "").isdigit() else text
            ).body
            if isinstance(statement, ast.Expr):
                yield restored(plain(ast.literal_eval(statement.value)))
