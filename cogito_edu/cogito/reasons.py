"""Why a move in a plan is worth playing, in one sentence."""

from collections.abc import Sequence

from cogito_edu.cogito.cards import Card
from cogito_edu.cogito.rules import FULL_ROW, Layout, Move, layouts_along


def reason(layout: Layout, moves: Sequence[Move]) -> str:
    """What the first of these moves is for, judged by the moves that follow it."""
    if not moves:
        raise ValueError("There is no move to give a reason for.")
    layouts = layouts_along(layout, moves)
    card, above = moves[0].card, moves[0].card.above
    where = f"after the {above.face}" if above else f"at the start of row {moves[0].to[0] + 1}"
    return f"Put the {card.face} {where}: {_gain(layouts, moves) or _purpose(layouts, moves)}."


def _gain(layouts: list[Layout], moves: Sequence[Move]) -> str | None:
    """What the first move achieves by itself, if anything."""
    before, after = layouts[:2]
    card, (row, _) = moves[0]
    gained = sum(after.sorted_counts) - sum(before.sorted_counts)
    if after.is_won:
        return "that wins the game"
    if before.is_leftmost_king(card):
        return f"its suit moves there, and leaves row {before.place_of(card)[0] + 1} to another"
    if gained <= 0:
        return None
    if after.sorted_counts[row] == FULL_ROW:
        return f"that finishes row {row + 1}"
    return (
        "that sorts it" if gained == 1 else f"that sorts it and the {_cards(gained - 1)} after it"
    )


def _purpose(layouts: list[Layout], moves: Sequence[Move]) -> str:
    """Which later move needs the first one."""
    card, (row, column) = moves[0]
    heirs = _heirs(layouts, moves)
    for count, turn in enumerate(heirs[:4], start=1):
        if sum(layouts[turn + 1].sorted_counts) > sum(layouts[turn].sorted_counts):
            goal = moves[turn].card.face
            if count == 1:
                return f"that frees the place where the {goal} gets sorted"
            return f"{_makes_room(card, moves[heirs[0]].card)}, on the way to sorting the {goal}"
    for turn, later in enumerate(moves[1:], start=1):
        if later.to == (row, column + 1) and layouts[turn][row, column] == card:
            return f"then the {later.card.face} can follow it"
        if heirs and turn == heirs[0]:
            return _makes_room(card, later.card)
    if (left := layouts[0].place_of(card))[1] and (takers := layouts[1].takes(left)):
        return f"that opens a gap for the {takers[0].face}"
    return "the round cannot end while a gap still takes a card"


def _makes_room(card: Card, heir: Card) -> str:
    """The heir may be the very card that this one has just been put after."""
    if heir != card.above:
        return f"that makes room for the {heir.face}"
    where = f"right of the {heir.above.face}" if heir.above else "at the start of its row"
    return f"that opens a gap {where}, where the {heir.face} goes next"


def _heirs(layouts: list[Layout], moves: Sequence[Move]) -> list[int]:
    """The turns that fill the gap the first move leaves, then the gap that opens, and so on."""
    turns, gap = [], layouts[0].place_of(moves[0].card)
    for turn, move in enumerate(moves):
        if move.to == gap:
            turns.append(turn)
            gap = layouts[turn].place_of(move.card)
    return turns


def _cards(count: int) -> str:
    return "card" if count == 1 else f"{count} cards"
