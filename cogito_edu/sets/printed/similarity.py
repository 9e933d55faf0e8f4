"""How much one list of numbers looks like the round after another."""

from collections import Counter
from functools import lru_cache

from cogito_edu.bulgarian.rules import CARDS, Piles

FINAL = tuple(range(1, 10))

RIGHT = 1.0
WITH_EMPTY_PILES = 0.8
ROUNDS_LATER = 0.5
EVERY_PILE_SHRANK = 0.4
ALL_CARDS_KEPT = 0.3
FROM_A_POSITION = 0.2
SOME_CHANGE = 0.05

_FEWEST_CARDS = 6  # smaller numbers follow each other by accident


@lru_cache(maxsize=1 << 15)
def position(piles: Piles) -> Piles:
    """The piles in order of size, without empty ones."""
    return tuple(sorted(filter(None, piles)))


@lru_cache(maxsize=1 << 15)
def after(piles: Piles) -> Piles:
    """The position one round later. Unlike the library's step, this takes any numbers."""
    piles = position(piles)
    return position((*(size - 1 for size in piles), len(piles)))


def is_valid(piles: Piles) -> bool:
    return sum(piles) == CARDS and min(piles) > 0


def shrank(before: Piles, piles: Piles) -> bool:
    """Is each of the earlier piles there, with one card fewer?"""
    left = Counter(size - 1 for size in before if size > 1)
    return bool(left) and left <= Counter(piles)


@lru_cache(maxsize=1 << 15)
def likeness(before: Piles, piles: Piles) -> float:
    total = sum(before)
    if after(before) == position(piles) and total >= _FEWEST_CARDS and min(before) >= 0:
        return WITH_EMPTY_PILES if 0 in piles else RIGHT
    if total >= CARDS and piles == (*before, len(before)):  # a new pile, but no card was taken
        return ALL_CARDS_KEPT
    if position(before) == position(piles) or piles[: len(before)] == before:
        return 0
    if len(before) < 2 and total != CARDS:
        return 0
    whole = total == CARDS == sum(piles)
    if whole and position(piles) in (after(after(before)), after(after(after(before)))):
        return ROUNDS_LATER
    if max(before) - 1 in piles and len(piles) <= len(before) + 2 and shrank(before, piles):
        return EVERY_PILE_SHRANK
    if len(piles) < 2:
        return 0
    return ALL_CARDS_KEPT if whole else FROM_A_POSITION if total == CARDS else SOME_CHANGE
