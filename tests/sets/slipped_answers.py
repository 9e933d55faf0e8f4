"""Slips in right answers to the guided set and the practice tasks, and the false things that
`check` says of them. Plain Python is the referee.
"""

import ast
import io
import linecache
import random
import re
from contextlib import redirect_stdout, suppress
from functools import cache
from itertools import permutations
from typing import NamedTuple

import nbformat

from cogito_edu import check
from cogito_edu.marking.sets import exercise_set
from cogito_edu.materials import NOTEBOOKS
from tests.sets import corpus, plain_python, practice_answers
from tests.sets.plain_python import ANSWER, behaviour, place_of, runs_of
from tests.sets.slips import commented, renamed, slips

PRACTICE = {part: answer[0].strip() for part, answer in practice_answers.ANSWERS.items()}
SHUFFLED = ["mean_size", "count_even", "roll", "rob", "rank_number"]
WRONG_ORDER = "wrong order"


class SlippedAnswer(NamedTuple):
    part: str
    kind: str
    source: str
    right: str

    def __str__(self):
        return f"{self.part}, {self.kind}"


def solved_answers():
    """One right answer to each part, as a beginner would write it."""
    guided = [(p, text) for p, text in corpus.solved("bulgarian").items() if "def " in text]
    return [*guided, *PRACTICE.items()]


def every_slip():
    """Those of the slip maker, and then each order of each task's shuffled lines."""
    other_styles = [(a.part, a.source) for a in corpus.ANSWERS if a.is_right and _is_plain(a)]
    found = [
        SlippedAnswer(part, slip.kind, slip.source, right)
        for part, right in [*solved_answers(), *other_styles]
        for slip in slips(right)
    ]
    return found + [
        SlippedAnswer(part, WRONG_ORDER, source, PRACTICE[part])
        for part in SHUFFLED
        for source in orders(PRACTICE[part])
    ]


def orders(source):
    """Each order of its lines: with the indents that they had, and as an editor indents them."""
    heading, *lines = source.split("\n")
    found = []
    for order in permutations(lines):
        depths = [1 + sum(line.endswith(":") for line in order[:n]) for n in range(len(order))]
        typed = ["    " * depth + line.strip() for depth, line in zip(depths, order, strict=True)]
        found += ["\n".join([heading, *each]) for each in (order, typed)]
    return [each for each in dict.fromkeys(found) if each != source]


def marked(part, source):
    variables, _ = notebook(part, source)
    name = "practice" if part in PRACTICE else "bulgarian"
    return eval(f"check({part!r}, set={name!r})", variables | {"check": check}).parts[0]


def notebook(part, source):
    """The variables of a notebook whose other answers are right, and the error of this cell."""
    given = _other_cells(part)
    variables = {"_ih": ["", source]}
    try:
        for filename, text in (("<given>", given), (ANSWER, source)):
            linecache.cache[filename] = len(text), None, text.splitlines(True), filename
            with redirect_stdout(io.StringIO()):
                exec(compile(text, filename, "exec"), variables)
    except Exception as error:
        return variables, place_of(error)
    return variables, None


def falsehoods(slip):
    """Each way in which the mark or the feedback is not true of the slip."""
    part, source = slip.part, slip.source
    mark = marked(part, source)
    variables, unreadable = notebook(part, source)
    runs = [] if unreadable else runs_of(variables[part], part)
    errors = [unreadable] if unreadable else [run.error for run in runs if run.error]
    if mark.is_right:
        if unreadable or behaviour(part, runs) != _right_behaviour(part, slip.right):
            yield "it changes the behaviour, and was called right"
    else:
        finding = mark.findings[0]
        if errors and not any(_names(finding, *error) for error in errors):
            yield f"it crashes with {errors[0]}, which is not named"
        if not unreadable:
            yield from _misquotations(slip, finding)
    if not unreadable:
        rng = random.Random(source)
        disguised = commented(renamed(source, rng, keep=["RANKS"]), rng)
        if _points(marked(part, disguised)) != _points(mark):
            yield f"its mark changes with other names and comments:\n{disguised}"


def _points(mark):
    return mark.score, mark.is_right, any(each.kind == "doubt" for each in mark.findings)


def _names(finding, kind, filename, number):
    line = finding.line and (finding.line.number, finding.line.text)
    return kind in finding.message and line == (number, linecache.getline(filename, number).strip())


