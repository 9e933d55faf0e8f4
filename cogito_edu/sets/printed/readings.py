"""Choosing how to read a program's output, from a few of its runs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from statistics import fmean

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.sets.printed import similarity
from cogito_edu.sets.printed.readers import HELD, PLAIN, PrintedRow, Reader, Sighting, readers_for
from cogito_edu.sets.printed.similarity import FINAL, is_valid, likeness, position
from cogito_edu.sets.printed.transcript import NEARBY, STUCK, Channel, Reading

_SCORED = 1_200  # rows, which is enough to choose a channel by
_MAX_CELLS = 5
_NEARLY_AS_GOOD = 0.85


def readings(runs: Sequence[Sequence[PrintedRow]], readers: Sequence[Reader] = ()) -> list[Reading]:
    """For several runs of one program, the best reading of each cell that shows any piles.

    `readers` narrows the search for the main channel.
    """
    most = _SCORED * (6 if readers == HELD else 1)
    samples = [_thinned(rows, most // len(runs)) for rows in runs]
    every = readers if readers == HELD else readers_for(row for rows in samples for row in rows)
    mains = [_best(scores, runs) for scores in _scores(samples, readers or every)]
    return [Reading(main, _leads(main, runs, every), every) for main in mains]


def _scores(runs: list[list[PrintedRow]], readers: Sequence[Reader]) -> list[dict[Channel, float]]:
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
    for cell, scores in cells.items() if readers == HELD else ():
        # After a wrong step, a half-built list can look more like the game than the piles do.
        dealt = {each: score for each, score in scores.items() if _opens_with_a_deal(seen[each])}
        is_played = any(len(set(run)) > 3 for each in dealt for run in seen[each])
        cells[cell] = dealt if is_played else scores
    best = sorted(cells.values(), key=lambda scores: max(scores.values()))[-_MAX_CELLS:]
    return [scores for scores in cells.values() if scores in best]


def _opens_with_a_deal(sequences: list[list[Piles]]) -> bool:
    return all(is_valid(each[0]) for each in sequences if each)


def _thinned(rows: Sequence[PrintedRow], most: int) -> list[PrintedRow]:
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
    seen = [(likeness(a, b), _likelihood(sum(a))) for a, b in pairs]
    gain = sum(weight * likely for weight, likely in seen)
    mean = gain / (sum(likely for _, likely in seen) or 1)
    if not plain and mean < similarity.RIGHT:
        # Leaving out numbers can make any list look like rounds, but seldom like 45 cards.
        openings = [abs(sum(each[0]) - CARDS) < 8 for each in sequences if each]
        is_likely = mean > similarity.FROM_A_POSITION and 3 * sum(openings) > 2 * len(openings)
        gain *= 0.5 if mean > 0.75 or is_likely else 0
    # With no rounds to go by, deals that never change or are never played are the next best.
    long = [each[:-1] for each in sequences if len(each) > STUCK]
    stuck = {each[0] for each in long if len(set(map(position, each))) == 1}
    frozen = sum(is_valid(piles) and position(piles) not in (FINAL, (CARDS,)) for piles in stuck)
    lasts = {position(each[-1]) for each in sequences if each} - {FINAL, ()}
    deals = sum(1 if is_valid(piles) else 0.1 * plain * (len(piles) > 2) for piles in lasts)
    return gain * mean**2 + frozen * 0.2 + deals * 1e-5


def _is_no_pile(end: int, pairs: set[tuple[Piles, Piles]]) -> bool:
    """Is the number at this end of each sighting a counter, or the total of the others?"""
    most = 0.9 * len(pairs)
    if sum(2 * b[end] == sum(b) for _, b in pairs) > most > 9:
        return True
    counts = sum(b[end] - a[end] == 1 and b[end] != len(a) for a, b in pairs) > most > 9
    return counts and sum(a[end] - 1 in b for a, b in pairs) < most  # a pile would have shrunk


def _likelihood(total: int) -> float:
    """A wrong step can lose cards until nothing is left, and what follows says little."""
    return 1 if total == CARDS else 0.5 if abs(total - CARDS) < 15 else 0.1


def _best(scores: dict[Channel, float], runs: Sequence[Sequence[PrintedRow]]) -> Channel:
    """Among equals, the outermost, and of `before -> after` the side that shows a late round."""
    top = max(scores.values())
    rivals = [each for each, score in scores.items() if score >= top * _NEARLY_AS_GOOD]
    outermost = min(each.site.count(" ") for each in rivals)
    rivals = [each for each in rivals if each.site.count(" ") == outermost]
    rivals = sorted(rivals, key=lambda each: -scores[each])[:12]

    def merit(channel: Channel) -> tuple[float, ...]:
        seen = [channel.sightings(rows) for rows in runs[:2]]
        finals = sum(position(each.piles) == FINAL for run in seen for each in run)
        latest = seen[0][0].row if seen[0] and top < 1e-3 else 0
        return finals if channel.label is None else -1, latest, scores[channel]

    labelled = [each for each in rivals if each.label is not None and scores[each] == top]
    return labelled[0] if labelled else max(rivals, key=merit)


def _leads(
    main: Channel, runs: Sequence[Sequence[PrintedRow]], readers: Sequence[Reader]
) -> tuple[Channel, ...]:
    """The channels that, in most runs, show the position before the first one known so far."""
    fronts = [(rows, seen) for rows in runs if (seen := main.sightings(rows))]
    usual = [likeness(a.piles, b.piles) for _, seen in fronts for a, b in pairwise(seen[:4])]
    enough = 0.39 if fmean(usual or [0]) > similarity.WITH_EMPTY_PILES else 0.15
    firsts = [(rows, seen[0]) for rows, seen in fronts]
    leads: list[Channel] = []
    while firsts and len(leads) < 3:
        found: dict[Channel, dict[int, Sighting]] = defaultdict(dict)
        for run, (rows, first) in enumerate(firsts):
            start = max(first.row - NEARBY, 0) if len(readers) > 1 else 0
            for reader in readers:
                for each in reader(rows[start : first.row + (reader is not main.reader)]):
                    channel = Channel(reader, each.site, each.label)
                    found[channel][run] = each._replace(row=each.row + start)
        varies = len({first.piles for _, first in firsts}) > 1
        scores = {
            channel: sum(
                _leads_to(each.piles, firsts[run][1].piles, channel.reader)
                for run, each in seen.items()
            )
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


def _leads_to(earlier: Piles, piles: Piles, reader: Reader) -> float:
    """45 cards and a wrong round are likelier than a right round from part of those piles."""
    weight = likeness(earlier, piles)
    if sum(earlier) != CARDS:
        return 0.395 * (weight >= similarity.WITH_EMPTY_PILES)
    may_be_a_counter = 0 in (earlier[:1] if reader in PLAIN[1:] else earlier)
    return weight * (0.99 if may_be_a_counter else 1)
