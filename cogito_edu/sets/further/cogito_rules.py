"""The rules of Cogito, on layouts as a beginner's code gets them: rows of text."""

from itertools import pairwise
from random import Random

from cogito_edu import Calls
from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.rules.cards import DECK, SUITS
from cogito_edu.cogito.rules.layouts import COLUMNS, FULL_ROW, GAP

from .shared import exercise, stub, tells_apart

Rows = list[list[str]]

RANKS = ["K", "Q", "J", *map(str, range(10, 1, -1))]
MOST_MOVES = 200  # of a random round, in which kings can be moved about for ever


def as_rows(layout: Layout) -> Rows:
    return [line.split() for line in str(layout).splitlines()]


def as_layout(rows: Rows) -> Layout:
    return Layout.parse("\n".join(map(" ".join, rows)))


def won() -> Rows:
    return [[*(rank + suit for rank in RANKS), GAP] for suit in SUITS]


def from_games(rng: Random, games: int) -> list[Layout]:
    """Play two rounds of each game at random, and keep the last three layouts of each round."""
    layouts = []
    for _ in range(games):
        game = Game(rng.randrange(10**6))
        for _ in range(2):
            while (moves := game.layout.moves()) and len(game.history) < MOST_MOVES:
                game.play(rng.choice(moves))
            layouts += [moment.layout for moment in game.history[-3:]]
            if game.layout.is_stuck:
                game.new_round()
    return layouts


def every_pair(_: Random) -> list[tuple[str, str | None]]:
    cards = [str(card) for card in DECK]
    return [(card, left) for left in (*cards, None, GAP) for card in cards if card != left]


@exercise(
    cases=every_pair,
    same="truth",
    title="Cogito: which card fits?",
    lesson="01-playing-cogito",
    hints=[
        "Deal with `None` and the gap first. After that you know that `left` is a card.",
        "Write the ranks in a list, in order. `.index` then turns a rank into a number.",
    ],
    starter=stub(
        "fits(card, left)", "Return True if the card may go into a gap that is right of `left`."
    ),
)
def fits(card: str, left: str | None) -> bool:
    """Now the rules of Cogito. A card is text: its rank, then its suit, as in `"QH"` or `"10S"`. A
    gap is `"--"`. So `card[-1]` is the suit and `card[:-1]`, which is all but the last
    character, is the rank.

    Write `fits(card, left)`, which says whether `card` may go into a gap that has `left` on its
    left. For a leftmost gap, `left` is `None`.

    | Call | Returns | Because |
    |---|---|---|
    | `fits("9S", "10S")` | `True` | same suit, one rank below |
    | `fits("9H", "10S")` | `False` | another suit |
    | `fits("KD", None)` | `True` | a leftmost gap takes any king |
    | `fits("KD", "--")` | `False` | a gap right of a gap is useless |
    """
    above = dict(pairwise(reversed(RANKS))).get(card[:-1])
    return left == (above + card[-1] if above else None)


def beside_cards(calls: Calls) -> Calls:
    return calls.where(lambda call: call.arguments[1] not in (None, GAP))


@fits.criterion(5)
def fits_mostly(calls: Calls) -> bool:
    """Right of a card, it is right for most cards that fit and most that do not."""
    return tells_apart(beside_cards(calls))


@fits.criterion(5)
def fits_always(calls: Calls) -> bool:
    """It is right for every card, also in a leftmost gap and right of a gap."""
    return not calls.wrong


@fits.mistake_test('`"10S"[0]` is `"1"`, and `"10S"[1]` is `"0"`. Count from the other end.')
def ten_has_two_digits(calls: Calls) -> bool:
    """It goes wrong only with a 10, whose rank takes two characters."""
    return calls.wrong.share(lambda call: "10" in str(call.arguments)) == 1


@fits.mistake_test("What should happen before you look at the rank of `left`?")
def left_is_not_a_card(calls: Calls) -> bool:
    """It goes wrong only when there is no card on the left."""
    return beside_cards(calls).share() == 1


def spoilt_rows(rng: Random) -> list[list[list[str]]]:
    """Spoil each place of each finished row in turn: by a gap, a near miss or any other card."""
    cases = []
    for finished in won():
        others = [str(card) for card in DECK if str(card) not in finished]
        for place in rng.sample(range(COLUMNS), COLUMNS):
            same_rank = [card for card in others if card[:-1] == finished[place][:-1]]
            for spoiler in (GAP, *same_rank[:1], rng.choice(others)):
                cases.append([*finished[:place], spoiler, *finished[place + 1 :]])
            cases.append([*finished[:place], *finished[place + 1 :], GAP])
            cases.append([*finished[:place], GAP, *finished[place:FULL_ROW]])
    return [[row] for row in cases]


