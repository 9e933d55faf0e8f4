"""What the coach notices in a position.

A feature is three numbers from 0 to 15, packed into 12 bits: kinds, columns, counts, or four
flags each. Each family of features has a weight for every one. No weight names a suit or a row.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.coach.positions import (
    SPOTS,
    TWO,
    WALL,
    Bytes,
    Flags,
    followed,
    gap_spots,
    origins,
    row_bits,
    run_lengths,
    zero_unless,
)
from cogito_edu.cogito.rules.layouts import FULL_ROW

Features = NDArray[np.uint16]

FOLLOWS = 12  # stands for a kind: the card that follows its left neighbour

SPOT_STARTS = np.arange(SPOTS, dtype=np.uint16) * SPOTS
_ROW_STARTS = np.arange(0, SPOTS, 16, dtype=np.uint8)[:, None]
_BELOW_KING = np.arange(SPOTS, dtype=np.uint8) % 16 - 1


def features(positions: Bytes) -> Iterator[Features]:
    """Yield the features of each family in turn, with a column for each position.

    The first family, neighbours, has 16 bits: a spot, its piece and the kind right of it. The
    score needs the exact card and spot to price crowding. `by_kind` reduces them to 12 bits.
    """
    origin = origins(positions)

    def at(spots: Bytes) -> Bytes:
        return positions.take(origin + spots, mode="wrap")

    def spot_of(pieces: Bytes) -> Bytes:
        return at((pieces & np.uint8(SPOTS - 1)) + SPOTS)

    boards = np.ascontiguousarray(positions[:, :SPOTS])
    follows = followed(boards)
    right = np.full_like(boards, WALL)
    np.bitwise_and(boards.ravel()[1:], 15, out=right.ravel()[:-1])
    neighbours = boards.astype(np.uint16)
    neighbours += SPOT_STARTS
    neighbours *= 16
    neighbours += _either(follows, FOLLOWS, right)
    yield neighbours.T

    # The card in a row's leftmost unsorted place, and what lies where that card must go.
    links = row_bits(follows)
    counts = run_lengths(boards, links)
    last_sorted = _ROW_STARTS + counts
    blocker = at(last_sorted + 1)
    is_follower = (blocker & 15) - 1 < TWO  # bytes wrap round, so a king's 0 fails too
    yield _packed(counts, blocker, _either(is_follower, at(spot_of(blocker - 1) + 1), WALL))

    # The card that a row needs next: where it lies, and what is left of the gap it will leave.
    growing = counts - 1 < FULL_ROW - 1
    wanted = zero_unless(growing, spot_of(at(last_sorted) + 1))
    yield _packed(counts, _either(growing, at(wanted - 1), WALL), wanted)

    # Which places of a row are joined in runs, and which hold their final card already.
    yield links
    leftmost = boards[:, 1::16].repeat(16, axis=1)
    yield zero_unless(counts > 0, row_bits(boards - _BELOW_KING == leftmost))

    # For a live gap, where the next gap opens. For one right of a 2, what keeps the 2 from its 3.
    gaps = gap_spots(positions)
    left = at(gaps - 1)
    live, dead = left & 15 < TWO, left & 15 == TWO
    key = zero_unless(live | dead, spot_of(_either(live, left + 1, left - 1)))
    beside = _either(live | dead, at(_either(live, key - 1, key + 1)), WALL)
    yield _packed(left, _either(beside == left, FOLLOWS, beside), key)

    # Where a gap lies, compared with its row's sorted run.
    rows = (gaps // 16).astype(np.intp)
    yield _packed(counts.take(rows * len(positions) + np.arange(len(positions))), left, gaps)


def by_kind(neighbours: Features) -> Features:
    """Reduce neighbours to the kind at a spot, the kind right of it, and the column."""
    return np.asarray((neighbours & 0xFF) << 4 | neighbours >> 10 & 15, np.uint16)


def _packed(first: Bytes, second: Bytes, third: Bytes) -> Features:
    """Pack the low 4 bits of three values: the kind of a piece, or the column of a spot."""
    return (first & 15).astype(np.uint16) * 256 + (second * 16 + (third & 15))


def _either(condition: Flags, yes: Bytes | int, no: Bytes | int) -> Bytes:
    """Do `np.where` for bytes by arithmetic, which is many times faster."""
    return np.asarray(no ^ condition.view(np.uint8) * (yes ^ no), np.uint8)
