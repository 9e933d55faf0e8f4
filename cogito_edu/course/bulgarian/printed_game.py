"""Looking in what was printed for a game whose start is known, whatever the format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import CARDS, Piles, tallest_first
from cogito_edu.course.trial import Call, is_numbers, same_piles

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]|\b(?:np|numpy)\.u?int\d+")
_NUMBER = re.compile(r"\d{1,9}")
_NUMBERS = re.compile(r"\d+(?:\W+\d+)*")
_MARK = re.compile(r"[^\s,:()\[\]]")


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
        """The reading of the call's output that shows the most of this game."""
        game, rounds = _played(tuple(start))
        best = cls(call, game, [])
        for rows in readings(call):
            seen = [each for shape, row in rows for each in _sightings(shape, row, rounds)]
            if len({s.round for s in seen}) > 2 * len({s.round for s in best.sightings}):
                best = cls(call, game, seen)
            if not best.missing:
                break
        return best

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
        orders = {order for order in finals if sorted(order) not in ([*order], [*order[::-1]])}
        played = self._stepped_at_the_end() or len(orders) > 1 or len(finals) > times + 1
        return len(finals) > times and played

    def _stepped_at_the_end(self) -> bool:
        """`is_final` may call `step` to see whether anything changes; that is not a round."""
        inner = iter(self.call.inner)
        for call in inner:
            if call["name"] == "is_final":
                for _ in range(call.get("nested", 0)):
                    next(inner, None)
            elif call["name"] == "step" and any(
                same_piles(p, self.game[-1]) for p in call["given"]
            ):
                return True
        return False


def round_shape(games: Sequence[PrintedGame]) -> tuple[str, int, int]:
    """The shape of a round's line; how often a round is printed so; how often the start is."""
    middles = [(g, s) for g in games for s in g.sightings if 0 < s.round < g.last]
    if not middles:
        return "", 1, 1
    [(shape, _)] = Counter(sighting.shape for _, sighting in middles).most_common(1)
    game = max(games, key=lambda game: game.last)
    times = Counter(sighting.round for sighting in game.sightings if sighting.shape == shape)
    return shape, max(times[game.last - 1], 1), times[0]


def possible_starts(call: Call) -> Iterator[Piles]:
    """The first few positions in the output, in each reading."""
    for rows in readings(call):
        positions = (piles for _, numbers in rows[:60] for _, piles in runs_of_45(numbers[:300]))
        yield from list(dict.fromkeys(positions))[:6]


def readings(call: Call) -> Iterator[list[tuple[str, list[int]]]]:
    """A position to a line; then across lines, a pile to a line, and piles drawn as marks."""
    lines = _COLOUR.sub("", call.printed[: 50_000 if call.error else None]).splitlines()
    numbers = [list(map(int, _NUMBER.findall(line))) for line in lines]
    yield [(_NUMBERS.sub("#", line).strip(), row) for line, row in zip(lines, numbers, strict=True)]
    yield [("", [number for row in numbers for number in row])]
    yield [("", [row[-1] for row in numbers if row])]
    marks = (Counter(_MARK.findall(line.rpartition(":")[2])) for line in lines)
    yield [("", [max(count.values()) for count in marks if count and len(count) < 4])]


def runs_of_45(numbers: list[int]) -> Iterator[tuple[int, Piles]]:
    """Each run of neighbouring numbers that totals 45, and where it starts. Zeros are left out."""
    numbers, start, total = [number for number in numbers if number], 0, 0
    for end, number in enumerate(numbers, 1):
        total += number
        while total > CARDS:
            total, start = total - numbers[start], start + 1
        if total == CARDS:
            yield start, tuple(numbers[start:end])


@lru_cache(maxsize=64)
def _played(start: Piles) -> tuple[list[Piles], dict[Piles, int]]:
    game = bulgarian.history(start)
    return game, {tallest_first(piles): round for round, piles in enumerate(game)}


def _sightings(shape: str, numbers: list[int], rounds: dict[Piles, int]) -> Iterator[Sighting]:
    """Runs that overlap, as when a pile beside a position could be part of it, count once."""
    ends: dict[int, int] = {}
    for start, piles in runs_of_45(numbers):
        round = rounds.get(tallest_first(piles))
        if round is not None and start >= ends.get(round, 0):
            ends[round] = start + len(piles)
            yield Sighting(round, shape, piles)


def is_position(value: object) -> bool:
    if not (is_numbers(value) and isinstance(value, list)):
        return False
    return sum(value) == CARDS and all(type(size) is int and size > 0 for size in value)
