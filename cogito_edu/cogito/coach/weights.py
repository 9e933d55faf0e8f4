"""What the coach has learned, as `tests/benchmarks/tune_coach.py` stores it.

All of it is whole numbers, so that every machine adds them up to the same plan.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FORMAT = 1
PATH = Path(__file__).with_name("weights.npz")


class Weights(NamedTuple):
    # By family, then three 16 × 16 tables: feature (a, b, c) weighs [a, b] + [a, c] + [b, c].
    pairs: NDArray[np.int16]
    # Thousandths of a round still to play, by scatter and then the four sorted counts, rising.
    further_rounds: NDArray[np.int16]


@cache
def load(path: Path = PATH) -> Weights:
    with np.load(path) as stored:
        if stored["format"] != FORMAT:
            raise ValueError(f"{path} has format {stored['format']}; this coach reads {FORMAT}.")
        return Weights(stored["pairs"], stored["further_rounds"])
