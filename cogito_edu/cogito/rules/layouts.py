"""The rules of one round of Cogito Solitaire.

layout   48 cards and 4 gaps, lying in 4 rows of 13 places
place    (row, column), both counted from 0
gap      an empty place, held as None
useless  a gap that takes no card: it is right of a 2, or right of another gap
sorted   a card joined to a leftmost king by an unbroken run of its suit, descending
stuck    all four gaps are useless, and the game is not won
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cogito_edu.cogito.rules.cards import DECK, KING, KINGS, SUITS, Card, plain_spelling

ROWS, COLUMNS = 4, 13
FULL_ROW = COLUMNS - 1
GAP = "--"

Place = tuple[int, int]
Row = tuple[Card | None, ...]

PLACES = tuple((row, column) for row in range(ROWS) for column in range(COLUMNS))
_GAP_SPELLINGS = {GAP, *("A" + suit for suit in SUITS)}
_ALL_CARDS = frozenset(DECK)


class IllegalMove(ValueError):
    """Something the rules do not allow. The message says why, in a player's words."""


class Move(NamedTuple):
    """A card and the gap it goes to."""

    card: Card
    to: Place

    def __str__(self) -> str:
        return f"{self.card.face} to {place_name(self.to)}"


@dataclass(frozen=True, repr=False)
class Layout:
    """Where every card lies. A layout never changes: `after` makes a new one."""

    rows: tuple[Row, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(map(tuple, self.rows)))
        _require_whole_deck(self.rows)

    @classmethod
    def parse(cls, text: str) -> Layout:
        """Read four lines of 13 fields such as `KH`, `10S`, and `--` or an ace for a gap."""
        if not isinstance(text, str):
            raise ValueError(f"A layout is written as text, not as {type(text).__name__}.")
        lines = text.lstrip("\ufeff").replace(",", " ").splitlines()
        rows = [line.split() for line in lines if line.strip()]
        _require_shape([len(fields) for fields in rows])
        return cls(tuple(_parse_row(fields, row) for row, fields in enumerate(rows)))

    def __str__(self) -> str:
        return "\n".join(" ".join(f"{card or GAP!s:>3}" for card in row) for row in self.rows)

    def __repr__(self) -> str:
        return f'Layout.parse("""\n{self}\n""")'

    def __getitem__(self, place: Place) -> Card | None:
        row, column = place
        return self.rows[row][column]

    def place_of(self, card: Card) -> Place:
        return self._places[card]

    @cached_property
    def _places(self) -> dict[Card, Place]:
        return {card: place for place in PLACES if (card := self[place])}

    @cached_property
    def gaps(self) -> tuple[Place, ...]:
        return tuple((row, column) for row, column in PLACES if self.rows[row][column] is None)

    def takes(self, place: Place) -> tuple[Card, ...]:
        """The cards that a gap at this place takes: any king, one card, or none."""
        row, column = place
        if column == 0:
            return KINGS
        left = self.rows[row][column - 1]
        return (left.below,) if left and left.below else ()

    def moves(self) -> list[Move]:
        """Every legal move."""
        return [Move(card, gap) for gap in self.gaps for card in self.takes(gap)]

    def is_leftmost_king(self, card: Card) -> bool:
        """Is it a king in a leftmost place? From there it can only hop to another, for ever."""
        return card.rank == KING and self.place_of(card)[1] == 0

    def after(self, move: Move) -> Layout:
        """The layout that this move leads to."""
        if reason := self.why_not(move):
            raise IllegalMove(reason)
        card, (row, column) = move
        rows = [[None if other == card else other for other in cards] for cards in self.rows]
        rows[row][column] = card
        return Layout(tuple(map(tuple, rows)))

    def why_not(self, move: Move) -> str | None:
        """Why this move is illegal, or None if it is legal."""
        if not (isinstance(move, Move) and isinstance(move.card, Card) and move.card in DECK):
            return f"{move!r} is not a move. Take one from layout.moves()."
        card, place = move
        if place not in PLACES or any(isinstance(number, float) for number in place):
            return _no_such(place)
        row, column = place
        if holder := self[place]:
            reason = f"that is not a gap, the {holder.face} lies there"
        elif card in self.takes(place):
            return None
        elif column == 0:
            reason = "a leftmost gap takes only a king"
        elif (left := self[row, column - 1]) is None:
            reason = "the gap is right of another gap, so it is useless until that one is filled"
        elif left.below is None:
            reason = f"the gap is right of the {left.face}, and nothing follows a 2"
        else:
            reason = f"the gap is right of the {left.face}, so it takes only the {left.below.face}"
        return f"The {card.face} cannot go there: {reason}."

    @cached_property
    def sorted_counts(self) -> tuple[int, ...]:
        """How many cards are sorted in each row, from 0 to 12."""
        return tuple(_sorted_count(row) for row in self.rows)

    def is_sorted(self, card: Card) -> bool:
        row, column = self.place_of(card)
        return column < self.sorted_counts[row]

    @property
    def is_won(self) -> bool:
        return all(count == FULL_ROW for count in self.sorted_counts)

    @property
    def is_stuck(self) -> bool:
        return not self.moves() and not self.is_won


def place_name(place: Place) -> str:
    """A place as a player counts it, from 1."""
    row, column = place
    return f"row {row + 1}, column {column + 1}"


def checked_place(place: Place) -> Place:
    wanted = tuple(place) if isinstance(place, list) else place
    if wanted not in PLACES:
        raise ValueError(_no_such(place))
    return PLACES[PLACES.index(wanted)]


def layouts_along(layout: Layout, moves: Iterable[Move]) -> list[Layout]:
    """List the layout before each of these moves, and then the one after the last."""
    return list(accumulate(moves, Layout.after, initial=layout))


def _no_such(place: object) -> str:
    return f"There is no place {place!r}: rows run from 0 to 3, columns from 0 to 12."


def _sorted_count(row: Row) -> int:
    first, count = row[0], 0
    while first and row[count] == (KING - count, first.suit):
        count += 1
    return count


def _parse_row(fields: list[str], row: int) -> Row:
    try:
        return tuple(None if plain_spelling(f) in _GAP_SPELLINGS else Card.parse(f) for f in fields)
    except ValueError as error:
        raise ValueError(f"Row {row + 1}: {error} Write {GAP} for a gap.") from None


def _require_shape(lengths: list[int]) -> None:
    if len(lengths) != ROWS:
        raise ValueError(f"A layout has {ROWS} rows; this one has {len(lengths)}.")
    for number, length in enumerate(lengths, start=1):
        if length != COLUMNS:
            raise ValueError(f"A row has {COLUMNS} places; row {number} has {length}.")


def _require_whole_deck(rows: tuple[Row, ...]) -> None:
    _require_shape([len(row) for row in rows])
    cards = [card for row in rows for card in row if card is not None]
    if len(cards) == len(DECK) and _ALL_CARDS.issubset(cards):
        return
    if strays := [card for card in cards if card not in _ALL_CARDS]:
        raise ValueError(f"{strays[0]!r} is not a card in this game.")
    faults = {
        "There more than once": [card for card, times in Counter(cards).items() if times > 1],
        "Missing": [card for card in DECK if card not in cards],
    }
    listed = [f"{fault}: {' '.join(c.face for c in of)}." for fault, of in faults.items() if of]
    raise ValueError(" ".join(["A layout holds each of the 48 cards once, and 4 gaps.", *listed]))
