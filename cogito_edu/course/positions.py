"""Every position of 45 cards, and trying a student's function on them all.

Positions here are `bytes`, which lists and compares all 89,134 in a fraction of a second.
"""

import random
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from cogito_edu.bulgarian.rules import CARDS
from cogito_edu.course.errors import as_error
from cogito_edu.course.packing import Batch, in_batches, pack_answers, pack_table
from cogito_edu.course.runner import Halted
from cogito_edu.course.trial import Call, Trial
from cogito_edu.course.work import Work

EXAMPLE = [20, 5, 1, 9, 10]
FINAL = list(range(1, 10))
SHUFFLED = 2_000
FEW_PILES = 3


class Key(NamedTuple):
    """How to judge a sweep: the kind of answer, and the right one for a position."""

    answers: Literal["piles", "truth"]
    right: Callable[[bytes], bytes]


def on_every_position(
    work: Work, name: str, cases: list[list[int]], key: Key, judged: Callable[[Trial], Trial]
) -> Trial:
    """Try `cases` in detail, then sweep all positions and add the simplest that went wrong."""
    trial = judged(work.call(name, [[piles] for piles in cases]))
    if trial.was_cut_short or name in work.slow or _has_simple_failure(trial):
        return trial
    (batches, packed), right = _sweep(work.seed), _right_answers(work.seed, key)
    try:
        answers = work.sweep(name, packed, key.answers)
    except Halted as halt:
        return Trial([*trial, Call(name, None, error=as_error(halt))])
    if answers == right:
        return trial
    words = ("".join(each).split(" ")[:-1] for each in (answers, right))
    compared = zip(chain(*batches), *words, strict=False)
    missed = [piles for piles, got, wanted in compared if sorted(got) != sorted(wanted)]
    if not missed:
        return trial
    simplest = sorted(missed, key=len)[:20]
    again = judged(work.call(name, [[list(piles)] for piles in simplest]))
    ran_out_of_time = len(missed) == 1 and len(answers) < len(right)
    if not again.wrong and not ran_out_of_time:
        again[0].complaint = (
            "was right once and wrong another time. The same piles must always give the same "
            "answer: does it rely on chance, or on a variable that outlives the call?"
        )
    return Trial([*trial, *again])


@cache
def every_position() -> list[bytes]:
    """Fewest piles first, and the tallest pile first. Three times as fast as `partitions`."""

    @cache
    def up_to(total: int, tallest: int) -> list[bytes]:
        if total == 0:
            return [b""]
        return [
            first + rest
            for size in range(tallest, 0, -1)
            for first in [bytes([size])]
            for rest in up_to(total - size, min(size, total - size))
        ]

    positions = sorted(up_to(CARDS, CARDS), key=len)
    up_to.cache_clear()
    return positions


def with_few_piles() -> list[list[int]]:
    return [list(piles) for piles in every_position()[:300] if len(piles) <= FEW_PILES]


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


def _has_simple_failure(trial: Trial) -> bool:
    """No sweep can improve on this. A `None` may yet hide a right answer left in the argument."""
    return any(
        len(call.given) <= FEW_PILES and (call.value is not None or not call.changed_its_argument)
        for call in trial.wrong
    )


@lru_cache(maxsize=2)
def _right_answers(seed: int, key: Key) -> list[str]:
    return [pack_answers(map(key.right, batch)) for batch in _sweep(seed)[0]]


@lru_cache(maxsize=1)
def _sweep(seed: int) -> tuple[list[list[bytes]], list[Batch]]:
    """The shuffled positions come early, so that a slow answer still meets every kind.

    The others have their smallest pile first, which is the order that `sorted` is quickest on.
    """
    chance, everything = random.Random(seed), [piles[::-1] for piles in every_position()]
    near = [nearly_final(chance, number % 4) for number in range(SHUFFLED // 4)]
    lined_up = [sorted(piles, reverse=True) for piles in near]
    mixed = [chance.sample(each, len(each)) for each in chance.sample(everything, SHUFFLED // 2)]
    kinds = (sorted(map(bytes, kind), key=len) for kind in (near, lined_up, mixed))
    batches = list(in_batches(chain(everything[:300], *kinds, everything[300:])))
    return batches, list(map(pack_table, batches))
