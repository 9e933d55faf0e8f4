"""Two ways to think ahead in Cogito Solitaire.

backward  How do I get this card out of here? See what lies where it must go, and ask again.
forward   What happens if I fill this gap? Fill it, then the gap that this opens, and so on.
link      one thought in a chain: a card, and the place it wants
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cogito_edu.cogito.rules.cards import Card, checked_card
from cogito_edu.cogito.rules.layouts import (
    COLUMNS,
    FULL_ROW,
    ROWS,
    Layout,
    Move,
    Place,
    checked_place,
    place_name,
)

Failure = Literal["loop", "last-column", "settled", "taken-away", "useless"]


class Link(NamedTuple):
    """A card, where it lies, the place it wants (None if there is none), and the thought."""

    card: Card
    at: Place
    wants: Place | None
    sentence: str


@dataclass(frozen=True, repr=False)
class Chain:
    """A line of thought, and the moves it leads to. They can always be played, in order."""

    links: tuple[Link, ...]  # in thinking order
    moves: tuple[Move, ...]
    conclusion: str
    failure: Failure | None = None
    dead_ends: tuple[Chain, ...] = ()  # a king gives a choice: the other choices that fail

    @property
    def works(self) -> bool:
        """Whether a backward chain gets its card out, or a forward chain is promising."""
        return self.failure is None

    def __repr__(self) -> str:
        thoughts = [f"{number}. {link.sentence}" for number, link in enumerate(self.links, 1)]
        return "\n".join([*thoughts, self.conclusion])


def backward_chain(layout: Layout, card: Card | str) -> Chain:
    """Find the shortest chain that moves this card. If none does, it says why, with no moves."""
    card = checked_card(card, "A backward chain starts from")
    return _best(list(_backward_chains(layout, card, ())))


def forward_chain(layout: Layout, gap: Place) -> Chain:
    """Fill gap after gap, until a row's leftmost unsorted place is free or the gap is useless."""
    gap = checked_place(gap)
    if card := layout[gap]:
        raise ValueError(f"A forward chain starts from a gap, and the {card.face} lies there.")
    cards = [card for card in layout.takes(gap) if not layout.is_leftmost_king(card)]
    if not cards:
        return Chain((), (), f"This gap is useless: {_why_useless(layout, gap)}.", "useless")
    return _best([_chain_from(layout, Move(card, gap)) for card in cards])


def next_to_sort(layout: Layout) -> list[Place]:
    """The leftmost unsorted place of each unfinished row."""
    return [(row, count) for row, count in enumerate(layout.sorted_counts) if count < FULL_ROW]


def _best(chains: list[Chain]) -> Chain:
    """Pick the shortest chain that works or, if all fail, the one that gets furthest."""
    working = [chain for chain in chains if chain.works]
    if working:
        best = min(working, key=lambda chain: len(chain.links))
    else:
        best = max(chains, key=lambda chain: len(chain.links))
    return replace(best, dead_ends=tuple(c for c in chains if not c.works and c is not best))


def _backward_chains(layout: Layout, card: Card, waiting: tuple[Link, ...]) -> Iterator[Chain]:
    """Yield each chain that continues `waiting`, whose last card needs this one to move."""
    for link in _possible_links(layout, card):
        links = (*waiting, link)
        if link.wants is None:
            why = f"Nothing fits right of the last column, so the {card.face} cannot move."
            yield Chain(links, (), why, "last-column")
        elif (in_the_way := layout[link.wants]) is None:
            yield _played_backwards(links)
        elif in_the_way == card:
            why = f"The {card.face} already follows the next higher card, so it has nowhere to go."
            yield Chain(links, (), why, "settled")
        elif in_the_way in (earlier.card for earlier in waiting):
            why = f"The chain loops: the {in_the_way.face} is itself waiting for the {card.face}."
            yield Chain(links, (), why, "loop")
        elif layout.is_leftmost_king(in_the_way):
            # It could only go to another leftmost place, and this king can go there itself.
            why = f"The {in_the_way.face} is in the way, and already stands where a king belongs."
            yield Chain(links, (), why, "settled")
        else:
            yield from _backward_chains(layout, in_the_way, links)


def _possible_links(layout: Layout, card: Card) -> list[Link]:
    """List where the card could go: right of the card above it or, for a king, leftmost."""
    at = layout.place_of(card)

    def link_to(place: Place, rule: str) -> Link:
        there = layout[place]
        found = f"The {there.face} is there." if there else "That place is a gap."
        return Link(card, at, place, f"{rule} {'It is there already.' if there == card else found}")

    if card.above is None:
        rule = f"The {card.face} can go to any leftmost place"
        rows = [row for row in range(ROWS) if (row, 0) != at]
        return [link_to((row, 0), f"{rule}: try row {row + 1}.") for row in rows]
    row, column = layout.place_of(card.above)
    rule = f"The {card.face} can only go right of the {card.above.face}"
    if column == COLUMNS - 1:
        return [Link(card, at, None, f"{rule}, which stands in the last column.")]
    return [link_to((row, column + 1), f"{rule}.")]


def _played_backwards(links: tuple[Link, ...]) -> Chain:
    """Turn links into moves, last first. That fails if one takes away a card to be followed."""
    moves = tuple(Move(link.card, link.wants) for link in reversed(links) if link.wants)
    for number, move in enumerate(moves):
        for earlier in moves[:number]:
            if earlier.card == move.card.above:
                why = (
                    f"But the {earlier.card.face} has to move first, and then it is no longer "
                    f"there for the {move.card.face} to follow."
                )
                return Chain(links, (), why, "taken-away")
    order = ", then ".join(f"the {move.card.face}" for move in moves)
    return Chain(links, moves, f"So play {order}.")


def _chain_from(layout: Layout, move: Move) -> Chain:
    """Play this move, and go on filling the gap that each move leaves."""
    links: list[Link] = []
    moves: list[Move] = []
    while True:
        opened = layout.place_of(move.card)
        links.append(Link(move.card, opened, move.to, _describe_filling(layout, move)))
        moves.append(move)
        layout = layout.after(move)
        if opened in next_to_sort(layout):
            why = f"Promising: that frees the leftmost unsorted place of row {opened[0] + 1}."
            return Chain(tuple(links), tuple(moves), why)
        if not layout.takes(opened):
            why = f"The chain ends, as the new gap is useless: {_why_useless(layout, opened)}."
            return Chain(tuple(links), tuple(moves), why, "useless")
        move = Move(layout.takes(opened)[0], opened)


def _describe_filling(layout: Layout, move: Move) -> str:
    card, above = move.card, move.card.above
    gap = f"The gap right of the {above.face}" if above else "The leftmost gap"
    sorts = ", and sorts it" if move.to in next_to_sort(layout) else ""
    opens = f"That opens a gap in {place_name(layout.place_of(card))}."
    return f"{gap} takes the {card.face}{sorts}. {opens}"


def _why_useless(layout: Layout, gap: Place) -> str:
    row, column = gap
    left = layout[row, column - 1]
    return f"it is right of the {left.face}" if left else "it is right of another gap"
