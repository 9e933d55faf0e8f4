from random import Random
from typing import Any

from cogito_edu import exercise
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.comparing import same_truth
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.sets.positions import EXAMPLE, FINAL, cut_into, with_few_piles
from cogito_edu.sets.public import public


def draw_cases(chance: Random) -> list[list[Any]]:
    cases: list[Any] = [cut_into(6, chance), [44], [46], [45, 0], [46, -1], [22.5, 22.5], []]
    cases += [EXAMPLE, FINAL, [0, 45], [-1, 46], [1] * 44, [1] * 46, [1] * 45, [44, 0]]
    cases.append([20, 2.5, 2.5, 20])
    for count in range(1, 45):
        cases += [cut_into(count, chance, total) for total in (45, 44, 46)]
        for bad in (0, -1, -chance.randint(2, 9)):
            piles = cut_into(count, chance, 45 - bad)
            place = (0, count, chance.randint(0, count))[chance.randrange(3)]
            cases.append([*piles[:place], bad, *piles[place:]])
    return [[piles] for piles in cases + with_few_piles()[:60]]


@public("bulgarian.is_valid", "Return True if the piles are positive whole numbers that total 45.")
@exercise(
    cases=draw_cases,
    same=same_truth,
    title="What is always true",
    lesson="05-iteration",
    hints=[
        "There are two questions: one about all the piles together, one about each pile alone.",
        "One bad pile is enough to answer `False`. You know `True` only after seeing them all.",
    ],
)
def is_valid(piles: list[float]) -> bool:
    """Whatever happens in the game, two things stay true: every pile holds a positive whole number
    of cards, and there are 45 cards in all. Write `is_valid(piles)`, which returns `True` if
    both hold and `False` if not. You can use it later to catch your own mistakes.

    | Call | Returns | Because |
    |---|---|---|
    | `is_valid([20, 5, 1, 9, 10])` | `True` | |
    | `is_valid([19, 4, 8, 10, 5])` | `False` | that is 46 cards |
    | `is_valid([19, 4, 0, 8, 9, 5])` | `False` | one pile is empty |
    | `is_valid([22.5, 22.5])` | `False` | cards are not cut in half |

    A number is whole if nothing is left over when you divide it by 1: `size % 1 == 0`.
    """
    return sum(piles) == 45 and all(size > 0 and size % 1 == 0 for size in piles)


def trial(student: StudentCode) -> Calls:
    """Half a card is the least of the faults, so it is shown only when there is no other."""
    calls = is_valid.compared(student.call("is_valid", is_valid.cases(student.seed)))
    for call in calls.wrong.where(has_a_fraction):
        call.size = 100
    return calls


is_valid.trial = trial


def is_off_total(call: Call) -> bool:
    return bool(sum(call.given) != 45)


def has_no_cards_in_a_pile(call: Call) -> bool:
    return any(size <= 0 for size in call.given)


def has_a_fraction(call: Call) -> bool:
    return any(size % 1 for size in call.given)


def earns(calls: Calls, these: Calls) -> bool:
    """Right on all of `these`, and not by giving nearly every list the same answer."""
    valid, invalid = calls.where(lambda c: c.expected), calls.where(lambda c: not c.expected)
    return these.share_right == 1 and valid.share_right > 0.2 and invalid.share_right > 0.2


@is_valid.criterion(2)
def accepts(calls: Calls) -> bool:
    """It accepts every valid position, without accepting everything."""
    return earns(calls, calls.where(lambda call: call.expected))


@is_valid.criterion(3)
def totals(calls: Calls) -> bool:
    """It refuses a wrong total, and no piles at all."""
    return earns(calls, calls.where(is_off_total))


@is_valid.criterion(3)
def sizes(calls: Calls) -> bool:
    """It refuses an empty or a negative pile, wherever that lies."""
    return earns(calls, calls.where(has_no_cards_in_a_pile))


@is_valid.criterion(2)
def fractions(calls: Calls) -> bool:
    """It refuses parts of a card."""
    return earns(calls, calls.where(has_a_fraction))


@is_valid.symptom("Which line could give the other answer? Is it ever reached?")
def same_answer_always(calls: Calls) -> bool:
    """It gave the same answer for every list that was tried."""
    first = calls[0].value
    return first is not None and calls.share(lambda c: c.value == first and not c.failure) == 1


@is_valid.mistake("A single bad pile must make the answer `False`, even if the total is right.")
def checks_only_the_total(piles: list[float]) -> bool:
    """Every list that totals 45 was accepted, whatever its piles were."""
    return sum(piles) == 45


@is_valid.symptom("Which comparison tells 0 from 1?")
def allows_empty_piles(calls: Calls) -> bool:
    """A pile of 0 gets through, but a positive number is more than 0."""
    return calls.whenever_wrong(lambda call: call.value and 0 in call.given)


@is_valid.symptom("Which comparison refuses both 0 and -1?")
def allows_negative_piles(calls: Calls) -> bool:
    """A negative pile gets through."""
    return calls.whenever_wrong(lambda call: call.value and min(call.given, default=0) < 0)


@is_valid.symptom("Try `22.5 % 1` and `22 % 1` in a cell.")
def allows_fractions(calls: Calls) -> bool:
    """A pile that is not a whole number gets through."""
    return calls.whenever_wrong(lambda call: call.value and has_a_fraction(call))


@is_valid.symptom("The number of cards must be neither more nor less than 45.")
def allows_a_wrong_total(calls: Calls) -> bool:
    """These piles do not total 45."""
    return calls.whenever_wrong(lambda call: call.value and is_off_total(call))
