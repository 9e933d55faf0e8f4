from random import Random

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import cycle_entered, partitions
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import cut_into
from cogito_edu.course.trial import Trial, same_number
from cogito_edu.course.work import Work

STATEMENT = """
With 44 cards there is no final position. But there are only so many positions, so sooner or
later one comes round again, and from there the game repeats for ever. The repeating part is a
**cycle**. A final position is a cycle of length 1.

Write `cycle_length(piles)` for **any total**. It returns the number of positions in the cycle
that these piles lead to. The same piles in another order are the same position.

| Call | The game | Returns |
|---|---|---|
| `cycle_length([4])` | 4 → **3, 1 → 2, 2 → 1, 1, 2** → 1, 3 | `3` |
| `cycle_length([3])` | 3 → **2, 1** → 1, 2 | `1` |
"""

STUB = '''def cycle_length(piles):
    """Return the number of positions in the cycle that the piles lead to."""
    pass  # Replace this line with your code.'''


def right(piles: list[int]) -> int:
    game = bulgarian.history(piles)
    return len(game) - cycle_entered(game)


def draw_cases(chance: Random) -> list[list[list[int]]]:
    cases = [cut_into(4, chance, 26), [2], [1], [4], [3]]
    cases += [list(piles) for total in range(4, 10) for piles in partitions(total)]
    cases += [cut_into(chance.randint(1, 9), chance, total) for total in range(10, 61)]
    cases += [[5, 3, 3, 1], [6, 5, 3, 3, 2, 1], [6, 4, 4, 2, 2]]  # among them, short cycles
    return [[piles] for piles in cases]


def trial(work: Work) -> Trial:
    return work.call("cycle_length", work.cases(draw_cases)).expect(right, same_number)


exercise = Exercise(
    number=2,
    id="cycle_length",
    title="Any total",
    lesson="09-why-it-ends",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "Keep a list of the positions you have seen, and stop when one comes up again.",
        "Sort each position before you keep it. `seen.index(position)` says when it first came.",
    ),
)


@exercise.criterion(5)
def stops(trial: Trial) -> bool:
    """It stops for every total, with a number that depends on the piles."""
    numbers = [call.value for call in trial if type(call.value) is int]
    return len(numbers) == len(trial) and len(set(numbers)) > 5 and trial.share_right > 0.05


@exercise.criterion(15)
def exact(trial: Trial) -> bool:
    """The length is right every time."""
    return not trial.wrong


@exercise.imitation("The cycle begins where the repeated position was first seen.")
def counts_the_way_in(piles: list[int]) -> int:
    """It also counts the positions on the way to the cycle, which never come back."""
    return len(bulgarian.history(piles))
