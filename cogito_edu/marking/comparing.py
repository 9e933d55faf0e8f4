"""Comparing what a student's code did with what the solution did."""

import cmath
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from numbers import Number
from statistics import median
from typing import Any

from cogito_edu.marking.calls import Call, Difference
from cogito_edu.running.messages import END_OF_STEP, PROMPT, TYPED
from cogito_edu.running.serialising import Opaque, deserialise

Same = Callable[[Any, Any], object]
Output = Sequence[tuple[str, str]]

ASPECTS = "returned", "printed", "arguments", "files", "raised"  # the last is an error's message
RETURNED, PRINTED, ARGUMENTS, FILES, RAISED = ASPECTS
ANY_ORDER, EXACTLY, NUMBERS, TRUTH = "any order", "exactly", "numbers", "truth"
# Each name that `same=` takes, and what feedback says of it after the right answer.
MODES = {ANY_ORDER: "in any order", EXACTLY: "", NUMBERS: "", TRUTH: ""}
DATA = "data"  # in a JSON file
MESSAGE = "message"  # of an error of the right class
STEPS = "steps"  # the values of steps, which a script can have although it returns nothing

_CLOSE = 1e-9  # the relative difference at which floats are still the same
_FAR_LARGER = 1_000  # than 1. Rounding errors of such answers can pass `_CLOSE`.
_WITH_NO_PRINTED_PROMPTS = 3  # of the readings. A solution has all its prompts inside `input()`.
_COLLECTIONS = (list, tuple, set, frozenset)
# A dash after a word or a number is a hyphen, and no minus sign.
_NUMBER = re.compile(r"((?:(?<![\w)])-)?\d{1,30}(?:\.\d{1,30})?(?:e[-+]\d{1,3})?)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")  # a comma that may group digits, or part numbers


