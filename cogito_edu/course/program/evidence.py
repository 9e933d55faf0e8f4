"""The games that a program was seen to play, and how each of them ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.course.bench.variables import MAX_LOOKS
from cogito_edu.course.program import links
from cogito_edu.course.program.links import GOAL, after, is_valid, link, position
from cogito_edu.course.program.readers import WHOLE_LINE
from cogito_edu.course.program.runs import Run, is_stop
from cogito_edu.course.program.transcript import Game, Reading, readings
from cogito_edu.course.runner import Message

STUCK = 10  # showings of one position in a row, more than any echo


class Play(NamedTuple):
    """A game and its end: by itself, by an error, or cut short by our limit on output."""

    game: Game
    run: Run
    error: Message | None
    cut: bool

    @property
    def start(self) -> Piles:
        return self.game.piles[0]

    @property
    def last(self) -> Piles:
        return self.game.piles[-1]

    @property
    def rounds(self) -> list[tuple[Piles, Piles]]:
        stuck = not self.game.is_won and self.game.repeats >= STUCK
        return self.game.rounds + [(self.last, self.last)] * stuck

    @property
    def is_by_the_rules(self) -> bool:
        return is_valid(self.start) and all(after(a) == position(b) for a, b in self.rounds)

    @property
    def lacks_only_the_end(self) -> bool:
        return not self.cut and not self.game.is_won and after(self.last) == GOAL


@dataclass
class Evidence:
    """Runs of one program under one reading: of what it printed, or else of what it `held`."""

    runs: Sequence[Run]
    reading: Reading | None = None
    held: bool = False
    plays: list[Play] = field(init=False, default_factory=list)
    failures: list[tuple[Run, Message]] = field(init=False, default_factory=list)  # before a game

    def __post_init__(self) -> None:
        for run in self.runs:
            errors = [
                error for error in run.errors if error["statement"].split(":")[0] in self.cells
            ]
            error = next(iter(errors), None)
            cut = is_stop(error, "endless-printing", "endless-input")
            games: list[Game] = []
            if self.reading:
                rows = run.held if self.held else run.rows
                if self.held:  # the limit on looks hides the end, as the one on output does
                    cut = cut or len(self.reading.main.sightings(rows)) >= MAX_LOOKS
                games = self.reading.games(rows, cut and not self.held)
            if is_stop(error, "endless-input") and games and games[-1].is_won:
                cut = False  # a menu that we found no way out of
            if cut or is_stop(error, "endless-input"):
                error = None
            self.plays += [Play(game, run, None, False) for game in games[:-1]]
            self.plays += [Play(game, run, error, cut) for game in games[-1:]]
            if not games and not cut and run.errors:
                self.failures.append((run, self._cause(run)))

    def _cause(self, run: Run) -> Message:
        """A scratch cell fails in every run, so an error that is in only some comes first."""
        return min(run.errors, key=lambda error: error["statement"] in self._always_fail)

    @cached_property
    def _always_fail(self) -> set[str]:
        return set.intersection(*({e["statement"] for e in run.errors} for run in self.runs))

    @cached_property
    def cells(self) -> set[str]:
        """Those that the game is printed from. A script is one cell."""
        channels = (self.reading.main, *self.reading.leads) if self.reading else ()
        return {channel.cell for channel in channels}

    @cached_property
    def starts(self) -> set[Piles]:
        return {position(play.start) for play in self.plays}

    @cached_property
    def rounds(self) -> dict[tuple[Piles, Piles], Play]:
        """Each different round, with a game that has it."""
        return {pair: play for play in self.plays for pair in play.rounds}

    @cached_property
    def weight(self) -> float:
        """Roughly, how many rounds of this game were seen."""
        weights = (link(*pair) or links.SOME_CHANGE for pair in self.rounds)
        return sum(1 if weight == links.WITH_EMPTY_PILES else weight for weight in weights)

    @property
    def standing(self) -> tuple[bool, bool, bool]:
        """A loop from a random start is the program; other output is more likely scratch work."""
        loops = any(len(play.game.piles) > 2 or play.cut for play in self.plays)
        varies = len(self.starts) > 1
        return loops and varies, loops, bool(self.plays)

    @property
    def is_complete(self) -> bool:
        """Does every game go by the rules to the end, or to the round before?"""
        return bool(self.rounds) and all(
            play.is_by_the_rules and (play.game.is_won or play.lacks_only_the_end)
            for play in self.plays
        )

    def extended(self, runs: Sequence[Run]) -> "Evidence":
        """The same reading of other runs."""
        return Evidence(runs, self.reading, self.held)


def candidates(runs: Sequence[Run]) -> list[Evidence]:
    """The evidence from each cell that shows piles. Variables are read only if they tell more."""
    printed = [Evidence(runs, each) for each in readings([run.rows for run in runs])]
    if any(each.is_complete and each.standing[0] for each in printed):
        return printed
    found = {each.reading.main.cell: each for each in printed if each.reading}
    for reading in readings([run.held for run in runs], [WHOLE_LINE]):
        held, shown = Evidence(runs, reading, held=True), found.get(reading.main.cell)
        if shown is None or not shown.plays:
            found[reading.main.cell] = held
        elif not shown.is_complete and held.weight > 1.15 * shown.weight + 0.5:
            found[reading.main.cell] = held
    return list(found.values()) or [Evidence(runs)]
