"""Cogito Solitaire: sort four rows, king to 2, in as few rounds as possible."""

from cogito_edu.cogito.cards import Card
from cogito_edu.cogito.chains import Chain, backward_chain, forward_chain
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.reasons import reason
from cogito_edu.cogito.rules import IllegalMove, Layout, Move

__all__ = [
    "Card",
    "Chain",
    "Game",
    "IllegalMove",
    "Layout",
    "Move",
    "backward_chain",
    "forward_chain",
    "reason",
]
