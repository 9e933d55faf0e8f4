"""Making the student's random numbers repeat for a seed, and putting their generators back."""

import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

from cogito_edu.running.swapping import swapped

_seed = random.Random.seed
_draws = count()


def reseed(seed: int) -> None:
    global _draws
    _draws = count((seed + 1) << 32)
    random.seed(seed)
    if hasattr(numpy := sys.modules.get("numpy.random"), "seed"):
        numpy.seed(seed % 2**32)  # type: ignore[union-attr]


def _entropy(size: int) -> bytes:
    """Stands in for the system's, which feeds `secrets`, `Random()` and `default_rng()`."""
    return random.Random(next(_draws)).randbytes(size)


@contextmanager
def repeatable(variables: Iterable[Any]) -> Iterator[None]:
    """Inside, all chance follows `reseed`. Afterwards every generator is as it was."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, _entropy(16) if a is None else a, version)

    shared = vars(random)["_inst"]
    with ExitStack() as stack:
        for generator in (shared, *variables):
            kind = type(generator)
            if kind is random.Random:
                stack.callback(generator.setstate, generator.getstate())
            elif kind.__name__ == "Generator" and kind.__module__.startswith("numpy"):
                bits = generator.bit_generator
                stack.callback(setattr, bits, "state", bits.state)
        if numpy := sys.modules.get("numpy.random"):
            stack.callback(numpy.set_state, numpy.get_state())
        stack.enter_context(swapped(random.Random, seed=seed))
        stack.enter_context(swapped(random, _urandom=_entropy, seed=shared.seed))
        yield
