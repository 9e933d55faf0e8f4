"""Finding the games in what a program printed, whatever its format.

channel   all that one reader sees in the lines printed from one place in the program
reading   the channel whose sightings best follow each other as rounds, and those that lead into it
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from statistics import median_low
from typing import NamedTuple

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.sets.printed import similarity
from cogito_edu.sets.printed.readers import (
    BY_BLOCK,
    PLAIN,
    PrintedRow,
    Reader,
    Sighting,
    readers_for,
    two_lines,
)
from cogito_edu.sets.printed.similarity import FINAL, after, is_valid, likeness, position

STUCK = 10  # showings of one position in a row, which is more than any echo
NEARBY = 120  # rows searched for a position that is printed outside the channel
_OTHER = PrintedRow("", "")


class Channel(NamedTuple):
    reader: Reader
    site: str
    label: str | None  # None takes the site's lines under any label

    @property
    def cell(self) -> str:
        return self.site.partition(":")[0]

    def sightings(self, rows: Sequence[PrintedRow]) -> list[Sighting]:
        return [
            seen
            for seen in self.reader([row if row.site == self.site else _OTHER for row in rows])
            if seen.site == self.site and self.label in (None, seen.label)
        ]


@dataclass
class ShownGame:
    """Positions as they were shown, each once, and the rows they were first shown in."""

    piles: list[Piles] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    showings: list[list[Piles]] = field(default_factory=list)

    def add(self, piles: Piles, row: int) -> None:
        if self.piles and position(piles) == position(self.piles[-1]):
            self.showings[-1].append(piles)
        else:
            self.piles.append(piles)
            self.rows.append(row)
            self.showings.append([piles])

    @property
    def rounds(self) -> list[tuple[Piles, Piles]]:
        return list(pairwise(self.piles))

    @property
    def is_won(self) -> bool:
        return position(self.piles[-1]) == FINAL

    @property
    def repeats(self) -> int:
        """The rounds played after the last change, allowing for programs that echo each round."""
        echo = median_low([len(each) for each in self.showings[1:-1]] or [1])
        return max(len(self.showings[-1]) // echo - 1, 0)


@dataclass(frozen=True)
class Reading:
    main: Channel
    leads: tuple[Channel, ...]  # what is printed before the loop, latest first
    readers: Sequence[Reader]

    def games(self, rows: Sequence[PrintedRow], cut: bool = False) -> list[ShownGame]:
        """The games in one run. If it was cut short, its last sighting may be half of one."""
        seen = self.main.sightings(rows)
        if cut and not (seen := seen[:-1]):
            return []
        games = [self._opening(rows, 0, seen[0].row if seen else len(rows))]
        last_row, replayed = 0, 0
        for row, _, _, piles in seen:
            game = games[-1]
            if game.piles and after(game.piles[-1]) != position(piles):
                is_dealt = game.is_won and self._opening(rows, last_row + 1, row).piles
                if not is_dealt and (replayed := _replayed(game, piles, replayed)):
                    continue
                if position(piles) != position(game.piles[-1]):
                    self._fill(game, rows, last_row, row, piles)
                    opening = self._opening(rows, last_row + 1, row)
                    if _is_new_game(game, opening, piles):
                        games.append(game := opening)
            elif game.piles and game.is_won:  # a late round, or a new game that takes only one
                opening = self._opening(rows, last_row + 1, row)
                if opening.piles and not opening.is_won and after(opening.piles[-1]) == FINAL:
                    games.append(game := opening)
                elif _is_summary(rows, game, last_row, row):
                    continue
            game.add(piles, row)
            last_row, replayed = row, 0
        if games[-1].piles and not cut and games[-1].repeats < STUCK:
            self._fill(games[-1], rows, max(last_row, games[-1].rows[-1]), len(rows), ())
        return [game for game in games if game.piles]

    def _opening(self, rows: Sequence[PrintedRow], start: int, end: int) -> ShownGame:
        game, found = ShownGame(), []
        for lead in self.leads:
            if seen := _before(lead, self.main, rows, start, end):
                found.append(seen)
                end = seen.row
        for seen in reversed(found):
            game.add(seen.piles, seen.row)
        return game

    def _fill(
        self, game: ShownGame, rows: Sequence[PrintedRow], start: int, end: int, until: Piles
    ) -> None:
        """Add the next true positions, for as long as some other line shows them."""
        if until and not _comes_later(position(until), game.piles[-1]):
            until = ()
            if after(game.piles[-1]) != FINAL:
                return
        while not game.is_won and sum(game.piles[-1]) == CARDS:
            if (wanted := after(game.piles[-1])) == position(until):
                return
            nearby = rows[start : min(end + 1, start + NEARBY)]
            readers = [self.main.reader, *PLAIN[:2]]
            if wanted == FINAL:  # the end is often shown in a way of its own
                banners = set(rows[:start][-NEARBY:])
                nearby = [row for row in nearby[:50] if row not in banners]
                readers += self.readers
            every = (seen for reader in readers for seen in reader(nearby))
            if not (seen := next((s for s in every if position(s.piles) == wanted), None)):
                return
            start += seen.row
            game.add(seen.piles, start)


def _is_summary(rows: Sequence[PrintedRow], game: ShownGame, last_row: int, row: int) -> bool:
    """Is the first repeat of the end under a heading that no round had?"""

    def words(start: int, end: int) -> set[str]:
        return set(re.findall(r"[^\W\d]{3,}", " ".join(each.text for each in rows[start:end])))

    is_first = row - game.rows[-1] < NEARBY and len(game.showings[-1]) == 1
    heading = words(last_row + 1, row) if is_first else set()
    return bool(heading) and bool(
        heading - words(max(game.rows[0] - 1, 0), last_row + 1) - words(row + 1, row + NEARBY)
    )


def _comes_later(later: Piles, piles: Piles) -> bool:
    return sum(later) == CARDS and any((piles := after(piles)) == later for _ in range(12))


def _replayed(game: ShownGame, piles: Piles, so_far: int) -> int:
    """How far a reprint of the game's history has got, or 0 if this is no reprint."""
    if so_far < len(game.piles) > 1 and piles == game.piles[so_far]:
        return so_far + 1
    return int(len(game.piles) > 1 and piles == game.piles[0])


