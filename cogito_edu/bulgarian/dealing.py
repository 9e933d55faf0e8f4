"""Three ways to deal at random, and how long the games they deal last.

handfuls   each pile takes from 1 to all of the cards still in hand, as `random_piles` does
coin       between every two cards, a tossed coin says whether a new pile begins
hat        every position is written on a slip, and one slip is drawn from a hat
"""

import random
from collections.abc import Callable
from itertools import pairwise
from math import factorial, fsum, prod
from numbers import Integral
from typing import NamedTuple

from cogito_edu.bulgarian.analysis import all_positions, all_rounds
from cogito_edu.bulgarian.rules import (
    CARDS,
    Piles,
    checked_total,
    cycle_entered,
    history,
    random_piles,
)

MAX_GAMES = 1_000_000  # a few minutes' work; more is likely to be a slip
# Up to this many cards in all, `simulate` shows no progress bar. The limit is not in seconds,
# which would make a notebook's output depend on the machine.
QUIET_CARDS = 100_000

Dealer = Callable[[random.Random], Piles]


class Way(NamedTuple):
    dealer: Callable[[int], Dealer]
    weight: Callable[[Piles], float]  # in proportion to the chance of dealing this position


def _handfuls(total: int) -> Dealer:
    return lambda rng: random_piles(total, seed=rng.getrandbits(64))


def _coin(total: int) -> Dealer:
    def dealer(rng: random.Random) -> Piles:
        cuts = [card for card in range(1, total) if rng.random() < 0.5]
        return tuple(end - start for start, end in pairwise([0, *cuts, total]))

    return dealer


def _hat(total: int) -> Dealer:
    slips = all_positions(total)
    return lambda rng: rng.choice(slips)


def _swaps(piles: Piles) -> int:
    """How many ways there are to swap piles of equal size."""
    return prod(map(factorial, map(piles.count, set(piles))))


_WAYS = {
    # Handfuls fall like the cycle lengths of a random permutation, so Cauchy's formula fits.
    "handfuls": Way(_handfuls, lambda piles: 1 / (prod(piles) * _swaps(piles))),
    # The coin makes every order of every position equally likely.
    "coin": Way(_coin, lambda piles: factorial(len(piles)) / _swaps(piles)),
    "hat": Way(_hat, lambda piles: 1),
}
WAYS = tuple(_WAYS)


def deal(way: str, total: int = CARDS, seed: int | None = None) -> Piles:
    """A random start, dealt by "handfuls", by "coin" or from a "hat"."""
    return _named(way).dealer(checked_total(total))(random.Random(seed))


def simulate(way: str, games: int, total: int = CARDS, seed: int | None = None) -> list[int]:
    """Deal and play many games, and return the rounds of each. A long run shows its progress."""
    from tqdm import trange

    if isinstance(games, bool) or not isinstance(games, Integral) or not 0 < games <= MAX_GAMES:
        raise ValueError(f"The number of games is from 1 to {MAX_GAMES:,}, not {games!r}.")
    dealer, rng = _named(way).dealer(checked_total(total)), random.Random(seed)
    progress = trange(games, desc=way, unit=" games", disable=games * total <= QUIET_CARDS)
    return [cycle_entered(history(dealer(rng))) for _ in progress]


def chances(way: str, total: int = CARDS) -> list[float]:
    """The exact chance that a game dealt this way lasts 0 rounds, 1 round, and so on."""
    weight, rounds = _named(way).weight, all_rounds(total)
    weights = [0.0] * (max(rounds.values()) + 1)
    for position, count in rounds.items():
        weights[count] += weight(position)
    whole = fsum(weights)
    return [part / whole for part in weights]


def mean_rounds(way: str, total: int = CARDS) -> float:
    """The exact average length of a game dealt this way."""
    return fsum(rounds * chance for rounds, chance in enumerate(chances(way, total)))


def _named(way: str) -> Way:
    if way not in WAYS:
        raise ValueError(f"The ways to deal are {', '.join(map(repr, WAYS))}, not {way!r}.")
    return _WAYS[way]
