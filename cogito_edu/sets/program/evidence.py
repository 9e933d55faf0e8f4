"""The games that a program was seen to play, and how each of them ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

from cogito_edu.bulgarian.rules import CARDS, Piles, history
from cogito_edu.running.messages import Failure, is_stop
from cogito_edu.running.variables import MAX_LOOKS
from cogito_edu.sets.printed.following import FIRST_POSITIONS, Followed, look_for, starts_in
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program.rules import FINAL, Round, after, is_round, is_valid
from cogito_edu.sets.program.runs import CUT_SHORT, FEW, SAMPLE, Run

NOTHING, DEAL, GAME, VARIED_GAME = range(4)  # the ranks of evidence, by how much it shows
_ENOUGH = 12  # positions of a game that is not won, to tell whether its rounds are printed
_STUCK = 10  # showings of one position in a row, which is more than any echo
_STUCK_AND_ENDED = CARDS + 2  # A loop that only goes through the cards leaves them alone too.


@dataclass(eq=False)
class Play:
    """One game. It ends by itself, or by an `error`, or it `is_cut` and its end was not seen."""

    run: Run
    turns: list[Piles]
    error: Failure | None
    is_cut: bool
    is_unclear: bool = False  # it was cut at a change that may not be a whole round
    locations: set[str] = field(default_factory=set)  # of the variables that it was seen in

    def __post_init__(self) -> None:
        stays = [list(group) for _, group in groupby(self.turns, position)]
        self.positions, self.at_the_end = [each[0] for each in stays], stays[-1]
        self.start, self.last = self.positions[0], self.positions[-1]
        self.is_won = position(self.last) == FINAL
        self.has_ended = not (self.is_cut or self.error)
        self.is_stuck = len(self.at_the_end) > (_STUCK_AND_ENDED if self.has_ended else _STUCK)
        self.rounds = list(pairwise(self.positions))
        if self.is_stuck and not self.is_unclear and after(self.last) != position(self.last):
            self.rounds.append((self.last, self.last))
        self.wrong = [n for n, (a, b) in enumerate(self.rounds) if after(a) != position(b)]
        self.steps_rightly = not (self.wrong or self.is_unclear)
        self.is_by_the_rules = is_valid(self.start) and self.steps_rightly

    @cached_property
    def followed(self) -> Followed:
        """How the output shows it. A game that is not won may have ended before it printed."""
        odd = (n for n, each in enumerate(self.positions) if n and not min(each, default=-1) >= 0)
        printable = self.positions[: next(odd, None)]
        game = printable if self.is_won else printable[:-1][:_ENOUGH] or printable
        return look_for(game, self.run.rows)


@dataclass
class Evidence:
    """Runs of one cell, read from one variable at one place; with no `location`, from the output.

    Only a variable that was looked at `between_rounds` can show that a round was wrong.
    """

    runs: Sequence[Run]
    cell: str = ""
    location: str = ""
    between_rounds: bool = False

    @cached_property
    def plays(self) -> list[Play]:
        """The first game of each run that has one."""
        return list(filter(None, map(self._watched if self.location else self._printed, self.runs)))

    def error_in(self, run: Run) -> Failure | None:
        return next((error for error in run.failures if error.cell == self.cell), None)

    def _play(self, run: Run, turns: list[Piles]) -> Play:
        is_cut = is_stop(error := self.error_in(run), *CUT_SHORT)
        return Play(run, turns, None if is_cut else error, is_cut)

    def _printed(self, run: Run) -> Play | None:
        """Read the game from the output, up to the first round that is missing there."""
        if not (starts := starts_in(run.rows, history, CARDS)):
            return None
        followed = look_for(history(starts[-1]), run.rows)
        shown = followed.showings[: next(iter(followed.missing), None)]
        play = self._play(run, [min(each, key=lambda s: 0 in s.piles).piles for each in shown])
        goes_on = play.has_ended or (play.is_cut and shown[-1][-1].row < len(run.rows) / 2)
        is_unclear = bool(followed.missing and play.rounds and goes_on)
        is_cut = bool(followed.missing) and not play.error
        return replace(play, is_cut=is_cut, is_unclear=is_unclear)

    def _watched(self, run: Run) -> Play | None:
        """Read the game from the variable, with any rounds just before and after its loop."""
        looks = [n for n, (location, _) in enumerate(run.snapshots) if location == self.location]
        if not looks:
            return None
        seen, loop = [run.snapshots[n] for n in looks], run.loops.get(point_of(self.location))
        for earlier in reversed(run.snapshots[: looks[0]]):
            if is_round(earlier[1], seen[0][1]):
                seen.insert(0, earlier)
        for later in run.snapshots[looks[-1] :] if not loop or loop.has_ended else ():
            is_after_the_loop = not loop or f"{loop.location}.end." in later[0]
            if is_after_the_loop and is_round(seen[-1][1], later[1]):
                seen.append(later)
                break
        turns = [piles for _, piles in seen]
        ends = (n for n in range(FIRST_POSITIONS, len(turns)) if position(turns[n - 1]) == FINAL)
        redeal = next((n for n in ends if position(turns[n]) != FINAL), None)
        play = replace(self._play(run, turns[:redeal]), locations=set(dict(seen)))
        if redeal or (loop and loop.has_ended):
            play = replace(play, error=None, is_cut=False)
        if len(looks) >= MAX_LOOKS and not redeal:
            play = replace(play, is_cut=True)
        if play.wrong and not self.between_rounds:  # it may have been caught in mid-round
            sure = play.positions[: play.wrong[0] + 1]
            return replace(play, turns=sure, is_cut=True, is_unclear=True)
        return play

    @cached_property
    def starts(self) -> set[Piles]:
        return {position(play.start) for play in self.plays}

    @cached_property
    def rounds(self) -> dict[Round, Play]:
        """Each different round, with a game that has it."""
        return {pair: play for play in self.plays for pair in play.rounds}

    @property
    def rank(self) -> int:
        if any(len(play.rounds) > 1 or play.is_stuck for play in self.plays):
            return VARIED_GAME if len(self.starts) > 1 else GAME
        return DEAL if self.plays else NOTHING

    @property
    def fair_plays(self) -> list[Play]:
        """The games by which the step is judged: those with the best deals that it was given."""
        played = [play for play in self.plays if play.rounds or play.is_unclear]
        valid = [play for play in played if is_valid(play.start)]
        return valid or [play for play in played if min(play.start, default=0) > 0] or played

    @property
    def steps_rightly(self) -> bool:
        """Does every round follow the rules, even if the deal was wrong?"""
        return bool(self.rounds) and all(play.steps_rightly for play in self.fair_plays)

    @cached_property
    def longest(self) -> list[Play]:
        """Of the first games, the few whose output is searched in every format."""
        first = self.plays[: len(SAMPLE)]
        return sorted(first, key=lambda play: (not play.is_won, -len(play.positions)))[:FEW]

    @cached_property
    def shown_with_zeros(self) -> list[tuple[Piles, Play]]:
        """Results of rounds that were printed only with empty piles."""
        suspects = [play for (_, piles), play in self.rounds.items() if 0 in piles][:1]
        return [
            (min((seen.piles for seen in each), key=len), play)
            for play in (*self.longest, *suspects)
            for each in play.followed.showings[1:]
            if each and all(0 in seen.piles for seen in each)
        ]

    @cached_property
    def keeps_empty_piles(self) -> bool:
        """Does an empty pile outlive its round? That does no harm if it never shows or counts."""
        rounds = [pair for play in self.plays if 0 not in play.start for pair in play.rounds]
        if any(0 in a and after(a) != position(b) for a, b in rounds):
            return True
        return any(b.count(0) > a.count(1) for a, b in rounds) and bool(self.shown_with_zeros)


def point_of(location: str) -> str:
    """Return the part of a variable's location that says where in the code it was looked at."""
    return ".".join(location.split(".")[:2])
