"""Finding the games in what a program printed, whatever its format.

channel   all that one reader sees in the lines printed from one place in the program
reading   the channel whose sightings best follow each other as rounds, and those that lead into it
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean, median_low
from typing import NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.course.program import links
from cogito_edu.course.program.links import GOAL, after, is_valid, link, position
from cogito_edu.course.program.readers import PLAIN, Reader, Row, Sighting, readers_for, rows_of

_ROWS_A_SITE = 150  # enough to choose a channel by
_NEARBY = 120  # rows searched for a position that is printed outside the channel
_NEARLY_AS_GOOD = 0.85


class Channel(NamedTuple):
    reader: Reader
    site: str
    label: str | None  # None takes the site's lines under any label

    @property
    def cell(self) -> str:
        return self.site.partition(":")[0]

    def sightings(self, rows: Sequence[Row]) -> list[Sighting]:
        return [
            seen
            for seen in self.reader(rows)
            if seen.site == self.site and self.label in (None, seen.label)
        ]


@dataclass
class Game:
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
        return position(self.piles[-1]) == GOAL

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

    def games(self, rows: Sequence[Row], cut: bool = False) -> list[Game]:
        """The games in one run. If it was cut short, its last sighting may be half of one."""
        seen = self.main.sightings(rows)
        if cut and not (seen := seen[:-1]):
            return []
        games = [self._opening(rows, 0, seen[0].row if seen else len(rows))]
        last_row, replayed = 0, 0
        for row, _, _, piles in seen:
            game = games[-1]
            if game.piles and after(game.piles[-1]) != position(piles):
                if replayed := _replayed(game, piles, replayed):
                    continue
                if position(piles) != position(game.piles[-1]):
                    self._fill(game, rows, last_row, row, piles)
                    opening = self._opening(rows, last_row + 1, row)
                    if _is_new_game(game, opening, piles):
                        games.append(game := opening)
            game.add(piles, row)
            last_row, replayed = row, 0
        if games[-1].piles and not cut:
            self._fill(games[-1], rows, max(last_row, games[-1].rows[-1]), len(rows), ())
        return [game for game in games if game.piles]

    def _opening(self, rows: Sequence[Row], start: int, end: int) -> Game:
        game, found = Game(), []
        for lead in self.leads:
            if seen := _before(lead, self.main, rows, start, end):
                found.append(seen)
                end = seen.row
        for seen in reversed(found):
            game.add(seen.piles, seen.row)
        return game

    def _fill(self, game: Game, rows: Sequence[Row], start: int, end: int, until: Piles) -> None:
        """Add the next true positions, for as long as some other line shows them."""
        while not game.is_won and is_valid(position(game.piles[-1]) or (0,)):
            wanted = after(game.piles[-1])
            if wanted == position(until) or (until and sum(until) != sum(wanted)):
                return
            nearby = rows[start : min(end + 1, start + _NEARBY)]
            if wanted == GOAL:  # a line that was also printed earlier is a banner
                earlier = set(rows[:start]) if len(nearby) < 9 else set()
                nearby = [row for row in nearby if row not in earlier]
            readers = (self.main.reader, *self.readers)
            every = (seen for reader in readers for seen in reader(nearby))
            if not (seen := next((s for s in every if position(s.piles) == wanted), None)):
                return
            start += seen.row
            game.add(seen.piles, start)


def _replayed(game: Game, piles: Piles, so_far: int) -> int:
    """How far a reprint of the game's history has got, or 0 if this is no reprint."""
    if so_far < len(game.piles) > 1 and piles == game.piles[so_far]:
        return so_far + 1
    return int(len(game.piles) > 1 and piles == game.piles[0])


def _is_new_game(game: Game, opening: Game, piles: Piles) -> bool:
    last = game.piles[-1]
    if link(last, piles) >= links.EVERY_PILE_SHRANK and not (game.is_won and is_valid(piles)):
        return False
    if game.is_won or (after(last) == GOAL and is_valid(piles)):
        return True
    return bool(opening.piles) and link(opening.piles[-1], piles) == links.RIGHT


def _before(
    lead: Channel, main: Channel, rows: Sequence[Row], start: int, end: int
) -> Sighting | None:
    """The last sighting up to the row `end`, which counts too if it can hold two positions."""
    seen = lead.sightings(rows[start : end + (lead.reader is not main.reader)])
    return seen[-1]._replace(row=seen[-1].row + start) if seen else None


def readings(runs: Sequence[Sequence[Row]], readers: Sequence[Reader] = ()) -> list[Reading]:
    """For several runs of one program, the best reading of each cell that shows any piles."""
    samples = [list(_thinned(rows)) for rows in runs]
    readers = readers or readers_for(row for rows in samples for row in rows)
    seen: dict[Channel, list[list[Piles]]] = defaultdict(lambda: [[] for _ in runs])
    for reader in readers:
        for run, rows in enumerate(samples):
            sites = defaultdict(list)
            for each in reader(rows):
                sites[each.site].append(each)
            for site, sightings in sites.items():
                seen[Channel(reader, site, None)][run] = [each.piles for each in sightings]
                for each in sightings:
                    seen[Channel(reader, site, each.label)][run].append(each.piles)
    cells: dict[str, dict[Channel, float]] = defaultdict(dict)
    for channel, sequences in seen.items():
        if channel.label is not None and sequences == seen[channel._replace(label=None)]:
            continue
        if score := _score(sequences, plain=channel.reader in PLAIN):
            cells[channel.cell][channel] = score
    mains = [_best(scores, runs) for scores in cells.values()]
    return [Reading(main, _leads(main, runs, readers), readers) for main in mains]