@dataclass(frozen=True)
class Comparison:
    """An exercise's `compare=`, `same=` and `tolerance=`. Each method takes the student's first."""

    aspects: tuple[str, ...] = (RETURNED,)
    same: str | Same = ""
    tolerance: float | None = None
    scale: float = 1.0  # of the exercise's answers, which says how small a float is as good as 0

    def judge(self, call: Call, errors_must_match: bool = True) -> None:
        """Note on the call how it first differs from its reference, or that it failed."""
        call.failure = call.difference = None
        has_outcomes = call.record.failure or call.reference.record.failure or call.case.steps
        if not (self.aspects or has_outcomes):
            return
        steps = zip(call.outcomes, call.reference.outcomes, strict=False)
        for number, ((value, failure), (expected, right_error)) in enumerate(steps, 1):
            if right_error and errors_must_match:
                if not (failure and failure.declared) or failure.declared != right_error.declared:
                    call.failure = failure
                    call.difference = Difference(RAISED, deserialise(value), right_error.declared)
                elif RAISED in self.aspects and not self.texts(failure.text, right_error.text):
                    call.difference = Difference(MESSAGE, failure.text, right_error.text, failure)
            elif failure and (errors_must_match or not failure.declared):
                call.failure = failure
            elif RETURNED in self.aspects or (STEPS in self.aspects and call.case.steps):
                pair = (deserialise(value), deserialise(expected))
                pair = pair if call.case.steps else (call.value, call.expected)
                call.difference = None if self.values(*pair) else Difference(RETURNED, *pair)
            if call.failure or call.difference:
                call.steps_needed = min(number, len(call.case.steps))
                return
        call.failure = call.record.failure if len(call.outcomes) > number else None
        if self.aspects != (RETURNED,) or call.case.steps:
            call.difference = next(self._side_effects(call, call.reference), None)

    def _side_effects(self, call: Call, right: Call) -> Iterator[Difference]:
        """Yield the differences in the output, the arguments and the files."""
        # As in a doctest, what the solution prints in a step is part of that step's answer.
        if PRINTED in self.aspects or (self.aspects and call.case.steps and right.printed):
            yield from self._in_the_output(call, right)
        pairs = zip(call.after, right.after, strict=False) if ARGUMENTS in self.aspects else ()
        for place, pair in enumerate(pairs):
            if not self.values(*pair):
                yield Difference(ARGUMENTS, *pair, place)
        for name in sorted({*right.files, *call.case.files}) if FILES in self.aspects else ():
            text, wanted = call.files.get(name), right.files.get(name)
            if text == wanted:
                continue
            if data := self._as_json(name, text, wanted):
                if not self.values(*data):
                    yield Difference(DATA, *data, name)
            elif text is None or wanted is None or not self.texts(text, wanted):
                yield Difference(FILES, text, wanted, name)

    def _as_json(self, name: str, *texts: Any) -> tuple[Any, Any] | None:
        """Parse both versions of a JSON file, whose layout does not count unless `same` says so."""
        if name.endswith(".json") and self.same != EXACTLY and not callable(self.same):
            with suppress(RecursionError, TypeError, ValueError):
                data, wanted = map(json.loads, texts)
                return data, wanted
        return None

    def _in_the_output(self, call: Call, right: Call) -> Iterator[Difference]:
        """Yield the difference in the output. Of steps, it takes the fewest that show it."""
        if self._same_output(call.output, right.output):
            return
        pairs = list(
            zip(_after_each_step(call.output), _after_each_step(right.output), strict=False)
        )
        steps = next((n for n, pair in enumerate(pairs, 1) if not self._same_output(*pair)), 0)
        call.steps_needed = steps or call.steps_needed
        outputs = pairs[steps - 1] if steps else (call.output, right.output)
        text, expected = (next(self._readings(output)) for output in outputs)
        yield Difference(PRINTED, text, expected)

    def _same_output(self, output: Output, expected: Output) -> bool:
        wanted = [*islice(self._readings(expected), _WITH_NO_PRINTED_PROMPTS)]
        return any(self.texts(text, each) for text in self._readings(output) for each in wanted)

    def _readings(self, output: Output) -> Iterator[str]:
        """Yield the printed text, for each way to split the screen into prompts and printing."""
        left_out = () if self.same == EXACTLY else (PROMPT, TYPED)
        yield "".join(text for location, text in output if location not in left_out)
        if left_out and any(location == PROMPT for location, _ in output):
            for has_printed_prompts, keeps_whole_lines in product((False, True), repeat=2):
                yield _without_prompts(output, has_printed_prompts, keeps_whole_lines)

    def leeway(self, expected: Any) -> str:
        """Say how an answer may differ from `expected`, or return ""."""
        if self.tolerance and numbers_in(repr(expected)):
            return f"to within {self.tolerance:g}"
        items = expected if type(expected) is list else ()
        if self.same == ANY_ORDER and any(isinstance(item, list | tuple) for item in items):
            return "with only its outer items in any order"
        return "" if callable(self.same) else MODES.get(self.same, "")

    def texts(self, text: str, expected: str) -> bool:
        if self.same == NUMBERS:
            pairs = (text, expected), (_THOUSANDS.sub("", text), _THOUSANDS.sub("", expected))
            return any(self._equal(*map(numbers_in, pair)) for pair in pairs)
        lines, wanted = self.lines(text), self.lines(expected)
        if callable(self.same):
            return self.values("\n".join(lines), "\n".join(wanted))
        if self.same == ANY_ORDER:
            return lines == wanted or _in_any_order(lines, wanted, self.same_line)
        return len(lines) == len(wanted) and all(map(self.same_line, lines, wanted))

    def lines(self, text: str) -> list[str]:
        if self.same == EXACTLY:
            return text.splitlines(keepends=True)
        return [line.rstrip() for line in text.rstrip().splitlines()]

    def same_line(self, line: str, expected: str) -> bool:
        if line == expected or self.tolerance is None:
            return line == expected
        has_the_words = _NUMBER.split(line)[::2] == _NUMBER.split(expected)[::2]
        return has_the_words and self._equal(numbers_in(line), numbers_in(expected))

    def values(self, value: Any, expected: Any) -> bool:
        if callable(self.same):
            with suppress(Exception):
                return bool(self.same(value, expected))
            return False
        if self.same == TRUTH:
            return not isinstance(value, Opaque | str) and bool(value) == bool(expected)
        if self.same == NUMBERS and type(value) is type(expected) is str:
            return self.texts(value, expected)
        is_collections = isinstance(value, _COLLECTIONS) and isinstance(expected, _COLLECTIONS)
        if self.same == ANY_ORDER and is_collections:
            with suppress(TypeError):
                if self._equal(sorted(value), sorted(expected)):
                    return True
            return _in_any_order(value, expected, self._equal)
        return self._equal(value, expected)

    def _equal(self, value: Any, expected: Any) -> bool:
        """Like `==`, but lists equal tuples, numbers may be close, and `1` will do for `True`."""
        if self.same == EXACTLY and type(value) is not type(expected):
            return False
        if isinstance(expected, list | tuple):
            is_as_long = isinstance(value, list | tuple) and len(value) == len(expected)
            return is_as_long and all(map(self._equal, value, expected))
        if isinstance(expected, dict):
            keys = list if self.same == EXACTLY else set
            has_the_keys = isinstance(value, dict) and keys(value) == keys(expected)
            return has_the_keys and all(self._equal(value[key], expected[key]) for key in expected)
        if isinstance(expected, set | frozenset) and isinstance(value, set | frozenset):
            return _in_any_order(value - expected, expected - value, self._equal)
        if isinstance(expected, Opaque) and expected.is_blank:  # then their `__repr__` is free
            return isinstance(value, Opaque) and value.kind == expected.kind
        if type(value) is bool and type(expected) is not bool:
            return False
        if type(value) is type(expected) is int and self.tolerance is None:
            return bool(value == expected)
        if isinstance(value, Number) and isinstance(expected, Number):
            return self._close(value, expected)
        return bool(value == expected)

    def _close(self, number: Any, expected: Any) -> bool:
        is_inexact = not {type(number), type(expected)}.isdisjoint((float, complex))
        with suppress(ArithmeticError, ValueError):
            if number == expected or (cmath.isnan(number) and cmath.isnan(expected)):
                return True
            if self.tolerance is not None and type(expected) is not bool:
                return abs(complex(number) - complex(expected)) <= self.tolerance * (1 + _CLOSE)
            return is_inexact and cmath.isclose(number, expected, abs_tol=_CLOSE * self.scale)
        return False


