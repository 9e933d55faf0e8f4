"""The scenes of Bulgarian Solitaire: piles in which every card can be followed."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

# A game with more cards is too crowded to follow any one of them. It is drawn as an outline.
MOST_CARDS_DRAWN = 120
MOST_LISTED = 45  # piles, as many as the usual game can have
FIRST_LISTED, LAST_LISTED = 10, 5  # of a longer list, to fit one line

Cards = Sequence[int]  # a pile, from the bottom up; each card has its own number


class Pile(NamedTuple):
    cards: Cards
    mark: Literal["", "new", "in hand", "right", "wrong"] = ""
    lifted: bool = False  # its top card is about to leave


class PilesScene(NamedTuple):
    """Piles side by side."""

    piles: tuple[Pile, ...]
    # The picture leaves space for this many piles, this tall, to keep one scale between frames.
    space: tuple[int, int] = (0, 0)

    def __str__(self) -> str:
        return sizes_text(
            f"{len(cards)} ({mark})" if mark else len(cards) for cards, mark, _ in self.piles
        )


class Diagonals(NamedTuple):
    """Piles on a grid. The card in pile i at height j stands on diagonal i + j - 1."""

    piles: tuple[Cards, ...]
    lit: frozenset[int] = frozenset()

    def __str__(self) -> str:
        return sizes_text(map(len, self.piles))


def numbered(sizes: Sequence[int]) -> tuple[Cards, ...]:
    """Make piles of these sizes, with their cards numbered from 0."""
    return tuple(range(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True))


def sizes_text(sizes: Iterable[object]) -> str:
    """Write sizes as `20, 5, 1`. A very long list loses its middle."""
    words = [str(size) for size in sizes]
    if len(words) > MOST_LISTED + 1:
        left_out = len(words) - FIRST_LISTED - LAST_LISTED
        words[FIRST_LISTED:-LAST_LISTED] = [f"… {left_out:,} more …"]
    return ", ".join(words)
