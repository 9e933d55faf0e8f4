"""The games that a program was seen to play, and how each of them ended."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.running.messages import Failure, is_stop
from cogito_edu.running.variables import MAX_LOOKS
from cogito_edu.sets.printed import similarity
from cogito_edu.sets.printed.readers import HELD, PLAIN, numbers
from cogito_edu.sets.printed.readings import readings
from cogito_edu.sets.printed.similarity import FINAL, after, is_valid, likeness, position
from cogito_edu.sets.printed.transcript import STUCK, Reading, ShownGame
from cogito_edu.sets.program.runs import Run

_LONG = 20  # places in a list


@dataclass(eq=False)
class Play:
    """A game and its end: by itself, by an error, or cut short by our limit on output."""

    game: ShownGame
    run: Run
    error: Failure | None
    cut: bool

    @property
    def start(self) -> Piles:
        return self.game.piles[0]

    @property
    def last(self) -> Piles:
        return self.game.piles[-1]

    @cached_property
    def rounds(self) -> list[tuple[Piles, Piles]]:
        stuck = not self.game.is_won and self.game.repeats >= STUCK
        return self.game.rounds + [(self.last, self.last)] * stuck

    @cached_property
    def is_by_the_rules(self) -> bool:
        return is_valid(self.start) and all(after(a) == position(b) for a, b in self.rounds)

    @cached_property
    def earlier_start(self) -> Piles | None:
        """A position in the program's variables that the first one here is the round after."""
        played = set(map(position, self.game.piles))
        for piles in dict.fromkeys(numbers(row.text) for row in self.run.held):
            weight = likeness(piles, self.start) if piles and position(piles) not in played else 0
            is_deal = weight and is_valid(piles) and not self.is_by_the_rules
            if weight >= similarity.WITH_EMPTY_PILES or (is_deal and self._may_follow(piles)):
                return piles
        return None

    def _may_follow(self, piles: Piles) -> bool:
        """By a wrong step. All its piles shrank; or most did, and it miscounts cards."""
        if likeness(piles, self.start) == similarity.EVERY_PILE_SHRANK:
            return True
        kept = (Counter(after(piles)) & Counter(self.start)).total()
        is_step_wrong = any(sum(a) != sum(b) for a, b in self.rounds)
        return is_step_wrong and not is_valid(self.start) and 2 * kept > len(self.start)

    @property
    def ends_early(self) -> bool:
        return not (self.cut or self.error or self.game.is_won)

    @property
    def lacks_only_the_end(self) -> bool:
        return not self.cut and not self.game.is_won and after(self.last) == FINAL


class Standing(NamedTuple):
    """How much some output is like the program's, rather than scratch work. Greater is more."""

    is_a_program: bool  # a loop, from a start that varies
    loops: bool
    shows_piles: bool


@dataclass
class Evidence:
    """Runs of one program under one reading: of what it printed, or else of what it `held`."""

    runs: Sequence[Run]
    reading: Reading | None = None
    held: bool = False
    plays: list[Play] = field(init=False, default_factory=list)
    failures: list[tuple[Run, Failure]] = field(init=False, default_factory=list)  # before a game
    padded: Piles = field(init=False, default=())  # as shown, where all piles are padded with 0

    def __post_init__(self) -> None:
        for run in self.runs:
            errors = [error for error in run.failures if error.cell in self.cells]
            error = next(iter(errors), None)
            cut = is_stop(error, "endless-printing", "endless-input")
            games: list[ShownGame] = []
            if self.reading:
                rows = run.held if self.held else run.rows
                if self.held:  # the limit on looks hides the end, as the one on output does
                    cut = cut or len(self.reading.main.sightings(rows)) >= MAX_LOOKS
                games = self.reading.games(rows, cut and not self.held)
            error = None if cut else error
            self.plays += [Play(game, run, None, False) for game in games[:-1]]
            self.plays += [Play(game, run, error, cut) for game in games[-1:]]
            if not games and not cut and run.failures:
                self.failures.append((run, self._cause(run)))
        # A list of a fixed length has places that hold no pile. To print them is the only fault.
        games = [play.game for play in self.plays if len(play.game.piles) > 3]
        lengths = {len(piles) for game in games for piles in game.piles}
        if len(lengths) == 1 and all(0 in game.piles[-1] for game in games) and self.is_playable:
            self.padded = self.plays[0].last
            for game in (play.game for play in self.plays):
                game.piles = [tuple(filter(None, piles)) for piles in game.piles]

    def _cause(self, run: Run) -> Failure:
        """A scratch cell fails in every run, so an error that is in only some comes first."""
        return min(run.failures, key=lambda error: error.statement in self._always_fail)

    @cached_property
    def _always_fail(self) -> set[str]:
        return set.intersection(*({e.statement for e in run.failures} for run in self.runs))

    @cached_property
    def statements(self) -> set[str]:
        """The sites of the top-level statements that the game comes from."""
        channels = (self.reading.main, *self.reading.leads) if self.reading else ()
        return {re.split(r"[ .]", channel.site)[0] for channel in channels}

    @cached_property
    def cells(self) -> set[str]:
        return {site.partition(":")[0] for site in self.statements}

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
        weights = (likeness(*pair) or similarity.SOME_CHANGE for pair in self.rounds)
        return sum(1 if weight == similarity.WITH_EMPTY_PILES else weight for weight in weights)

    @property
    def standing(self) -> Standing:
        loops = any(len(play.game.piles) > 2 or play.cut for play in self.plays)
        return Standing(loops and len(self.starts) > 1, loops, bool(self.plays))

    @property
    def is_complete(self) -> bool:
        """Does every game go by the rules to the end, or to the round before?"""
        return bool(self.rounds) and all(
            play.is_by_the_rules and (play.cut or play.game.is_won or play.lacks_only_the_end)
            for play in self.plays
        )

    @property
    def steps_rightly(self) -> bool:
        """Whatever its deals."""
        return len(self.rounds) > 10 and all(after(a) == position(b) for a, b in self.rounds)

    @property
    def is_playable(self) -> bool:
        """Is it a right game, but for some empty piles? A first 0 in every start is a counter."""
        games = [play.game for play in self.plays]
        return not all(game.piles[0][0] == 0 for game in games) and all(
            sum(game.piles[0]) == CARDS and all(after(a) == position(b) for a, b in game.rounds)
            for game in games
        )

    @cached_property
    def keeps_empty_piles(self) -> bool:
        """Does an empty pile outlive the round that emptied it? Otherwise it is merely shown."""
        return not self.held and any(
            b.count(0) > a.count(1) or (0 in a and after(a) != position(b))
            for play in self.plays
            if 0 not in play.start
            for a, b in play.rounds
        )

    @cached_property
    def has_spare_places(self) -> bool:
        """Is it read from one long list, of which only the program knows what is in use?"""
        lengths = {len(piles) for play in self.plays for piles in play.game.piles}
        return self.held and not self.padded and len(lengths) == 1 and min(lengths) >= _LONG

    @cached_property
    def is_erratic(self) -> bool:
        """Do the same piles lead to different ones each time, which are nothing like a round?"""
        rounds = self.rounds
        is_unlike = sum(
            likeness(*pair) <= similarity.ALL_CARDS_KEPT for pair in rounds
        ) > 0.9 * len(rounds)
        return is_unlike and len({before for before, _ in rounds}) < len(rounds) - 2

    @property
    def hidden_starts(self) -> list[tuple[Play, Piles]]:
        """If most runs hold a position before the first that is read, each with that position."""
        firsts = {play.run.number: play for play in reversed(self.plays)}.values()
        hidden = [(play, play.earlier_start) for play in firsts if play.earlier_start]
        return hidden if len(hidden) > len(firsts) * 0.7 else []

    def extended(self, runs: Sequence[Run]) -> "Evidence":
        """The same reading of other runs."""
        return Evidence(runs, self.reading, self.held)


