"""What the practice tasks share."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cogito_edu import Calls

FROM_THE_TOP = "Move the line that gives this variable its value above the line that uses it."
RETURN_LAST = "`return` ends the function, so it is the last line."


def some_piles(rng: Random) -> list[tuple[list[int]]]:
    """List each single pile up to 10, and then random lists. Most are short, and easy to follow."""
    lengths = [2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6] * 5
    longer = [[rng.randint(1, 12) for _ in range(length)] for length in lengths]
    return [(piles,) for piles in [*([size] for size in range(1, 11)), *longer]]


def used_too_early(calls: Calls) -> bool:
    """Python runs the lines from the top down."""
    return isinstance(calls.simplest.error, UnboundLocalError)


def is_random(calls: Calls) -> bool:
    """Its answers change from call to call."""
    repeats = calls.where(lambda call: call.arguments == calls[-1].arguments)
    answers = {repr((call.value, call.printed)) for call in repeats}
    assert len(answers) > 1, f"It did the same in all {len(repeats)} calls, so it is not random."
    return True


def is_always_right(calls: Calls) -> bool:
    """Every call is right."""
    return not calls.wrong


def is_whole_numbers(value: Any) -> bool:
    return isinstance(value, Sequence) and value != "" and all(type(each) is int for each in value)
