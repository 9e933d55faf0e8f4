"""What the parts share: the number of cards, some options, and the positions to try."""

from functools import cache, partial
from itertools import pairwise
from random import Random
from typing import Any

import cogito_edu
from cogito_edu import bulgarian

CARDS = 45

MOST_POSITIONS = 460_000  # which is all of them, for up to 55 cards
SHUFFLED = 1_000  # positions that are also tried in a random order
SMALL_PILE = 3  # cards. Listing small and large piles apart is quickest with this limit.


def with_all_cards(piles: list[int]) -> list[int]:
    """Scale an example up or down, so that it holds `CARDS` cards."""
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

# Every part has these options. No answer may call the kit's own game, which would do its work.
exercise = partial(cogito_edu.exercise, forbid=[bulgarian], replies=REPLIES)


def stub(heading: str, summary: str) -> str:
    """Write starter code: an empty function with a docstring."""
    return f'def {heading}:\n    """{summary}"""\n    pass  # Replace this line with your code.'


def is_numbers(value: object) -> bool:
    return isinstance(value, list | tuple) and {int, float}.issuperset(map(type, value))


def same_piles(value: Any, piles: Any) -> bool:
    return is_numbers(value) and sorted(value) == sorted(piles)


def cut_into(count: int, rng: Random, total: int = CARDS) -> list[int]:
    """Split `total` cards into `count` piles of random sizes."""
    count = min(count, total)
    cuts = [0, *sorted(rng.sample(range(1, total), count - 1)), total]
    return [end - start for start, end in pairwise(cuts)]


def with_few_piles() -> list[list[int]]:
    """List every position of up to three piles. Those with the fewest piles come first."""
    threes = ([a, b, CARDS - a - b] for a in range(CARDS, 0, -1) for b in range(a, -1, -1))
    return sorted((list(filter(None, p)) for p in threes if 0 <= p[2] <= p[1]), key=len)


def every_position() -> list[tuple[list[int]]]:
    """Make a case of each position, by joining every set of small piles to every set of large."""

    @cache
    def splits(total: int, least: int, most: int) -> list[list[int]]:
        """List the ways to split `total` cards into piles of `least` to `most`."""
        sizes = range(least, min(most, total) + 1)
        found = [[size, *rest] for size in sizes for rest in splits(total - size, size, most)]
        return found if total else [[]]

    cases: list[tuple[list[int]]] = []
    for in_small_piles in range(CARDS, -1, -1):
        if len(cases) < MOST_POSITIONS:
            small_piles = splits(in_small_piles, 1, SMALL_PILE)
            large_piles = splits(CARDS - in_small_piles, SMALL_PILE + 1, CARDS)
            cases += [(small + large,) for small in small_piles for large in large_piles]
    return cases[:MOST_POSITIONS]


def count_of_positions() -> int:
    ways = [1] + [0] * CARDS
    for size in range(1, CARDS + 1):
        for total in range(size, CARDS + 1):
            ways[total] += ways[total - size]
    return ways[CARDS]


def shuffled_sample(cases: list[tuple[list[int]]], rng: Random) -> list[tuple[list[int]]]:
    """Shuffle the piles of some cases, to catch code that relies on an order."""
    return [(rng.sample(piles, len(piles)),) for (piles,) in rng.choices(cases, k=SHUFFLED)]
