from random import Random

from cogito_edu import bulgarian
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.packing import NO, YES
from cogito_edu.course.positions import (
    EXAMPLE,
    FINAL,
    Key,
    cut_into,
    nearly_final,
    on_every_position,
    with_few_piles,
)
from cogito_edu.course.trial import Trial, same_piles, same_truth
from cogito_edu.course.work import Work

STATEMENT = """
The game ends when the piles hold 1, 2, 3, 4, 5, 6, 7, 8 and 9 cards, **in any order**. Write
`is_final(piles)`, which returns `True` for that position and `False` for every other. It is only
ever given valid piles of 45 cards.

| Call | Returns |
|---|---|
| `is_final([3, 1, 2, 9, 8, 7, 4, 5, 6])` | `True` |
| `is_final([20, 5, 1, 9, 10])` | `False` |
"""

STUB = '''def is_final(piles):
    """Return True if the piles are 1 to 9, in any order."""
    pass  # Replace this line with your code.'''


def right(piles: list[int]) -> bool:
    return bulgarian.is_final(piles)


def packed_is_final(piles: bytes) -> bytes:
    return bytes([YES if len(piles) == len(FINAL) and sorted(piles) == FINAL else NO])


def draw_cases(chance: Random) -> list[list[int]]:
    cases = [FINAL, cut_into(7, chance), [*FINAL[:7], 9, 8], [37] + [1] * 8, FINAL[::-1], [45]]
    cases += [[22, 23], [14, 15, 16], [7, 8, 9, 10, 11], [5, 6, 7, 8, 9, 10], [9] * 5, [5] * 9]
    cases += [EXAMPLE, *(FINAL[turn:] + FINAL[:turn] for turn in range(1, 9))]
    cases += [nearly_final(chance, number % 3) for number in range(60)]
    cases += [cut_into(count, chance) for count in (*range(4, 45, 2), *range(5, 14), *[9] * 10)]
    return cases + with_few_piles()


def trial(work: Work) -> Trial:
    def judged(trial: Trial) -> Trial:
        return trial.expect(right, same_truth)

    key = Key("truth", packed_is_final)
    return on_every_position(work, "is_final", work.cases(draw_cases), key, judged)


exercise = Exercise(
    number=5,
    id="is_final",
    title="Is the game over?",
    lesson="04-lists-and-functions",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "How would you check real piles at a glance? You might line them up by size first.",
        "Two lists are equal only if they hold the same numbers in the same order.",
    ),
    uses=("is_valid", "step"),
    stand_ins=(right,),
)


def finals(trial: Trial) -> Trial:
    return trial.where(lambda call: call.expected)


def others(trial: Trial) -> Trial:
    return trial.where(lambda call: not call.expected)


@exercise.criterion(4)
def in_order(trial: Trial) -> bool:
    """It says `True` for 1 to 9 lined up by size, and `False` for most other positions."""
    lined_up = trial.where(lambda call: call.given in (FINAL, FINAL[::-1]))
    return lined_up.share_right > 0 and others(trial).share_right > 0.5


@exercise.criterion(4)
def any_order(trial: Trial) -> bool:
    """It also says `True` for 1 to 9 in any order."""
    return in_order(trial) and finals(trial).share_right == 1


@exercise.criterion(7)
def every_position(trial: Trial) -> bool:
    """It is right for every position."""
    return not trial.wrong


@exercise.mistake(
    "`[1, 2] == [2, 1]` is `False`. What could you do to the piles before comparing?",
    "`sorted(piles)` gives the same numbers, smallest first.",
)
def depends_on_order(trial: Trial) -> bool:
    """It knows the final position in one order but not in another. A game could then run on
    past its end, or never stop."""
    return 0 < finals(trial).share_right < 1 and others(trial).share_right > 0.9


@exercise.imitation("What sizes must those nine piles have?", same=same_truth)
def any_nine_piles(piles: list[int]) -> bool:
    """It takes any nine piles for the final position."""
    return len(piles) == 9


@exercise.imitation("The sizes do follow each other. Where must they start?", same=same_truth)
def any_consecutive_sizes(piles: list[int]) -> bool:
    """It takes any run of consecutive sizes for the final position."""
    return sorted(piles) == list(range(min(piles), min(piles) + len(piles)))


@exercise.imitation("How many different sizes does the final position have?", same=same_truth)
def any_different_sizes(piles: list[int]) -> bool:
    """It takes any piles that all differ in size for the final position."""
    return len(set(piles)) == len(piles)


@exercise.imitation("Turn the question round: is each of 1 to 9 among the piles?", same=same_truth)
def any_small_piles(piles: list[int]) -> bool:
    """It checks that each pile is between 1 and 9, but not that each of those sizes is there."""
    return max(piles) <= 9


@exercise.imitation(
    "What do the piles total in the first round? And in the tenth?", same=same_truth
)
def checks_only_the_total(piles: list[int]) -> bool:
    """It says `True` for every position. 1 to 9 do total 45, but so do all the others."""
    return sum(piles) == 45


@exercise.imitation(
    "Print both sides of your `==`. Is each a list, and is it the list you meant?",
    "`piles.sort()` gives `None`, `range(1, 9)` stops at 8, and a range never equals a list.",
    same=same_truth,
)
def never_final(piles: list[int]) -> bool:
    """It says `False` for every position, so a game would never end."""
    return False


@exercise.mistake(
    "A `return` ends the function at once, even in the middle of a loop.",
    "Each size needs an `in piles` of its own. One missing size is enough to answer `False`, "
    "but you know `True` only after asking about them all.",
    lesson="05-iteration",
)
def returns_inside_the_loop(trial: Trial) -> bool:
    """It decides after looking at one size. Is there a `return` that ends the loop on its first
    turn? Or a test such as `1 and 2 in piles`, which asks only about the 2?"""
    first_turns = (
        lambda piles: 1 in piles,
        lambda piles: 9 in piles,
        lambda piles: piles[0] == 1,
        lambda piles: piles[0] <= 9,
        lambda piles: len(piles) == 9 and 1 in piles,
    )
    return any(
        all(call.given and same_truth(call.value, decide(call.given)) for call in trial)
        for decide in first_turns
    )


@exercise.remark
def spoils_its_argument(trial: Trial) -> bool:
    """Its answers are right, but it changes the piles it is given, which will spoil a game.
    Work on a copy: `list(piles)`."""
    return any(call.after and not same_piles(call.after[0], call.given) for call in trial)
