"""The coach's opinion of a position: the higher, the likelier it leads to a win."""

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.coach.positions import CARDS, Bytes, by_suit, columns, sorted_counts
from cogito_edu.cogito.rules import FULL_ROW

_HOME_COLUMNS = np.arange(FULL_ROW, dtype=np.int8)[:, None]


def score(positions: Bytes) -> NDArray[np.int32]:
    cards, gaps = by_suit(positions), positions[CARDS:]
    strays = np.abs(columns(cards).view(np.int8) - _HOME_COLUMNS).sum(axis=(0, 1), dtype=np.int32)
    total: NDArray[np.int32] = (
        100 * sorted_counts(positions).sum(axis=0, dtype=np.int32)
        + 270 * (gaps[:, None] == gaps + 1).sum(axis=(0, 1), dtype=np.int32)
        - 210 * (gaps[:, None] == cards[:, -1] + 1).sum(axis=(0, 1), dtype=np.int32)
        - 100 * (columns(gaps) == 0).sum(axis=0, dtype=np.int32)
        - 100 * (columns(cards[:, 0]) == 0).sum(axis=0, dtype=np.int32)
        + 90 * (columns(cards[:, -1]) == FULL_ROW).sum(axis=0, dtype=np.int32)
        - 14 * strays
    )
    return total
