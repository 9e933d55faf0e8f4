"""Finding the games in what a program printed, whatever its format.

channel   all that one reader sees in the lines printed from one place in the program
reading   the channel whose sightings best follow each other as rounds, and those that lead into it
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from statistics import fmean, median_low
from typing import NamedTuple

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.course.program import links
from cogito_edu.course.program.links import GOAL, after, is_valid, link, position
from cogito_edu.course.program.readers import HELD, PLAIN, Reader, Row, Sighting, readers_for

STUCK = 10  # showings of one position in a row, which is more than any echo
_SCORED = 1_200  # rows, which is enough to choose a channel by
_MAX_CELLS = 5
_NEARBY = 120  # rows searched for a position that is printed outside the channel
_NEARLY_AS_GOOD = 0.85
_OTHER = Row("", "")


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
            for seen in self.reader([row if row.site == self.site else _OTHER for row in rows])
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
            elif game.piles and game.is_won:  # a late round, or a new game that takes only one
                opening = self._opening(rows, last_row + 1, row)
                if opening.piles and not opening.is_won and after(opening.piles[-1]) == GOAL:
                    games.append(game := opening)
                elif _is_summary(rows, game, last_row, row):
                    continue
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
        if until and not _comes_later(position(until), game.piles[-1]):
            until = ()
            if after(game.piles[-1]) != GOAL:
                return
        while not game.is_won and sum(game.piles[-1]) == CARDS:
            if (wanted := after(game.piles[-1])) == position(until):
                return
            nearby = rows[start : min(end + 1, start + _NEARBY)]
            readers = [self.main.reader, *PLAIN[:2]]
            if wanted == GOAL:  # the end is often shown in a way of its own
                banners = set(rows[:start][-_NEARBY:])
                nearby = [row for row in nearby[:50] if row not in banners]
                readers += self.readers
            every = (seen for reader in readers for seen in reader(nearby))
            if not (seen := next((s for s in every if position(s.piles) == wanted), None)):
                return
            start += seen.row
            game.add(seen.piles, start)


def _is_summary(rows: Sequence[Row], game: Game, last_row: int, row: int) -> bool:
    """Is the first repeat of the end under a heading that no round had?"""

    def words(start: int, end: int) -> set[str]:
        return set(re.findall(r"[^\W\d]{3,}", " ".join(each.text for each in rows[start:end])))

    is_first = row - game.rows[-1] < _NEARBY and len(game.showings[-1]) == 1
    heading = words(last_row + 1, row) if is_first else set()
    return bool(heading) and bool(
        heading - words(max(game.rows[0] - 1, 0), last_row + 1) - words(row + 1, row + _NEARBY)
    )


def _comes_later(later: Piles, piles: Piles) -> bool:
    return sum(later) == CARDS and any((piles := after(piles)) == later for _ in range(12))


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
    """For several runs of one program, the best reading of each cell that shows any piles.

    `readers` narrows the search for the main channel.
    """
    most = _SCORED * (6 if readers == HELD else 1)
    samples = [_thinned(rows, most // len(runs)) for rows in runs]
    every = readers if readers == HELD else readers_for(row for rows in samples for row in rows)
    mains = [_best(scores, runs) for scores in _scores(samples, readers or every)]
    return [Reading(main, _leads(main, runs, every), every) for main in mains]


def _scores(runs: list[list[Row]], readers: Sequence[Reader]) -> list[dict[Channel, float]]:
    seen: dict[Channel, list[list[Piles]]] = defaultdict(lambda: [[] for _ in runs])
    for reader in readers:
        for run, rows in enumerate(runs):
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
    best = sorted(cells.values(), key=lambda scores: max(scores.values()))[-_MAX_CELLS:]
    return [scores for scores in cells.values() if scores in best]


def _thinned(rows: Sequence[Row], most: int) -> list[Row]:
    """The first rows from each site, so that a talkative one does not crowd out the others."""
    sizes = Counter(row.site for row in rows).values()
    share = most
    while share > 8 and sum(min(size, share) for size in sizes) > most:
        share = share * 3 // 4
    seen: dict[str, Iterator[int]] = defaultdict(count)
    return [row for row in rows if next(seen[row.site]) < share][-2 * most :]


def _score(sequences: list[list[Piles]], plain: bool) -> float:
    """Many different rounds score well, and many that are not rounds count against them."""
    pairs = {pair for each in sequences for pair in pairwise(each) if pair[0] != pair[1]}
    if any(_is_no_pile(end, pairs) for end in (0, -1)):
        return 0
    seen = [(link(a, b), _likelihood(sum(a))) for a, b in pairs]
    gain = sum(weight * likely for weight, likely in seen)
    mean = gain / (sum(likely for _, likely in seen) or 1)
    if not plain and mean < links.RIGHT:
        # Leaving out numbers can make any list look like rounds, but seldom like 45 cards.
        openings = [abs(sum(each[0]) - CARDS) < 8 for each in sequences if each]
        gain *= 0.5 if mean > 0.75 or 3 * sum(openings) > 2 * len(openings) else 0
    # With no rounds to go by, deals that never change or are never played are the next best.
    stuck = {each[0] for each in sequences if len(each) > STUCK and len(set(each[:-1])) == 1}
    frozen = sum(is_valid(piles) and position(piles) not in (GOAL, (CARDS,)) for piles in stuck)
    lasts = {position(each[-1]) for each in sequences if each} - {GOAL, ()}
    deals = sum(1 if is_valid(piles) else 0.1 * plain * (len(piles) > 2) for piles in lasts)
    return gain * mean**2 + frozen * 0.2 + deals * 1e-5


def _is_no_pile(end: int, pairs: set[tuple[Piles, Piles]]) -> bool:
    """Is the number at this end of each sighting a counter, or the total of the others?"""
    counts = sum(b[end] - a[end] == 1 for a, b in pairs)
    totals = sum(2 * b[end] == sum(b) for _, b in pairs)
    return max(counts, totals) > 0.9 * len(pairs) > 9


def _likelihood(total: int) -> float:
    """A wrong step can lose cards until nothing is left, and what follows says little."""
    return 1 if total == CARDS else 0.5 if abs(total - CARDS) < 15 else 0.1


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
    fronts = [(rows, seen) for rows in runs if (seen := main.sightings(rows))]
    usual = [link(a.piles, b.piles) for _, seen in fronts for a, b in pairwise(seen[:4])]
    enough = 0.39 if fmean(usual or [0]) > links.WITH_EMPTY_PILES else 0.15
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
        best = max(
            scores, key=lambda each: (scores[each], each.reader is main.reader), default=None
        )
        if best is None or scores[best] < (0.7 if leads else enough) * len(firsts):
            break
        leads.append(best)
        firsts = [(firsts[run][0], seen) for run, seen in found[best].items()]
    return tuple(leads)


def _leads_to(earlier: Piles, piles: Piles) -> float:
    weight = link(earlier, piles)
    if weight < links.WITH_EMPTY_PILES and sum(earlier) != CARDS:
        return 0
    return weight * (0.99 if 0 in earlier else 1)


def shown_in(rows: Sequence[Row]) -> set[Piles]:
    """Every position that any reader can see."""
    return {position(seen.piles) for reader in readers_for(rows) for seen in reader(rows)}
