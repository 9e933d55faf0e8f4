"""Asking the coach: a plan for this round, par for a deal, and a deal that can be won at once."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from cogito_edu.cogito.coach.slices import Slices, as_part, finished
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.rules.layouts import Layout, Move, layouts_along
from cogito_edu.words import counted

EFFORTS = range(1, 9)
DEFAULT_EFFORT = 4  # a few seconds at worst, which a player will wait for a hint
QUICK_EFFORT = 2  # for a winnable deal: another deal is cheaper than a longer search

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
    """Plan this round: a win, or else the best start for the next round.

    Each step of `effort`, from 1 to 8, lets the search work longer before it gives up.
    The same layout and effort always give the same plan. `scatter` says how the game redeals.
    """
    return finished(plan_in_slices(layout, effort, scatter))


def par(deal: int | Game, effort: int = DEFAULT_EFFORT, *, scatter: bool = False) -> int:
    """Count the rounds that the coach needs for a deal number, or for a game from its start."""
    return finished(par_in_slices(deal, effort, scatter))


def winnable_deal(start: int | None = None) -> int:
    """Find a deal that the coach wins in one round: the first easy one from `start`."""
    return finished(winnable_deal_in_slices(start))


def plan_in_slices(layout: Layout, effort: int, scatter: bool) -> Slices[Plan]:
    if not isinstance(layout, Layout):
        raise ValueError(
            f"The coach plans from a Layout, such as game.layout, not a {type(layout).__name__}."
        )
    effort = checked_effort(effort)
    if not layout.moves():
        return Plan(layout, (), "win" if layout.is_won else "impossible")
    yield 0.0  # The next line can take seconds, so let the caller say that work has begun.
    from cogito_edu.cogito.coach.rounds import play_round  # NumPy loads here, and only if asked

    moves, complete = yield from play_round(layout, effort, bool(scatter))
    if layouts_along(layout, moves)[-1].is_won:
        return Plan(layout, moves, "win")
    return Plan(layout, moves, "impossible" if complete else "no win found")


def par_in_slices(deal: int | Game, effort: int, scatter: bool) -> Slices[int]:
    if isinstance(deal, Game):
        game = Game(deal.deal, layout=deal.history[0].layout, scatter=deal.scatter or scatter)
    else:
        game = Game(deal, scatter=scatter)
    while True:
        planning = plan_in_slices(game.layout, effort, game.scatter)
        planned = yield from _as_attempt(planning, game.round - 1)
        if planned.wins:
            return game.round
        game.play_all(planned.moves)
        game.new_round()


def winnable_deal_in_slices(start: int | None = None) -> Slices[int]:
    first = deal = Game(start).deal
    # A higher effort begins with the same searches, so the default coach wins this deal too.
    while True:
        planning = plan_in_slices(Game(deal).layout, QUICK_EFFORT, scatter=False)
        if (yield from _as_attempt(planning, deal - first)).wins:
            return deal
        deal += 1


def checked_effort(effort: int) -> int:
    if isinstance(effort, bool) or not isinstance(effort, Integral) or effort not in EFFORTS:
        raise ValueError(f"Effort is a whole number from 1 to {EFFORTS[-1]}, not {effort!r}.")
    return int(effort)


def _as_attempt(planning: Slices[Plan], failures: int) -> Slices[Plan]:
    """Scale an attempt's progress to half of what is left, as their number is unknown."""
    return as_part(planning, 1 - 0.5**failures, 1 - 0.5 ** (failures + 1))
