from random import Random

from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.rules import GAP
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.further import layouts
from cogito_edu.course.trial import Trial, same_number
from cogito_edu.course.work import Work

STATEMENT = """
A card is **sorted** if an unbroken run of its suit, descending, joins it to a king in the leftmost
place. Write `sorted_count(row)`, where a row is a list of 13 cards and gaps.

| The row begins | Returns |
|---|---|
| `["KH", "QH", "JH", "--", "9H", …]` | `3` |
| `["QH", "JH", "10H", "9H", "2S", …]` | `0` |
"""

STUB = '''def sorted_count(row):
    """Return the number of sorted cards in the row, from 0 to 12."""
    pass  # Replace this line with your code.'''


def right(row: list[str]) -> int:
    run = [rank + row[0][-1] for rank in ["K", "Q", "J", *map(str, range(10, 1, -1))]]
    return max(count for count in range(13) if row[:count] == run[:count])


def draw_cases(chance: Random) -> list[list[list[str]]]:
    """A finished row, spoilt at each place in turn by a gap, a near miss or any other card."""
    cases = []
    for finished in layouts.won():
        others = [str(card) for card in DECK if str(card) not in finished]
        for place in chance.sample(range(13), 13):
            same_rank = [card for card in others if card[:-1] == finished[place][:-1]]
            for spoiler in (GAP, *same_rank[:1], chance.choice(others)):
                cases.append([*finished[:place], spoiler, *finished[place + 1 :]])
            cases.append([*finished[:place], *finished[place + 1 :], GAP])
            cases.append([*finished[:place], GAP, *finished[place:12]])
    return [[row] for row in cases]


def trial(work: Work) -> Trial:
    return work.call("sorted_count", work.cases(draw_cases)).expect(right, same_number)


exercise = Exercise(
    number=6,
    id="sorted_count",
    title="Cogito: what is sorted?",
    lesson="01-playing-cogito",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=("Walk along the row while each card `fits` right of the one before it.",),
    uses=("fits",),
    stand_ins=(right,),
)


@exercise.criterion(5)
def mostly(trial: Trial) -> bool:
    """It is right for most rows."""
    return trial.share_right > 0.5


@exercise.criterion(10)
def always(trial: Trial) -> bool:
    """It is right for every row, with no king first and finished ones too."""
    return not trial.wrong


@exercise.mistake("A run is sorted only if it hangs on a king in the leftmost place.")
def needs_no_king(trial: Trial) -> bool:
    """It counts a run that does not start with a king."""
    return trial.whenever_wrong(lambda call: not call.error and call.given[0][0] != "K")


@exercise.mistake("Once one card is out of place, nothing after it counts. Leave the loop.")
def counts_past_a_break(trial: Trial) -> bool:
    """It goes on counting after the run is broken."""
    return trial.whenever_wrong(lambda c: type(c.value) is int and c.value > c.expected) and (
        trial.where(lambda call: call.expected == 12).share_right == 1
    )
