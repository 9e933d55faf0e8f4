import random
import sys
from pathlib import Path

import pytest

from cogito_edu.course.bench import Bench
from cogito_edu.course.marks import Cell
from cogito_edu.course.program import PROGRAM
from cogito_edu.course.program.runs import ALLOWANCE
from cogito_edu.course.runner import Halted
from cogito_edu.grading.child import Child
from tests.course.program.corpus import WRONG, cells_of

ROOT = Path(__file__).parents[3]
HANDOUT = (ROOT / "exercises/program.py").read_text(encoding="utf-8")
SOLUTION = [Cell(0, (ROOT / "exercises/solutions/program.py").read_text(encoding="utf-8"))]


def named(name):
    return next(sample.cells for sample in WRONG if sample.name == name)


class Recording(Bench):
    seeds = ()

    def ask(self, request, seconds):
        reply = super().ask(request, seconds)
        self.seeds = {*self.seeds, *request["seeds"][: len(reply["runs"])]}
        return reply


def test_the_solution_gets_full_marks_over_hundreds_of_deals_and_leaves_no_trace():
    bench, before = Recording(), (random.getstate(), sys.modules["__main__"], sys.argv)
    marks = PROGRAM.mark(SOLUTION, bench, 0)
    assert (marks.score, marks.status, marks.all_findings) == (100, "graded", ())
    assert len(bench.seeds) > 300
    assert (random.getstate(), sys.modules["__main__"], sys.argv) == before


def test_the_handout_scores_nothing():
    marks = PROGRAM.mark([Cell(0, HANDOUT)], Bench(), 0)
    assert (marks.score, marks.max_score, marks.status) == (0, 100, "graded")


def test_the_handout_and_the_manual_state_every_criterion():
    manual = (ROOT / "docs/whole-programs.md").read_text(encoding="utf-8")
    assert PROGRAM.points == {"start": 25, "step": 35, "stop": 25, "print": 15}
    for criteria in PROGRAM.criteria.values():
        for points, text in criteria:
            assert f" {points}  {text}\n" in HANDOUT
            assert f"| {points} | {text} |" in manual


def test_the_same_seed_gives_the_same_marks_in_either_process():
    cells = named("deal-rarely-crashes")
    with Child() as child:
        marks = PROGRAM.mark(cells, child, 7)
    assert marks == PROGRAM.mark(cells, Bench(), 7)
    assert marks.parts[0].findings[0].line.text.startswith("piles.append(random.randint(1, 45 -")


def test_a_wrong_round_is_shown_with_what_it_should_have_been():
    finding = PROGRAM.mark(named("no-new-pile"), Bench(), 0).parts[1].findings[0]
    assert finding.message.startswith("After `[45]` came `[44]`; it should be `[44, 1]`")
    assert finding.transcript.startswith("Start: [45]\n[44]\n")


def test_a_script_that_does_not_parse_is_told_its_line():
    (finding,) = PROGRAM.mark(named("does-not-parse"), Bench(), 0).findings
    assert (finding.code, finding.line.number) == ("syntax-error", 4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("while True:\n    pass", "never-ends"),
        ("while True:\n    print('x' * 999)", "endless-printing"),
        ("while True:\n    input()", "endless-input"),
        ("def f():\n    f()\nf()", "endless-recursion"),
        ("import os\nos.abort()", "crashed-python"),
    ],
)
def test_a_broken_program_is_named_and_earns_nothing(source, code):
    with Child() as child:
        marks = PROGRAM.mark([Cell(0, source)], child, 0)
    assert (marks.score, marks.findings[0].code) == (0, code)


@pytest.mark.slow
def test_a_cell_that_takes_python_down_costs_only_itself():
    cells = cells_of(
        "--- cell\n@deal\n@step\n--- cell\nimport os; os.abort()\n--- cell\n@final\n@loop\n"
    )
    with Child() as child:
        marks = PROGRAM.mark(cells, child, 0)
    assert (marks.score, marks.status) == (100, "graded")
    assert [finding.code for finding in marks.findings] == ["crashed-python"]


class Replying:
    def __init__(self, reply):
        self.reply, self.granted = reply, 0

    def ask(self, request, seconds):
        self.granted += seconds
        if isinstance(self.reply, Halted):
            raise self.reply
        return self.reply


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"score": 100, "runs": 3},
        {"runs": [{"printed": [[1]]}]},
        {"runs": [], "entries": [5], "switches": [], "seconds": 0},
        {"runs": [], "entries": [], "switches": [], "seconds": "soon"},
    ],
)
def test_a_forged_reply_earns_nothing(reply):
    marks = PROGRAM.mark(SOLUTION, Replying(reply), 0)
    assert (marks.score, marks.findings[0].code) == (0, "garbled-reply")


def test_a_notebook_whose_every_cell_overruns_stays_within_the_allowance():
    runner = Replying(Halted("too-slow", "ran for too long"))
    marks = PROGRAM.mark([Cell(number, "") for number in range(1, 50)], runner, 0)
    assert marks.score == 0
    assert runner.granted <= ALLOWANCE + 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "code"),
    [("pass", "never-ends"), ("print('bye')", "endless-printing"), ("input()", "endless-input")],
)
def test_an_endless_loop_after_the_game_is_remarked_on(body, code):
    cells = cells_of(f"@deal\n@step\n@final\n@loop\nwhile True:\n    {body}\n")
    marks = PROGRAM.mark(cells, Bench(), 0)
    assert (marks.score, [finding.code for finding in marks.findings]) == (100, [code])