def overshoots(run: Run) -> bool:
    """Does some list of piles pass 45 cards and just keep growing?"""
    lists: dict[str, list[int]] = {}
    for site, text in run.held:
        lists.setdefault(site, []).append(sum(numbers(text)))
    return any(
        len(totals) > 50 and totals[-1] > CARDS and all(a < b for a, b in pairwise(totals))
        for totals in lists.values()
    )


def is_won_with_zeros(shown: Evidence) -> bool:
    return shown.is_playable and all(play.cut or play.game.is_won for play in shown.plays)


def _agrees(shown: Evidence, values: Mapping[Run, set[Piles]]) -> bool:
    """A wrong step is easily misread. What was really printed is nearly always in a variable."""
    openings = ((play.run, set(map(position, play.game.piles[:3]))) for play in shown.plays)
    return sum(piles <= values[run] for run, piles in openings) >= 0.7 * len(shown.plays)


def _tells_more(held: Evidence, shown: Evidence) -> bool:
    if shown.is_complete or is_won_with_zeros(shown):
        return False
    steps_better = held.steps_rightly and not shown.steps_rightly
    if held.standing >= shown.standing and (held.is_complete or steps_better):
        return True
    seconds = {(play.run, position(play.game.piles[1])) for play in held.plays if play.game.rounds}
    starts_earlier = all((play.run, position(play.start)) in seconds for play in shown.plays)
    values = {run: {position(numbers(row.text)) for row in run.held} for run in shown.runs}
    is_misread = not _agrees(shown, values) and held.weight >= shown.weight * 0.7 - 2
    return starts_earlier or is_misread or held.weight > 1.5 * shown.weight + 0.5


def from_variables(runs: Sequence[Run]) -> list[Evidence]:
    """Lists that neither total 45 nor follow the rules are something other than piles."""
    every = (Evidence(runs, each, held=True) for each in readings([r.held for r in runs], HELD))
    return [each for each in every if each.weight >= 10 or CARDS in map(sum, each.starts)]


def candidates(runs: Sequence[Run]) -> list[Evidence]:
    """The evidence from each cell that shows piles. Variables are read only if they tell more."""
    plain: dict[str, Evidence] = {}  # by site
    for readers in (PLAIN[:2], ()):  # most programs need no more than these two
        printed = [Evidence(runs, each) for each in readings([run.rows for run in runs], readers)]
        if any(each.is_complete and each.standing.is_a_program for each in printed):
            return printed
        by_site = {each.reading.main.site: each for each in printed if each.reading and each.plays}
        plain = by_site if readers else plain
    # To leave out a number that is a pile can make wrong rounds look right.
    in_variables, played = from_variables(runs), defaultdict[Run, set[Piles]](set)
    for play in (play for held in in_variables for play in held.plays):
        played[play.run].update(map(position, play.game.piles))
    for site in by_site.keys() & plain.keys():
        if _agrees(plain[site], played) and not _agrees(by_site[site], played):
            by_site[site] = plain[site]
    found = {site.partition(":")[0]: each for site, each in by_site.items()}
    for held in in_variables:
        assert held.reading
        cell = held.reading.main.cell
        if cell not in found or _tells_more(held, found[cell]):
            found[cell] = held
    return list(found.values()) or [Evidence(runs)]
