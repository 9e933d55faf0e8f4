"""Which stuck position to end a lost round in."""

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.coach.positions import Bytes, sorted_counts
from cogito_edu.cogito.rules import FULL_ROW


def further_rounds(positions: Bytes, scatter: bool) -> NDArray[np.int32]:
    """Thousandths of a round still to play from each of these ends of a round. 0 is a win."""
    counts = sorted_counts(positions).astype(np.int32)
    unsorted = (FULL_ROW - counts).sum(axis=0)
    rounds = 1000 + 10 * unsorted + 60 * (counts.max(axis=0) - counts.min(axis=0))
    return np.where(unsorted, rounds, 0).astype(np.int32)
