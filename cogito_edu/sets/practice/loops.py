"""Lesson 5: counting, testing every item, building a list, and `while`."""

from functools import partial
from random import Random

import cogito_edu

from .tasks import FROM_THE_TOP, some_piles, used_too_early

exercise = partial(cogito_edu.exercise, lesson="05-iteration")
AFTER_THE_LOOP = "Line the `return` up with the `for`, so that it runs after the loop."
INDENTS = "The lines under `for` go four spaces further right, and the one under `if` four more."


@exercise(
    cases=some_piles,
    hints=["Set up before the loop, update inside it, and hand back after it.", INDENTS],
)
def count_even(piles: list[int]) -> int:
    """Write `count_even(piles)`, which returns how many piles hold an even number of cards."""
    return sum(size % 2 == 0 for size in piles)


count_even.mistake_test(FROM_THE_TOP, INDENTS)(used_too_early)


@count_even.mistake(AFTER_THE_LOOP)
def stops_at_an_even_pile(piles: list[int]) -> int | None:
    """It returns only when it meets an even pile, and then at once."""
    return 1 if any(size % 2 == 0 for size in piles) else None


@count_even.mistake(AFTER_THE_LOOP)
def only_the_first_pile(piles: list[int]) -> int:
    """Its answer depends on the first pile alone."""
    return int(piles[0] % 2 == 0)


@count_even.mistake(
    "A line inside the loop runs in every turn. How many times should `count = 0` run?"
)
def only_the_last_pile(piles: list[int]) -> int:
    """Its answer depends on the last pile alone."""
    return int(piles[-1] % 2 == 0)


@exercise(
    cases=some_piles,
    hints=[
        "The new list starts with nothing in it, as it does in `doubled`.",
        "In each turn, `size` holds one pile. Ask about that pile, and append that pile.",
    ],
)
def only_tall(piles: list[int]) -> list[int]:
    """Write `only_tall(piles)`, which returns a new list of the piles with more than 5 cards."""
    return [size for size in piles if size > 5]


@only_tall.mistake("`>=` means at least, and `>` means more than.")
def keeps_a_five(piles: list[int]) -> list[int]:
    """A pile of exactly 5 is not more than 5."""
    return [size for size in piles if size >= 5]


@only_tall.mistake("The `if` should be true for the piles that stay.")
def keeps_the_short_ones(piles: list[int]) -> list[int]:
    """It keeps just the piles that should be left out."""
    return [size for size in piles if size <= 5]


def mostly_tall(rng: Random) -> list[tuple[list[int]]]:
    edges = [[6, 5], [5, 6], [6, 7], [8, 2, 6], [7, 9, 6], [6, 8, 7, 1]]
    return [(piles,) for piles in edges] + some_piles(rng)


@exercise(
    cases=mostly_tall,
    hints=["One short pile is enough to say no. You can say yes only after seeing them all."],
)
def all_tall(piles: list[int]) -> bool:
    """Write `all_tall(piles)`. It returns `True` if every pile has more than 5 cards, and `False`
    if not.
    """
    return min(piles) > 5


@all_tall.mistake("Line `return True` up with the `for`, so that it runs after the loop.")
def decided_by_the_first(piles: list[int]) -> bool:
    """Its answer depends on the first pile alone."""
    return piles[0] > 5


@all_tall.mistake("One tall pile settles nothing, but one short pile does.")
def one_is_enough(piles: list[int]) -> bool:
    """It says `True` if any pile is tall."""
    return max(piles) > 5


def with_single_cards(rng: Random) -> list[tuple[list[int]]]:
    return [([1, 1, 8],), ([6, 1, 1],), ([5, 1, 8],), *some_piles(rng)]


@exercise(
    cases=with_single_cards,
    hints=[
        "Set up an empty list before the loop, and hand it back after the loop.",
        "Update: work out half of this pile. If that is more than 0, append it.",
    ],
)
def halved(piles: list[int]) -> list[int]:
    """Write `halved(piles)`. It returns a new list in which each pile is halved with `//`, and a
    pile that becomes 0 is left out. So `halved([5, 1, 8])` returns `[2, 4]`.
    """
    return [size // 2 for size in piles if size > 1]


@halved.mistake("Half of 1 is 0. Append a half only if that half is more than 0.")
def keeps_empty_piles(piles: list[int]) -> list[int]:
    """A pile of 0 is still in the list."""
    return [size // 2 for size in piles]


@halved.mistake("`5 / 2` is 2.5, and `5 // 2` is 2.")
def cuts_a_card(piles: list[int]) -> list[float]:
    """It leaves half a card."""
    return [size / 2 for size in piles if size > 1]


@halved.mistake("Append the half, not the old size.")
def halves_nothing(piles: list[int]) -> list[int]:
    """The right piles stay, but they keep all their cards."""
    return [size for size in piles if size > 1]


@exercise(
    cases=lambda _: [(size,) for size in [2, 1, *range(3, 21), 45]],
    hints=["Look for the three parts of a loop: set up, update, hand back."],
)
def halvings(size: int) -> int:
    """Write `halvings(size)`. It returns how many times a pile must be halved with `//` until one
    card is left. For 20 that is 4: 10, 5, 2, 1.
    """
    return size.bit_length() - 1


@halvings.mistake("Which of a loop's three parts is missing?", "Start the count before the loop.")
def never_set_up(size: int) -> int:
    """It fails with a pile of any size."""
    raise UnboundLocalError


@halvings.mistake("How many halvings have been done before the loop begins?")
def starts_at_one(size: int) -> int:
    """The count is always one too many."""
    return size.bit_length()


@exercise(
    cases=lambda _: [(size, goal) for goal in (20, 45, 8, 3) for size in (3, 1, 2, 5, 8)],
    hints=[
        "When should it go on? That question stands after `while`.",
        "Update two things in each turn: the size, and a count that you set up before the loop.",
    ],
)
def doublings(size: int, goal: int) -> int:
    """Write `doublings(size, goal)`. It returns how many times a pile must be doubled until it
    has at least `goal` cards. So `doublings(3, 20)` returns 3, for 6, 12, 24.
    """
    return next(count for count in range(goal) if size * 2**count >= goal)


@doublings.mistake("A pile of exactly `goal` cards is large enough. Is your question false then?")
def goes_past_the_goal(size: int, goal: int) -> int:
    """It doubles once more when the pile has exactly reached the goal."""
    return int(doublings(size, goal + 1))


@doublings.mistake("`if` asks once, and `while` asks again. A `return` inside a loop ends it too.")
def doubles_once(size: int, goal: int) -> int:
    """It never counts past 1."""
    return int(size < goal)


@doublings.mistake("Keep a count beside the size, and hand back the count.")
def returns_the_size(size: int, goal: int) -> int:
    """It returns the size of the pile at the end."""
    return int(size * 2 ** doublings(size, goal))
