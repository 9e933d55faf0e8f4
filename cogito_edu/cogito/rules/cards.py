"""The 48 cards of Cogito Solitaire: a deck without its aces."""

from __future__ import annotations

import reprlib
from typing import NamedTuple

KING = 13
RANKS = {rank: str(rank) for rank in range(2, 11)} | {11: "J", 12: "Q", KING: "K"}
SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

_RANK_WORDS = {11: "jack", 12: "queen", KING: "king"}
_SUIT_WORDS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
# Phones add U+FE0E or U+FE0F to a suit symbol, to choose between text and emoji.
_SUIT_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")


class Card(NamedTuple):
    """A rank from 2 to 13 and a suit letter: `Card(12, "H")` is the Q♥."""

    rank: int
    suit: str

    @classmethod
    def parse(cls, text: str) -> Card:
        """Read `QH`, `qh`, `Q♥`, `10S` or `TS`."""
        spelling = plain_spelling(text)
        if spelling not in _BY_SPELLING:
            raise ValueError(
                f"{reprlib.repr(text)} is not a card in this game. "
                "Write a rank (2 to 10, J, Q or K), then a suit (S, H, D or C), as in QH or 10S."
            )
        return _BY_SPELLING[spelling]

    def __str__(self) -> str:
        return RANKS[self.rank] + self.suit

    @property
    def face(self) -> str:
        """As a player sees it: `Q♥`."""
        return RANKS[self.rank] + SUITS[self.suit]

    @property
    def name(self) -> str:
        """As a player says it: `queen of hearts`."""
        return f"{_RANK_WORDS.get(self.rank, self.rank)} of {_SUIT_WORDS[self.suit]}"

    @property
    def above(self) -> Card | None:
        """The card this one must follow. A king follows none."""
        return Card(self.rank + 1, self.suit) if self.rank < KING else None

    @property
    def below(self) -> Card | None:
        """The card that must follow this one. None follows a 2."""
        return Card(self.rank - 1, self.suit) if self.rank > 2 else None


def checked_card(card: Card | str, opening: str) -> Card:
    """Return a `Card`, or raise a ValueError that starts with `opening`, like "A move needs"."""
    card = Card.parse(card) if isinstance(card, str) else card
    if not isinstance(card, Card) or card not in DECK:
        raise ValueError(f'{opening} a card, such as "QH", not {card!r}.')
    return card


def plain_spelling(text: str) -> str:
    """Respell a card in upper case, with a letter for its suit and 10 for T."""
    return text.strip().upper().translate(_SUIT_LETTERS).replace("T", "10")


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in reversed(RANKS))
KINGS = tuple(card for card in DECK if card.rank == KING)
_BY_SPELLING = {str(card): card for card in DECK}
