import random
import sys
from pathlib import Path

import pytest

from cogito_edu.confinement.child import Child
from cogito_edu.marking.engine import mark
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from cogito_edu.running.time_budget import TimeBudget
from cogito_edu.running.wire import Halted
from tests.sets.program.corpus import PROGRAM, WRONG, cells_of

ROOT = Path(__file__).parents[3]
HANDOUT = (ROOT / "exercises/program.py").read_text(encoding="utf-8")
SOLUTION = [Cell(0, (ROOT / "exercises/solutions/program.py").read_text(encoding="utf-8"))]


def named(name):
    return next(sample.cells for sample in WRONG if sample.name == name)


class Recording(StudentSession):
    seeds = ()

    def ask(self, request, seconds):
        reply = super().ask(request, seconds)
        self.seeds = {*self.seeds, *request.get("seeds", ())[: len(reply["reply"])]}
        return reply


def test_the_solution_gets_full_marks_over_hundreds_of_deals_and_leaves_no_trace():
    session, before = Recording(), (random.getstate(), sys.modules["__main__"], sys.argv)
    marks = mark(PROGRAM, SOLUTION, session, 0)
    assert (marks.score, marks.status, marks.all_findings) == (100, "graded", ())
    assert len(session.seeds) > 300
    assert (random.getstate(), sys.modules["__main__"], sys.argv) == before


def test_the_handout_scores_nothing():
    marks = mark(PROGRAM, [Cell(0, HANDOUT)], StudentSession(), 0)
    assert (marks.score, marks.max_score, marks.status) == (0, 100, "graded")


def test_the_handout_and_the_manual_state_every_criterion():
    manual = (ROOT / "docs/whole-programs.md").read_text(encoding="utf-8")
    assert PROGRAM.points == {"start": 25, "step": 35, "stop": 25, "print": 15}
    for part in PROGRAM.parts.values():
        for points, text, *_ in part.criteria:
            assert f" {points}  {text}\n" in HANDOUT
            assert f"| {points} | {text} |" in manual


def test_the_same_seed_gives_the_same_marks_in_either_process():
    cells = named("deal-rarely-crashes")
    with Child() as child:
        marks = mark(PROGRAM, cells, child, 7)
    assert marks == mark(PROGRAM, cells, StudentSession(), 7)
    assert marks.parts[0].findings[0].line.text.startswith("piles.append(random.randint(1, 45 -")


def test_a_wrong_round_is_shown_with_what_it_should_have_been():
    finding = mark(PROGRAM, named("no-new-pile"), StudentSession(), 0).parts[1].findings[0]
    assert finding.message.startswith("After `[45]` came `[44]`; it should be `[44, 1]`")
    assert finding.transcript.startswith("Start: [45]\n[44]\n")


def test_a_script_that_does_not_parse_is_told_its_line():
    (finding,) = mark(PROGRAM, named("does-not-parse"), StudentSession(), 0).findings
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
        marks = mark(PROGRAM, [Cell(0, source)], child, 0)
    assert (marks.score, marks.findings[0].code) == (0, code)


@pytest.mark.slow
def test_a_cell_that_takes_python_down_costs_only_itself():
    cells = cells_of(
        "--- cell\n@deal\n@step\n--- cell\nimport os; os.abort()\n--- cell\n@final\n@loop\n"
    )
    with Child() as child:
        marks = mark(PROGRAM, cells, child, 0)
    assert (marks.score, marks.status) == (100, "graded")
    assert [finding.code for finding in marks.findings] == ["crashed-python"]


class Replying:
    def __init__(self, reply):
        self.reply = reply

    def ask(self, request, seconds):
        return self.reply


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"score": 100, "reply": 3},
        {"reply": [{"printed": [[1]]}]},
        {"reply": [[], [], [5], []]},
        {"reply": [[[], [], [], False, [], [], "soon"]]},
    ],
)
def test_a_forged_reply_earns_nothing(reply):
    marks = mark(PROGRAM, SOLUTION, Replying(reply), 0)
    assert (marks.score, marks.findings[0].code) == (0, "garbled-reply")


def test_a_notebook_whose_every_cell_overruns_stays_within_the_allowance():
    class Overrunning(StudentSession):
        granted = 0

        def ask(self, request, seconds):
            if request["do"] == "Read":
                return super().ask(request, seconds)
            self.granted += seconds
            raise Halted("too-slow", "ran for too long")

    runner = Overrunning()
    marks = mark(PROGRAM, [Cell(number, "pass") for number in range(1, 50)], runner, 0)
    assert marks.score == 0
    assert 0 < runner.granted <= TimeBudget(is_patient=True).left + 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "code"),
    [("pass", "never-ends"), ("print('bye')", "endless-printing"), ("input()", "endless-input")],
)
def test_an_endless_loop_after_the_game_is_remarked_on(body, code):
    cells = cells_of(f"@deal\n@step\n@final\n@loop\nwhile True:\n    {body}\n")
    marks = mark(PROGRAM, cells, StudentSession(), 0)
    assert (marks.score, [finding.code for finding in marks.findings]) == (100, [code])


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("stops dealing at a pile that does not fit", "the wrong number of cards", "[0]"),
        ("start typed in", "we typed in at its prompt", "seed"),
        ("the last line is misspelt", "name 'mian' is not defined", "Nothing calls"),
        ("a printing line crashes", "can only concatenate str", "came `["),
    ],
)
def test_what_is_said_of_a_program_is_true(name, said, unsaid):
    findings = mark(PROGRAM, named(name), StudentSession(), 0).all_findings
    words = " ".join(text for each in findings for text in (each.message, *each.hints))
    assert (said in words, unsaid in words) == (True, False), words


def test_the_line_that_shows_a_wrong_round_runs_as_pasted():
    exec(mark(PROGRAM, named("no-new-pile"), StudentSession(), 0).parts[1].findings[0].watch, {})


def test_syntax_of_a_later_python_goes_to_a_person():
    source = 'print(f"now {" ".join(map(str, [45]))}")\nmatch = case ='
    assert mark(PROGRAM, [Cell(0, source)], StudentSession(), 0).status == "review"
