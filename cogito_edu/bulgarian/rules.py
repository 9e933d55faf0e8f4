"""The rules of Bulgarian Solitaire.

piles     the size of each pile, in the order they lie: (20, 5, 1, 9, 10)
position  piles, with their order ignored
round     one card is taken from every pile, and those cards form a new pile
final     the piles are 1, 2, 3 and so on, in any order; with 45 cards, 1 to 9
cycle     positions that follow each other for ever, when the total has no final position
"""

import random
import re
import reprlib
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Integral

Piles = tuple[int, ...]

CARDS = 45
MAX_CARDS = 10_000  # `history` keeps every position, and a game can have about as many as cards
MAX_DIGITS = 18  # of a typed number, so that pasted text cannot make one that is slow to read


def random_piles(total: int = CARDS, seed: int | None = None) -> Piles:
    """Split `total` cards at random: each pile takes from 1 to all of those still in hand."""
    rng = random.Random(seed)
    in_hand = checked_total(total)
    piles = []
    while in_hand:
        piles.append(rng.randint(1, in_hand))
        in_hand -= piles[-1]
    return tuple(piles)


def step(piles: Iterable[int]) -> Piles:
    """Take one card from each pile; those cards become the last pile."""
    piles = checked_piles(piles)
    return (*(size - 1 for size in piles if size > 1), len(piles))


def is_final(piles: Iterable[int]) -> bool:
    """Are the piles 1, 2, 3 and so on, in any order?"""
    piles = checked_piles(piles)
    return sorted(piles) == list(range(1, len(piles) + 1))


def history(piles: Iterable[int]) -> list[Piles]:
    """The start and every later position, to the final one or once round the cycle."""
    piles = checked_piles(piles)
    seen: dict[Piles, Piles] = {}
    while (position := tallest_first(piles)) not in seen:
        seen[position] = piles
        piles = step(piles)
    return list(seen.values())


def cycle_entered(game: list[Piles]) -> int:
    """Return the round at which a `history` enters its cycle or reaches the final position."""
    return list(map(tallest_first, game)).index(tallest_first(step(game[-1])))


def tallest_first(piles: Iterable[int]) -> Piles:
    return tuple(sorted(piles, reverse=True))


def partitions(total: int) -> Iterator[Piles]:
    """Every position of `total` cards, tallest pile first: (4,), (3, 1), (2, 2) and so on."""
    piles = [total]
    while True:
        yield tuple(piles)
        in_hand = piles.count(1)
        del piles[len(piles) - in_hand :]
        if not piles:
            return
        size = piles.pop() - 1
        whole, rest = divmod(in_hand + size + 1, size)
        piles += [size] * whole + ([rest] if rest else [])


def parse_piles(text: str) -> Piles:
    """Read piles as people type them: `20,5,1`, `20 5 1` or `[20, 5, 1]`."""
    fields = re.findall(r"[^\s,;]+", text.strip().strip("[]()"))
    for field in fields:
        if not re.fullmatch(rf"[+-]?\d{{1,{MAX_DIGITS}}}", field):
            shown = reprlib.repr(field)
            raise ValueError(f"{shown} is not a number of cards. Write piles as 20, 5, 1.")
    return checked_piles(int(field) for field in fields)


def checked_piles(piles: Iterable[int]) -> Piles:
    """Return the piles as a tuple, or raise a ValueError that says what is wrong with them."""
    if not isinstance(piles, Iterable) or isinstance(piles, str | bytes | dict):
        raise ValueError(f"Piles are a list of sizes, such as [20, 5, 1], not {piles!r}.")
    sizes = tuple(islice(piles, MAX_CARDS + 1))
    if not sizes:
        raise ValueError("There are no piles: the game needs at least one card.")
    if set(map(type, sizes)) != {int}:
        if odd := [size for size in sizes if not _is_whole(size)]:
            raise ValueError(f"A pile holds a whole number of cards, not {odd[0]!r}.")
        sizes = tuple(map(int, sizes))
    if min(sizes) < 1:
        raise ValueError(f"A pile holds at least one card, not {min(sizes)}.")
    checked_total(sum(sizes))
    return sizes


def checked_total(total: int) -> int:
    if not _is_whole(total) or total < 1:
        raise ValueError(f"The total is a whole number of cards, 1 or more, not {total!r}.")
    if total > MAX_CARDS:
        raise ValueError(f"That is too many cards: the limit is {MAX_CARDS:,}.")
    return int(total)


def _is_whole(number: object) -> bool:
    return type(number) is int or (isinstance(number, Integral) and not isinstance(number, bool))
