from collections.abc import Callable
from random import Random
from typing import Any

from cogito_edu import Call, Calls

from .is_final import FINAL
from .piles import CARDS, EXAMPLE, cut_into, exercise, stub, with_few_piles

HALVES = [CARDS // 2 + 0.5, CARDS - CARDS // 2 - 0.5]
ONE_TOO_MANY = [EXAMPLE[0] + 1, *EXAMPLE[1:]]
SHORT_LISTS = 60  # valid ones, which balance the many invalid cases
SOME = 0.2  # of the valid lists and of the others. An answer that gets fewer right is a guess.


def draw_cases(rng: Random) -> list[tuple[list[Any]]]:
    """List the edge cases, and then good and bad lists of every length."""
    cases: list[Any] = [cut_into(6, rng), [CARDS - 1], [CARDS + 1], [CARDS, 0], [CARDS + 1, -1]]
    cases += [HALVES, [], EXAMPLE, FINAL, [0, CARDS], [-1, CARDS + 1]]
    cases += [[1] * (CARDS - 1), [1] * (CARDS + 1), [1] * CARDS, [CARDS - 1, 0]]
    cases.append([(CARDS - 5) // 2, 2.5, 2.5, (CARDS - 4) // 2])
    for count in range(1, CARDS):
        cases += [cut_into(count, rng, total) for total in (CARDS, CARDS - 1, CARDS + 1)]
        for bad in (0, -1, -rng.randint(2, 9)):
            piles = cut_into(count, rng, CARDS - bad)
            place = (0, count, rng.randint(0, count))[rng.randrange(3)]
            cases.append([*piles[:place], bad, *piles[place:]])
    return [(piles,) for piles in cases + with_few_piles()[:SHORT_LISTS]]


@exercise(
    cases=draw_cases,
    same="truth",
    starter=stub(
        "is_valid(piles)",
        f"Return True if the piles are positive whole numbers that total {CARDS}.",
    ),
    title="What is always true",
    lesson="05-iteration",
    hints=[
        "There are two questions: one about all the piles together, one about each pile alone.",
        "One bad pile is enough to answer `False`. You know `True` only after seeing them all.",
    ],
)
def is_valid(piles: list[float]) -> bool:
    """Whatever happens in the game, two things stay true: every pile holds a positive whole number
    of cards, and there are {{ CARDS }} cards in all. Write `is_valid(piles)`, which returns `True`
    if both hold and `False` if not. You can use it later to catch your own mistakes.

    | Call | Returns | Because |
    |---|---|---|
    | `is_valid({{ EXAMPLE }})` | `True` | |
    | `is_valid({{ ONE_TOO_MANY }})` | `False` | that is {{ CARDS + 1 }} cards |
    | `is_valid({{ [*EXAMPLE[:2], 0, *EXAMPLE[2:]] }})` | `False` | one pile is empty |
    | `is_valid({{ HALVES }})` | `False` | cards are not cut in half |

    A number is whole if nothing is left over when you divide it by 1: `size % 1 == 0`.
    """
    return sum(piles) == CARDS and all(size > 0 and size % 1 == 0 for size in piles)


def is_off_total(call: Call) -> bool:
    return bool(sum(call.arguments[0]) != CARDS)


def has_no_cards_in_a_pile(call: Call) -> bool:
    return any(size <= 0 for size in call.arguments[0])


def has_a_fraction(call: Call) -> bool:
    return any(size % 1 for size in call.arguments[0])


def is_right_where(calls: Calls, condition: Callable[[Call], object]) -> bool:
    """Is it right on all such lists, and not by giving nearly every list the same answer?"""
    if not calls.wrong:
        return True
    valid, invalid = calls.where(lambda c: c.expected), calls.where(lambda c: not c.expected)
    return calls.where(condition).share() == 1 and min(valid.share(), invalid.share()) > SOME


@is_valid.criterion(2)
def accepts(calls: Calls) -> bool:
    """It accepts every valid position, without accepting everything."""
    return is_right_where(calls, lambda call: call.expected)


@is_valid.criterion(3)
def totals(calls: Calls) -> bool:
    """It refuses a wrong total, and no piles at all."""
    return is_right_where(calls, is_off_total)


@is_valid.criterion(3)
def sizes(calls: Calls) -> bool:
    """It refuses an empty or a negative pile, wherever that lies."""
    return is_right_where(calls, has_no_cards_in_a_pile)


@is_valid.criterion(2)
def fractions(calls: Calls) -> bool:
    """It refuses parts of a card."""
    return is_right_where(calls, has_a_fraction)


@is_valid.mistake_test("Which line could give the other answer? Is it ever reached?")
def same_answer_always(calls: Calls) -> bool:
    """It gave the same answer for every list that was tried."""
    first = calls[0].value
    return first is not None and calls.share(lambda c: c.value == first and not c.error) == 1


@is_valid.mistake("A single bad pile must make the answer `False`, even if the total is right.")
def checks_only_the_total(piles: list[float]) -> bool:
    """Every list that totals {{ CARDS }} was accepted, whatever its piles were."""
    return sum(piles) == CARDS


@is_valid.mistake_test("Which comparison tells 0 from 1?")
def allows_empty_piles(calls: Calls) -> bool:
    """A pile of 0 gets through, but a positive number is more than 0."""
    return calls.wrong.share(lambda call: call.value and 0 in call.arguments[0]) == 1


@is_valid.mistake_test("Which comparison refuses both 0 and -1?")
def allows_negative_piles(calls: Calls) -> bool:
    """A negative pile gets through."""
    return calls.wrong.share(lambda call: call.value and min(call.arguments[0], default=0) < 0) == 1


@is_valid.mistake_test("Try `22.5 % 1` and `22 % 1` in a cell.")
def allows_fractions(calls: Calls) -> bool:
    """A pile that is not a whole number gets through."""
    return calls.wrong.share(lambda call: call.value and has_a_fraction(call)) == 1


@is_valid.mistake_test(f"The number of cards must be neither more nor less than {CARDS}.")
def allows_a_wrong_total(calls: Calls) -> bool:
    """These piles do not total {{ CARDS }}."""
    return calls.wrong.share(lambda call: call.value and is_off_total(call)) == 1
