"""Bulgarian Solitaire: take a card from every pile to make a new pile, again and again."""

from cogito_edu.bulgarian.rules import history, is_final, random_piles, step

__all__ = ["history", "is_final", "random_piles", "step"]
