"""One bad cell costs only what it defines."""

import pytest

from cogito_edu.marking.engine import mark
from cogito_edu.marking.sets import exercise_set
from cogito_edu.materials import SOLUTIONS
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from tests.sets.corpus import solved

BULGARIAN, FURTHER = exercise_set("bulgarian"), exercise_set("further")
SOLVED = solved("bulgarian")
STUBS = [exercise.stub for exercise in BULGARIAN.exercises.values()]


def marked(*sources):
    return mark(
        BULGARIAN, [Cell(n, source) for n, source in enumerate(sources, 1)], StudentSession(), 0
    )


def test_scratch_cells_cost_nothing_and_are_remarked_on():
    scratch = ["1 / 0", "while True: pass", "n = 1 + 'a'", "print('oops", "exit()"]
    marks = marked(*scratch, *SOLVED.values(), "while True: print(1)", "play([45]); main()")
    assert (marks.score, marks.status) == (100, "graded")
    assert [(finding.code, finding.line.cell) for finding in marks.findings] == [
        ("exception", 1),
        ("never-ends", 2),
        ("exception", 3),
        ("syntax-error", 4),
        ("exits", 5),
    ]


def test_cells_may_be_reordered_and_a_spare_stub_is_ignored():
    is_final = "GOAL = list(range(1, PILES + 1))\nis_final = lambda piles: sorted(piles) == GOAL"
    answers = reversed((SOLVED | {"is_final": is_final}).values())
    assert marked(*answers, "PILES = 9", *STUBS).score == 100


def test_a_syntax_error_in_a_script_costs_only_its_function():
    script = "\n\n".join(SOLVED.values()).replace("if size > 1:", "if size > 1")
    marks = marked(script)
    [finding] = [each for each in marks.all_findings if each.kind == "doubt"]
    assert (marks.score, finding.code, finding.line.text) == (75, "syntax-error", "if size > 1")


def test_calls_of_a_part_that_is_not_there_are_no_further_faults():
    marks = marked(*(SOLVED | {"step": "def step(piles)"}).values(), "step([45])", "main()")
    assert (marks.score, [each.code for each in marks.findings]) == (75, ["stand-in"])


def test_an_untouched_handout_asks_whether_it_was_saved():
    assert "save it and try again" in marked(*STUBS).findings[0].message


def test_lost_indentation_is_named():
    flat = "\n".join(line.strip() for line in SOLVED["step"].splitlines())
    marks = marked(*(SOLVED | {"step": flat}).values())
    assert marks.score == 75
    assert "pasting often loses them" in marks.parts[3].findings[0].message


@pytest.mark.parametrize(
    "program",
    [
        (SOLUTIONS / "program.py").read_text(encoding="utf-8"),
        "p = [20, 25]\nwhile True:\n  print(p)\n  p = [len(p)] + [n - 1 for n in p if n > 1]",
        "def game():\n  p = [45]\n  while len(set(p)) < 9:\n"
        "    p = [len(p)] + [n - 1 for n in p if n > 1]\n    print(*p)",
        "import logging\np = [45]\nfor n in p: logging.warning(p)",
    ],
    ids=["solved", "endless", "never called", "none of the names"],
)
def test_a_whole_program_is_flagged_for_its_own_set(program):
    marks = marked(program)
    assert marks.status == "review"
    assert 'set="program"' in marks.findings[0].message


@pytest.mark.parametrize(("meant", "marked_in"), [(FURTHER, BULGARIAN), (BULGARIAN, FURTHER)])
def test_work_on_the_other_guided_set_is_flagged(meant, marked_in):
    cells = [Cell(*cell) for cell in enumerate(solved(meant.name).values(), 1)]
    marks = mark(marked_in, cells, StudentSession(), 0)
    assert marks.status == "review"
    assert f'set="{meant.name}"' in marks.findings[0].message


@pytest.mark.parametrize("scratch", ["for step in range(3): print(step)", "step = step([45])"])
def test_a_scratch_variable_does_not_cost_the_function_of_its_name(scratch):
    marks = marked(*SOLVED.values(), scratch)
    assert (marks.score, marks.status) == (100, "graded")
    assert [(each.code, each.line.text) for each in marks.findings] == [("name-reused", scratch)]


def test_an_endless_loop_is_shown_by_its_first_line():
    play = "def play(piles):\n  while not is_final(piles):\n    print(step(list(piles)))"
    [finding] = marked(*(SOLVED | {"play": play}).values()).parts[5].findings
    assert finding.line.text == "while not is_final(piles):"


def test_unfinished_work_that_prints_is_not_taken_for_a_whole_program():
    trying = "p = [45]\nfor n in range(9):\n  p = step(p)\n  print(p)"
    marks = marked(*STUBS, SOLVED["step"], trying)
    assert (marks.score, marks.status) == (25, "graded")


@pytest.mark.parametrize("line", ["\xa0\xa0return piles", "  return \u201cpiles\u201d"])
def test_a_character_from_a_word_processor_is_named_as_the_cause(line):
    marks = marked(*(SOLVED | {"step": f"def step(piles):\n{line}"}).values())
    assert marks.score == 75
    assert "pasting out of a document" in marks.parts[3].findings[0].message


def test_a_line_that_fails_only_on_the_kits_own_reply_is_not_remarked_on():
    marks = marked(*SOLVED.values(), "hours, minutes = input('Time: ').split(':')")
    assert (marks.score, marks.findings) == (100, ())
