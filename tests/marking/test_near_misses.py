"""The solved notebook with one change, as the grader and as `check()` see it."""

import json

import pytest

from cogito_edu import check_file, grade
from cogito_edu.marking.engine import mark
from cogito_edu.marking.sets import exercise_set
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from tests.sets.corpus import checked, notebook_holding, solved, solved_but

SOLVED = solved("bulgarian")
PLAY = SOLVED["play"].rstrip()
CHART = "        plt.bar(range(len(piles)), piles)\n        plt.show()"


def marked(cells, set="bulgarian"):
    return mark(exercise_set(set), cells, StudentSession(), 0)


def outcome(marks):
    return marks.score, marks.status, [finding.code for finding in marks.all_findings]


def saved(path, cells):
    cells = [{"cell_type": cell.kind, "source": cell.source} for cell in cells]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": cells}), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("part", "name"), [("is_final", "isFinal"), ("step", "Step"), ("by_hand", "byHand")]
)
def test_a_name_in_another_case_is_right_work(part, name):
    cells = [
        c._replace(source=c.source.replace(part, name)) for c in solved_but(step=SOLVED["step"])
    ]
    assert outcome(marked(cells)) == (100, "graded", ["misspelt-name"])
    [mark_of_it] = checked(cells, f"check({name})").parts
    assert (mark_of_it.id, mark_of_it.is_right) == (part, True)


def test_so_is_one_beside_the_untouched_stub():
    stub = exercise_set().exercises["is_final"].stub
    cells = solved_but(is_final=stub, extra=SOLVED["is_final"].replace("is_final", "isFinal"))
    assert marked(cells).score == 100


@pytest.mark.parametrize(
    ("scratch", "code"),
    [
        ("sum = 0\nfor size in [20, 5]: sum += size", "builtin-hidden"),
        ("len = 3", "builtin-hidden"),
        ("random = random.randint(1, 6)", "name-reused"),
    ],
)
def test_a_name_that_a_scratch_cell_takes_costs_nothing(scratch, code):
    score, status, codes = outcome(marked(solved_but(step=SOLVED["step"], scratch=scratch)))
    assert (score, status, code in codes) == (100, "graded", True)


def test_a_helper_file_is_part_of_the_answer(tmp_path):
    file = saved(tmp_path / "ada/hw.ipynb", solved_but(step="from rounds import step"))
    (tmp_path / "ada/rounds.py").write_text(SOLVED["step"], encoding="utf-8")
    saved(tmp_path / "bo/hw.ipynb", [Cell(1, "x = 1")])
    result = grade(tmp_path, tmp_path / "marks", quiet=True)["ada"]
    assert (result.score, result.status, result.file) == (100, "graded", "ada/hw.ipynb")
    (tmp_path / "ada/rounds.py").write_text(SOLVED["step"].replace("> 1", "> 0"), encoding="utf-8")
    [finding] = check_file(file).parts[3].findings
    assert (finding.code, str(finding.line)) == ("keeps-empty-piles", "rounds.py, line 8")


@pytest.mark.parametrize(
    "main",
    [
        "import time\ndef main():\n  random.seed(int(time.time()))\n  play(random_piles())",
        "import datetime\ndef main():\n  random.seed(datetime.datetime.now().year)\n"
        "  play(random_piles())",
        "def main():\n  play([20, 5, 1, 9, 10])\n  play(random_piles())",
        "def main():\n  while input('1) play  2) quit: ') == '1':\n    play(random_piles())",
    ],
    ids=["time", "date", "example first", "menu"],
)
def test_a_main_of_another_style_is_right(main):
    assert checked(solved_but(main=main), "check(main)").score == 10


def test_exit_ends_only_the_call_even_where_it_would_end_the_kernel():
    class EndsTheKernel:
        def __call__(self):
            raise AssertionError("the kernel is gone")

    cells = solved_but(play=f"{PLAY}\n    exit()")
    variables = notebook_holding(cells)
    variables["exit"] = EndsTheKernel()
    assert eval("check(play)", variables).score == 15
    assert outcome(marked(cells)) == (100, "graded", [])


@pytest.mark.slow
def test_a_play_that_draws_a_chart_each_round_is_right(tmp_path):
    cells = solved_but(play=f"import matplotlib.pyplot as plt\n{PLAY}\n{CHART}")
    marks = check_file(saved(tmp_path / "hw.ipynb", cells))
    assert (marks.score, marks.status) == (100, "graded")


