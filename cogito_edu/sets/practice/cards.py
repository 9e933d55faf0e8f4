"""Cogito in code: cards as text, the rule for a gap, and walking along a row."""

from functools import partial
from random import Random

import cogito_edu
from cogito_edu import Calls
from cogito_edu.cogito import Card, Game
from cogito_edu.cogito.rules.cards import DECK, KING
from cogito_edu.cogito.rules.layouts import GAP

from .tasks import FROM_THE_TOP, used_too_early

exercise = partial(cogito_edu.exercise, lesson="09b-cogito-in-code")
CARDS = [str(card) for card in DECK]


@exercise(
    cases=lambda _: [(card,) for card in CARDS],
    hints=["A variable must get its value before another line can use it."],
)
def rank_number(card: str) -> int:
    """Write `rank_number(card)`, which returns the card's rank as a number: 2 to 10, then 11 for a
    jack, 12 for a queen and 13 for a king.
    """
    return Card.parse(card).rank


rank_number.mistake_test(FROM_THE_TOP)(used_too_early)


@rank_number.mistake("The 2 stands at index 0 of the list of ranks.")
def returns_the_index(card: str) -> int:
    """It is always 2 too low."""
    return Card.parse(card).rank - 2


@exercise(
    cases=lambda _: [(card, other) for card in CARDS[::3] for other in CARDS if card != other],
    hints=["The suit is a card's last character."],
)
def same_suit(card: str, other: str) -> bool:
    """Write `same_suit(card, other)`, which says whether two cards have the same suit."""
    return card[-1] == other[-1]


@same_suit.mistake('In `"10S"` the rank takes two characters, so count from the other end.')
def second_character(card: str, other: str) -> bool:
    """It goes wrong only with a 10."""
    return card[1] == other[1]


@exercise(
    cases=lambda _: [(left,) for left in [None, GAP, *CARDS]],
    hints=["On the left there is `None`, a gap or a card. Which answer does each of them get?"],
)
def is_useless(left: str | None) -> bool:
    """Write `is_useless(left)`, which says whether a gap with `left` on its left is useless: right
    of a 2, or right of a gap. A leftmost gap, whose `left` is `None`, is never useless.
    """
    return left is not None and (left == GAP or left[:-1] == "2")


@is_useless.mistake(
    "`None` has no characters, so ask about it before any line takes `left` apart.",
    "Start with `if left is None:`, and return the answer for a leftmost gap.",
)
def takes_none_apart(left: str) -> bool:
    """It goes wrong only for a leftmost gap."""
    return left[:-1] == "2" or left == GAP


@is_useless.mistake("A leftmost gap takes any king.")
def leftmost_is_useless(left: str | None) -> bool:
    """It calls a leftmost gap useless."""
    return left is None or bool(is_useless(left))


@exercise(
    cases=lambda _: [(c, left) for left in [*CARDS, None, GAP] for c in CARDS if c != left],
    uses=["rank_number", "same_suit", "is_useless"],
    same="truth",
    hints=[
        "There are three kinds of gap: leftmost, useless, and the rest. Take them one at a time.",
        "Each of the three functions that you wrote above answers a part of it.",
    ],
)
def my_fits(card: str, left: str | None) -> bool:
    """Write `my_fits(card, left)`, which says whether `card` may go into a gap that has `left` on
    its left.
    """
    if left is None:
        return Card.parse(card).rank == KING
    return left != GAP and Card.parse(left).below == Card.parse(card)


@my_fits.mistake_test("The rows go down from left to right.")
def counts_upwards(calls: Calls) -> bool:
    """Right of a card, it takes only the next higher one."""
    taken = [call.arguments for call in calls if call.value]
    beside_a_card = [(card, left) for card, left in taken if left in CARDS]
    return bool(beside_a_card) and all(my_fits(left, card) for card, left in beside_a_card)


@my_fits.mistake("The rank is only half of the rule.")
def any_suit(card: str, left: str | None) -> bool:
    """It takes the right rank in any suit."""
    return any(my_fits(card[:-1] + suit, left) for suit in "SHDC")


@my_fits.mistake_test("What should happen before you look at the rank or the suit of `left`?")
def left_is_not_a_card(calls: Calls) -> bool:
    """It goes wrong only when there is no card on the left."""
    return calls.wrong.share(lambda call: call.arguments[1] in (None, GAP)) == 1


def rows(rng: Random) -> list[tuple[list[str]]]:
    short = [["7H", GAP], [GAP, "7H"], ["KS", "4D"], ["2C", GAP, GAP], [GAP, "9S", "QH", GAP]]
    dealt = [line.split() for line in str(Game(rng.randrange(1000)).layout).splitlines()]
    return [(row,) for row in short + dealt]


@exercise(
    cases=rows,
    hints=[
        "Set up an empty list, and a variable `left` that starts as `None`.",
        "In each turn, append `left` if this place is a gap. Then, gap or not, update `left`.",
    ],
)
def left_of_gaps(row: list[str]) -> list[str | None]:
    """Write `left_of_gaps(row)`, which returns a list of what lies left of each gap in the row,
    with `None` for a leftmost gap. So for `["--", "9S", "QH", "--"]` it returns `[None, "QH"]`.
    """
    return [left for left, place in zip([None, *row], row, strict=False) if place == GAP]


@left_of_gaps.mistake("Index `-1` is the last place of a row, not the place before the first.")
def wraps_round(row: list[str]) -> list[str]:
    """For a leftmost gap it gives the other end of the row."""
    return [row[column - 1] for column, place in enumerate(row) if place == GAP]


@left_of_gaps.mistake("Use `left` first, and update it at the end of the turn.")
def gives_the_gaps(row: list[str]) -> list[str]:
    """It lists the gaps themselves."""
    return [place for place in row if place == GAP]


@left_of_gaps.mistake("A gap can lie left of a gap, so update `left` in every turn.")
def looks_past_a_gap(row: list[str]) -> list[str | None]:
    """Right of a gap, it gives something from further left."""
    gaps = (column for column, place in enumerate(row) if place == GAP)
    return [next((each for each in row[:gap][::-1] if each != GAP), None) for gap in gaps]
