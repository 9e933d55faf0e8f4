"""Making a student's random numbers repeat for a seed, and restoring their generators."""

import random
import sys
from collections.abc import Callable, Collection
from itertools import count
from types import MethodType
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.patching import Patches

_REAL_SEED, _SHARED_RNG = random.Random.seed, vars(random)["_inst"]
_SEED_BITS = 32  # the most that NumPy's `seed` takes
_ENTROPY_BYTES = 16  # enough that no two unseeded generators draw alike

_entropy_seeds = count()
# This is global because a student's `from random import seed` outlives its request.
_allowed_seeds: Collection[object] | None = None


def reseed(seed: int) -> None:
    global _entropy_seeds
    _entropy_seeds = count((seed + 1) << _SEED_BITS)
    _REAL_SEED(_SHARED_RNG, seed)
    if hasattr(numpy := sys.modules.get("numpy.random"), "seed"):
        numpy.seed(seed % 2**_SEED_BITS)  # type: ignore[union-attr]


def patch_randomness(
    patches: Patches, namespace: dict[str, Any], allowed_seeds: Collection[object] | None
) -> None:
    """Make all random numbers follow `reseed`, and restore every generator afterwards.

    A seed that the student sets is replaced by a fresh one, unless it is among `allowed_seeds`.
    `None` allows them all.
    """
    for value in (_SHARED_RNG, *namespace.values()):
        kind = type(value)
        if kind is random.Random:
            patches.callback(value.setstate, value.getstate())
        elif kind.__name__ == "Generator" and kind.__module__.startswith("numpy"):
            patches.callback(setattr, value.bit_generator, "state", value.bit_generator.state)
        elif kind is MethodType and value.__name__ == "seed":  # after `from random import seed`
            patches.replace(namespace, [(value, _filtered(value))])
    patches.update(globals(), {"_allowed_seeds": allowed_seeds})
    patches.set(random.Random, seed=_filtered(_seed, seed_index=1))
    patches.set(random, _urandom=entropy, seed=_SHARED_RNG.seed)
    if numpy := sys.modules.get("numpy.random"):
        patches.callback(numpy.set_state, numpy.get_state())
        patches.set(numpy, seed=_filtered(numpy.seed), default_rng=_filtered(numpy.default_rng))


def entropy(size: int) -> bytes:
    """Return repeatable bytes in place of `os.urandom`, for `secrets` and unseeded generators."""
    return random.Random(next(_entropy_seeds)).randbytes(size)


def _seed(rng: random.Random, a: Any = None, version: int = 2) -> None:
    _REAL_SEED(rng, entropy(_ENTROPY_BYTES) if a is None else a, version)


def _filtered(seed: Callable[..., Any], seed_index: int = 0) -> Callable[..., Any]:
    """Wrap a seeding function, so that it takes only the allowed seeds from the student."""

    def filtered(*arguments: Any, **options: Any) -> Any:
        given = next(iter([*arguments[seed_index:], *options.values()]), None)
        if given is None or _is_allowed(given) or not _is_called_by_student():
            return seed(*arguments, **options)
        return seed(*arguments[:seed_index], int.from_bytes(entropy(_SEED_BITS // 8), "big"))

    return filtered


def _is_allowed(seed: object) -> bool:
    if _allowed_seeds is None:
        return True
    return isinstance(seed, int | float | str) and seed in _allowed_seeds


def _is_called_by_student() -> bool:
    """Did the student call the seeding function, directly or as `Random(seed)`?"""
    frame = sys._getframe(2)
    if frame.f_code is random.Random.__init__.__code__ and frame.f_back:
        frame = frame.f_back
    return is_students(frame.f_code.co_filename)
