"""Bulgarian Solitaire: take a card from every pile to make a new pile, again and again."""

from cogito_edu.bulgarian.analysis import all_positions, all_rounds, cycles, gardens_of_eden, tree
from cogito_edu.bulgarian.dealing import WAYS, chances, deal, mean_rounds, simulate
from cogito_edu.bulgarian.rules import history, is_final, random_piles, step

__all__ = [
    "WAYS",
    "all_positions",
    "all_rounds",
    "chances",
    "cycles",
    "deal",
    "gardens_of_eden",
    "history",
    "is_final",
    "mean_rounds",
    "random_piles",
    "simulate",
    "step",
    "tree",
]
