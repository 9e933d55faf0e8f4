"""The number of cards, and the positions that the parts are tried on."""

from functools import cache
from random import Random
from typing import Any

CARDS = 45

MOST_POSITIONS = 460_000  # which is all of them, for up to 55 cards
_SMALL_PILE = 3  # at which positions split into the fewest heads and tails


def with_all_cards(piles: list[int]) -> list[int]:
    """Piles of about the same shape that hold all the cards."""
    others = [max(1, size * CARDS // sum(piles)) for size in piles[1:]]
    return [CARDS - sum(others), *others]


EXAMPLE = with_all_cards([20, 5, 1, 9, 10])

# What to type if an answer asks how many cards there are, or for a start.
REPLIES = {
    r"^(?!.*(many|of) (\w+ )?(piles|stacks)).*"
    r"((number of|how many|total) cards(?!.*\b(pile \d|this|next))|deck|total)": str(CARDS),
    r"commas?\b": ", ".join(map(str, EXAMPLE)),
    r"separated|spaces": " ".join(map(str, EXAMPLE)),
}


def stub(heading: str, summary: str) -> str:
    return f'def {heading}:\n    """{summary}"""\n    pass  # Replace this line with your code.'


def is_numbers(value: object) -> bool:
    return isinstance(value, list | tuple) and {int, float}.issuperset(map(type, value))


def same_piles(value: Any, piles: Any) -> bool:
    return is_numbers(value) and sorted(value) == sorted(piles)


def cut_into(count: int, rng: Random, total: int = CARDS) -> list[int]:
    """So many piles, of random sizes and in random order."""
    count = min(count, total)
    cuts = [0, *sorted(rng.sample(range(1, total), count - 1)), total]
    return [cuts[pile + 1] - cuts[pile] for pile in range(count)]


def with_few_piles() -> list[list[int]]:
    """Every position of up to three piles: fewest piles first, and the tallest pile first."""
    threes = ([a, b, CARDS - a - b] for a in range(CARDS, 0, -1) for b in range(a, -1, -1))
    return sorted((list(filter(None, p)) for p in threes if 0 <= p[2] <= p[1]), key=len)


def every_position() -> list[tuple[list[int]]]:
    """As cases. Each is its small piles and then its large ones, which is quick to make."""

    @cache
    def splits(total: int, least: int, most: int) -> list[list[int]]:
        sizes = range(least, min(most, total) + 1)
        found = [[size, *rest] for size in sizes for rest in splits(total - size, size, most)]
        return found if total else [[]]

    cases: list[tuple[list[int]]] = []
    for in_small_piles in range(CARDS, -1, -1):
        if len(cases) < MOST_POSITIONS:
            heads = splits(in_small_piles, 1, _SMALL_PILE)
            tails = splits(CARDS - in_small_piles, _SMALL_PILE + 1, CARDS)
            cases += [(head + tail,) for head in heads for tail in tails]
    return cases[:MOST_POSITIONS]


def count_of_positions() -> int:
    ways = [1] + [0] * CARDS
    for size in range(1, CARDS + 1):
        for total in range(size, CARDS + 1):
            ways[total] += ways[total - size]
    return ways[CARDS]


def shuffled_sample(cases: list[tuple[list[int]]], rng: Random) -> list[tuple[list[int]]]:
    """Some of them in other orders, for code that relies on an order."""
    return [(rng.sample(piles, len(piles)),) for (piles,) in rng.choices(cases, k=1_000)]
