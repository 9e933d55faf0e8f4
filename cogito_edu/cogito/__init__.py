"""Cogito Solitaire: sort four rows, king to 2, in as few rounds as possible."""

from cogito_edu.cogito import bots
from cogito_edu.cogito.chains import Chain, backward_chain, forward_chain
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.plans import DEFAULT_EFFORT, Plan, par, plan, winnable_deal
from cogito_edu.cogito.races import Race, race, redeals
from cogito_edu.cogito.reasons import reason
from cogito_edu.cogito.reviews import Review, review
from cogito_edu.cogito.rules.cards import Card
from cogito_edu.cogito.rules.layouts import IllegalMove, Layout, Move

__all__ = [
    "DEFAULT_EFFORT",
    "Card",
    "Chain",
    "Game",
    "IllegalMove",
    "Layout",
    "Move",
    "Plan",
    "Race",
    "Review",
    "backward_chain",
    "bots",
    "forward_chain",
    "par",
    "plan",
    "race",
    "reason",
    "redeals",
    "review",
    "winnable_deal",
]