@exercise(
    cases=spoilt_rows,
    uses=["fits"],
    title="Cogito: what is sorted?",
    lesson="01-playing-cogito",
    hints=["Walk along the row while each card `fits` right of the one before it."],
    starter=stub(
        "sorted_count(row)", "Return the number of sorted cards in the row, from 0 to 12."
    ),
)
def sorted_count(row: list[str]) -> int:
    """A card is **sorted** if an unbroken run of its suit, descending, joins it to a king in the
    leftmost place. Write `sorted_count(row)`, where a row is a list of 13 cards and gaps.

    | The row begins | Returns |
    |---|---|
    | `["KH", "QH", "JH", "--", "9H", …]` | `3` |
    | `["QH", "JH", "10H", "9H", "2S", …]` | `0` |
    """
    run = [rank + row[0][-1] for rank in RANKS]
    return max(count for count in range(COLUMNS) if row[:count] == run[:count])


@sorted_count.criterion(5)
def sorted_count_mostly(calls: Calls) -> bool:
    """It is right for most rows."""
    return calls.share() > 0.5


@sorted_count.criterion(10)
def sorted_count_always(calls: Calls) -> bool:
    """It is right for every row, with no king first and finished ones too."""
    return not calls.wrong


@sorted_count.mistake_test("A run is sorted only if it hangs on a king in the leftmost place.")
def needs_no_king(calls: Calls) -> bool:
    """It goes wrong only when the row does not start with a king."""
    return calls.wrong.share(lambda call: not call.error and call.arguments[0][0][0] != "K") == 1


@sorted_count.mistake_test("Once one card is out of place, nothing after it counts.")
def counts_past_a_break(calls: Calls) -> bool:
    """It counts too many cards in a row whose run is broken."""
    too_many = calls.wrong.share(lambda c: type(c.value) is int and c.value > c.expected) == 1
    return too_many and calls.where(lambda call: call.expected == FULL_ROW).share() == 1


def nearly_stuck(rng: Random) -> list[list[Rows]]:
    finished = won()
    cases = [as_rows(layout) for layout in from_games(rng, 10)]
    for row, cards in enumerate(finished):
        one_swap = [cards[1], cards[0], *cards[2:]]
        for spoilt in (one_swap, [cards[-1], *cards[:-1]]):
            cases.append([*finished[:row], spoilt, *finished[row + 1 :]])
    return [[rows] for rows in [*cases, finished, finished[::-1]]]


@exercise(
    cases=nearly_stuck,
    same="truth",
    uses=["fits", "sorted_count"],
    title="Cogito: is the round over?",
    lesson="01-playing-cogito",
    hints=["One gap that takes a card is enough to answer `False`. Then ask if the game is won."],
    starter=stub("is_stuck(rows)", "Return True if no move is left and the game is not won."),
)
def is_stuck(rows: Rows) -> bool:
    """A round ends when all four gaps are **useless**: each is right of a 2 or right of another
    gap. Write `is_stuck(rows)`, where `rows` is a list of four rows of 13 cards and gaps. It
    returns `True` if no move is left. A game that is won is not stuck.

    For example, with every gap right of a 2 and the rows still in a muddle it returns `True`. With
    one gap in a leftmost place it returns `False`, because a king can always go there.
    """
    return as_layout(rows).is_stuck


@is_stuck.criterion(7)
def is_stuck_mostly(calls: Calls) -> bool:
    """It is right for most layouts, stuck or not."""
    return tells_apart(calls)


@is_stuck.criterion(8)
def is_stuck_always(calls: Calls) -> bool:
    """It is right for all, with leftmost gaps and won games among them."""
    return not calls.wrong


@is_stuck.mistake("How many cards are sorted when the game is won?")
def won_counts_as_stuck(rows: Rows) -> bool:
    """No move is left here, but that is because the game is won."""
    return not as_layout(rows).moves()


@is_stuck.mistake_test("A leftmost gap has no left neighbour, and place -1 is the last of a row.")
def wraps_round_the_row(calls: Calls) -> bool:
    """It goes wrong only when a gap is leftmost, where any king can go."""
    return calls.wrong.share(lambda call: any(row[0] == GAP for row in call.arguments[0])) == 1