def _without_prompts(output: Output, has_printed_prompts: bool, keeps_whole_lines: bool) -> str:
    """Drop the prompts. One may be printed before a bare `input()`, or span several lines."""
    text, is_waiting = "", False
    for location, piece in output:
        if location == PROMPT and has_printed_prompts and not piece:
            text = text[: text.rfind("\n") + 1]
        elif location == PROMPT and keeps_whole_lines:
            text += piece[: piece.rfind("\n") + 1]
        elif location not in (PROMPT, TYPED):
            # At the end of input nobody presses Enter, so many programs end that line themselves.
            text += piece.removeprefix("\n") if is_waiting else piece
        is_waiting = location == PROMPT
    return text


def _after_each_step(output: Output) -> list[Output]:
    return [output[:place] for place, (location, _) in enumerate(output) if location == END_OF_STEP]


def numbers_in(text: str) -> list[float]:
    return [
        int(each) if each.lstrip("-").isdigit() else float(each) for each in _NUMBER.findall(text)
    ]


def scale_of(answers: Iterable[Any]) -> float:
    """The typical size of the floats: 1, unless all are smaller or most are far larger."""
    sizes = [abs(each) for each in _floats(list(answers)) if each and cmath.isfinite(each)]
    return min(max(sizes), max(1.0, median(sizes) / _FAR_LARGER)) if sizes else 1.0


def _floats(value: Any) -> Iterator[float]:
    if type(value) is float:
        yield value
    elif isinstance(value, list | dict):  # as `serialise` leaves every collection
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats(item)


def _in_any_order(items: Iterable[Any], expected: Iterable[Any], same: Same) -> bool:
    """Do both hold the same items, each equally often?"""
    unmatched = list(items)
    for wanted in expected:
        place = next((n for n, item in enumerate(unmatched) if same(item, wanted)), None)
        if place is None:
            return False
        del unmatched[place]
    return not unmatched
