from random import Random

from cogito_edu import bulgarian
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.positions import EXAMPLE, FINAL, cut_into, nearly_final
from cogito_edu.course.trial import Trial, same_number
from cogito_edu.course.work import Work

STATEMENT = """
How long does a game last? Write `rounds_to_finish(piles)`, which returns the number of rounds
from these 45 cards to the first final position. It prints nothing.

| Call | Returns |
|---|---|
| `rounds_to_finish([20, 5, 1, 9, 10])` | `39` |
| `rounds_to_finish([3, 1, 2, 9, 8, 7, 4, 5, 6])` | `0` |
"""

STUB = '''def rounds_to_finish(piles):
    """Return the number of rounds until the piles are final."""
    pass  # Replace this line with your code.'''


def right(piles: list[int]) -> int:
    return len(bulgarian.history(piles)) - 1


def draw_cases(chance: Random) -> list[list[list[int]]]:
    cases = [cut_into(6, chance), [45], FINAL, FINAL[::-1], EXAMPLE, [1] * 45]
    cases += [cut_into(chance.randint(2, 20), chance) for _ in range(60)]
    cases += [nearly_final(chance, 1) for _ in range(30)]
    cases.append([8, 8, 7, 6, 5, 4, 3, 2, 1, 1])  # the longest game
    return [[piles] for piles in cases]


def trial(work: Work) -> Trial:
    return work.call("rounds_to_finish", work.cases(draw_cases)).expect(right, same_number)


exercise = Exercise(
    number=1,
    id="rounds_to_finish",
    title="How long does it take?",
    lesson="05-iteration",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=("This is `play` with a counter in place of the printing.",),
)


@exercise.criterion(5)
def nearly(trial: Trial) -> bool:
    """The count is never more than one away."""
    return trial.share(lambda c: any(same_number(c.value, c.expected + d) for d in (-1, 0, 1))) == 1


@exercise.criterion(5)
def exactly(trial: Trial) -> bool:
    """The count is exact, also for a start that is final already."""
    return not trial.wrong


@exercise.imitation("A game that starts final takes 0 rounds. What does your counter start at?")
def counts_the_start(piles: list[int]) -> int:
    """It counts positions, and there is one more of those than there are rounds."""
    return right(piles) + 1


@exercise.mistake("Ask whether the piles are final before each round, the first one too.")
def steps_before_checking(trial: Trial) -> bool:
    """It plays a round before it first asks whether the game is over."""
    return trial.whenever_wrong(lambda call: call.expected == 0 and call.value == 1)
