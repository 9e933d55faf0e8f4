"""Strategies for Cogito. A strategy is a function that takes a layout and returns a legal move."""

import random
from collections.abc import Callable

from cogito_edu.cogito.chains import backward_chain, forward_chain, next_to_sort
from cogito_edu.cogito.plans import plan
from cogito_edu.cogito.rules.layouts import IllegalMove, Layout, Move, layouts_along

__all__ = ["backward", "coach", "coach_at", "forward", "greedy", "random_move", "useful_moves"]

Strategy = Callable[[Layout], Move]


def useful_moves(layout: Layout) -> list[Move]:
    """List the legal moves, except a king's hop between leftmost places, which can repeat."""
    return [move for move in layout.moves() if not layout.is_leftmost_king(move.card)]


def _choices(layout: Layout) -> list[Move]:
    if not (moves := useful_moves(layout)):
        raise IllegalMove("There is no move to choose: the round is over.")
    return moves


def random_move(layout: Layout) -> Move:
    """Choose any move. The layout is the seed, so a race can be repeated."""
    moves = _choices(layout)
    # Of all the generator's methods, only random() is promised to stay the same across Pythons.
    return moves[int(random.Random(str(layout)).random() * len(moves))]


def greedy(layout: Layout) -> Move:
    """Look one move ahead: sort the most cards, and then keep the most gaps useful."""

    def score(move: Move) -> tuple[int, int]:
        after = layout.after(move)
        return sum(after.sorted_counts), sum(bool(after.takes(gap)) for gap in after.gaps)

    return max(_choices(layout), key=score)


def backward(layout: Layout) -> Move:
    """Follow the shortest backward chain that sorts a card. With none, be greedy."""
    wanted = [card for place in next_to_sort(layout) for card in layout.takes(place)]
    chains = [backward_chain(layout, card) for card in dict.fromkeys(wanted)]
    useful = useful_moves(layout)
    sorting = [c.moves for c in chains if c.works and c.moves[0] in useful]
    return min(sorting, key=len)[0] if sorting else greedy(layout)


def forward(layout: Layout) -> Move:
    """Sort a card, or follow the shortest promising forward chain. With neither, be greedy."""
    move = greedy(layout)
    if move.to in next_to_sort(layout):
        return move
    chains = [forward_chain(layout, gap) for gap in layout.gaps]
    promising = [chain.moves for chain in chains if chain.works]
    return min(promising, key=len)[0] if promising else move


def coach_at(effort: int, *, scatter: bool = False) -> Strategy:
    """Return the coach as a strategy. It plans once a round, and then follows its plan."""
    planned: dict[Layout, Move] = {}

    def coach(layout: Layout) -> Move:
        if layout not in planned:
            moves = plan(layout, effort, scatter=scatter).moves
            planned.clear()
            planned.update(zip(layouts_along(layout, moves), moves, strict=False))
        return planned.get(layout) or _choices(layout)[0]

    return coach


coach = coach_at(1)
