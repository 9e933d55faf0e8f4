"""Lesson 4: lists, comparisons and functions."""

from functools import partial
from random import Random

import cogito_edu
from cogito_edu import Calls

from .tasks import FROM_THE_TOP, RETURN_LAST, some_piles, used_too_early

exercise = partial(cogito_edu.exercise, lesson="04-lists-and-functions")


@exercise(
    cases=some_piles,
    hints=["A variable must get its value before another line can use it.", RETURN_LAST],
)
def mean_size(piles: list[int]) -> float:
    """Write `mean_size(piles)`, which returns the number of cards divided by the number of
    piles.
    """
    return sum(piles) / len(piles)


@mean_size.mistake("The cards come before the `/`, and the piles after it.")
def divides_the_wrong_way(piles: list[int]) -> float:
    """It divides the number of piles by the number of cards."""
    return len(piles) / sum(piles)


mean_size.mistake_test(FROM_THE_TOP)(used_too_early)


@exercise(
    cases=lambda _: [(size,) for size in range(1, 15)],
    hints=[
        "Each of the two questions is a comparison about `size`.",
        "`==` asks if two values are equal, and `>` if the first is larger.",
    ],
)
def pile_kind(size: int) -> str:
    """Write `pile_kind(size)`. It returns `"vanishing"` for a pile of one card, `"tall"` for a pile
    of more than 9, and `"ordinary"` for any other.
    """
    return "vanishing" if size == 1 else "tall" if size > 9 else "ordinary"


@pile_kind.mistake("`>=` means at least, and `>` means more than.")
def nine_is_tall(size: int) -> str:
    """A pile of exactly 9 is not more than 9."""
    return "tall" if size == 9 else str(pile_kind(size))


@exercise(
    cases=some_piles,
    hints=["The first item has index `0`. A negative index counts from the other end."],
)
def both_ends(piles: list[int]) -> int:
    """Write `both_ends(piles)`, which returns the size of the first pile plus that of the last."""
    return piles[0] + piles[-1]


@both_ends.mistake(
    "A list of three items has the indexes 0, 1 and 2.",
    "The last item is at `len(piles) - 1`, or just at `-1`.",
)
def past_the_end(piles: list[int]) -> int:
    """It fails with a list of any length."""
    return piles[len(piles)]


@both_ends.mistake("An index goes between square brackets, as in `piles[0]`.")
def adds_the_index(piles: list[int]) -> int:
    """It adds the last pile's index, not its size."""
    return piles[0] + len(piles) - 1


def pairs_of_positions(rng: Random) -> list[tuple[list[int], list[int]]]:
    alike = [([1, 2], [2, 1]), ([1, 2], [1, 2])]
    unlike = [([1, 3], [2, 2]), ([1, 1, 2], [1, 2, 2]), ([2], [3]), ([1, 3, 4, 8], [1, 2, 5, 8])]
    shuffled = [(piles, rng.sample(piles, len(piles))) for (piles,) in some_piles(rng) if piles[1:]]
    return [*alike, *unlike, ([2], [2, 2]), *shuffled]


@exercise(
    cases=pairs_of_positions,
    hints=[
        "Lists that hold the same piles are equal once both are in one fixed order.",
        "A comparison is `True` or `False` already, so you can return it as it is.",
    ],
)
def same_piles(one: list[int], other: list[int]) -> bool:
    """Write `same_piles(one, other)`. It returns `True` if the two lists hold the same piles in any
    order, and `False` if not.
    """
    return sorted(one) == sorted(other)


@same_piles.mistake("Put both lists in the same order before you compare them.")
def order_matters(one: list[int], other: list[int]) -> bool:
    """It says `True` only when the order is the same too."""
    return one == other


@same_piles.mistake(
    "Print the two things that you compare. Are they what you meant?",
    "`piles.sort()` hands back `None`, and `sorted(piles)` hands back a list.",
)
def always_true(one: list[int], other: list[int]) -> bool:
    """It says `True` whatever the piles are."""
    return True


@same_piles.mistake("Different piles can hold the same number of cards.")
def only_the_total(one: list[int], other: list[int]) -> bool:
    """It says `True` whenever the totals are equal."""
    return sum(one) == sum(other)


def splits(rng: Random) -> list[tuple[list[int], int]]:
    tall_enough = (piles for (piles,) in some_piles(rng) if piles[0] > 2)
    return [(piles, rng.randint(1, piles[0] - 1)) for piles in tall_enough]


@exercise(
    cases=splits,
    hints=[
        "Set up: copy the list. Update: change its first item, and add an item. Then hand it back.",
        "`after.append(cards)` is a line of its own. It changes `after`, and hands nothing back.",
    ],
)
def split_first(piles: list[int], cards: int) -> list[int]:
    """Write `split_first(piles, cards)`. It takes that many cards off the first pile, puts them at
    the end as a new pile, and returns the new list. So `split_first([5, 1], 2)` returns
    `[3, 1, 2]`.
    """
    return [piles[0] - cards, *piles[1:], cards]


@split_first.mistake("`append` adds an item at the end.")
def no_new_pile(piles: list[int], cards: int) -> list[int]:
    """The cards that were taken are lost."""
    return [piles[0] - cards, *piles[1:]]


@split_first.mistake("Working out `after[0] - cards` changes nothing until you store it with `=`.")
def first_pile_unchanged(piles: list[int], cards: int) -> list[int]:
    """The first pile still has all its cards."""
    return [*piles, cards]


@split_first.remark
def changes_the_old_list(calls: Calls) -> bool:
    """It also changes the list that it was given, so the old position is lost. Work on a copy,
    `list(piles)`.
    """
    return any(call.after != call.arguments for call in calls)
