from random import Random

from cogito_edu.course.exercise import Exercise
from cogito_edu.course.further import layouts
from cogito_edu.course.further.layouts import Rows
from cogito_edu.course.trial import Trial, same_truth
from cogito_edu.course.work import Work

STATEMENT = """
A round ends when all four gaps are **useless**: each is right of a 2 or right of another gap.
Write `is_stuck(rows)`, where `rows` is a list of four rows as in the last part. It returns `True`
if no move is left. A game that is won is not stuck.

For example, with every gap right of a 2 and the rows still in a muddle it returns `True`. With one
gap in a leftmost place it returns `False`, because a king can always go there.
"""

STUB = '''def is_stuck(rows):
    """Return True if no move is left and the game is not won."""
    pass  # Replace this line with your code.'''


def right(rows: Rows) -> bool:
    return layouts.as_layout(rows).is_stuck


def draw_cases(chance: Random) -> list[list[Rows]]:
    won = layouts.won()
    cases = [layouts.as_rows(layout) for layout in layouts.from_games(chance, 10)]
    for row, cards in enumerate(won):
        one_swap = [cards[1], cards[0], *cards[2:]]
        for spoilt in (one_swap, [cards[-1], *cards[:-1]]):
            cases.append([*won[:row], spoilt, *won[row + 1 :]])
    return [[rows] for rows in [*cases, won, won[::-1]]]


def trial(work: Work) -> Trial:
    return work.call("is_stuck", work.cases(draw_cases)).expect(right, same_truth)


exercise = Exercise(
    number=7,
    id="is_stuck",
    title="Cogito: is the round over?",
    lesson="01-playing-cogito",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=("One gap that takes a card is enough to answer `False`. Then ask if the game is won.",),
    uses=("fits", "sorted_count"),
)


@exercise.criterion(7)
def mostly(trial: Trial) -> bool:
    """It is right for most layouts, stuck or not."""
    return trial.tells_apart


@exercise.criterion(8)
def always(trial: Trial) -> bool:
    """It is right for all, with leftmost gaps and won games among them."""
    return not trial.wrong


@exercise.imitation("How many cards are sorted when the game is won?", same=same_truth)
def won_counts_as_stuck(rows: Rows) -> bool:
    """No move is left here, but that is because the game is won."""
    return not layouts.as_layout(rows).moves()


@exercise.mistake("`row[-1]` is the last place of the row. A leftmost gap has no left neighbour.")
def wraps_round_the_row(trial: Trial) -> bool:
    """It goes wrong only when a gap is leftmost, where any king can go."""
    return trial.whenever_wrong(lambda call: any(row[0] == "--" for row in call.given))
