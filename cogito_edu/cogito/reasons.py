"""Why a move in a plan is worth playing: first as claims that can be checked, then in words.

A claim is true as soon as the move is played, or else its kind and its words say "later".
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cogito_edu.cogito.rules.cards import Card
from cogito_edu.cogito.rules.layouts import FULL_ROW, Layout, Move, layouts_along

LONGEST_CHAIN = 4  # a player cannot see how a move helps one further off than this

Kind = Literal[
    "wins",
    "finishes",  # its row
    "sorts",  # the card, and `others` after it
    "heads",  # `others`, which become sorted after a king that was so already
    "was sorted",  # the card is a leftmost king, and leaves `others`, sorted until now, behind
    "frees",  # the place that was left takes the card, which would be sorted there
    "makes room",  # the place that was left takes the card
    "unseats",  # the place that was left takes the card, a sorted king, which later goes there
    "can follow",  # the place right of the moved card is a gap, and takes the card
    "later fills",  # the card is the next to take the place that was left
    "later follows",  # the card goes right of the moved card, which has stayed
    "later sorts",  # the card, unsorted now, is sorted by the chain of gaps that the move opens
    "later must move",  # the card is sorted now, and that chain moves it
    "must play",  # nothing more is gained than getting nearer the end of the round
]


class Claim(NamedTuple):
    kind: Kind
    card: Card
    others: int = 0  # cards


def reason(layout: Layout, moves: Sequence[Move]) -> str:
    """Say what the first of these moves is for, judged by the moves that follow it."""
    why = "; ".join(_in_words(claim, moves[0]) for claim in claims(layout, moves))
    card, (row, _) = moves[0]
    where = f"after the {card.above.face}" if card.above else f"at the start of row {row + 1}"
    return f"Put the {card.face} {where}: {why}."


def claims(layout: Layout, moves: Sequence[Move]) -> list[Claim]:
    if not moves:
        raise ValueError("There is no move to give a reason for.")
    before, after, *_ = layouts = layouts_along(layout, moves)
    card, (row, column) = moves[0]
    if after.is_won:
        return [Claim("wins", card)]
    followers = after.sorted_counts[row] - column - 1
    if before.is_sorted(card):
        left_behind = before.sorted_counts[before.place_of(card)[0]] - 1
        gain = [Claim("heads", card, followers)] if followers else _purpose(layouts, moves)
        return [Claim("was sorted", card, left_behind), *gain]
    if after.sorted_counts[row] == FULL_ROW:
        return [Claim("finishes", card)]
    if after.is_sorted(card):
        return [Claim("sorts", card, followers)]
    return _purpose(layouts, moves) or [Claim("must play", card)]


def _purpose(layouts: list[Layout], moves: Sequence[Move]) -> list[Claim]:
    """Find a later move that needs the first one, and return the claims that say so."""
    before, after = layouts[:2]
    card, (row, column) = moves[0]
    left = before.place_of(card)
    chain = _chain_of_gaps(layouts, moves)
    goal = next((t for t in chain[:LONGEST_CHAIN] if layouts[t + 1].is_sorted(moves[t].card)), None)
    if goal is None:
        for turn, later in enumerate(moves[: chain[0] if chain else None]):
            if later.to == (row, column + 1) and layouts[turn][row, column] == card:
                return [Claim("later follows" if after[later.to] else "can follow", later.card)]
    if not chain:
        takers = after.takes(left) if left[1] else ()
        return [Claim("makes room", taker) for taker in takers]

    next_card = moves[chain[0]].card
    is_free = next_card != card and next_card in after.takes(left)
    if is_free and after.is_sorted(next_card):
        return [Claim("unseats", next_card)]
    room = Claim("makes room" if is_free else "later fills", next_card)
    if goal is None:
        return [room]
    target = moves[goal].card
    if before.is_sorted(target):
        return [room] if before.is_sorted(card) else [room, Claim("later must move", target)]
    if is_free and after.after(Move(next_card, left)).is_sorted(next_card):
        return [Claim("frees", next_card)]
    return [room, Claim("later sorts", target)]


def _chain_of_gaps(layouts: list[Layout], moves: Sequence[Move]) -> list[int]:
    """List the turns that fill the gap the first move leaves, then the next gap, and so on."""
    turns, gap = [], layouts[0].place_of(moves[0].card)
    for turn, move in enumerate(moves):
        if move.to == gap:
            turns.append(turn)
            gap = layouts[turn].place_of(move.card)
    return turns


def _in_words(claim: Claim, move: Move) -> str:
    card, is_itself = f"the {claim.card.face}", claim.card == move.card
    cards = "the card" if claim.others == 1 else f"the {claim.others} cards"
    match claim.kind:
        case "wins":
            return "that wins the game"
        case "finishes":
            return f"that finishes row {move.to[0] + 1}"
        case "sorts":
            return f"that sorts it and {cards} after it" if claim.others else "that sorts it"
        case "heads":
            return f"that sorts {cards} after its new place"
        case "was sorted":
            cost = f", which unsorts {cards} after it" if claim.others else ""
            return f"it is sorted already, but has to move{cost}"
        case "frees":
            return f"that frees the place where {card} gets sorted"
        case "makes room" if claim.card == move.card.above:
            above = claim.card.above  # The moved card has just been put after this one.
            gap = f"gap right of the {above.face}" if above else "leftmost gap"
            return f"that opens a {gap}, where {card} can go"
        case "makes room":
            return f"that makes room for {card}"
        case "unseats":
            return f"that makes room for {card}, which is sorted but has to move later"
        case "can follow":
            return f"then {card} can follow it"
        case "later fills" if is_itself:
            return "it only steps aside, and later comes back"
        case "later fills":
            return f"later {card} takes the place that it leaves"
        case "later follows":
            return f"later {card} follows it there"
        case "later sorts":
            return f"that helps to sort {card} later"
        case "later must move":
            return f"later {card}, which is sorted now, has to move"
        case "must play":
            return "the round cannot end while a gap still takes a card"
