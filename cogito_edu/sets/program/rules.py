"""The rules for any numbers that a program may hold. The library's own refuse wrong piles."""

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.sets.printed.readers import cached, position

FINAL = tuple(range(1, 10))
Round = tuple[Piles, Piles]
HANDFUL = 9  # cards. Lists that hold no more can follow each other by accident.
_MOST_QUOTED = 20  # piles, of a list that has more piles than there are cards


@cached
def after(piles: Piles) -> Piles:
    """Return the position one round later."""
    return position((*(size - 1 for size in position(piles)), len(position(piles))))


def is_round(before: Piles, piles: Piles) -> bool:
    return after(before) == position(piles) != position(before) and sum(before) > HANDFUL


def is_valid(piles: Piles) -> bool:
    return sum(piles) == CARDS and min(piles) > 0


def shown(piles: Piles) -> str:
    is_short = len(piles) <= CARDS
    return f"`{list(piles)}`" if is_short else f"`{str(list(piles[:_MOST_QUOTED]))[:-1]}, …]`"
