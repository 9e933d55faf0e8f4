"""Looking in what was printed for a game whose start is known, whatever the format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import CARDS, Piles, tallest_first
from cogito_edu.course.readers import Reader, Row, numbers, readers_for, rows_of, two_lines
from cogito_edu.course.trial import Call, is_numbers, same_piles

SAMPLE_ROWS = 150  # enough to tell which reader suits a format

_NUMBERS = re.compile(r"\d+(?:\W+\d+)*")


class Sighting(NamedTuple):
    """A round's position, seen on a line. The shape is that line with its numbers masked."""

    round: int
    shape: str
    order: Piles


@dataclass
class PrintedGame:
    call: Call
    game: list[Piles]
    sightings: list[Sighting]

    @classmethod
    def of(cls, call: Call, start: Sequence[int]) -> "PrintedGame":
        """Numbers on a line show most games. Drawn or stacked piles need one of the readers."""
        (game, rounds), rows = _played(tuple(start)), printed_rows(call)
        by_line = cls(call, game, [each for row in rows for each in _on_line(row, rounds)])
        # Among the piles' own numbers, as in `Pile 1: 9`, some runs total 45 by accident.
        is_crowded = sum(len(numbers(row.text)) for row in rows) > sum(len(p) + 3 for p in game)
        if len(by_line.missing) < (1 if is_crowded else len(game) / 2):
            return by_line

        def read(reader: Reader, rows: list[Row]) -> "PrintedGame":
            return cls(call, game, _read(reader, rows, rounds))

        sample = rows[:SAMPLE_ROWS]
        readers = [*readers_for(sample), two_lines]
        reader = min(readers, key=lambda each: len(read(each, sample).missing))
        return min(by_line, read(reader, rows), key=lambda each: len(each.missing))

    @property
    def last(self) -> int:
        return len(self.game) - 1

    @cached_property
    def missing(self) -> list[int]:
        """The rounds that were not printed in their turn; the start is round 0."""
        seen, missing, place = [sighting.round for sighting in self.sightings], [], 0
        for round in range(len(self.game)):
            if round in seen[place:]:
                place = seen.index(round, place) + 1
            else:
                missing.append(round)
        return missing

    def runs_on(self, shape: str, times: int) -> bool:
        """Did it play past the end? Rounds are printed in this shape, so many times each.

        A closing summary repeats the final position too, but no round was played for it.
        """
        rounds = [sighting.round for sighting in self.sightings]
        if self.last - 1 in rounds:
            ending = self.sightings[len(rounds) - rounds[::-1].index(self.last - 1) :]
        else:
            ending = self.sightings
        finals = [s.order for s in ending if s.round == self.last and s.shape == shape]
        if len(finals) <= times:
            return False
        if any(inner["name"] == "step" for inner in self.call.inner):
            return any(same_piles(piles, self.game[-1]) for piles in self._stepped_from())
        unsorted = {f for f in finals if sorted(f) not in ([*f], [*f[::-1]])}
        return len(unsorted) > 1 or len(finals) > times + 1

    def _stepped_from(self) -> list[object]:
        """What `step` was given. `is_final` may call it too, but that is not a round."""
        inner, given = iter(self.call.inner), []
        for call in inner:
            if call["name"] == "is_final":
                for _ in range(call.get("nested", 0)):
                    next(inner, None)
            elif call["name"] == "step":
                given += call["given"]
        return given


def round_shape(games: Sequence[PrintedGame]) -> tuple[str, int, int]:
    """The shape of a round's line; how often a round is printed so; how often the start is."""
    middles = [(g, s) for g in games for s in g.sightings if 0 < s.round < g.last]
    if not middles:
        return "", 1, 1
    [(shape, _)] = Counter(sighting.shape for _, sighting in middles).most_common(1)
    game = max(games, key=lambda game: game.last)
    times = Counter(sighting.round for sighting in game.sightings if sighting.shape == shape)
    return shape, max(times[game.last - 1], 1), times[0]


def printed_rows(call: Call) -> list[Row]:
    return rows_of([("", call.printed[: 50_000 if call.error else None])])


def first_positions(call: Call) -> list[Piles]:
    """The positions of 45 cards near the top of the output, in the reading that has the most."""
    rows = printed_rows(call)[:SAMPLE_ROWS]
    readings = [[piles for row in rows for _, piles in _runs_of_45(row)]]
    if len(readings[0]) < len(rows) / 4:
        readings += ([each.piles for each in read(rows)] for read in readers_for(rows))
    positions = ([piles for piles in reading if is_position([*piles])] for reading in readings)
    return max((list(dict.fromkeys(each)) for each in positions), key=len)


def _runs_of_45(row: Row) -> Iterator[tuple[int, Piles]]:
    """Each run of neighbouring numbers that totals 45, and where it starts. Zeros are left out."""
    sizes, start, total = tuple(map(abs, filter(None, numbers(row.text)))), 0, 0
    if sum(sizes) == CARDS:
        yield 0, sizes
        return
    for end, size in enumerate(sizes, 1):
        total += size
        while total > CARDS:
            total, start = total - sizes[start], start + 1
        if total == CARDS:
            yield start, sizes[start:end]


@lru_cache(maxsize=64)
def _played(start: Piles) -> tuple[list[Piles], dict[Piles, int]]:
    game = bulgarian.history(start)
    return game, {tallest_first(piles): round for round, piles in enumerate(game)}


def _on_line(row: Row, rounds: dict[Piles, int]) -> Iterator[Sighting]:
    """Runs that overlap, as when a number beside a position could be part of it, count once."""
    ends: dict[int, int] = {}
    for start, piles in _runs_of_45(row):
        round = rounds.get(tallest_first(piles))
        if round is not None and start >= ends.get(round, 0):
            ends[round] = start + len(piles)
            yield Sighting(round, _NUMBERS.sub("#", row.text).strip(), piles)


def _read(reader: Reader, rows: list[Row], rounds: dict[Piles, int]) -> list[Sighting]:
    found = ((each, rounds.get(tallest_first(filter(None, each.piles)))) for each in reader(rows))
    return [Sighting(round, s.label, s.piles) for s, round in found if round is not None]


def is_position(value: object) -> bool:
    if not (is_numbers(value) and isinstance(value, list)):
        return False
    return sum(value) == CARDS and all(type(size) is int and size > 0 for size in value)
