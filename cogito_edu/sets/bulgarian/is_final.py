from functools import partial
from random import Random

from cogito_edu import bulgarian, exercise
from cogito_edu.marking.calls import Calls
from cogito_edu.marking.comparing import same_truth
from cogito_edu.running.packing import NO, YES
from cogito_edu.sets.positions import (
    EXAMPLE,
    FINAL,
    Key,
    cut_into,
    nearly_final,
    on_every_position,
    same_piles,
    typical_positions,
    with_few_piles,
)
from cogito_edu.sets.public import public

_YES, _NO = bytes([YES]), bytes([NO])


def draw_cases(chance: Random) -> list[list[list[int]]]:
    cases = [FINAL, cut_into(7, chance), [*FINAL[:7], 9, 8], [37] + [1] * 8, FINAL[::-1], [45]]
    cases += [[22, 23], [14, 15, 16], [7, 8, 9, 10, 11], [5, 6, 7, 8, 9, 10], [9] * 5, [5] * 9]
    cases += [EXAMPLE, *(FINAL[turn:] + FINAL[:turn] for turn in range(1, 9))]
    cases += [nearly_final(chance, number % 3) for number in range(60)]
    cases += [cut_into(count, chance) for count in (*range(4, 45, 2), *range(5, 14), *[9] * 10)]
    return [[piles] for piles in cases + typical_positions() + with_few_piles()]


@public("bulgarian.is_final", "Return True if the piles are 1 to 9, in any order.")
@exercise(
    cases=draw_cases,
    same=same_truth,
    uses=["is_valid", "step"],
    title="Is the game over?",
    lesson="04-lists-and-functions",
    hints=[
        "How would you check real piles at a glance? You might line them up by size first.",
        "Two lists are equal only if they hold the same numbers in the same order.",
    ],
)
def is_final(piles: list[int]) -> bool:
    """The game ends when the piles hold 1, 2, 3, 4, 5, 6, 7, 8 and 9 cards, **in any order**. Write
    `is_final(piles)`, which returns `True` for that position and `False` for every other. It is
    only ever given valid piles of 45 cards.

    | Call | Returns |
    |---|---|
    | `is_final([3, 1, 2, 9, 8, 7, 4, 5, 6])` | `True` |
    | `is_final([20, 5, 1, 9, 10])` | `False` |
    """
    return bulgarian.is_final(piles)


def packed_is_final(piles: bytes) -> bytes:
    return _YES if len(piles) == len(FINAL) and sorted(piles) == FINAL else _NO


is_final.trial = partial(on_every_position, is_final, Key("truth", packed_is_final))


def finals(calls: Calls) -> Calls:
    return calls.where(lambda call: call.expected)


def others(calls: Calls) -> Calls:
    return calls.where(lambda call: not call.expected)


@is_final.criterion(4)
def in_order(calls: Calls) -> bool:
    """It says `True` for 1 to 9 lined up by size, and `False` for most other positions."""
    lined_up = calls.where(lambda call: call.given in (FINAL, FINAL[::-1]))
    typical = calls.where(lambda call: call.given in typical_positions()) or others(calls)
    return lined_up.share_right > 0 and typical.share_right > 0.5


@is_final.criterion(4)
def any_order(calls: Calls) -> bool:
    """It also says `True` for 1 to 9 in any order."""
    return in_order(calls) and finals(calls).share_right == 1


is_final.always(7, "It is right for every position.")


@is_final.symptom(
    "What could you do to the piles first, so that their order no longer matters?",
    "`sorted(piles)` gives the same numbers, smallest first.",
)
def depends_on_order(calls: Calls) -> bool:
    """It knows the final position in one order but not in another. A game could then run on
    past its end, or never stop."""
    return 0 < finals(calls).share_right < 1 and others(calls).share_right == 1


@is_final.mistake("What sizes must those nine piles have?")
def any_nine_piles(piles: list[int]) -> bool:
    """It takes any nine piles for the final position."""
    return len(piles) == 9


@is_final.mistake("The sizes do follow each other. Where must they start?")
def any_consecutive_sizes(piles: list[int]) -> bool:
    """It takes any run of consecutive sizes for the final position."""
    return sorted(piles) == list(range(min(piles), min(piles) + len(piles)))


@is_final.mistake("How many different sizes does the final position have?")
def any_different_sizes(piles: list[int]) -> bool:
    """It takes any piles that all differ in size for the final position."""
    return len(set(piles)) == len(piles)


@is_final.mistake("Turn the question round: is each of 1 to 9 among the piles?")
def any_small_piles(piles: list[int]) -> bool:
    """It takes any piles of at most 9 cards for the final position."""
    return max(piles) <= 9


@is_final.mistake("What is true of the final position, and of no other? They all total 45.")
def checks_only_the_total(piles: list[int]) -> bool:
    """Every position that was tried got `True`."""
    return sum(piles) == 45


@is_final.mistake(
    "Print what your function works out for these piles. Is it what you meant?",
)
def never_final(piles: list[int]) -> bool:
    """No position that was tried got `True`, so a game would never end."""
    return False


@is_final.remark
def spoils_its_argument(calls: Calls) -> bool:
    """Its answers are right, but it changes the piles it is given, which will spoil a game.
    Work on a copy: `list(piles)`."""
    return any(call.after and not same_piles(call.after[0], call.given) for call in calls)
