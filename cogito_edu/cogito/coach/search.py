"""Beam search: play every move of the best positions, keep the best that result, and repeat."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogito_edu.cogito.coach import positions
from cogito_edu.cogito.coach.positions import Bytes, Indices, Keys, Moves
from cogito_edu.cogito.coach.slices import Slices
from cogito_edu.cogito.rules.layouts import Layout, Move

Evaluation = Callable[[Bytes], NDArray[np.int32]]

WON = 0
NO_ENDING = 2**31
# A king can lead its suit from row to row and back, so a search needs a limit besides its memory.
MAX_MOVES = 220
USUAL_MOVES = 70  # only to guess how far a search has come

_ROOMY_TABLE, _LARGEST_TABLE = 500_000, 8_000_000  # slots, which take 4 MB and 64 MB
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, for Fibonacci hashing


class Ending(NamedTuple):
    """The moves to the cheapest end of the round that a search met."""

    cost: int
    moves: tuple[Move, ...]
    complete: bool  # every position that can be reached was looked at


class _Step(NamedTuple):
    """How each position of a beam came from the beam before, in as few bytes as will do."""

    parents: NDArray[np.int32]
    cards: Bytes
    spots: Bytes

    @classmethod
    def of(cls, moves: Moves) -> "_Step":
        parents, cards, _, spots = moves
        return cls(parents.astype(np.int32), cards.astype(np.uint8), spots.astype(np.uint8))


def search(
    layout: Layout, width: int, score: Evaluation, cost: Evaluation, depth: int = MAX_MOVES
) -> Slices[Ending]:
    """Keep the `width` positions with the highest `score`, until a win or until none can move.

    `cost` judges the positions that have no move, and is WON for a win. No line of play
    is followed for more than `depth` moves.
    """
    beam, keys = positions.from_layout(layout), np.full(1, 2**63, np.uint64)
    seen = _empty_table(width)
    _first_seen(keys, seen)
    steps: list[_Step] = []
    best, complete = Ending(NO_ENDING, (), False), True
    while len(beam) and len(steps) < depth:
        yield 1 - 0.25 ** (len(steps) / USUAL_MOVES)  # three quarters done at the usual length
        moves = positions.legal_moves(beam)
        keys = positions.keys_after(keys, moves)
        new = _first_seen(keys, seen)
        moves, keys = moves.only(new), keys.take(new)
        beam = positions.after(beam, moves)

        live = positions.can_move(beam)
        kept, ended = np.flatnonzero(live), np.flatnonzero(~live)
        if len(ended) and (costs := cost(beam.take(ended, axis=0))).min() < best.cost:
            last = _Step.of(moves.only(ended[[costs.argmin()]]))
            best = Ending(int(costs.min()), _trace([*steps, last]), False)
            if best.cost == WON:
                return best
        if len(kept) > width:
            kept, complete = kept[_highest(score(beam).take(kept), width)], False
        beam, keys = beam.take(kept, axis=0), keys.take(kept)
        steps.append(_Step.of(moves.only(kept)))
    return best._replace(complete=complete and not len(beam))


def _empty_table(width: int) -> Keys:
    """Make the hash table of seen positions: 128 slots for each in the beam, or 512 if few."""
    slots = max(min(width * 512, _ROOMY_TABLE), min(width * 128, _LARGEST_TABLE))
    # `np.zeros` would be slow at the first use of each page of memory.
    return np.full(1 << slots.bit_length(), 0, np.uint64)


def _first_seen(keys: Keys, seen: Keys) -> Indices:
    """Return the indices of the keys that are new, and add those to the hash table `seen`.

    A key that loses its slot to another is only searched twice: nothing is ever missed.
    """
    # Keys are made by exclusive or, so without the mixing whole families would share slots.
    slots = (keys * _MIXER >> np.uint64(32)).astype(np.intp) & len(seen) - 1
    new = np.flatnonzero(seen.take(slots) != keys)
    keys, slots = keys.take(new), slots.take(new)
    # Where new keys share a slot, the last is written last. Its twins are the ones to drop.
    order = np.arange(len(new))
    seen[slots] = order
    last = seen.take(slots).astype(np.intp)
    seen[slots] = keys
    return new.compress((last == order) | (keys.take(last) != keys))


def _highest(scores: NDArray[np.int32], count: int) -> Indices:
    """Pick the `count` highest scores. Ties go to the earliest, on every processor alike."""
    distinct = scores.astype(np.int64) * len(scores) - np.arange(len(scores))
    return np.flatnonzero(distinct >= np.partition(distinct, -count)[-count])


def _trace(steps: list[_Step]) -> tuple[Move, ...]:
    """Return the moves that lead to the first position of the last step."""
    moves, index = [], 0
    for parents, cards, spots in reversed(steps):
        moves.append(positions.as_move(cards[index], spots[index]))
        index = parents[index]
    return tuple(reversed(moves))
