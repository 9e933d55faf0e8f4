"""Every position of a total at once: where each leads, and how long it takes to get there.

Positions are written tallest pile first. A final position counts as a cycle of one.

Garden of Eden   a position that no round can lead to, so it can only be a start
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cogito_edu.bulgarian.rules import CARDS, Piles, checked_total, partitions, tallest_first

MAX_LISTED = 55  # cards, which have 451,276 positions; five cards more would double that


class Graph(NamedTuple):
    """All positions and where each leads. They go by index, as hashing piles is slow."""

    positions: list[Piles]
    after: list[int]
    rounds: list[int]
    cycles: list[list[int]]


class RoundsByPosition(dict[Piles, int]):
    """A dictionary in which piles may be looked up in any order, and as a list."""

    def __getitem__(self, piles: Iterable[int]) -> int:
        return super().__getitem__(tallest_first(piles))


def all_positions(total: int = CARDS) -> list[Piles]:
    """Every way to split `total` cards into piles, from one tall pile to many single cards."""
    return list(partitions(listable(total)))


def all_rounds(total: int = CARDS) -> dict[Piles, int]:
    """For every position, the rounds it takes to become final or to enter a cycle."""
    graph = _graph(listable(total))
    return RoundsByPosition(zip(graph.positions, graph.rounds, strict=True))


def cycles(total: int = CARDS) -> list[list[Piles]]:
    """Every cycle that a game can end in, each in the order it is played."""
    graph = _graph(listable(total))
    return [[graph.positions[index] for index in cycle] for cycle in graph.cycles]


def gardens_of_eden(total: int = CARDS) -> list[Piles]:
    """The positions that follow no other."""
    graph = _graph(listable(total))
    reached = set(graph.after)
    return [position for index, position in enumerate(graph.positions) if index not in reached]


def tree(total: int = CARDS) -> dict[Piles, list[Piles]]:
    """For every position, the positions that lead to it in one round."""
    graph = _graph(listable(total))
    before: dict[Piles, list[Piles]] = {position: [] for position in graph.positions}
    for position, later in zip(graph.positions, graph.after, strict=True):
        before[graph.positions[later]].append(position)
    return before


def listable(total: int) -> int:
    """Return the total, or raise a ValueError if it has too many positions to list."""
    if (isinstance(total, int) and total > MAX_LISTED) or checked_total(total) > MAX_LISTED:
        raise ValueError(
            f"There are too many positions to list: the limit is {MAX_LISTED} cards. "
            "history(piles) follows one game with more."
        )
    return int(total)


@lru_cache(maxsize=2)
def _graph(total: int) -> Graph:
    """Build the graph. Each game is followed only until it meets a position seen before."""
    positions = all_positions(total)
    index_of = {position: index for index, position in enumerate(positions)}
    after = [index_of[_next(position)] for position in positions]
    rounds: dict[int, int] = {}
    found = []
    for here in range(len(positions)):
        path = []
        while here not in rounds:
            rounds[here] = 0
            path.append(here)
            here = after[here]
        if here in path:
            entrance = path.index(here)
            found.append(path[entrance:])
            del path[entrance:]
        for earlier in reversed(path):
            rounds[earlier] = rounds[after[earlier]] + 1
    return Graph(positions, after, [rounds[index] for index in range(len(positions))], found)


def _next(position: Piles) -> Piles:
    """Do `step`, tallest first, without the checks on its input that take most of its time."""
    return tallest_first([len(position), *[size - 1 for size in position if size > 1]])
