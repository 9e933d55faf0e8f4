from random import Random
from typing import Any

from cogito_edu.bulgarian.rules import partitions
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import cut_into
from cogito_edu.course.trial import Trial, is_numbers
from cogito_edu.course.work import Work

STATEMENT = """
Play backwards. One of the piles was the new pile of the last round: its cards came from all the
other piles, one each, and any left over came from piles of 1 that have vanished.

Write `positions_before(piles)`, which returns a list of every position that leads to these piles
in one round, each position once. Any total can come up, and no order matters.

| Call | Returns |
|---|---|
| `positions_before([3, 2])` | `[[3, 1, 1], [4, 1]]` |
| `positions_before([2, 2])` | `[[3, 1]]` |
| `positions_before([1, 1, 1])` | `[]` |
"""

STUB = '''def positions_before(piles):
    """Return a list of the positions that lead to these piles in one round."""
    pass  # Replace this line with your code.'''

MOST_CARDS = 21  # few enough for an answer that tries every position in turn


def right(piles: list[int]) -> list[list[int]]:
    before = []
    for new in sorted(set(piles), reverse=True):
        others = list(piles)
        others.remove(new)
        if new >= len(others):
            before.append([size + 1 for size in others] + [1] * (new - len(others)))
    return before


def as_positions(value: Any) -> list[list[int]] | None:
    is_positions = isinstance(value, list) and all(map(is_numbers, value))
    return sorted(map(sorted, value)) if is_positions else None


def same_positions(value: Any, positions: list[list[int]]) -> bool:
    return as_positions(value) == as_positions(positions)


def draw_cases(chance: Random) -> list[list[list[int]]]:
    """Every position of up to 11 cards, shuffled, and some with more."""
    small = [piles for total in range(1, 12) for piles in partitions(total)]
    larger = [cut_into(count, chance, MOST_CARDS) for count in (5, *range(2, MOST_CARDS))]
    cases = [larger[0], [1] * 5, *(chance.sample(piles, len(piles)) for piles in small)]
    return [[piles] for piles in cases + larger[1:]]


def trial(work: Work) -> Trial:
    calls = work.call("positions_before", work.cases(draw_cases))
    return calls.expect(right, same_positions, ", in any order")


exercise = Exercise(
    number=3,
    id="positions_before",
    title="The position before",
    lesson="07-algorithm-design",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "Try each pile as the new one. Can its cards reach all the other piles?",
        "Test each of your answers: `step` must turn it into the piles you were given.",
    ),
    stand_ins=(right,),
)


@exercise.criterion(10)
def finds_them(trial: Trial) -> bool:
    """Every position that leads there is in the list."""
    return (
        trial.share(
            lambda c: (
                not c.error and all(sorted(p) in (as_positions(c.value) or []) for p in c.expected)
            )
        )
        == 1
    )


@exercise.criterion(10)
def only_them(trial: Trial) -> bool:
    """Nothing else is, and none is there twice."""
    return not trial.wrong


@exercise.imitation("Two piles of the same size give the same answer.", same=same_positions)
def repeats_positions(piles: list[int]) -> list[list[int]]:
    """A position is listed more than once."""
    return [before for before in right(piles) for _ in range(piles.count(len(before)))]


@exercise.imitation("The new pile has one card from each pile there was.", same=same_positions)
def forgets_vanished_piles(piles: list[int]) -> list[list[int]]:
    """The piles of 1 that vanished in the round are missing, so cards are lost."""
    return [[size for size in before if size > 1] for before in right(piles)]


@exercise.mistake("A pile of 2 cannot give a card back to each of five others.")
def new_pile_too_small(trial: Trial) -> bool:
    """It undoes a pile that has too few cards to have been the new one."""
    call = trial.simplest
    return any(sum(piles) > sum(call.given) for piles in as_positions(call.value) or [])
