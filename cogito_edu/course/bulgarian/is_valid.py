from random import Random
from typing import Any

from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import EXAMPLE, FINAL, cut_into, with_few_piles
from cogito_edu.course.trial import Call, Trial, same_truth
from cogito_edu.course.work import Work

STATEMENT = """
Whatever happens in the game, two things stay true: every pile holds a positive whole number of
cards, and there are 45 cards in all. Write `is_valid(piles)`, which returns `True` if both hold
and `False` if not. You can use it later to catch your own mistakes.

| Call | Returns | Because |
|---|---|---|
| `is_valid([20, 5, 1, 9, 10])` | `True` | |
| `is_valid([19, 4, 8, 10, 5])` | `False` | that is 46 cards |
| `is_valid([19, 4, 0, 8, 9, 5])` | `False` | one pile is empty |
| `is_valid([22.5, 22.5])` | `False` | cards are not cut in half |

A number is whole if nothing is left over when you divide it by 1: `size % 1 == 0`.
"""

STUB = '''def is_valid(piles):
    """Return True if the piles are positive whole numbers that total 45."""
    pass  # Replace this line with your code.'''


def right(piles: list[float]) -> bool:
    return sum(piles) == 45 and all(size > 0 and size % 1 == 0 for size in piles)


def draw_cases(chance: Random) -> list[list[Any]]:
    cases: list[Any] = [cut_into(6, chance), [44], [46], [45, 0], [46, -1], [22.5, 22.5], []]
    cases += [EXAMPLE, FINAL, [0, 45], [-1, 46], [1] * 44, [1] * 46, [1] * 45, [44, 0]]
    for count in range(1, 45):
        cases += [cut_into(count, chance, total) for total in (45, 44, 46)]
        for bad in (0, -1, -chance.randint(2, 9)):
            piles = cut_into(count, chance, 45 - bad)
            place = (0, count, chance.randint(0, count))[chance.randrange(3)]
            cases.append([*piles[:place], bad, *piles[place:]])
    return [[piles] for piles in cases + with_few_piles()[:60]]


def trial(work: Work) -> Trial:
    return work.call("is_valid", work.cases(draw_cases)).expect(right, same_truth)


exercise = Exercise(
    number=2,
    id="is_valid",
    title="What is always true",
    lesson="05-iteration",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "There are two questions: one about all the piles together, one about each pile alone.",
        "One bad pile is enough to answer `False`. You know `True` only after seeing them all.",
    ),
    stand_ins=(right,),
)


def is_off_total(call: Call) -> bool:
    return bool(sum(call.given) != 45)


def has_no_cards_in_a_pile(call: Call) -> bool:
    return any(size <= 0 for size in call.given)


def has_a_fraction(call: Call) -> bool:
    return any(size % 1 for size in call.given)


def earns(trial: Trial, these: Trial) -> bool:
    """Right on all of `these`, and not by giving nearly every list the same answer."""
    valid, invalid = trial.where(lambda c: c.expected), trial.where(lambda c: not c.expected)
    return these.share_right == 1 and valid.share_right > 0.5 and invalid.share_right > 0.2


@exercise.criterion(2)
def accepts(trial: Trial) -> bool:
    """It accepts every valid position, without accepting everything."""
    return earns(trial, trial.where(lambda call: call.expected))


@exercise.criterion(3)
def totals(trial: Trial) -> bool:
    """It refuses a wrong total, and no piles at all."""
    return earns(trial, trial.where(is_off_total))


@exercise.criterion(3)
def sizes(trial: Trial) -> bool:
    """It refuses an empty or a negative pile, wherever that lies."""
    return earns(trial, trial.where(has_no_cards_in_a_pile))


@exercise.criterion(2)
def fractions(trial: Trial) -> bool:
    """It refuses parts of a card."""
    return earns(trial, trial.where(has_a_fraction))


@exercise.mistake("Which line could give the other answer? Is it ever reached?")
def same_answer_always(trial: Trial) -> bool:
    """It gives the same answer whatever the piles are."""
    return (
        len(trial) > 1
        and trial.share(lambda call: call.value == trial[0].value) == 1
        and (not trial.simplest.error)
    )


@exercise.mistake(
    "A `return` ends the function at once, even in the middle of a loop.",
    "Which answer can you give after one pile, and which must wait until the loop is over?",
    lesson="05-iteration",
)
def returns_inside_the_loop(trial: Trial) -> bool:
    """It notices a bad pile only in the first place. Is there a `return` that ends the loop on
    its first turn?"""
    bad = trial.where(lambda call: has_no_cards_in_a_pile(call) and not is_off_total(call))
    first, later = bad.where(lambda c: c.given[0] < 0), bad.where(lambda c: c.given[0] > 0)
    return first.share_right == 1 and later.share(lambda call: call.value) == 1


@exercise.mistake("After the total, look at each pile in turn.")
def checks_only_the_total(trial: Trial) -> bool:
    """The total is right, but it never looks at the size of each pile."""
    return trial.share(lambda call: same_truth(call.value, not is_off_total(call))) == 1


@exercise.mistake("Which comparison tells 0 from 1?")
def allows_empty_piles(trial: Trial) -> bool:
    """A pile of 0 gets through, but a positive number is more than 0."""
    return bool(trial.simplest.value) and 0 in trial.simplest.given


@exercise.mistake("`!= 0` lets -1 through. Which comparison does not?")
def allows_negative_piles(trial: Trial) -> bool:
    """A negative pile gets through."""
    return bool(trial.simplest.value) and has_no_cards_in_a_pile(trial.simplest)


@exercise.mistake("Try `22.5 % 1` and `22 % 1` in a cell.")
def allows_fractions(trial: Trial) -> bool:
    """It does not check that each pile is a whole number."""
    return trial.whenever_wrong(lambda call: call.value and has_a_fraction(call))


@exercise.mistake("`sum(piles)` is the number of cards. It must be neither more nor less than 45.")
def allows_a_wrong_total(trial: Trial) -> bool:
    """These piles do not total 45."""
    return bool(trial.simplest.value) and is_off_total(trial.simplest)