def _thinned(rows: Sequence[Row]) -> Iterator[Row]:
    count: dict[str, int] = defaultdict(int)
    for row in rows:
        count[row.site] += 1
        if count[row.site] <= _ROWS_A_SITE:
            yield row


def _score(sequences: list[list[Piles]], plain: bool) -> float:
    """Many different rounds score well, and many that are not rounds count against them."""
    firsts = {position(each[-1]) for each in sequences if each} - {GOAL, ()}
    deals = sum(1 if is_valid(piles) else 0.1 * plain * (len(piles) > 2) for piles in firsts)
    pairs = {pair for each in sequences for pair in pairwise(each) if pair[0] != pair[1]}
    weights = [link(*pair) for pair in pairs]
    if not plain and max(weights, default=0) < links.ALL_CARDS_KEPT:
        weights = []
    return sum(weights) * fmean(weights or [0]) ** 2 + deals * 1e-5


def _best(scores: dict[Channel, float], runs: Sequence[Sequence[Row]]) -> Channel:
    """Among equals, the outermost, and of `before -> after` the side that shows a late round."""
    top = max(scores.values())
    rivals = [each for each, score in scores.items() if score >= top * _NEARLY_AS_GOOD]
    outermost = min(each.site.count(" ") for each in rivals)
    rivals = [each for each in rivals if each.site.count(" ") == outermost]
    rivals = sorted(rivals, key=lambda each: -scores[each])[:12]

    def merit(channel: Channel) -> tuple[float, ...]:
        seen = [channel.sightings(rows) for rows in runs[:2]]
        finals = sum(position(each.piles) == GOAL for run in seen for each in run)
        latest = seen[0][0].row if seen[0] and top < 1e-3 else 0
        return finals if channel.label is None else -1, latest, scores[channel]

    labelled = [each for each in rivals if each.label is not None and scores[each] == top]
    return labelled[0] if labelled else max(rivals, key=merit)


def _leads(
    main: Channel, runs: Sequence[Sequence[Row]], readers: Sequence[Reader]
) -> tuple[Channel, ...]:
    """The channels that, in most runs, show the position before the first one known so far."""
    fronts = [(rows, seen) for rows in runs if (seen := main.sightings(rows[:5000]))]
    usual = [link(a.piles, b.piles) for _, seen in fronts for a, b in pairwise(seen[:4])]
    enough = min(max(fmean(usual or [0]), links.FROM_A_POSITION), links.EVERY_PILE_SHRANK) * 0.7
    firsts = [(rows, seen[0]) for rows, seen in fronts]
    leads: list[Channel] = []
    while firsts and len(leads) < 3:
        found: dict[Channel, dict[int, Sighting]] = defaultdict(dict)
        for run, (rows, first) in enumerate(firsts):
            start = max(first.row - _NEARBY, 0) if len(readers) > 1 else 0
            for reader in readers:
                for seen in reader(rows[start : first.row + (reader is not main.reader)]):
                    channel = Channel(reader, seen.site, seen.label)
                    found[channel][run] = seen._replace(row=seen.row + start)
        varies = len({first.piles for _, first in firsts}) > 1
        scores = {
            channel: sum(_leads_to(each.piles, firsts[run][1].piles) for run, each in seen.items())
            for channel, seen in found.items()
            if not varies or len({each.piles for each in seen.values()}) > 1
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < (0.7 if leads else enough) * len(firsts):
            break
        if scores[best] < 0.7 * len(firsts) and fmean(usual or [0]) == links.RIGHT:
            break
        leads.append(best)
        firsts = [(firsts[run][0], seen) for run, seen in found[best].items()]
    return tuple(leads)


def _leads_to(earlier: Piles, piles: Piles) -> float:
    weight = link(earlier, piles)
    if weight < links.WITH_EMPTY_PILES and not is_valid(earlier):
        return 0
    return weight * (0.99 if 0 in earlier else 1)


def shown_in(rows: Sequence[Row]) -> set[Piles]:
    """Every position that any reader can see."""
    return {position(seen.piles) for reader in readers_for(rows) for seen in reader(rows)}


def positions(text: str) -> list[Piles]:
    """The first game in `text`, without banners and echoes. Repeats of its end are kept."""
    rows = rows_of([("", text)])
    for reading in readings([rows]):
        for game in reading.games(rows):
            return game.piles + game.showings[-1][len(game.showings[-1]) - game.repeats :]
    return [GOAL] if GOAL in shown_in(rows) else []
