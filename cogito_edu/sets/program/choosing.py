"""Choosing where to read a program's game: in which variable, or else in its output."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.sets.printed.following import FIRST_POSITIONS
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program.evidence import VARIED_GAME, Evidence
from cogito_edu.sets.program.rules import FINAL, is_round
from cogito_edu.sets.program.runs import FEW, Run

Values = dict[Run, list[Piles]]  # of one variable at one place

_LONG = 20  # places in a list. If it is always so long, some of them may not be in use.
_MOST_CARDS = 3 * CARDS  # A list that totals more is not even a wrong deal.


def candidates(runs: Sequence[Run]) -> list[Evidence]:
    """Return the best evidence from each cell's variables, or the output if that tells more."""
    cells: dict[str, dict[str, Values]] = defaultdict(lambda: defaultdict(dict))
    for run in runs:
        for location, piles in run.snapshots:
            cells[location.partition(":")[0]][location].setdefault(run, []).append(piles)
    found = [_from_variables(runs, cell, variables) for cell, variables in cells.items()]
    best = max(found, key=lambda each: (each.rank, each.steps_rightly), default=Evidence([]))
    printed = Evidence(runs[:1])
    # Only the program may know which part of a list is in use. Then its output is the truth.
    is_whole = best.steps_rightly and all(p.is_won or not p.has_ended for p in best.plays)
    may_be_misread = not is_whole and any(play.is_won for play in printed.plays)
    if best.rank == VARIED_GAME and not may_be_misread:
        return found
    locations = [seen.location for play in printed.plays for seen in play.followed.showings[-1]]
    printed = Evidence(runs, max(locations, default="").partition(":")[0])
    is_misread = printed.starts == best.starts and all(play.is_won for play in printed.plays)
    is_better = printed.rank > best.rank or (may_be_misread and is_misread)
    return [printed] if is_better or not best.plays else found


def _from_variables(runs: Sequence[Run], cell: str, variables: dict[str, Values]) -> Evidence:
    """Choose the piles of the loop that plays, unless another variable has more right rounds."""
    outermost = {location for run in runs for location in _in_outermost_loops(run)}
    merits = {location: _merit(values) for location, values in variables.items()}
    loop = max(filter(outermost.__contains__, merits), key=merits.__getitem__, default="")
    other = max(merits, key=merits.__getitem__)
    rivals = [Evidence(runs, cell, location) for location in (loop, other) if location]
    if loop and merits[loop][1] and _plays_rounds(list(variables[loop].values())):
        rivals[0] = replace(rivals[0], between_rounds=True)

    def is_a_game(evidence: Evidence) -> bool:
        return sum(bool(play.rounds) for play in evidence.plays) > len(runs) / 2

    def right_rounds(evidence: Evidence) -> int:
        rounds = (len(play.rounds) for play in evidence.plays if play.is_by_the_rules)
        return sum(rounds) + 1 if evidence.steps_rightly else 0

    rivals = [each for each in rivals if each.between_rounds or is_a_game(each)]
    return max(rivals, key=right_rounds, default=Evidence([], cell))


def _merit(values: Values) -> tuple[float, ...]:
    """Rank a variable: it holds a game or a deal, it is printed, and it follows the rules."""
    pairs = (pair for each in values.values() for pair in pairwise(map(position, each)))
    changes = {(a, b) for a, b in pairs if a != b}
    right = sum(is_round(*pair) for pair in changes)
    deals = sum(sum(each[0]) == CARDS and position(each[0]) != FINAL for each in values.values())
    is_a_game = right > len(changes) / 2 or deals > len(values) / 2
    is_printed = any(_is_printed(each, run) for run, each in list(values.items())[:FEW])
    return is_a_game, is_printed, right * right / (len(changes) or 1), len(changes), deals


def _is_printed(lists: list[Piles], run: Run) -> bool:
    """Does the output show how these lists begin? Of a deal, it would show only how they end."""
    positions = list(dict.fromkeys(map(position, lists)))
    first = positions[:-1][:FIRST_POSITIONS] or positions
    return any(piles in run.shown and piles not in ((), FINAL) for piles in first)


def _in_outermost_loops(run: Run) -> list[str]:
    """Locate the piles that each loop begins with, unless it runs inside another such loop."""
    dealt: dict[str, list[str]] = defaultdict(list)
    for loop in run.loops.values():
        for location, piles in loop.first_snapshots:
            if 0 < sum(piles) < _MOST_CARDS and position(tuple(piles)) != FINAL:
                dealt[loop.location].append(location)
    outermost = (loop for loop in run.loops.values() if not any(map(dealt.get, loop.within)))
    return [location for loop in outermost for location in dealt[loop.location]]


def _plays_rounds(games: list[list[Piles]]) -> bool:
    """Is each turn of the loop a round? One that goes through the piles has too few turns."""
    is_long = any(len(game) > len(game[0]) + 1 for game in games)
    likely = sum(sum(game[0]) == CARDS or _shrinks(*game[:2]) for game in games)
    lengths = {len(piles) for game in games for piles in game}
    has_spare_places = len(lengths) == 1 and min(lengths) >= _LONG
    return is_long and likely > len(games) / 2 and not has_spare_places


def _shrinks(before: Piles, piles: Piles = ()) -> bool:
    """Is each of the earlier piles there, with one card fewer?"""
    left = Counter(size - 1 for size in before if size > 1)
    return bool(left) and left <= Counter(piles)
