"""Finding the games in printed lines, whatever their format, for any total and any rule.

position  piles in order of size, without empty ones
rule      a function that gives the position a round later; a final position leads to itself
channel   all that one reader sees in the lines printed from one place in the program
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from statistics import median_low
from typing import NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.sets.printed.readers import USUAL, PrintedRow, Reader, Sighting, position, shown_in

Rule = Callable[[Piles], Piles]
Rows = Sequence[PrintedRow]

_NEARBY = 120  # rows that are searched for a position which is printed outside the channel
_SCORED = 200  # rows from each place, which is enough to choose a channel by
_FEWEST_CARDS = 6  # smaller numbers follow each other by accident
_NEARLY_AS_GOOD = 0.85  # a channel that lacks only the start or the end scores at least this
_OTHER = PrintedRow("", "")


@dataclass
class ShownGame:
    """For each position in turn, the times that it was shown."""

    showings: list[list[Sighting]] = field(default_factory=list)

    def add(self, seen: Sighting) -> None:
        if self.showings and position(seen.piles) == position(self.last):
            self.showings[-1].append(seen)
        else:
            self.showings.append([seen])

    @property
    def piles(self) -> list[Piles]:
        return [first.piles for first, *_ in self.showings]

    @property
    def last(self) -> Piles:
        return self.showings[-1][0].piles

    @property
    def repeats(self) -> int:
        """The rounds played after the last change, allowing for programs that echo each round."""
        echo = median_low([len(each) for each in self.showings[1:-1]] or [1])
        return max(len(self.showings[-1]) // echo - 1, 0)


class Channel(NamedTuple):
    reader: Reader
    site: str
    label: str | None = None  # None takes the site's lines under any label

    def sightings(self, rows: Rows) -> list[Sighting]:
        own = [row if row.site == self.site else _OTHER for row in rows]
        return [seen for seen in self.reader(own) if self.label in (None, seen.label)]

    def games(self, rows: Rows, after: Rule, is_cut: bool = False) -> list[ShownGame]:
        """The games in one run. If it was cut short, its last sighting may be half of one."""
        sightings = self.sightings(rows)
        games: list[ShownGame] = []
        end, reprinted = -1, 0
        for seen in sightings[:-1] if is_cut else sightings:
            game, between = games[-1] if games else None, range(end + 1, seen.row + 1)
            if game and _is_over(game, after) and position(seen.piles) == position(game.last):
                if self._opening(rows, between, seen.piles, after).showings:
                    game = None  # a new game, which takes only one round
                elif _is_summary(rows, game, between):
                    continue
            elif game and (reprinted := _reprinted(game, seen.piles, reprinted)):
                continue
            elif game and position(seen.piles) not in (position(game.last), after(game.last)):
                self._fill(game, rows, range(end, seen.row), after)
                if _is_over(game, after) and position(seen.piles) != position(game.last):
                    game = None
            if not game:
                games.append(game := self._opening(rows, between, seen.piles, after))
            game.add(seen)
            end = seen.row
        if games and not is_cut:
            self._fill(games[-1], rows, range(end, len(rows)), after)
        return games

    def _opening(self, rows: Rows, among: range, piles: Piles, after: Rule) -> ShownGame:
        """The positions that lead to `piles`, as other lines show them, such as the start."""
        game, nearby = ShownGame(), self._seen_in(rows, among[-_NEARBY:])
        while earlier := [seen for seen in nearby if is_round(seen.piles, piles, after)]:
            # A round's number can look like an empty pile, and a deal may be tidied up.
            seen = max(earlier, key=lambda each: (0 not in each.piles, each.row))
            game.showings.insert(0, [seen])
            piles, nearby = seen.piles, [each for each in nearby if each.row < seen.row]
        return game

    def _fill(self, game: ShownGame, rows: Rows, among: range, after: Rule) -> None:
        """Add the next true positions, for as long as other lines show them."""
        so_far = rows[game.showings[0][0].row : among.start]
        for seen in sorted(self._seen_in(rows, among[:_NEARBY]), key=lambda each: each.row):
            is_next = is_round(game.last, seen.piles, after)
            if is_next and rows[seen.row] not in goal_lines(so_far, seen.piles):
                game.add(seen)

    def _seen_in(self, rows: Rows, among: range) -> list[Sighting]:
        some = rows[among.start : among.stop]
        every = (seen for reader in dict.fromkeys([self.reader, *USUAL]) for seen in reader(some))
        return [seen._replace(row=among.start + seen.row) for seen in every]


def is_round(before: Piles, piles: Piles, after: Rule) -> bool:
    is_next = after(before) == position(piles) != position(before)
    return is_next and sum(before) >= _FEWEST_CARDS


def goal_lines(rows: Rows, goal: Piles) -> set[PrintedRow]:
    """Lines that show a position before its time, as a reminder of the goal does."""
    return {rows[seen.row] for seen in shown_in(rows, USUAL).get(position(goal), ())}


def _is_over(game: ShownGame, after: Rule) -> bool:
    return after(game.last) == position(game.last)


def _is_summary(rows: Rows, game: ShownGame, between: range) -> bool:
    """Is the first repeat of the end under a heading that no round had?"""

    def words(start: int, end: int) -> set[str]:
        return set(re.findall(r"[^\W\d]{3,}", " ".join(each.text for each in rows[start:end])))

    if len(game.showings[-1]) > 1 or not (heading := words(between.start, between.stop - 1)):
        return False
    in_rounds = words(max(game.showings[0][0].row - 1, 0), between.start)
    return bool(heading - in_rounds - words(between.stop, between.stop + _NEARBY))


def _reprinted(game: ShownGame, piles: Piles, so_far: int) -> int:
    """How far a reprint of the game's history has got, or 0 if this is no reprint."""
    for place in (so_far, 0):
        if place < len(game.showings) > 2 and piles == game.showings[place][0].piles:
            return place + 1
    return 0


