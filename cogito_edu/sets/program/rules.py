"""The rules for any numbers that a program may hold. The library's own refuse wrong piles."""

from functools import lru_cache

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.sets.printed.readers import position

FINAL = tuple(range(1, 10))
Round = tuple[Piles, Piles]


@lru_cache(maxsize=1 << 15)
def after(piles: Piles) -> Piles:
    """The position one round later."""
    return position((*(size - 1 for size in position(piles)), len(position(piles))))


def is_round(before: Piles, piles: Piles) -> bool:
    """A handful of cards can follow each other by accident, and so do not count."""
    return after(before) == position(piles) != position(before) and sum(before) > len(FINAL)


def is_valid(piles: Piles) -> bool:
    return sum(piles) == CARDS and min(piles) > 0


def shown(piles: Piles) -> str:
    return f"`{list(piles)}`" if len(piles) <= CARDS else f"`{str(list(piles[:20]))[:-1]}, …]`"
