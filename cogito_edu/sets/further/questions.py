"""Questions put to Bulgarian Solitaire: any total, and playing backwards."""

from itertools import pairwise
from random import Random
from typing import Any

from cogito_edu import Calls, bulgarian
from cogito_edu.bulgarian.rules import cycle_entered, partitions

from .shared import exercise, stub

EXAMPLE, FINAL = [20, 5, 1, 9, 10], list(range(1, 10))
GIVEN = ["step", "is_final"]
MOST_CARDS = 21  # few enough for an answer that tries every position in turn
LEAST_LENGTHS = 6  # different ones among the answers, or they hardly depend on the piles
BY_LUCK = 0.05  # of the lengths, which an answer that is no attempt may get right


def cut_into(count: int, rng: Random, total: int = 45) -> list[int]:
    cuts = [0, *sorted(rng.sample(range(1, total), count - 1)), total]
    return [end - start for start, end in pairwise(cuts)]


def one_card_off(rng: Random) -> list[int]:
    """Move one card of the final position, and shuffle its piles."""
    piles = [*FINAL, 0]
    piles[rng.choice(range(len(FINAL)))] -= 1
    piles[rng.randrange(len(piles))] += 1
    rng.shuffle(piles)
    return [size for size in piles if size]


def starts(rng: Random) -> list[list[list[int]]]:
    cases = [cut_into(6, rng), [45], FINAL, FINAL[::-1], EXAMPLE, [1] * 45]
    cases += [cut_into(rng.randint(2, 20), rng) for _ in range(60)]
    cases += [one_card_off(rng) for _ in range(30)]
    cases.append([8, 8, 7, 6, 5, 4, 3, 2, 1, 1])  # the longest game
    return [[piles] for piles in cases]


@exercise(
    cases=starts,
    uses=GIVEN,
    title="How long does it take?",
    lesson="05-iteration",
    hints=["This is `play` with a counter in place of the printing."],
    starter=stub(
        "rounds_to_finish(piles)", "Return the number of rounds until the piles are final."
    ),
)
def rounds_to_finish(piles: list[int]) -> int:
    """How long does a game last? Write `rounds_to_finish(piles)`, which returns the number of
    rounds from these 45 cards to the first final position. It prints nothing.

    | Call | Returns |
    |---|---|
    | `rounds_to_finish([20, 5, 1, 9, 10])` | `39` |
    | `rounds_to_finish([3, 1, 2, 9, 8, 7, 4, 5, 6])` | `0` |
    """
    return len(bulgarian.history(piles)) - 1


@rounds_to_finish.criterion(5)
def nearly(calls: Calls) -> bool:
    """The count is never more than one away."""
    return calls.share(lambda c: type(c.value) is not bool and abs(c.value - c.expected) <= 1) == 1


@rounds_to_finish.criterion(5)
def rounds_to_finish_always(calls: Calls) -> bool:
    """The count is exact, also for a start that is final already."""
    return not calls.wrong


@rounds_to_finish.mistake("A game that starts final takes 0 rounds.")
def counts_the_start(piles: list[int]) -> int:
    """It is always one too many, as the number of positions would be."""
    return len(bulgarian.history(piles))


@rounds_to_finish.mistake_test(
    "Ask whether the piles are final before each round, the first one too."
)
def steps_before_checking(calls: Calls) -> bool:
    """It goes wrong only when the start is final already."""
    return calls.wrong.share(lambda call: call.expected == 0 and call.value == 1) == 1


def any_totals(rng: Random) -> list[list[list[int]]]:
    cases = [cut_into(4, rng, 26), [2], [1], [4], [3]]
    cases += [list(piles) for total in range(4, 10) for piles in partitions(total)]
    cases += [cut_into(rng.randint(1, 9), rng, total) for total in range(10, 61)]
    cases += [[5, 3, 3, 1], [6, 5, 3, 3, 2, 1], [6, 4, 4, 2, 2]]  # among them, short cycles
    return [[piles] for piles in cases]


@exercise(
    cases=any_totals,
    uses=GIVEN,
    title="Any total",
    lesson="09-why-it-ends",
    hints=[
        "Keep a list of the positions you have seen, and stop when one comes up again.",
        "Sort each position before you keep it. `seen.index(position)` says when it first came.",
    ],
    starter=stub(
        "cycle_length(piles)", "Return the number of positions in the cycle that the piles lead to."
    ),
)
def cycle_length(piles: list[int]) -> int:
    """With 44 cards there is no final position. But there are only so many positions, so sooner or
    later one comes round again, and from there the game repeats for ever. The repeating part is
    a **cycle**. A final position is a cycle of length 1.

    Write `cycle_length(piles)` for **any total**. It returns the number of positions in the cycle
    that these piles lead to. The same piles in another order are the same position.

    | Call | The game | Returns |
    |---|---|---|
    | `cycle_length([4])` | 4 → **3, 1 → 2, 2 → 1, 1, 2** → 1, 3 | `3` |
    | `cycle_length([3])` | 3 → **2, 1** → 1, 2 | `1` |
    """
    game = bulgarian.history(piles)
    return len(game) - cycle_entered(game)


