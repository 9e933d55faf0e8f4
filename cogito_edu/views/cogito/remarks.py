"""What the board says: about the last move, about a chain, and about a student's rule."""

from typing import Literal, NamedTuple

from cogito_edu import cogito
from cogito_edu.cogito import Game, Layout, Move
from cogito_edu.cogito.own_rule import RuleAnswers
from cogito_edu.cogito.rules.layouts import Place, place_name
from cogito_edu.explain.table import Arrow, link_arrows, move_arrows
from cogito_edu.words import first_few

CARDS_NAMED = 4  # of those that a student's rule gets wrong; enough for all the kings
WELCOME = "Touch a card, then a gap. A gap takes the next lower card of the suit on its left."


class Offer(NamedTuple):
    """A button beside a remark, and the request that it makes."""

    label: str
    control: str
    values: tuple[int, ...] = ()
    primary: bool = False


class Remark(NamedTuple):
    """Words for the player, and what is drawn on the table with them."""

    text: str
    tone: Literal["plain", "refusal", "success"] = "plain"
    lit: tuple[Place, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    thoughts: tuple[str, ...] = ()  # numbered as the arrows are
    moves: tuple[tuple[Place, Place], ...] = ()  # offered to be played, each from and to
    offers: tuple[Offer, ...] = ()


def last_turn(game: Game, went_back: bool) -> str:
    """Describe the move, redeal or undo that led here."""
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
    """Explain a card's backward chain, or a gap's forward chain."""
    card = layout[place]
    chain = cogito.backward_chain(layout, card) if card else cogito.forward_chain(layout, place)
    # A forward chain can be played even if it is not promising, so none of its arrows is blocked.
    arrows = link_arrows(chain.links, blocked=card is not None and not chain.works)
    thoughts = tuple(link.sentence for link in chain.links)
    moves = tuple((arrow.start, arrow.end) for arrow in move_arrows(layout, chain.moves))
    return Remark(chain.conclusion, "plain", (place,), arrows, thoughts, moves)


def comparison(own_rule: RuleAnswers) -> tuple[str, ...]:
    """Say whether a student's rule is right, with a line for each gap that it gets wrong."""
    if own_rule.fault:
        return (f"No move is offered, because {own_rule.fault}",)
    lines = []
    for gap in own_rule.layout.gaps:
        wrong = [move for move in own_rule.disputed if move.to == gap]
        extra = [move for move in wrong if own_rule.answers[move]]
        missed = [move for move in wrong if not own_rule.answers[move]]
        for moves, verb, rules in (missed, "refuses", "allow"), (extra, "allows", "refuse"):
            if moves:
                cards = first_few([move.card.face for move in moves], CARDS_NAMED)
                lines.append(
                    f"{_gap(own_rule.layout, gap)} it {verb} {cards}, which the rules {rules}: "
                    f"{own_rule.quote(moves[0])}."
                )
    if not lines:
        return ("Your `fits` agrees with the rules about these four gaps.",)
    return ("Your `fits` and the rules disagree.", *lines)


def objection(own_rule: RuleAnswers, move: Move) -> str:
    """Say why the student's rule stops this move, or return "" if it has no part in that."""
    if own_rule.fault:
        return "Your `fits` gave no answer, so nothing can move. Mend it, and run this cell again."
    if move not in own_rule.disputed:
        return ""
    if why_not := own_rule.layout.why_not(move):
        return f"Your {own_rule.quote(move)}, but the rules say no. {why_not}"
    return (
        f"The rules let the {move.card.face} go there, but your {own_rule.quote(move)}, "
        "so it stays where it is."
    )


def _gap(layout: Layout, gap: Place) -> str:
    row, column = gap
    if not column:
        return f"At the start of row {row + 1}"
    left = layout[row, column - 1]
    return f"Right of the {left.face}" if left else f"Right of a gap, in {place_name(gap)},"
