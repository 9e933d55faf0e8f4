"""What the whole program takes from the guided set: its words for mistakes, and its conditions."""

from collections.abc import Collection
from random import Random

from cogito_edu.bulgarian.rules import CARDS
from cogito_edu.marking.sets import exercise_set
from cogito_edu.running.messages import Conditions, Forbidden

GUIDED = exercise_set("bulgarian").exercises


def conditions(forbidden: Collection[str] | None = None) -> Conditions:
    """With no functions named, calls of any of the game's are only noted."""
    guided = GUIDED["main"].conditions
    assert guided.forbidden
    names = guided.forbidden.names if forbidden is None else list(forbidden)
    return guided._replace(forbidden=Forbidden(names, is_only_noted=forbidden is None))


def cut_into(count: int, rng: Random) -> list[int]:
    cuts = [0, *sorted(rng.sample(range(1, CARDS), count - 1)), CARDS]
    return [cuts[pile + 1] - cuts[pile] for pile in range(count)]
