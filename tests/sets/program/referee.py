"""Plain Python as the referee of what is said about a beginner's program with one slip in it.

Each program in beginners.txt keeps its game in `piles`, and plays it in its last outer `while`.
"""

import ast
import io
import random
import re
import sys
import traceback
from contextlib import redirect_stdout
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from cogito_edu import bulgarian
from cogito_edu.marking.engine import mark
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from tests.sets.program.corpus import HERE, PROGRAM, entries
from tests.sets.slips import commented, renamed, slips

BEGINNERS = entries(HERE / "beginners.txt")
SLIPS = [(name, slip) for name, source in BEGINNERS.items() for slip in slips(source)]
MAX_LINES = 40_000  # that a plain run may execute, which is ten times what the longest game takes
LIST = r"`(\[[-\d, ]*\])`"


class PlainRun(NamedTuple):
    turns: list  # the piles as each turn of the game's loop began, and as the loop ended
    printed: list  # the numbers on each line
    error: tuple | None  # its type and line
    has_ended: bool


class TooLong(BaseException):
    pass


class NotingSeeds(StudentSession):
    def __init__(self):
        super().__init__()
        self.seeds = {}

    def ask(self, request, seconds):
        answer = super().ask(request, seconds)
        self.seeds |= dict.fromkeys(request.get("seeds", ())[: len(answer["reply"])])
        return answer


def plain_run(source, seed):
    loops = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.While)]
    loop = max(loops, key=lambda node: (node.end_lineno, -node.lineno))
    turns, output, error, left, was_inside = [], io.StringIO(), None, MAX_LINES, False

    def trace(frame, event, _):
        nonlocal left, was_inside
        if frame.f_code.co_filename != "slip":
            return None
        if (left := left - 1) < 0:
            raise TooLong
        piles = frame.f_locals.get("piles")
        if event == "line" and frame.f_code.co_name in ("<module>", "main"):
            is_inside = loop.lineno <= frame.f_lineno <= loop.end_lineno
            is_between = frame.f_lineno == loop.lineno or (was_inside and not is_inside)
            if is_between and isinstance(piles, list):
                turns.append(piles[:])
            was_inside = is_inside
        return trace

    random.seed(seed)
    earlier = sys.gettrace()
    try:
        with redirect_stdout(output):
            sys.settrace(trace)
            exec(compile(source, "slip", "exec"), {"__name__": "__main__"})
    except TooLong:
        pass
    except Exception as raised:
        frames = [f for f in traceback.extract_tb(raised.__traceback__) if f.filename == "slip"]
        error = type(raised).__name__, frames[-1].lineno
    finally:
        sys.settrace(earlier)
    lines = (line.rpartition(":")[2] for line in output.getvalue().splitlines())
    printed = [list(map(int, re.findall(r"-?\d+", line))) for line in lines]
    return PlainRun(turns, printed, error, left >= 0 and not error)


def is_right(run):
    if not (run.has_ended and run.turns and sum(run.turns[0]) == 45 and min(run.turns[0]) > 0):
        return False
    game = [sorted(piles) for piles in bulgarian.history(run.turns[0])]
    played, printed = [sorted(filter(None, p)) for p in run.turns], map(sorted, run.printed)
    # The loop's test sees the last position, and so does the line after the loop.
    return played in (game, game + game[-1:]) and all(piles in printed for piles in game)


def falsehoods(source):
    """What the marks and the feedback get wrong, in words; and the marks."""
    session = NotingSeeds()
    marks = mark(PROGRAM, [Cell(0, source)], session, 0)
    run_with, seeds = cache(lambda seed: plain_run(source, seed)), list(session.seeds)
    found = []

    def ever(test):
        return any(test(run_with(seed)) for seed in seeds)

    first = marks.all_findings[0] if marks.all_findings else None
    if errors := {run.error for run in map(run_with, seeds[:6])} - {None}:
        named = first and first.line and re.search(r"`(\w+Error)\b", first.message)
        if not named or not ever(lambda run: run.error == (named[1], first.line.number)):
            found.append(f"{errors} is not the first thing said")
    # Where the start is fixed, the marker plays starts of its own, which no plain run has.
    is_fixed = any(finding.code == "start-not-random" for finding in marks.all_findings)
    for finding in marks.all_findings:
        text = re.sub(rf"should be {LIST}|`[^`]*` \(line \d+\)", "", finding.message)
        if (named := re.search(r"stopped with `(\w+Error)", text)) and not is_fixed:
            error = named[1], finding.line.number
            found += [] if ever(lambda run, e=error: run.error == e) else [f"no {error}"]
        if is_fixed and finding.code != "start-not-random":
            continue
        for piles in map(ast.literal_eval, re.findall(LIST, text)):
            if not ever(lambda run, p=piles: p in run.turns or p in run.printed):
                found.append(f"{piles} never occurred: {text}")
        if pair := re.search(rf"After {LIST} came {LIST}", text):
            pair = tuple(map(ast.literal_eval, pair.groups()))
            if not ever(lambda run, pair=pair: pair in pairwise(run.turns)):
                found.append(f"no such round: {text}")
    if marks.status == "graded":
        is_always_right = not ever(lambda run: not is_right(run))
        varies = len({str(run_with(seed).turns[:1]) for seed in seeds[:16]}) > 1
        if (marks.score == 100) != (is_always_right and varies):
            found.append(f"{marks.score} points, though plain runs say otherwise")
    rng = random.Random(source)
    other = mark(PROGRAM, [Cell(0, commented(renamed(source, rng), rng))], StudentSession(), 0)
    if [p.score for p in other.parts] != [
        p.score for p in marks.parts
    ] or other.status != marks.status:
        found.append(f"other names change {marks.score} to {other.score}, {other.status}")
    return found, marks
