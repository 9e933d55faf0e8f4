"""Turning the moves that a search found into a plan fit to show."""

from collections.abc import Sequence

from cogito_edu.cogito.coach.positions import PIECES, SPOT_OF, as_move
from cogito_edu.cogito.rules.layouts import Layout, Move, layouts_along

_Swap = tuple[int, int]  # a card as a piece, and the spot it goes to


def played_out(layout: Layout, moves: Sequence[Move]) -> tuple[tuple[Move, ...], Layout]:
    """Extend the moves to the end of the round. Return them, and the layout they lead to.

    A narrow beam can run dry among kings that only trade leftmost places. Any other move
    places a king or joins a card to the one above it, and that cannot go on for ever.
    """
    played, layout = list(moves), layouts_along(layout, moves)[-1]
    while ahead := [m for m in layout.moves() if not layout.is_leftmost_king(m.card)]:
        played.append(ahead[0])
        layout = layout.after(ahead[0])
    return tuple(played), layout


def tidied(layout: Layout, moves: Sequence[Move]) -> tuple[Move, ...]:
    """Drop each move, with those that rest on it, if the round ends the same without them."""
    start = {piece: SPOT_OF[layout.place_of(card)] for card, piece in PIECES.items()}
    swaps = [(PIECES[card], SPOT_OF[place]) for card, place in moves]
    _, end = _replay(start, swaps)
    turn = 0
    while turn < len(swaps):
        shorter, other_end = _replay(start, swaps[:turn] + swaps[turn + 1 :])
        swaps, turn = (shorter, 0) if other_end == end else (swaps, turn + 1)
    return tuple(as_move(*swap) for swap in swaps)


def _replay(start: dict[int, int], swaps: list[_Swap]) -> tuple[list[_Swap], dict[int, int]]:
    """Play each swap that is legal in its turn. Return those, and where each card ends up.

    `Layout.after` would do, but this runs once for each move of a plan and must be quick.
    """
    spots, taken, played = dict(start), set(start.values()), []
    for card, spot in swaps:
        if spot not in taken and (card - 1 not in spots or spots[card - 1] + 1 == spot):
            taken.remove(spots[card])
            taken.add(spot)
            spots[card] = spot
            played.append((card, spot))
    return played, spots