@cycle_length.criterion(5)
def stops(calls: Calls) -> bool:
    """It stops for every total, with a number that depends on the piles."""
    numbers = [call.value for call in calls if type(call.value) is int]
    varies = len(set(numbers)) >= LEAST_LENGTHS
    return len(numbers) == len(calls) and varies and calls.share() > BY_LUCK


@cycle_length.criterion(15)
def cycle_length_always(calls: Calls) -> bool:
    """The length is right every time."""
    return not calls.wrong


@cycle_length.mistake("The cycle begins where the repeated position was first seen.")
def counts_the_way_in(piles: list[int]) -> int:
    """It also counts the positions on the way to the cycle, which never come back."""
    return len(bulgarian.history(piles))


def as_positions(value: Any) -> list[list[int]] | None:
    try:
        return sorted(map(sorted, value)) if isinstance(value, list | tuple | set) else None
    except TypeError:
        return None


def same_positions(value: Any, positions: list[list[int]]) -> bool:
    return as_positions(value) == as_positions(positions)


def small_positions(rng: Random) -> list[list[list[int]]]:
    """List every position of up to 11 cards, shuffled, and some with more."""
    small = [piles for total in range(1, 12) for piles in partitions(total)]
    larger = [cut_into(count, rng, MOST_CARDS) for count in (5, *range(2, MOST_CARDS))]
    cases = [larger[0], [1] * 5, *(rng.sample(piles, len(piles)) for piles in small)]
    return [[piles] for piles in cases + larger[1:]]


@exercise(
    cases=small_positions,
    same=same_positions,
    uses=GIVEN,
    title="The position before",
    lesson="07-algorithm-design",
    hints=[
        "Try each pile as the new one. Can its cards reach all the other piles?",
        "Test each of your answers: `step` must turn it into the piles you were given.",
    ],
    starter=stub(
        "positions_before(piles)",
        "Return a list of the positions that lead to these piles in one round.",
    ),
)
def positions_before(piles: list[int]) -> list[list[int]]:
    """Play backwards. One of the piles was the new pile of the last round: its cards came from all
    the other piles, one each, and any left over came from piles of 1 that have vanished.

    Write `positions_before(piles)`, which returns a list of every position that leads to these
    piles in one round, each position once. Any total can come up, and no order matters.

    | Call | Returns |
    |---|---|
    | `positions_before([3, 2])` | `[[3, 1, 1], [4, 1]]` |
    | `positions_before([2, 2])` | `[[3, 1]]` |
    | `positions_before([1, 1, 1])` | `[]` |
    """
    before = []
    for new in sorted(set(piles), reverse=True):
        others = list(piles)
        others.remove(new)
        if new >= len(others):
            before.append([size + 1 for size in others] + [1] * (new - len(others)))
    return before


@positions_before.criterion(10)
def finds_them(calls: Calls) -> bool:
    """Every position that leads there is in the list."""
    return all(sorted(p) in (as_positions(c.value) or []) for c in calls for p in c.expected)


@positions_before.criterion(10)
def finds_no_others(calls: Calls) -> bool:
    """Nothing else is, and none is there twice."""
    for call in calls:
        listed, right = as_positions(call.value), as_positions(call.expected) or []
        if listed is None or listed != [piles for piles in right if piles in listed]:
            return False
    return any(call.value for call in calls)


@positions_before.mistake("Two piles of the same size give the same answer.")
def repeats_positions(piles: list[int]) -> list[list[int]]:
    """A position is listed more than once."""
    return [before for before in positions_before(piles) for _ in range(piles.count(len(before)))]


@positions_before.mistake("The new pile has one card from each pile there was.")
def forgets_vanished_piles(piles: list[int]) -> list[list[int]]:
    """The piles of 1 that vanished in the round are missing, so cards are lost."""
    return [[size for size in before if size > 1] for before in positions_before(piles)]


@positions_before.mistake_test("A pile of 2 cannot give a card back to each of five others.")
def new_pile_too_small(calls: Calls) -> bool:
    """One of those positions has more cards than the piles that it should lead to."""
    call = calls.simplest
    return any(sum(piles) > sum(call.arguments[0]) for piles in as_positions(call.value) or [])


@exercise(
    cases=small_positions,
    same="truth",
    uses=[*GIVEN, "positions_before"],
    title="Gardens of Eden",
    lesson="08-simulation",
    hints=["After a round, how large must the new pile be, compared with the number of others?"],
    starter=stub("is_garden_of_eden(piles)", "Return True if no position leads to these piles."),
)
def is_garden_of_eden(piles: list[int]) -> bool:
    """Some positions can be dealt but never reached by playing: nothing comes before them. They are
    called **Garden of Eden** positions. Write `is_garden_of_eden(piles)`, for any total.

    | Call | Returns |
    |---|---|
    | `is_garden_of_eden([1, 1, 1])` | `True` |
    | `is_garden_of_eden([2, 1, 1])` | `False` |

    You may use `positions_before`. Can you also find a rule that needs no loop?
    """
    return not positions_before(piles)


@is_garden_of_eden.mistake("The new pile gives no card back to itself.")
def counts_the_new_pile(piles: list[int]) -> bool:
    """It is off by one: the new pile needs a card for each of the others."""
    return max(piles) < len(piles)
