"""Every position of 45 cards, and trying a student's function on them all.

Positions here are `bytes`, which lists and compares all 89,134 in a fraction of a second.
"""

import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from heapq import nsmallest
from itertools import chain
from typing import Any, NamedTuple

from cogito_edu.bulgarian.rules import CARDS
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.packing import Table, checksum, packed, rows_in, tables_of
from cogito_edu.running.wire import Halted

EXAMPLE = [20, 5, 1, 9, 10]
FINAL = list(range(1, 10))
SHUFFLED = 2_000
FEW_PILES = 3

_AT_FIRST = 40
_NUMBERS = {int, float}
_SMALL_PILE = 3  # at which positions split into the fewest heads and tails


class Key(NamedTuple):
    """How to judge a sweep: the kind of answer, and the right one for a position."""

    answers: str  # "numbers" or "truth"
    right: Callable[[bytes], bytes]


def is_numbers(value: object) -> bool:
    return isinstance(value, (list, tuple)) and _NUMBERS.issuperset(map(type, value))


def same_piles(value: Any, piles: Iterable[int]) -> bool:
    return is_numbers(value) and sorted(value) == sorted(piles)


def on_every_position(exercise: Exercise, key: Key, student: StudentCode) -> Calls:
    """Try its cases in detail, then sweep all positions and add the simplest that went wrong.

    An answer that is just the solution's on the first cases is likely to be so on all. A brief
    sweep, which has the other cases too, shows that much sooner.
    """
    name, cases = exercise.name, exercise.cases(student.seed)
    tables, right = _sweep(exercise, key, student.seed)

    def is_over() -> bool:
        return calls.was_cut_short or name in student.slow

    calls = exercise.compared(student.call(name, cases[:_AT_FIRST]))
    if not is_over() and all(c.value == c.expected and c.verb == "returned" for c in calls):
        with suppress(Halted):
            sums = student.sweep(name, tables, key.answers, is_brief=True)
            if sums and sums == [*map(checksum, right[: len(sums)])]:
                if len(sums) < len(right):
                    student.slow.add(name)
                return calls
    if not is_over():
        calls += exercise.compared(student.call(name, cases[_AT_FIRST:]))
    has_simplest = any(len(call.given) <= FEW_PILES for call in calls.wrong)
    if is_over() or has_simplest or any(call.verb == "printed" for call in calls):
        return calls
    try:
        answers = student.sweep(name, tables, key.answers, is_brief=False)
    except Halted as halt:
        return Calls([*calls, Call(name, None, failure=halt.failure)])
    missed = [
        piles
        for table, got, wanted in zip(tables, answers, right, strict=False)
        if got != wanted
        for piles, one, other in zip(
            rows_in(table, bytes), got.split(" ")[:-1], wanted.split(" "), strict=False
        )
        if sorted(one) != sorted(other)
    ]
    simplest = nsmallest(20, missed, key=lambda piles: (len(piles), -max(piles)))
    again = exercise.compared(student.call(name, [[list(piles)] for piles in simplest]))
    ran_out_of_time = len(answers) < len(right) and len(missed) < 2
    if ran_out_of_time and not again.wrong:
        student.slow.add(name)
    elif again and not again.wrong:
        again[0].complaint = "Another time, the same piles got another answer."
    return Calls([*calls, *again])


@cache
def every_position() -> list[Table]:
    """Its small piles, then its large ones: that is the order that `sorted` is quickest on."""

    @cache
    def splits(total: int, least: int, most: int) -> list[bytes]:
        if total == 0:
            return [b""]
        sizes = range(least, min(most, total) + 1)
        return [bytes([size]) + rest for size in sizes for rest in splits(total - size, size, most)]

    return [
        table
        for total in range(CARDS + 1)
        if (large := splits(CARDS - total, _SMALL_PILE + 1, CARDS))
        for table in tables_of(splits(total, 1, _SMALL_PILE), large)
    ]


@cache
def typical_positions() -> list[list[int]]:
    """A fair sample of them all. Most have over ten piles, unlike the deals that people make."""
    return list(map(list, _listed()[1_000::2_000]))


def with_few_piles() -> list[list[int]]:
    """Fewest piles first, and the tallest pile first."""
    threes = ([a, b, CARDS - a - b] for a in range(CARDS, 0, -1) for b in range(a, -1, -1))
    return sorted((list(filter(None, p)) for p in threes if 0 <= p[2] <= p[1]), key=len)


def cut_into(count: int, chance: random.Random, total: int = CARDS) -> list[int]:
    """So many piles, of random sizes and in random order."""
    cuts = [0, *sorted(chance.sample(range(1, total), count - 1)), total]
    return [cuts[pile + 1] - cuts[pile] for pile in range(count)]


def nearly_final(chance: random.Random, moves: int) -> list[int]:
    """The final position with up to so many cards moved, in random order."""
    piles = [*FINAL, 0]
    for _ in range(moves):
        piles[chance.choice([place for place, size in enumerate(piles) if size])] -= 1
        piles[chance.randrange(len(piles))] += 1
    chance.shuffle(piles)
    return [size for size in piles if size]


@cache
def _listed() -> list[bytes]:
    return [piles for table in every_position() for piles in rows_in(table, bytes)]


@lru_cache(maxsize=2)
def _sweep(exercise: Exercise, key: Key, seed: int) -> tuple[list[Table], list[str]]:
    """The tables, and the right answers to each."""
    tables = [*tables_of([bytes(piles) for [piles] in exercise.cases(seed)]), *_tables(seed)]
    return tables, [packed(map(key.right, rows_in(table, bytes))) for table in tables]


@lru_cache(maxsize=1)
def _tables(seed: int) -> list[Table]:
    """The shuffled positions come early, so that a slow answer still meets every kind."""
    chance, everything = random.Random(seed), _listed()
    near = [nearly_final(chance, number % 4) for number in range(SHUFFLED // 4)]
    lined_up = [sorted(piles, reverse=True) for piles in near]
    mixed = [chance.sample(each, len(each)) for each in chance.sample(everything, SHUFFLED // 2)]
    kinds = (sorted(map(bytes, kind), key=len) for kind in (near, lined_up, mixed))
    return [*tables_of(list(chain(*kinds))), *every_position()]
