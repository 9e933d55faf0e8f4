"""What an answer does in plain Python, on inputs that are not the marker's."""

import io
import random
import re
import sys
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import pairwise, product

from cogito_edu import bulgarian

ANSWER = "<answer>"  # the file name of the cell with the slip
MAX_LINES = 20_000  # four times what the longest game takes


class Endless(BaseException):
    pass


@dataclass
class Run:
    value: object = None
    printed: str = ""
    error: tuple[str, str, int] | None = None  # its kind, file and line
    is_endless: bool = False
    last_line: int = 0  # of the outermost call
    held: set[str] = field(default_factory=set)  # every value that a variable had

    @property
    def positions(self):
        lists = re.findall(r"[\[(][-\d, ]*[\])]", self.printed)
        return [sorted(map(int, re.findall(r"-?\d+", each))) for each in lists]


def run(function, *arguments, notes_values=False):
    """Tracing keeps a function cold, so Python's own line numbers are exact."""
    result, lines, outermost = Run(), 0, None

    def trace(frame, event, value):
        nonlocal lines, outermost
        if not frame.f_code.co_filename.startswith(("<answer", "<given")):
            return None
        outermost = outermost or frame
        if frame is outermost and event == "line":
            result.last_line = frame.f_lineno
        if notes_values:
            result.held.update(repr(each) for each in [*frame.f_locals.values(), value])
        if (lines := lines + 1) > MAX_LINES:
            raise Endless
        return trace

    earlier = sys.gettrace()
    with redirect_stdout(io.StringIO()) as output:
        try:
            sys.settrace(trace)
            result.value = function(*deepcopy(arguments))
        except Endless:
            result.is_endless = True
        except Exception as error:
            result.error = place_of(error)
        finally:
            sys.settrace(earlier)
    result.printed = output.getvalue()
    return result


def place_of(error):
    if isinstance(error, SyntaxError):
        return type(error).__name__, error.filename, error.lineno
    place, traceback = ("", 0), error.__traceback__
    while traceback:
        if (file := traceback.tb_frame.f_code.co_filename).startswith(("<answer", "<given")):
            place = file, traceback.tb_lineno
        traceback = traceback.tb_next
    return type(error).__name__, *place


def runs_of(function, part):
    """One for each input, up to the first that does not end."""
    runs = []
    for seed, arguments in enumerate(INPUTS[part]):
        random.seed(seed)
        runs.append(run(function, *arguments))
        if runs[-1].is_endless:
            break
    return runs


def behaviour(part, runs):
    """All that the statement asks about. It is `None` for an answer that fails."""
    with suppress(TypeError, ValueError, IndexError):
        if not any(each.error or each.is_endless for each in runs):
            if part in RANDOM:
                return RANDOM[part](list(zip(INPUTS[part], runs, strict=True)))
            return [READINGS.get(part, lambda each: each.value)(each) for each in runs]
    return None


def _each(values):
    return [(value,) for value in values]


def _is_deal(piles, total):
    return sum(piles) == total and all(type(size) is int and size > 0 for size in piles)


def _varies(runs):
    return len({repr((each.value, each.printed)) for _, each in runs[-20:]}) > 1


def _is_game(positions, step, is_over):
    rounds = all(sorted(step(old)) == new for old, new in pairwise(positions))
    return rounds and [*map(is_over, positions)] == [False] * (len(positions) - 1) + [True]


def _robbed(piles):
    return [piles[0] + 1, *piles[1:-1], piles[-1] - 1]


_rng = random.Random(1)
_RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
_CARDS = [rank + suit for rank in _RANKS for suit in "SH"]
_STAIRS = [*range(1, 10)]
_POSITIONS = [[45], [1] * 45, _STAIRS, _STAIRS[::-1], [1, 2, 3, 4, 5, 6, 7, 7, 10], [43, 1, 1]]
_POSITIONS += [[1, 1, 43], [2, 2, 3, 4, 5, 6, 7, 8, 8], [1, 1, 2, 3, 4, 5, 6, 7, 8, 8], [5] * 9]
_POSITIONS += [[*bulgarian.history([20, 25])[turn]] for turn in (1, 2, 5, 9, 14)]
_INVALID = [[], [44], [46], [45, 0], [0, 45], [46, -1], [-1, 46], [22.5, 22.5], [20, 0, 25]]
_SMALL = [[_rng.randint(1, 12) for _ in range(1 + count % 5)] for count in range(40)]
_SMALL += [[size] for size in range(1, 13)] + [[6, 7, 8], [6, 5], [1, 1, 4], [2, 1, 1, 1, 1]]
_UNFAIR = [piles for piles in _SMALL if max(piles) - min(piles) > 1]
_ROWS = [[_rng.choice([*_CARDS[:4], "--", "--"]) for _ in range(5)] for _ in range(20)]

