"""Beam search: play every move of the best positions, keep the best that result, and repeat."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.coach import positions as rules
from cogito_edu.cogito.coach.positions import STRIDE, Bytes, Indices
from cogito_edu.cogito.rules import Layout, Move

Judge = Callable[[Bytes], NDArray[np.int32]]

WON = 0
NO_ENDING = np.iinfo(np.int32).max
MAX_MOVES = 1000


class Finding(NamedTuple):
    """The moves to the cheapest end of the round that a search met."""

    cost: int
    moves: tuple[Move, ...]
    complete: bool  # every position that can be reached was looked at


class _Step(NamedTuple):
    """How each position of a beam came from the beam before."""

    parents: NDArray[np.int32]
    cards: Bytes
    spots: Bytes


def search(layout: Layout, width: int, score: Judge, cost: Judge) -> Finding:
    """Keep the `width` positions with the highest `score`, until a win or until none can move.

    `cost` judges positions that have no move, and is WON for a win.
    """
    beam = rules.from_layout(layout)
    keys = rules.keys_of(beam)
    # A position that loses its slot to another is only searched twice, never missed.
    seen = np.zeros(min(width * 512, 1 << 23) + 1, np.uint64)
    slots = np.uint64(len(seen))
    steps: list[_Step] = []
    best, complete = Finding(NO_ENDING, (), False), True
    while len(keys) and len(steps) < MAX_MOVES:
        seen[keys % slots] = keys
        parents, cards, gaps = rules.legal_moves(beam)
        keys, new = np.unique(rules.keys_after(keys, beam, parents, cards, gaps), return_index=True)
        unseen = seen[keys % slots] != keys
        keys, new = keys[unseen], new[unseen]
        if not len(new):
            break
        parents, cards, gaps = parents[new], cards[new], gaps[new]
        step = _Step(parents.astype(np.int32), cards.astype(np.uint8), beam[gaps, parents])
        beam = rules.after(beam, parents, cards, gaps)

        live = rules.can_move(beam)
        kept, ended = live.nonzero()[0], (~live).nonzero()[0]
        if len(ended) and (costs := cost(beam.take(ended, axis=1))).min() < best.cost:
            best = Finding(int(costs.min()), _trace([*steps, step], ended[costs.argmin()]), False)
            if best.cost == WON:
                return best
        if len(kept) > width:
            kept, complete = kept[_highest(score(beam.take(kept, axis=1)), width)], False
        beam, keys = beam.take(kept, axis=1), keys[kept]
        steps.append(_Step(step.parents[kept], step.cards[kept], step.spots[kept]))
    return best._replace(complete=complete and not len(keys))


def _highest(scores: NDArray[np.int32], count: int) -> Indices:
    """Ties go to the earliest, because the order `argpartition` leaves depends on the processor."""
    distinct = scores.astype(np.int64) * len(scores) - np.arange(len(scores))
    return np.flatnonzero(distinct >= np.partition(distinct, -count)[-count])


def _trace(steps: list[_Step], index: int) -> tuple[Move, ...]:
    moves = []
    for parents, cards, spots in reversed(steps):
        moves.append(Move(DECK[cards[index]], divmod(int(spots[index]), STRIDE)))
        index = parents[index]
    return tuple(reversed(moves))
