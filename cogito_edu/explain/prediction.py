"""What to tell someone who has predicted the next round of Bulgarian Solitaire."""

from collections import Counter

from cogito_edu.bulgarian.rules import Piles, step
from cogito_edu.words import counted


def fault_in(guess: Piles, piles: Piles) -> str | None:
    """Return a hint that is not the answer, or None if the guess is right in any order."""
    *old_piles, new_pile = step(piles)
    if sorted(guess) == sorted([*old_piles, new_pile]):
        return None
    if sorted(guess) == sorted(old_piles):
        return "The old piles are right. Where do the cards that you took go?"
    if len(guess) == len(old_piles) + 1 and Counter(old_piles) <= Counter(guess):
        ones = ", even from a pile of 1" if 1 in piles else ""
        return f"The old piles are right, but not the new one. It gets a card from each{ones}."
    if sum(guess) != sum(piles):
        return (
            f"Those add up to {sum(guess):,}, but there are always {counted(sum(piles), 'card')}."
        )
    return "The total is right, but not the sizes. Each pile gives exactly one card to the new one."
