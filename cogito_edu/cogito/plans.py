"""Asking the coach: a plan for this round, par for a deal, and a deal that can be won at once."""

from __future__ import annotations

import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from numbers import Integral
from typing import Literal

from cogito_edu.cogito.game import RANDOM_DEALS, Game
from cogito_edu.cogito.rules import Layout, Move, layouts_along
from cogito_edu.words import counted

EFFORTS = range(1, 9)
DEFAULT_EFFORT = 4

Verdict = Literal["win", "no win found", "impossible"]


@dataclass(frozen=True, repr=False)
class Plan:
    """Moves that play `layout` to the end of its round, where it is won or stuck."""

    layout: Layout
    moves: tuple[Move, ...]
    verdict: Verdict

    @property
    def wins(self) -> bool:
        return self.verdict == "win"

    @property
    def end(self) -> Layout:
        """The layout that the moves lead to."""
        return layouts_along(self.layout, self.moves)[-1]

    @property
    def summary(self) -> str:
        """The plan in a player's words."""
        if not self.moves:
            return "The game is won." if self.wins else "No move is left: start a new round."
        moves = counted(len(self.moves), "move")
        if self.wins:
            return f"This round can be won in {moves}."
        *others, last = self.end.sorted_counts
        opening = "No win found"
        if self.verdict == "impossible":
            opening = "Winning this round is impossible"
        return (
            f"{opening}. The plan prepares the next round: it ends after {moves}, "
            f"with {', '.join(map(str, others))} and {last} cards sorted."
        )

    def __repr__(self) -> str:
        return f"<Plan: {self.summary}>"


def plan(layout: Layout, effort: int = DEFAULT_EFFORT, *, scatter: bool = False) -> Plan:
    """The coach's plan for this round: a win, or else the best start for the next round.

    Each step of `effort`, from 1 to 8, lets the search work longer before it gives up.
    The same layout and effort always give the same plan. `scatter` says how the game redeals.
    """
    if not isinstance(layout, Layout):
        raise ValueError(
            f"The coach plans from a Layout, such as game.layout, not a {type(layout).__name__}."
        )
    if isinstance(effort, bool) or not isinstance(effort, Integral) or effort not in EFFORTS:
        raise ValueError(f"Effort is a whole number from 1 to {EFFORTS[-1]}, not {effort!r}.")
    return _plan(layout, int(effort), bool(scatter))


def par(deal: int | Game, effort: int = DEFAULT_EFFORT, *, scatter: bool = False) -> int:
    """How many rounds the coach needs for a deal number, or for a game from its start."""
    if isinstance(deal, Game):
        game = Game(deal.deal, layout=deal.history[0].layout, scatter=deal.scatter or scatter)
    else:
        game = Game(deal, scatter=scatter)
    while not (planned := plan(game.layout, effort, scatter=game.scatter)).wins:
        for move in planned.moves:
            game.play(move)
        game.new_round()
    return game.round


def winnable_deal(start: int | None = None) -> int:
    """A deal that the coach wins in one round: the first from `start` that it finds easily."""
    if start is None:
        start = random.SystemRandom().choice(RANDOM_DEALS)
    # A higher effort begins with the same searches, so the default coach wins this deal too.
    return next(deal for deal in count(Game(start).deal) if plan(Game(deal).layout, 2).wins)


@lru_cache(maxsize=32)  # Par, a hint and Watch all ask about the same layout.
def _plan(layout: Layout, effort: int, scatter: bool) -> Plan:
    if not layout.moves():
        return Plan(layout, (), "win" if layout.is_won else "impossible")
    from cogito_edu.cogito.coach.rounds import play_round  # NumPy loads here, and only if asked

    moves, complete = play_round(layout, effort, scatter)
    if layouts_along(layout, moves)[-1].is_won:
        return Plan(layout, moves, "win")
    return Plan(layout, moves, "impossible" if complete else "no win found")