def _misquotations(slip, finding):
    """The call is made again as the offered `watch` would make it, for the slip and the answer."""
    literals = [each for each in re.findall(r"`([^`]+)`", finding.message) if _is_a_list(each)]
    if not finding.watch:
        if literals:
            yield "it quotes values, and offers no call that shows them"
        return
    right, run = (_replayed(finding.watch, slip.part, each) for each in (slip.right, slip.source))
    if stated := re.search(r"stopped with `(\w+)", finding.message):
        if not (run.error and run.error[0] == stated[1] and _names(finding, *run.error)):
            yield "the offered call does not raise that error at that line"
    elif run.error:
        yield "the offered call crashes, which is not said"
    if finding.code.startswith(("never-ends", "endless")) and not (run.is_endless or run.error):
        yield "the offered call does end"
    if finding.verb == "returned" and finding.got and not _is_shown(finding.got, run.value):
        yield f"the offered call returns {run.value!r}"
    if finding.verb == "returned" and finding.expected:
        reading = plain_python.READINGS.get(slip.part, lambda each: each.value)
        if reading(plain_python.Run(eval(finding.expected))) != reading(right):
            yield f"the right answer returns {right.value!r}"
    returned_at = re.search(r"That came from line (\d+)|Line (\d+) returned", finding.message)
    if returned_at and int(returned_at[1] or returned_at[2]) != run.last_line:
        yield f"it returned from line {run.last_line}"
    if finding.line and re.match(r"(el)?if .*:$", finding.line.text) and not run.error:
        yield "it blames a condition that raised nothing"
    # A printed function has another address in each run.
    quoted, printed = (re.sub(r"0x\w+", "", each) for each in (finding.transcript, run.printed))
    if quoted.strip() not in printed and not run.is_endless:
        yield "it did not print that"
    seen = [each for each in run.held | right.held if _is_a_list(each)]
    seen = [*map(_sizes, seen), *run.positions, *right.positions, *_positions_due(slip.part, run)]
    for literal in literals:
        if _sizes(literal) not in seen:
            yield f"{literal} never occurred"


def _replayed(line, part, source):
    runs = []

    def watch(function, *arguments):
        runs.append(plain_python.run(function, *arguments, notes_values=True))

    variables, _ = notebook(part, source)
    exec(line.removeprefix("from cogito_edu import watch; "), variables | {"watch": watch})
    return runs[0]


def _positions_due(part, run):
    """Feedback on a printed game may quote the position that should have come next."""
    step = notebook(part, "")[0].get("rob" if part in PRACTICE else "step")
    for position in run.positions:
        with suppress(Exception):
            yield sorted(step(position))


def _is_shown(text, value):
    """A function is shown by its kind alone, and a long value is cut short."""
    text, written = (re.sub(r"<[^<>]*(<[^<>]*>)?>", "<>", each) for each in (text, repr(value)))
    return (
        written.startswith(text.partition("…")[0].partition("<")[0])
        if "…" in text
        else written == text
    )


def _is_a_list(text):
    with suppress(SyntaxError, ValueError):
        return isinstance(ast.literal_eval(text), list | tuple)
    return False


def _sizes(text):
    items = ast.literal_eval(text)
    return sorted(items) if all(type(each) is int for each in items) else list(items)


def _is_plain(answer):
    """Is it a single function that plain Python can run unattended, as the statement asks?"""
    unusual = r"import|input|sleep|exit|global|yield|class |time|display|print\((?!piles\))"
    is_whole = answer.part in plain_python.INPUTS and answer.source.count("def ") == 1
    if answer.code or not is_whole or re.search(unusual, answer.source):
        return False
    solved = corpus.solved("bulgarian")[answer.part]
    return _right_behaviour(answer.part, answer.source) == _right_behaviour(answer.part, solved)


@cache
def _right_behaviour(part, source):
    function = notebook(part, source)[0].get(part)
    return function and behaviour(part, runs_of(function, part))


@cache
def _other_cells(part):
    if part not in PRACTICE:
        others = (text for name, text in corpus.solved("bulgarian").items() if name != part)
        return "\n".join(["import random", *(text for text in others if "def " in text)])
    tasks = exercise_set("practice").exercises
    cells = nbformat.read(NOTEBOOKS / f"{tasks[part].lesson}.ipynb", 4).cells
    nodes = [n for cell in cells if cell.cell_type == "code" for n in ast.parse(cell.source).body]
    given = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name not in tasks]
    given += [n for n in nodes if ast.unparse(n).startswith("RANKS =")]
    others = [PRACTICE[n] for n in tasks if n != part and tasks[n].lesson == tasks[part].lesson]
    return "\n".join(["import random", *map(ast.unparse, given), *others])
