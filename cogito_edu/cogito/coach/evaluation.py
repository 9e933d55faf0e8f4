"""The coach's evaluation: how promising a position is, and how costly an end of a round."""

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.coach.features import SPOT_STARTS, by_kind, features
from cogito_edu.cogito.coach.positions import SPOTS, TWO, Bytes, sorted_counts

Table = NDArray[np.int16]

CROWDING = 60  # the cost of a card that lies in the same place in every rival
RIVALS = 128  # the most that are sampled to find the crowded places
BATCH = 8192  # positions scored at a time, so that the working arrays fit the processor's cache

_IS_CARD = np.arange(SPOTS) % 16 <= TWO


def tables(pairs: Table) -> Table:
    """Expand the stored weights of pairs into a weight for each feature of each family."""
    cubes = pairs[:, 0, :, :, None] + pairs[:, 1, :, None, :] + pairs[:, 2, None, :, :]
    return cubes.reshape(len(pairs), -1)


class Score:
    """Scores rival positions: the higher, the more a position deserves its place in the beam."""

    def __init__(self, pairs: Table, crowding: int = CROWDING) -> None:
        neighbours, *self._others = tables(pairs)
        self._neighbours = neighbours[by_kind(np.arange(1 << 16, dtype=np.uint16))]
        self._crowding = crowding

    def __call__(self, positions: Bytes) -> NDArray[np.int32]:
        by_spot = self._neighbours - self._crowded(positions).repeat(16)
        scores = np.zeros(len(positions), np.int32)
        for first in range(0, len(positions), BATCH):
            batch = slice(first, first + BATCH)
            neighbours, *others = features(positions[batch])
            # `take` is quickest in the order of memory, and when it need not check its indices.
            scores[batch] = by_spot.take(neighbours.T, mode="wrap").sum(axis=1, dtype=np.int32)
            for table, family in zip(self._others, others, strict=True):
                scores[batch] += table.take(family, mode="wrap").sum(axis=0, dtype=np.int32)
        return scores

    def _crowded(self, positions: Bytes) -> Table:
        """Price each card at each spot by how many rivals share it, to keep the beam varied."""
        rivals = positions[:: len(positions) // RIVALS + 1, :SPOTS]
        times = np.bincount((rivals + SPOT_STARTS).ravel(), minlength=SPOTS * SPOTS)
        cost = np.where(_IS_CARD, times.reshape(SPOTS, SPOTS), 0) * self._crowding // len(rivals)
        return np.asarray(cost, np.int16)


def ending_cost(further_rounds: Table, positions: Bytes) -> NDArray[np.int32]:
    """Estimate the rounds still to play after each of these ends of a round, in thousandths."""
    return np.asarray(further_rounds[tuple(np.sort(sorted_counts(positions), axis=0))], np.int32)
