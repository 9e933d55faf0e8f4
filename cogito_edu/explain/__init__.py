"""Explainers: functions from a position to captioned frames. `show` one, or `print` it."""

from cogito_edu.explain.bulgarian import final_check, one_round, random_deal, whole_game
from cogito_edu.explain.cogito import move, redeal, sorted_cards
from cogito_edu.explain.frames import Explainer, Frame
from cogito_edu.explain.proof import diagonals
from cogito_edu.explain.strategy import backward_chain, forward_chain, plan
from cogito_edu.explain.watching.explainer import run

__all__ = [
    "Explainer",
    "Frame",
    "backward_chain",
    "diagonals",
    "final_check",
    "forward_chain",
    "move",
    "one_round",
    "plan",
    "random_deal",
    "redeal",
    "run",
    "sorted_cards",
    "whole_game",
]
