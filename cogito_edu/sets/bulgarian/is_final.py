from math import isqrt
from random import Random

from cogito_edu import Calls, bulgarian

from .piles import (
    CARDS,
    EXAMPLE,
    cut_into,
    every_position,
    exercise,
    same_piles,
    shuffled_sample,
    stub,
    with_few_piles,
)
from .step import step

MOST_LISTED = 3  # final positions that the statement spells out
MOST_TRIED_FIRST = 20  # final positions among the first cases


def endings() -> list[list[int]]:
    """Find the positions that games come back to, by playing from every position.

    The usual rule with a total such as 45 needs no search: it always ends on 1, 2, 3 and so on.
    """
    staircase = list(range(1, isqrt(2 * CARDS) + 1))
    samples = (cut_into(count, Random(count)) for count in range(1, CARDS + 1))
    if sum(staircase) == CARDS and all(same_piles(step(p[:]), bulgarian.step(p)) for p in samples):
        return [staircase]
    found, met_in = [], dict[tuple[int, ...], int]()
    for number, (piles,) in enumerate(every_position()):
        game = []
        while (position := tuple(sorted(piles))) not in met_in:
            met_in[position] = number
            game.append(list(position))
            piles = step(list(position))
        if met_in[position] == number:
            found += game[game.index(list(position)) :]
    return found


def in_words(endings: list[list[int]]) -> str:
    if endings == [list(range(1, len(endings[0]) + 1))]:
        return f"1 to {len(endings[0])}"
    if len(endings) > MOST_LISTED:
        return "ones that come again if you play on"
    return " or ".join(map(str, endings))


ENDINGS = endings()
FINAL, GOAL = ENDINGS[0], in_words(ENDINGS)
MIXED = [*FINAL[2:3], *FINAL[:2], *FINAL[:5:-1], *FINAL[3:6]]  # for the statement


def nearly_final(rng: Random, moves: int) -> list[int]:
    """Move up to `moves` cards of the final position, and shuffle its piles."""
    piles = [*FINAL, 0]
    for _ in range(moves):
        piles[rng.choice([place for place, size in enumerate(piles) if size])] -= 1
        piles[rng.randrange(len(piles))] += 1
    rng.shuffle(piles)
    return [size for size in piles if size]


def lookalikes() -> list[list[int]]:
    """List positions that may pass for final: consecutive sizes, and piles that are all alike."""
    runs = [list(range(low, low + count)) for count in range(2, CARDS) for low in range(2, CARDS)
            if count * (2 * low + count - 1) == 2 * CARDS]  # fmt: skip
    return runs + [[CARDS // count] * count for count in (5, len(FINAL)) if CARDS % count == 0]


def draw_cases(rng: Random) -> list[tuple[list[int]]]:
    """List telling cases first, since a slow answer may get no others, and then all the rest."""
    count, positions = len(FINAL), every_position()
    first = [FINAL, cut_into(7, rng), [*FINAL[:-2], *FINAL[:-3:-1]]]
    first += [[CARDS - count + 1] + [1] * (count - 1), FINAL[::-1], [CARDS], *lookalikes(), EXAMPLE]
    first += [FINAL[turn:] + FINAL[:turn] for turn in range(1, count)] + ENDINGS[1:MOST_TRIED_FIRST]
    first += [nearly_final(rng, number % 3) for number in range(60)]
    first += [cut_into(n, rng) for n in (*range(4, CARDS, 2), *range(5, 14), *[count] * 10)]
    first += with_few_piles()
    near = [nearly_final(rng, number % 4) for number in range(500)]
    first += near + [sorted(piles, reverse=True) for piles in near]
    return [(piles,) for piles in first] + shuffled_sample(positions, rng) + positions


@exercise(
    cases=draw_cases,
    same="truth",
    uses=["is_valid", "step"],
    starter=stub("is_final(piles)", f"Return True if the piles are {GOAL}, in any order."),
    title="Is the game over?",
    lesson="04-lists-and-functions",
    hints=[
        "How would you check real piles at a glance? You might line them up by size first.",
        "Two lists are equal only if they hold the same numbers in the same order.",
    ],
)
def is_final(piles: list[int]) -> bool:
    """The game ends when the piles are {{ GOAL }}, **in any order**. Write
    `is_final(piles)`, which returns `True` for that position and `False` for every other. It is
    only ever given valid piles of {{ CARDS }} cards.

    | Call | Returns |
    |---|---|
    | `is_final({{ MIXED }})` | `True` |
    | `is_final({{ EXAMPLE }})` | `{{ is_final(EXAMPLE) }}` |
    """
    return sorted(piles) in ENDINGS


def finals(calls: Calls) -> Calls:
    return calls.where(lambda call: call.expected)


def others(calls: Calls) -> Calls:
    return calls.where(lambda call: not call.expected)


@is_final.criterion(4)
def in_order(calls: Calls) -> bool:
    """It says `True` for the final piles lined up by size, and `False` for most other positions."""
    lined_up = calls.where(lambda call: call.arguments[0] in (FINAL, FINAL[::-1]))
    # The cases that are a fair sample of all positions have their smallest pile first.
    typical = others(calls).where(lambda call: call.arguments[0] == sorted(call.arguments[0]))
    return lined_up.share() > 0 and (typical or others(calls)).share() > 0.5


@is_final.criterion(4)
def any_order(calls: Calls) -> bool:
    """It also says `True` for the final piles in any order."""
    return in_order(calls) and finals(calls).share() == 1


@is_final.criterion(7)
def always(calls: Calls) -> bool:
    """It is right for every position."""
    return not calls.wrong


@is_final.mistake_test(
    "What could you do to the piles first, so that their order no longer matters?",
    "`sorted(piles)` gives the same numbers, smallest first.",
)
def depends_on_order(calls: Calls) -> bool:
    """It knows the final position in one order but not in another. A game could then run on
    past its end, or never stop."""
    return 0 < finals(calls).share() < 1 and others(calls).share() == 1


@is_final.mistake("What sizes must those piles have?")
def any_nine_piles(piles: list[int]) -> bool:
    """It takes any {{ len(FINAL) }} piles for the final position."""
    return len(piles) == len(FINAL)


@is_final.mistake("The sizes do follow each other. Where must they start?")
def any_consecutive_sizes(piles: list[int]) -> bool:
    """It takes any run of consecutive sizes for the final position."""
    return sorted(piles) == list(range(min(piles), min(piles) + len(piles)))


@is_final.mistake("How many different sizes does the final position have?")
def any_different_sizes(piles: list[int]) -> bool:
    """It takes any piles that all differ in size for the final position."""
    return len(set(piles)) == len(piles)


@is_final.mistake("Turn the question round: is each of the final sizes among the piles?")
def any_small_piles(piles: list[int]) -> bool:
    """It takes any piles of at most {{ max(FINAL) }} cards for the final position."""
    return max(piles) <= max(FINAL)


@is_final.mistake(f"What is true of the final position, and of no other? They all total {CARDS}.")
def checks_only_the_total(piles: list[int]) -> bool:
    """Every position that was tried got `True`."""
    return sum(piles) == CARDS


@is_final.mistake("Print what your function works out for these piles. Is it what you meant?")
def never_final(piles: list[int]) -> bool:
    """No position that was tried got `True`, so a game would never end."""
    return False


@is_final.remark
def spoils_its_argument(calls: Calls) -> bool:
    """Its answers are right, but it changes the piles it is given, which will spoil a game.
    Work on a copy: `list(piles)`."""
    return any(not same_piles(call.after[0], call.arguments[0]) for call in calls)
