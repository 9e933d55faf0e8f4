"""The rules again, for thousands of layouts at once. Tests hold them equal to `Layout`.

piece     one byte: 16 * suit + kind. A card follows the piece that is one less.
kind      0 for a king down to 11 for a 2, GAP, or WALL, which stands at both ends of each row
spot      one byte: 16 * row + column + 1
board     64 bytes: the piece at each spot
position  128 bytes: a board, and then the spot of each piece
"""

from hashlib import shake_128
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.rules.cards import DECK, KING, SUITS
from cogito_edu.cogito.rules.layouts import FULL_ROW, PLACES, ROWS, Layout, Move

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Keys = NDArray[np.uint64]

SPOTS, SIZE = 64, 128
TWO, GAP, WALL = 11, 13, 15
WALL_PIECE = SPOTS - 1
PIECES = {card: 16 * list(SUITS).index(card.suit) + KING - card.rank for card in DECK}
SPOT_OF = {(row, column): 16 * row + column + 1 for row, column in PLACES}

_CARDS = {piece: card for card, piece in PIECES.items()}
_PLACES = {spot: place for place, spot in SPOT_OF.items()}
_KINGS = np.arange(0, SPOTS, 16)
_KEYS = np.frombuffer(shake_128(b"cogito").digest(8 * SPOTS * SPOTS), "<u8")
# A run ends at the first card that is not followed: the lowest 0 among a row's links.
_RUNS = np.array([(~bits & bits + 1).bit_length() for bits in range(1 << FULL_ROW)], np.uint8)


class Moves(NamedTuple):
    """Many moves: the position each is played in, its card, and the spots it leaves and takes."""

    parents: Indices
    cards: Indices
    sources: Indices
    targets: Indices

    def only(self, chosen: Indices) -> "Moves":
        return Moves(*(field.take(chosen) for field in self))


def from_layout(layout: Layout) -> Bytes:
    """Convert a layout to an array that holds one position."""
    position = np.zeros(SIZE, np.uint8)
    position[:SPOTS] = WALL_PIECE
    gaps = iter(_KINGS + GAP)
    for place, spot in SPOT_OF.items():
        piece = PIECES[card] if (card := layout[place]) else next(gaps)
        position[spot], position[SPOTS + piece] = piece, spot
    return position[None]


def as_move(piece: int, spot: int) -> Move:
    return Move(_CARDS[piece], _PLACES[spot])


def origins(positions: Bytes) -> Indices:
    """Return each position's offset, for `positions.take`: twice as fast as indexing."""
    return np.arange(0, positions.size, SIZE)


def gap_spots(positions: Bytes) -> Bytes:
    """The spots of the gaps: four lines, with a column for each position."""
    return np.ascontiguousarray(positions[:, SPOTS + GAP :: 16].T)


def left_of_gaps(positions: Bytes) -> Bytes:
    return positions.take(gap_spots(positions) + (origins(positions) - 1))


def can_move(positions: Bytes) -> Flags:
    left = left_of_gaps(positions) & 15
    return np.asarray(((left < TWO) | (left == WALL)).any(axis=0))


def sorted_counts(positions: Bytes) -> Bytes:
    """How many cards are sorted: a line for each row, with a column for each position."""
    boards = np.ascontiguousarray(positions[:, :SPOTS])
    return run_lengths(boards, row_bits(followed(boards)))


def followed(boards: Bytes) -> Flags:
    """For each spot: does the next one hold the card that follows this one?"""
    flags = np.zeros(boards.shape, np.bool_)
    np.equal(boards.ravel()[1:], boards.ravel()[:-1] + 1, out=flags.ravel()[:-1])
    return flags


def row_bits(flags: Flags) -> NDArray[np.uint16]:
    """Pack each row's first 12 flags into one number. The result has a line for each row."""
    rows = np.packbits(flags, bitorder="little").view("<u2").reshape(-1, ROWS)
    return np.ascontiguousarray(rows.T >> 1 & 0xFFF)


def run_lengths(boards: Bytes, links: NDArray[np.uint16]) -> Bytes:
    """The length of the run that starts each row, or 0 if no king heads it."""
    has_king = boards[:, 1::16].T & 15 == 0
    return zero_unless(has_king, _RUNS.take(links))


def zero_unless(condition: Flags, values: NDArray[Any]) -> NDArray[Any]:
    """Do `np.where(condition, values, 0)` by multiplying, which is faster."""
    return np.asarray(values * condition)


def legal_moves(positions: Bytes) -> Moves:
    left, spots = left_of_gaps(positions).ravel(), gap_spots(positions).ravel()
    following, leftmost = np.flatnonzero(left & 15 < TWO), np.flatnonzero(left == WALL_PIECE)
    gaps = np.concatenate([following, leftmost.repeat(ROWS)])
    cards = np.concatenate([left.take(following) + 1, np.tile(_KINGS, len(leftmost))])
    parents = gaps % len(positions)
    sources = positions.take(parents * SIZE + SPOTS + cards)
    return Moves(parents, cards, sources.astype(np.intp), spots.take(gaps).astype(np.intp))


def after(positions: Bytes, moves: Moves) -> Bytes:
    """The position that each move leads to."""
    moved = positions.take(moves.parents, axis=0)
    flat, origin = moved.ravel(), origins(moved)
    gaps = flat[origin + moves.targets]
    for pieces, spots in (moves.cards, moves.targets), (gaps, moves.sources):
        flat[origin + spots], flat[origin + SPOTS + pieces] = pieces, spots
    return moved


def keys_after(keys: Keys, moves: Moves) -> Keys:
    """A 64-bit hash of the position after each move, from those before (Zobrist hashing)."""
    card = moves.cards * SPOTS
    change = _KEYS.take(card + moves.sources) ^ _KEYS.take(card + moves.targets)
    return np.asarray(keys.take(moves.parents) ^ change)
