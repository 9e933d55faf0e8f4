"""The rules again, for thousands of layouts at once. Tests hold them equal to `Layout`.

piece      a card (0 to 47, in the order of DECK) or a gap (48 to 51)
spot       a place as one byte, 16 * row + column, so that no row's end touches another's start
positions  an array of spots, with a line for each piece and a column for each layout
move       a card and a gap that swap spots
"""

from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.rules import FULL_ROW, ROWS, Layout

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]

CARDS = len(DECK)
PIECES = CARDS + ROWS
STRIDE = 16
SPOTS = ROWS * STRIDE

_KINGS = np.arange(0, CARDS, FULL_ROW)
_FOLLOWERS = np.arange(CARDS, dtype=np.uint8).reshape(ROWS, FULL_ROW, 1)[:, 1:]
_CARD_KEYS = np.frombuffer(shake_128(b"cogito").digest(8 * CARDS * SPOTS), "<u8").reshape(CARDS, -1)


def from_layout(layout: Layout) -> Bytes:
    places = [*map(layout.place_of, DECK), *layout.gaps]
    return np.array([[STRIDE * row + column] for row, column in places], np.uint8)


def by_suit(positions: Bytes) -> Bytes:
    """The cards' spots, indexed by suit, then rank from the king down, then layout."""
    return positions[:CARDS].reshape(ROWS, FULL_ROW, -1)


def columns(spots: Bytes) -> Bytes:
    return spots & np.uint8(STRIDE - 1)


def sorted_cards(positions: Bytes) -> Flags:
    """Which cards are sorted, indexed like `by_suit`."""
    cards = by_suit(positions)
    is_sorted = np.empty(cards.shape, np.bool_)
    is_sorted[:, 0] = columns(cards[:, 0]) == 0
    is_sorted[:, 1:] = cards[:, 1:] == cards[:, :-1] + 1
    for rank in range(1, FULL_ROW):
        is_sorted[:, rank] &= is_sorted[:, rank - 1]
    return is_sorted


def sorted_counts(positions: Bytes) -> Bytes:
    """How many cards of each suit are sorted."""
    counts: Bytes = sorted_cards(positions).sum(axis=1, dtype=np.uint8)
    return counts


def can_move(positions: Bytes) -> Flags:
    live: Flags = (_followers(positions) > 0) | (columns(positions[CARDS:]) == 0)
    return np.asarray(live.any(axis=0))


def legal_moves(positions: Bytes) -> tuple[Indices, Indices, Indices]:
    """Every legal move, as three arrays: its layout, its card and its gap."""
    followers = _followers(positions)
    gaps, layouts = followers.nonzero()
    king_gaps, king_layouts = (columns(positions[CARDS:]) == 0).nonzero()
    return (
        np.concatenate([layouts, king_layouts.repeat(ROWS)]),
        np.concatenate([followers[gaps, layouts], np.tile(_KINGS, len(king_gaps))]),
        np.concatenate([gaps, king_gaps.repeat(ROWS)]) + CARDS,
    )


def after(positions: Bytes, layouts: Indices, cards: Indices, gaps: Indices) -> Bytes:
    """The position that each of these moves leads to."""
    moved, each = positions.take(layouts, axis=1), np.arange(len(layouts))
    moved[cards, each], moved[gaps, each] = moved[gaps, each], moved[cards, each]
    return moved


def keys_of(positions: Bytes) -> Keys:
    """A 64-bit hash of each layout, which a move changes in two terms (Zobrist hashing)."""
    terms = _CARD_KEYS[np.arange(CARDS)[:, None], positions[:CARDS]]
    keys: Keys = np.bitwise_xor.reduce(terms)
    return keys


def keys_after(
    keys: Keys, positions: Bytes, layouts: Indices, cards: Indices, gaps: Indices
) -> Keys:
    lifted = _CARD_KEYS[cards, positions[cards, layouts]]
    laid = _CARD_KEYS[cards, positions[gaps, layouts]]
    moved: Keys = keys[layouts] ^ lifted ^ laid
    return moved


def _followers(positions: Bytes) -> Bytes:
    """The card that each gap takes from its left neighbour, or 0 (a king, so never one) if none."""
    fits = by_suit(positions)[:, :-1] + 1 == positions[CARDS:, None, None]
    followers: Bytes = (fits.view(np.uint8) * _FOLLOWERS).max(axis=(1, 2))
    return followers