def _is_new_game(game: ShownGame, opening: ShownGame, piles: Piles) -> bool:
    last = game.piles[-1]
    if likeness(last, piles) >= similarity.EVERY_PILE_SHRANK and not (
        game.is_won and is_valid(piles)
    ):
        return False
    if game.is_won or (after(last) == FINAL and is_valid(piles)):
        return True
    return bool(opening.piles) and likeness(opening.piles[-1], piles) == similarity.RIGHT


def _before(
    lead: Channel, main: Channel, rows: Sequence[PrintedRow], start: int, end: int
) -> Sighting | None:
    """The last sighting up to the row `end`, which counts too if it can hold two positions."""
    seen = lead.sightings(rows[start : end + (lead.reader is not main.reader)])
    return seen[-1]._replace(row=seen[-1].row + start) if seen else None


def shown_in(rows: Sequence[PrintedRow], readers: Sequence[Reader] = ()) -> dict[Piles, list[int]]:
    """Every position that any of the readers, or else any at all, can see; and in which rows."""
    readings = [each(rows) for each in readers or (*readers_for(rows), two_lines)]
    if not readers:  # both branches of an `if` may print lines of one position
        from_one_place = [PrintedRow("", row.text) for row in rows]
        readings += (each(from_one_place) for each in BY_BLOCK)
    found: dict[Piles, list[int]] = {}
    for seen in chain.from_iterable(readings):
        found.setdefault(position(seen.piles), []).append(seen.row)
    return found
