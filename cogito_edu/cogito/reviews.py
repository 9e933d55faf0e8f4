"""Where did I lose the win? The last position of a round from which the coach finds one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

from cogito_edu.cogito.coach.slices import Slices, as_part, finished
from cogito_edu.cogito.game import Game
from cogito_edu.cogito.plans import DEFAULT_EFFORT, Verdict, checked_effort, plan_in_slices
from cogito_edu.cogito.rules.layouts import IllegalMove, Layout, Move, layouts_along
from cogito_edu.words import counted

QUICK_LOOK = 1  # the effort for the positions that halving passes over


@dataclass(frozen=True, repr=False)
class Review:
    """The last win that the coach finds in a round, and the move that left it."""

    round: int
    turn: int | None  # the moves played in the round until then; None if no win was found at all
    layout: Layout  # the position then, or else the round's first
    better: tuple[Move, ...]  # they win from there
    played: Move | None  # what was played instead, unless nothing has been yet
    lost: bool  # a complete search shows that no win is left after it (or was none, with no turn)

    @property
    def summary(self) -> str:
        """The review in a player's words. It does not give the better move away."""
        if self.turn is None:
            if self.lost:
                return f"Round {self.round} was lost from the start: no moves could have won it."
            return f"No win found in round {self.round}, not even from its start. One may exist."
        if self.layout.is_won:
            return f"Round {self.round} was won."
        if self.played is None:
            moves = counted(len(self.better), "move")
            return f"Round {self.round} can still be won, in {moves}."
        outcome = "That move lost the round." if self.lost else "No win found after this move."
        return (
            f"Round {self.round} could still be won before move {self.turn + 1}, "
            f"{self.played}. {outcome}"
        )

    def __repr__(self) -> str:
        return f"<Review: {self.summary}>"


def review(game: Game, round: int = 1, effort: int = DEFAULT_EFFORT) -> Review:
    """Look for the last position of this round that could be won. The game is not changed."""
    return finished(review_in_slices(game, round, effort, {}))


def review_in_slices(
    game: Game, round: int, effort: int, wins: Mapping[Layout, tuple[Move, ...]]
) -> Slices[Review]:
    """Do `review` in slices. `wins` are those known already, which a new search might miss."""
    layouts, moves = _round_of(game, round)
    effort = checked_effort(effort)

    def followed(turn: int, win: tuple[Move, ...]) -> tuple[int, tuple[Move, ...]]:
        """Return the last turn up to which the moves played kept this win, and its rest."""
        while moves[turn:] and (rest := win_after(layouts[turn], win, moves[turn])):
            turn, win = turn + 1, rest
        return turn, win

    known = [turn for turn, layout in enumerate(layouts) if layout in wins]
    turn, better = followed(known[-1], wins[layouts[known[-1]]]) if known else (-1, ())
    failed: dict[int, Verdict] = {}
    looked_at_quickly: set[int] = set()
    done = 0.0
    while True:
        # A position that cannot be won leads only to more, so halve the turns that are in doubt.
        first_failure = min((t for t in failed if t > turn), default=len(layouts))
        first_lost = min((t for t in failed if failed[t] == "impossible"), default=len(layouts))
        # The coach can miss a win and see it a few moves on, so try the skipped turns quickly.
        skipped = set(range(turn + 1, first_lost)) - failed.keys() - looked_at_quickly
        halving = first_failure > turn + 1
        if not (halving or skipped):
            break
        probe = (turn + first_failure) // 2 if halving else max(skipped)
        probes_left = (first_failure - turn).bit_length() + 1 if halving else len(skipped)
        start, done = done, done + (1 - done) / probes_left
        planning = plan_in_slices(layouts[probe], effort if halving else QUICK_LOOK, game.scatter)
        plan = yield from as_part(planning, start, done)
        if plan.wins:
            turn, better = followed(probe, plan.moves)
        elif halving or plan.verdict == "impossible":
            failed[probe] = plan.verdict
        else:
            looked_at_quickly.add(probe)
    lost = failed.get(turn + 1) == "impossible"
    if turn < 0:
        return Review(int(round), None, layouts[0], (), None, lost)
    played = moves[turn] if turn < len(moves) else None
    return Review(int(round), turn, layouts[turn], better, played, lost)


def win_after(layout: Layout, win: Sequence[Move], move: Move) -> tuple[Move, ...]:
    """Return the rest of a known win after `move`, or () if the win no longer works."""
    rest = list(win)
    if move in rest:
        rest.remove(move)
    try:
        return tuple(rest) if layouts_along(layout, [move, *rest])[-1].is_won else ()
    except IllegalMove:
        return ()


def _round_of(game: Game, round: int) -> tuple[list[Layout], list[Move]]:
    """The positions of this round so far, and the moves between them."""
    if not isinstance(game, Game):
        raise ValueError(
            f"The coach reviews a Game, such as board.game, not {type(game).__name__}."
        )
    if isinstance(round, bool) or not isinstance(round, Integral) or not 1 <= round <= game.round:
        raise ValueError(f"This game is in round {game.round}, so it has no round {round!r}.")
    moments = [moment for moment in game.history if moment.round == round]
    return [each.layout for each in moments], [each.move for each in moments if each.move]