def channels(runs: Sequence[Rows], readers: Sequence[Reader]) -> dict[Channel, list[list[Piles]]]:
    """What each channel shows at the beginning of each run."""
    shown: dict[Channel, list[list[Piles]]] = defaultdict(lambda: [[] for _ in runs])
    for run, rows in enumerate(runs):
        counts: dict[str, Iterator[int]] = defaultdict(count)
        early = [row for row in rows if next(counts[row.site]) < _SCORED]
        for reader in readers:
            for seen in reader(early):
                for label in (None, seen.label):
                    shown[Channel(reader, seen.site, label)][run].append(seen.piles)
    return shown


def best_channel(shown: dict[Channel, list[list[Piles]]], after: Rule) -> Channel | None:
    """The channel whose sightings best follow each other as rounds, if any do.

    Among near equals it is the outermost; then the one with no empty piles; and then, of
    `before -> after`, the side that would show a round too many.
    """
    scores = {channel: _score(runs, after) for channel, runs in shown.items()}
    top = max(scores.values(), default=0)

    def merit(channel: Channel) -> tuple[float, ...]:
        every = [piles for run in shown[channel] for piles in run]
        kinds = Counter((0 in piles, after(piles) == position(piles)) for piles in every)
        is_clean = kinds[True, False] <= len(shown[channel])
        return -channel.site.count(" "), is_clean, kinds[False, True], scores[channel]

    rivals = [each for each, score in scores.items() if score >= top * _NEARLY_AS_GOOD > 0]
    labelled = [each for each in rivals if each.label is not None]
    return max(labelled or rivals, key=merit, default=None)


def _score(runs: list[list[Piles]], after: Rule) -> float:
    """Many different rounds score well, and changes that are not rounds count against them."""
    changes = {(a, b) for run in runs for a, b in pairwise(map(position, run)) if a != b}
    rounds = sum(is_round(*pair, after) for pair in changes)
    return rounds**3 / len(changes) ** 2 if rounds else 0
