from cogito_edu.course.exercise import Exercise
from cogito_edu.course.further import positions_before
from cogito_edu.course.trial import Trial, same_truth
from cogito_edu.course.work import Work

STATEMENT = """
Some positions can be dealt but never reached by playing: nothing comes before them. They are
called **Garden of Eden** positions. Write `is_garden_of_eden(piles)`, for any total.

| Call | Returns |
|---|---|
| `is_garden_of_eden([1, 1, 1])` | `True` |
| `is_garden_of_eden([2, 1, 1])` | `False` |

You may use `positions_before`. Can you also find a rule that needs no loop?
"""

STUB = '''def is_garden_of_eden(piles):
    """Return True if no position leads to these piles."""
    pass  # Replace this line with your code.'''


def right(piles: list[int]) -> bool:
    return not positions_before.right(piles)


def trial(work: Work) -> Trial:
    cases = work.cases(positions_before.draw_cases)
    return work.call("is_garden_of_eden", cases).expect(right, same_truth)


exercise = Exercise(
    number=4,
    id="is_garden_of_eden",
    title="Gardens of Eden",
    lesson="08-simulation",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=("After a round, how large must the new pile be, compared with the number of others?",),
    uses=("positions_before",),
)


@exercise.criterion(4)
def mostly(trial: Trial) -> bool:
    """It is right for most positions of both kinds."""
    return trial.tells_apart


@exercise.criterion(6)
def always(trial: Trial) -> bool:
    """It is right for all of them."""
    return not trial.wrong


@exercise.imitation("The new pile gives no card back to itself.", same=same_truth)
def counts_the_new_pile(piles: list[int]) -> bool:
    """It is off by one: the new pile needs a card for each of the others."""
    return max(piles) < len(piles)
