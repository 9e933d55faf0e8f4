"""Cogito Solitaire: sort four rows, king to 2, in as few rounds as possible."""

from cogito_edu.cogito.cards import Card
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.rules import IllegalMove, Layout, Move

__all__ = ["Card", "Game", "IllegalMove", "Layout", "Move"]