def test_the_grader_tries_again_before_it_calls_code_endless():
    play = f"""def play(piles):
    is_the_slow_one = piles == [20, 5, 1, 9, 10]
{PLAY.partition(chr(10))[2]}
    from time import process_time
    end = process_time() + 1.5 * is_the_slow_one
    while process_time() < end:
        pass"""
    assert marked(solved_but(play=play)).score == 100


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        (SOLVED["step"].replace("(piles):", "(piles)", 1), "syntax-error", "expected ':'"),
        (
            'def step(piles):\n    """One round."""\nnew = []\nreturn new',
            "not-indented",
            "indent them",
        ),
        ("def step(piles):\n    return shrunk(piles)\ndef shrunk(piles)\n", "exception", "shrunk"),
        (SOLVED["step"].replace("def step", "def one_round"), "missing", "`one_round`"),
    ],
)
def test_a_person_decides_what_a_typo_costs(step, code, words):
    marks = marked(solved_but(step=step))
    finding = marks.parts[3].findings[0]
    assert (marks.score, marks.status, finding.code) == (75, "review", code)
    assert words in finding.message


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_an_answer_in_a_text_cell_goes_to_a_person(kind, tmp_path):
    cells = solved_but(step=SOLVED["step"])
    cells[4] = cells[4]._replace(kind=kind)
    marks = check_file(saved(tmp_path / "hw.ipynb", cells))
    [finding] = marks.parts[3].findings
    assert (marks.score, marks.status) == (75, "review")
    assert f"{kind.capitalize()} cell" in finding.message
    assert str(finding.line) == "the cell that begins `def step(piles):`, line 1"


@pytest.mark.parametrize("part", ["is_valid", "random_piles", "step", "is_final"])
@pytest.mark.parametrize("label", ["", '"The answer is:", '])
def test_printing_in_place_of_returning_costs_a_fifth_in_every_part(part, label):
    source = SOLVED[part].replace(f"def {part}", "def right")
    source += f"\ndef {part}(*piles):\n    print({label}right(*piles))"
    [mark_of_it] = checked(solved_but(**{part: source}), f"check({part})").parts
    assert mark_of_it.score == mark_of_it.max_score * 4 / 5
    assert [finding.code for finding in mark_of_it.findings] == ["prints-instead-of-returning"]


def test_words_in_place_of_an_answer_go_to_a_person():
    source = "def is_final(p):\n    print('Over!' if len(set(p)) == 9 else 'Play on')"
    assert checked(solved_but(is_final=source), "check(is_final)").status == "review"


def test_marks_follow_the_printed_criteria():
    cells = solved_but(is_valid=SOLVED["is_valid"].replace("<= 0", "<= 1"))
    assert checked(cells, "check(is_valid)").score == 8


def test_a_set_of_tuples_is_as_good_as_a_list_of_lists():
    source = solved("further")["positions_before"]
    source = source.replace("return positions", "return set(map(tuple, positions))")
    assert checked(solved_but(positions_before=source), "check(positions_before)").score == 20


def test_a_second_definition_is_named_with_the_one_that_it_replaced():
    cells = solved_but(step=SOLVED["step"], again="def step(piles):\n    return piles")
    wrong, twice = marked(cells).parts[3].findings
    assert str(wrong.line) == "the second cell that begins `def step(piles):`, line 2"
    assert "the one in the second cell that begins `def step(piles):`" in twice.message
    assert "replaced the one in the first cell that begins" in twice.message


def test_a_stand_in_is_mentioned_once_with_the_parts_it_is_about():
    marks = marked(solved_but(step="def step(piles):\n    return piles"))
    assert [each.message for each in marks.all_findings if each.code == "stand-in"] == [
        "`play` and `main` were tried with working code in place of your `step`."
    ]


def test_a_bare_check_finds_the_set_from_two_solved_parts():
    sources = list(solved("further").values())[:3]
    marks = checked([Cell(*cell) for cell in enumerate(sources, 1)], "check()")
    assert (marks.set, marks.score) == ("further", 30)


def test_advice_names_the_set_as_its_reader_would_type_it():
    marks = marked([Cell(0, "p = [45]\nfor n in range(9):\n  print(p, n, 45)")])
    assert 'use `set="program"`' in repr(marks)
    assert "use `--set program`" in repr(marks.for_a_terminal())


def test_a_part_that_is_spoilt_by_a_right_one_goes_to_a_person():
    emptying = SOLVED["is_final"].replace("return sorted", "answer = sorted")
    cells = solved_but(is_final=f"{emptying}\n    piles.pop()\n    return answer")
    marks = checked(cells, "check(play)")
    assert (marks.status, marks.all_findings[-1].code) == ("review", "through-another-part")


@pytest.mark.parametrize("line", ["piles.sort()", "print(sum(piles) - 45)", "print(piles)"])
def test_neither_debugging_nor_sorting_is_taken_for_a_truth_value(line):
    marks = checked(solved_but(is_valid=f"def is_valid(piles):\n    {line}"), "check(is_valid)")
    assert outcome(marks) == (0, "graded", ["returns-nothing"])


@pytest.mark.parametrize(("name", "score"), [("setp", 25), ("steps", 25), ("stop", 0)])
def test_a_similar_name_counts_only_if_it_does_the_job(name, score):
    source = SOLVED["step"].replace("step", name) if score else "def stop(piles):\n    return 1"
    [part] = checked(solved_but(step=source), "check('step')").parts
    assert (part.score, part.findings[0].code) == (score, "misspelt-name" if score else "missing")
