"""What the board says: about the last move, about a chain, and as a hint."""

from typing import Literal, NamedTuple

from cogito_edu import cogito
from cogito_edu.cogito import Game, Layout, Move
from cogito_edu.cogito.rules import Place, layouts_along
from cogito_edu.explain.table import Arrow, link_arrows, move_arrows
from cogito_edu.words import counted

WELCOME = "Touch a card, then a gap. A gap takes the next lower card of the suit on its left."


class Remark(NamedTuple):
    """Words for the player, and what is drawn on the table with them."""

    text: str
    tone: Literal["plain", "refusal", "success"] = "plain"
    lit: tuple[Place, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    thoughts: tuple[str, ...] = ()  # numbered as the arrows are
    moves: tuple[tuple[Place, Place], ...] = ()  # offered to be played, each from and to


def last_turn(game: Game, went_back: bool) -> str:
    """The move, redeal or undo that led here."""
    layout, round, move = game.history[-1]
    if not game.can_undo:
        return "Back at the start."
    if went_back:
        return f"Taken back. Round {round}, {sum(layout.sorted_counts)} sorted."
    if move is None:
        return f"Round {round}: the sorted cards stayed, and the others were dealt again."
    row, column = move.to
    return f"{move}{', sorted' if column < layout.sorted_counts[row] else ''}."


def why(layout: Layout, place: Place) -> Remark:
    """A card's backward chain, or a gap's forward chain."""
    card = layout[place]
    chain = cogito.backward_chain(layout, card) if card else cogito.forward_chain(layout, place)
    # A forward chain can be played even if it is not promising, so none of its arrows is blocked.
    arrows = link_arrows(chain.links, blocked=card is not None and not chain.works)
    thoughts = tuple(link.sentence for link in chain.links)
    moves = tuple((arrow.start, arrow.end) for arrow in move_arrows(layout, chain.moves))
    return Remark(chain.conclusion, "plain", (place,), arrows, thoughts, moves)


class Advice:
    """The coach's latest plan, kept so that a player who follows it never waits again."""

    def __init__(self, scatter: bool) -> None:
        self._scatter = scatter
        self._rest: dict[Layout, tuple[Move, ...]] = {}
        self._verdict = ""

    def is_ready(self, layout: Layout) -> bool:
        return layout in self._rest

    def moves(self, layout: Layout) -> tuple[Move, ...]:
        """What the coach would play from here to the end of the round."""
        if not self.is_ready(layout):
            plan = cogito.plan(layout, scatter=self._scatter)
            on_the_way = enumerate(layouts_along(layout, plan.moves)[:-1])
            self._rest = {then: plan.moves[played:] for played, then in on_the_way}
            self._verdict = plan.verdict
        return self._rest[layout]

    def hint(self, layout: Layout) -> Remark:
        moves = self.moves(layout)
        outlook = {
            "win": f"The coach sees a win in {counted(len(moves), 'move')}.",
            "no win found": "The coach found no win this round, and is preparing the next.",
            "impossible": "This round cannot be won, so the coach is preparing the next.",
        }[self._verdict]
        start, end = layout.place_of(moves[0].card), moves[0].to
        text = f"{cogito.reason(layout, moves)} {outlook}"
        return Remark(text, lit=(start, end), arrows=(Arrow(start, end),), moves=((start, end),))