INPUTS = {
    "is_valid": _each(_POSITIONS + _INVALID),
    "random_piles": [()] * 300,
    "step": _each(_POSITIONS),
    "is_final": _each(_POSITIONS),
    "play": _each(_POSITIONS[:6]),
    "main": [()] * 5,
    "pile_kind": _each(range(1, 20)),
    "same_piles": [*product([[1, 2], [2, 1], [3], [1, 1, 2], [1, 2, 2]], repeat=2)],
    "split_first": [(piles, piles[0] // 2) for piles in _SMALL if piles[0] > 1],
    "halvings": _each(range(1, 40)),
    "doublings": [*product(range(1, 7), range(1, 26, 3))],
    "roll": _each([1, 2, 5] * 40),
    "are_dice": _each([*map(list, product([0, 1, 2, 5, 6, 7], repeat=2)), [3], [3, 3, 8]]),
    "pick_pile": _each([[7], [5, 6], [4, 3, 2, 1]] * 40),
    "share": _each([3, 4, 6] * 40),
    "bites": _each([1, 2, 9] * 40),
    "rob": _each(_UNFAIR),
    "after_rounds": [([12, 1, 2], rounds) for rounds in range(5)],
    "robin_hood": _each([*_UNFAIR[:10], [3, 3]]),
    "random_game": [()] * 20,
    "rank_number": _each(_CARDS),
    "same_suit": [*product(_CARDS[14:20], _CARDS[:2] + _CARDS[20:])],
    "is_useless": _each([None, "--", *_CARDS]),
    "my_fits": [(card, left) for card in _CARDS for left in [None, "--", *_CARDS] if card != left],
    "left_of_gaps": _each(_ROWS),
}
INPUTS |= dict.fromkeys(["mean_size", "both_ends", "count_even", "only_tall"], _each(_SMALL))
INPUTS |= dict.fromkeys(["all_tall", "halved", "is_fair"], _each(_SMALL))

# An `if` takes `None` for false and 1 for true, and so does the marker.
_TRUTHS = ["is_valid", "is_final", "same_piles", "all_tall", "are_dice", "is_fair", "same_suit"]
READINGS = dict.fromkeys([*_TRUTHS, "is_useless", "my_fits"], lambda each: bool(each.value))
READINGS |= dict.fromkeys(["step", "rob", "after_rounds"], lambda each: sorted(each.value))
READINGS |= dict.fromkeys(["play", "robin_hood"], lambda each: each.positions)

# A random answer may change its odds, so what counts is whether it keeps to its statement.
RANDOM = {
    "random_piles": lambda runs: _varies(runs) and all(_is_deal(r.value, 45) for _, r in runs),
    "main": lambda runs: (
        _varies(runs)
        and all(_is_game(r.positions, bulgarian.step, _STAIRS.__eq__) for _, r in runs)
    ),
    "roll": lambda runs: (
        all(len(r.value) == dice for (dice,), r in runs)
        and {number for _, r in runs for number in r.value} == {1, 2, 3, 4, 5, 6}
        and any(len(set(r.value)) > 1 for _, r in runs)
    ),
    "pick_pile": lambda runs: (
        all(r.value in piles for (piles,), r in runs) and len({r.value for _, r in runs}) == 7
    ),
    "share": lambda runs: (
        _varies(runs) and all(len(r.value) == 3 and _is_deal(r.value, n) for (n,), r in runs)
    ),
    "bites": lambda runs: (
        len({repr(r.value) for _, r in runs}) > 3
        and all(r.value[-1] == 0 for _, r in runs)
        and all(old > new for (left,), r in runs for old, new in pairwise([left, *r.value]))
    ),
    "random_game": lambda runs: (
        _varies(runs)
        and all(len(r.positions[0]) == 4 for _, r in runs)
        and all(_is_game(r.positions, _robbed, lambda p: p[-1] - p[0] <= 1) for _, r in runs)
    ),
}
