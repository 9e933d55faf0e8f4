from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.rules import GAP
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.trial import Trial, same_truth
from cogito_edu.course.work import Work

STATEMENT = """
Now the rules of Cogito. A card is text: its rank, then its suit, as in `"QH"` or `"10S"`. A gap is
`"--"`. So `card[-1]` is the suit and `card[:-1]`, which is all but the last character, is the rank.

Write `fits(card, left)`, which says whether `card` may go into a gap that has `left` on its left.
For a leftmost gap, `left` is `None`.

| Call | Returns | Because |
|---|---|---|
| `fits("9S", "10S")` | `True` | same suit, one rank below |
| `fits("9H", "10S")` | `False` | another suit |
| `fits("KD", None)` | `True` | a leftmost gap takes any king |
| `fits("KD", "--")` | `False` | a gap right of a gap is useless |
"""

STUB = '''def fits(card, left):
    """Return True if the card may go into a gap that is right of `left`."""
    pass  # Replace this line with your code.'''


def right(card: str, left: str | None) -> bool:
    ranks = ["K", "Q", "J", *map(str, range(10, 1, -1))]
    above = dict(zip(ranks[1:], ranks, strict=False)).get(card[:-1])
    return left == (above + card[-1] if above else None)


def trial(work: Work) -> Trial:
    cards = [str(card) for card in DECK]
    cases = [[card, left] for left in (*cards, None, GAP) for card in cards if card != left]
    return work.call("fits", cases).expect(right, same_truth)


exercise = Exercise(
    number=5,
    id="fits",
    title="Cogito: which card fits?",
    lesson="01-playing-cogito",
    statement=STATEMENT,
    stub=STUB,
    trial=trial,
    hints=(
        "Deal with `None` and the gap first. After that you know that `left` is a card.",
        "Write the ranks in a list, in order. `.index` then turns a rank into a number.",
    ),
    stand_ins=(right,),
)


def beside_cards(trial: Trial) -> Trial:
    return trial.where(lambda call: call.arguments and call.arguments[1] not in (None, GAP))


@exercise.criterion(5)
def mostly(trial: Trial) -> bool:
    """Right of a card, it is right for most cards that fit and most that do not."""
    return beside_cards(trial).tells_apart


@exercise.criterion(5)
def always(trial: Trial) -> bool:
    """It is right for every card, also in a leftmost gap and right of a gap."""
    return not trial.wrong


@exercise.mistake('`"10S"[0]` is `"1"`, and `"10S"[1]` is `"0"`. Count from the other end.')
def ten_has_two_digits(trial: Trial) -> bool:
    """It goes wrong only with a 10, whose rank takes two characters."""
    return trial.whenever_wrong(lambda call: "10" in str(call.arguments))


@exercise.mistake("What should happen before you look at the rank of `left`?")
def left_is_not_a_card(trial: Trial) -> bool:
    """It goes wrong only when there is no card on the left."""
    return beside_cards(trial).share_right == 1
