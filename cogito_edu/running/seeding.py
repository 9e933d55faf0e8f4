"""Making the student's random numbers repeat for a seed, and putting their generators back."""

import random
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from types import MethodType
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.swapping import overlaid, swapped, swapped_in

_seed, _shared = random.Random.seed, vars(random)["_inst"]
_draws = count()
_heeded: Collection[object] | None = None  # a seeding function can be kept from an earlier request


def reseed(seed: int) -> None:
    global _draws
    _draws = count((seed + 1) << 32)
    _seed(_shared, seed)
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

    with ExitStack() as stack:
        for generator in (_shared, *variables):
            kind = type(generator)
            if kind is random.Random:
                stack.callback(generator.setstate, generator.getstate())
            elif kind.__name__ == "Generator" and kind.__module__.startswith("numpy"):
                bits = generator.bit_generator
                stack.callback(setattr, bits, "state", bits.state)
        if numpy := sys.modules.get("numpy.random"):
            stack.callback(numpy.set_state, numpy.get_state())
        stack.enter_context(swapped(random.Random, seed=seed))
        stack.enter_context(swapped(random, _urandom=_entropy, seed=_shared.seed))
        yield


@contextmanager
def only_seeds(heeded: Collection[object] | None, namespace: dict[str, Any]) -> Iterator[None]:
    """Within `repeatable`: any seed of the student's but these gives way to a fresh one."""

    with ExitStack() as stack:
        stack.enter_context(overlaid(globals(), {"_heeded": heeded}))
        stack.enter_context(swapped(random.Random, seed=_heeding(random.Random.seed, 1)))
        stack.enter_context(swapped(random, seed=_heeding(random.seed)))
        for value in list(namespace.values()):  # as after `from random import seed`
            if type(value) is MethodType and value.__name__ == "seed":
                stack.enter_context(swapped_in(namespace, value, _heeding(value)))
        if numpy := sys.modules.get("numpy.random"):
            names = ("seed", "default_rng")
            stack.enter_context(swapped(numpy, **{n: _heeding(getattr(numpy, n)) for n in names}))
        yield


def _heeding(seed: Callable[..., Any], place: int = 0) -> Callable[..., Any]:
    def seeded(*arguments: Any, **options: Any) -> Any:
        given = next(iter([*arguments[place:], *options.values()]), None)
        is_heeded = _heeded is None or (isinstance(given, int | float | str) and given in _heeded)
        if is_heeded or given is None or not _is_called_by_student():
            return seed(*arguments, **options)
        return seed(*arguments[:place], int.from_bytes(_entropy(4), "big"))

    return seeded


def _is_called_by_student() -> bool:
    """For a seeding function, which `Random(seed)` reaches through its `__init__`."""
    frame = sys._getframe(2)
    if frame.f_code is random.Random.__init__.__code__ and frame.f_back:
        frame = frame.f_back
    return is_students(frame.f_code.co_filename)
