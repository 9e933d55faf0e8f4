"""Comparing printed lines with the true game, whatever their format, total and rule."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from cogito_edu.bulgarian.rules import Piles
from cogito_edu.sets.printed.readers import USUAL, Rows, Sighting, position, readers_for, shown_in

GameFrom = Callable[[list[int]], Sequence[Any]]

FIRST_POSITIONS = 3  # of a game, which are enough to know it by
_OPENING = 80  # rows, which show a round or two in most formats
_BY_ACCIDENT = 2  # positions that seem to come before the start, as `[45]` does in "45 cards"
_MAX_STARTS = 60  # that are tried. Banners and examples give only a few false ones.


class Followed(NamedTuple):
    """The true game, and how the output differs from it. The start is round 0."""

    game: list[Piles]
    missing: list[int]  # the rounds that were not printed in their turn
    showings: list[list[Sighting]]  # of each round's position, anywhere in the output
    runs_on: bool = False

    @property
    def last(self) -> int:
        return len(self.game) - 1

    def times_shown(self, round: int) -> int:
        return len({seen.row for seen in self.showings[round]})


def look_for(game: list[Piles], rows: Rows) -> Followed:
    """Find the game's positions in the rows. Rarer formats are tried until one shows it tidily."""

    def likeliest_first() -> Iterator[dict[Piles, list[Sighting]]]:
        yield shown_in(rows, USUAL)
        if len(rows) > _OPENING:  # then it pays to see first which readers find its beginning
            first, opening = set(map(position, game[:FIRST_POSITIONS])), rows[:_OPENING]
            readers = (r for r in readers_for(opening) if first & shown_in(opening, [r]).keys())
            yield shown_in(rows, [*USUAL, *readers])
        yield shown_in(rows)

    for shown in likeliest_first():
        showings = [shown.get(position(piles), []) for piles in game]
        missing = list(_out_of_turn(game, showings, rows))
        if not missing and not any(all(0 in seen.piles for seen in each) for each in showings):
            break
    return Followed(game, missing, showings)


def _out_of_turn(game: list[Piles], showings: list[list[Sighting]], rows: Rows) -> Iterator[int]:
    """Yield each round that is not shown after the last one that was."""
    found: list[int] = []
    for round, each in enumerate(showings):
        later = [seen.row for seen in each if not found or seen.row >= found[-1]]
        if found and round == len(game) - 1 and each not in showings[:-1]:
            # A line that shows the goal all along is no round.
            so_far = [rows[seen.row] for seen in each if found[0] <= seen.row < found[-1]]
            early = shown_in(so_far, USUAL).get(position(game[-1]), ())
            goals = {so_far[seen.row] for seen in early}
            later = [row for row in later if rows[row] not in goals]
        if later:
            found.append(min(later))
        else:
            yield round


def late_rounds(followed: Followed, rows: Rows) -> list[Piles]:
    """Return each showing of the final position if rounds were printed after it, or else none.

    The line that prints the rounds then shows it more often than the position before it.
    """
    if followed.last < 2 or followed.times_shown(-1) < 2:
        return []
    rounds = list(map(position, followed.game[1:]))
    sightings = _printed_as_rounds(set(rounds), rows)
    before, finals = ([s for s in sightings if position(s.piles) == each] for each in rounds[-2:])
    if finals:  # a summary comes under words that no round had
        usual = _words(rows[: finals[0].row + 1])
        finals = [seen for seen in finals if _words(rows[finals[0].row : seen.row + 1]) <= usual]
    return [seen.piles for seen in finals] if len(finals) > len(before) > 0 else []


def _printed_as_rounds(rounds: set[Piles], rows: Rows) -> list[Sighting]:
    """Find the outermost line of code that prints most of the rounds, and read what it printed."""

    def merit(sightings: list[Sighting]) -> tuple[int, int]:
        shown = rounds.intersection(position(seen.piles) for seen in sightings)
        return len(shown), -max((seen.location.count(" ") for seen in sightings[:1]), default=0)

    best: list[Sighting] = []
    for reader in readers_for(rows):
        by_location: dict[str, list[Sighting]] = {}
        for seen in reader(rows):
            by_location.setdefault(seen.location, []).append(seen)
        if merit(best := max([best, *by_location.values()], key=merit))[0] == len(rounds):
            break
    return best


def _words(rows: Rows) -> set[str]:
    return set(re.findall(r"[^\W\d]{3,}", " ".join(row.text for row in rows)))


def starts_in(rows: Rows, game_from: GameFrom, cards: int) -> list[Piles]:
    """Find the start of each game that is shown in full, or else of the one that is shown most."""
    counts: dict[Piles, int] = {}
    for readers in (USUAL, ()):
        shown = shown_in(rows, readers)
        valid = [piles for piles in shown if sum(piles) == cards and piles[0] > 0]
        whole, passed, tries = [], set[Piles](), 0
        for start in sorted(valid, key=lambda piles: shown[piles][0].row):
            if start in passed or (tries := tries + 1) > _MAX_STARTS:
                continue
            game = [position(tuple(piles)) for piles in game_from(list(start))]
            missing = list(_out_of_turn(game, [shown.get(piles, []) for piles in game], rows))
            if len(game) > 1:  # the goal alone proves nothing
                counts[start] = len(game) - len(missing)
                if not missing:
                    whole.append(start)
                    passed.update(game)
        if any(counts[start] >= max(counts.values()) - _BY_ACCIDENT for start in whole):
            return whole
    return sorted(counts, key=lambda start: -counts[start])[:1]
