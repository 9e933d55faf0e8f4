"""What the browser is told about each place, so that it needs no rules of its own."""

from cogito_edu.cogito.rules.cards import KING, KINGS, Card
from cogito_edu.cogito.rules.layouts import COLUMNS, PLACES, ROWS, Layout, Move, Place, place_name
from cogito_edu.views.layout_picture import corner


def spot(layout: Layout, place: Place, offered: list[Move]) -> dict[str, object]:
    """Describe a place as a `Spot` of board.js. `offered` are the moves that the board offers."""
    row, column = place
    is_sorted = column < layout.sorted_counts[row]
    if card := layout[place]:
        gaps = [move.to for move in offered if move.card == card]
        partners = gaps or [target for target in _destinations(layout, card) if layout[target]]
        label = f"{card.name}, {place_name(place)}" + (", sorted" if is_sorted else "")
        label += ", can move" if gaps else ""
    else:
        # A king that is leftmost already may come here too, but is not what the player is after.
        taken = [move.card for move in offered if move.to == place]
        partners = [layout.place_of(c) for c in taken if column or not layout.is_leftmost_king(c)]
        label = f"gap, {place_name(place)}, {_describe_gap(taken)}"
    return {
        "card": str(card) if card else "",
        "label": label,
        "sorted": is_sorted,
        "partners": [PLACES.index(partner) for partner in partners],
        "corner": corner(place),
    }


def _destinations(layout: Layout, card: Card) -> list[Place]:
    """List the places where this card could go next, whether or not they are free."""
    at = layout.place_of(card)
    if card.above:
        row, column = layout.place_of(card.above)
        return [(row, column + 1)] if column + 1 < COLUMNS and (row, column + 1) != at else []
    leftmost = {(row, 0): layout[row, 0] for row in range(ROWS)}
    free = [place for place, there in leftmost.items() if there is None]
    taken = [place for place, there in leftmost.items() if there and there.rank != KING]
    return free if free or at in leftmost else taken


def _describe_gap(taken: list[Card]) -> str:
    match taken:
        case []:
            return "useless"
        case [card]:
            return f"takes the {card.name}"
    return "takes any king" if tuple(taken) == KINGS else f"takes {len(taken)} cards"
