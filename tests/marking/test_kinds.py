"""Each kind of exercise: in a notebook, from a handout and in the grader."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

from cogito_edu import check, check_file, grade
from cogito_edu.authoring.handout import write_handout
from tests.grading.handing_in import write
from tests.marking.kinds import FILES, PARTS, RIGHT, SCRIPTS, as_files, write_set


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    write_handout(folder / "handout", str(write_set(folder / "hw")))
    return folder


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Runs answers as a student's notebook would, and returns its variables."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def run(answers):
        write(tmp_path, as_files(answers) | FILES)
        variables = {"__name__": "__main__", "check": check}
        exec(compile(as_files(answers)["work.py"], tmp_path / "work.py", "exec"), variables)
        return variables

    return run


def checked(variables, part, set):
    [mark] = eval(f"check({part!r}, set={str(set)!r})", variables).parts
    return mark


def test_right_answers_in_other_styles_get_full_marks_in_a_notebook(course, notebook):
    marks = eval(f"check(set={str(course / 'hw')!r})", notebook(RIGHT))
    assert (marks.score, marks.all_findings) == (30 * len(PARTS), ())


def test_a_handout_tries_all_but_the_criterion_that_needs_the_solution(course, notebook):
    marks = eval(f"check(set={str(course / 'handout')!r})", notebook(RIGHT))
    assert marks.score == marks.max_score == 30 * len(PARTS) - 10
    [remark] = marks.all_findings
    assert remark.message.endswith("was not tried: There is a number for each die.")


def test_a_handout_has_the_rules_and_the_files_but_no_solution_or_hidden_case(course):
    text = (course / "handout/exercises/hw.cases.json").read_text(encoding="utf-8")
    assert "n in FACES" in text
    assert "got.lower()" in text
    for secret in ("**0.5", "** 0.5", "randint", "1000000", "self.balance", "len(roll"):
        assert secret not in text
    assert json.loads(text)["format"] == 2
    assert (course / "handout/exercises/words.txt").read_text(encoding="utf-8") == "a b\n"


def test_the_grader_marks_files_and_a_filled_in_notebook_alike(course, tmp_path):
    write(tmp_path / "class/ada", as_files(RIGHT))
    sheet = nbformat.read(course / "handout/exercises/hw.ipynb", 4)
    (tmp_path / "class/bo").mkdir()
    nbformat.write(sheet, tmp_path / "class/cy.ipynb")
    for cell in sheet.cells:
        if (part := cell.id.removeprefix("answer-")) in RIGHT:
            opening = f"%%writefile {part}.py\n" if part in SCRIPTS else ""
            assert cell.source.startswith(opening)
            cell.source = opening + RIGHT[part]
    nbformat.write(sheet, tmp_path / "class/bo/hw.ipynb")
    results = grade(tmp_path / "class", tmp_path / "marks", set=course / "hw", jobs=1, quiet=True)
    outcomes = {name: (results[name].score, results[name].status) for name in ("ada", "bo", "cy")}
    full = 30 * len(PARTS), "graded"
    assert outcomes == {"ada": full, "bo": full, "cy": (0, "graded")}
    assert not check_file(tmp_path / "class/bo/hw.ipynb", set=course / "hw").all_findings


SLIPS = [
    (
        "root",
        "round(math.sqrt(x), 2)",
        "abs(x) ** 0.5",
        "`root(-1)` raised no error, and gave `1.0`",
    ),
    ("root", ", 2)", ", 1)", "returned `1.4`; it should be `1.4142135623730951`, to within 0.01"),
    ("root", "round(", "1 / x * round(", "`root(0)` stopped with `ZeroDivisionError"),
    ("add_two", "int(input", "str(input", "It puts the two side by side."),
    ("add_two", "print(", "input()\nprint(", "It asked for more input than was typed."),
    ("greet", "line.strip()", "'', line.strip()", "printed the line `'Hi  Ada'`; it should be"),
    ("greet", "sys.exit()", "print('Bye')", "printed the line `'Bye'`, which should not be there"),
    ("greet", "print('Welcome ')", "pass", "too little: the line `'Welcome'` should come next"),
    (
        "root",
        "return round",
        "if x < 0: raise ValueError\n    return round",
        "raised `ValueError`. Say why.",
    ),
    (
        "menu",
        "t + t",
        "t + t + t * (t == 'c')",
        "`doubled('c')` gave `'ccc'`; it should be `'cc'`.",
    ),
    ("menu", "Menu", "Hello", "the line `'aa'`; it should be `'Menu'`"),
    ("shout", ".upper()", "", "`a.txt` holding `'hé\\n'`) left in `out.txt` the line `'hé'`"),
    ("shout", "'out.txt'", "'Out'", "left no file `out.txt`"),
    ("Account", "+= n", "= n", "a.deposit(5); a.balance` gave `5`; it should be"),
    ("Account", "raise Overdrawn(n)", "return", "withdraw(99)` raised no error; it should raise"),
    ("Account", "'$' + ", "", "print(a)` printed the line"),
    ("down", "START = 3", "START = 4", "`START` gave `4`; it should be `3`."),
    ("roll", "(1, 7)", "(0, 7)", "This does not hold: Every die shows 1 to 6."),
    ("in_order", "items.sort()", "items = items[:]", "left its argument as `[2, 1]`; it should"),
    ("in_order", "items.sort()", "items[:] = sorted(items)", "that this task does not allow"),
    ("stairs", ".rjust(h)", ".rjust(h) + ' '", "`stairs(1)` printed the line `'# \\n'`"),
    ("tally", "c in text}", "c in sorted(text)}", "returned `{'a': 1, 'b': 1}`"),
    ("tally", "+ start", "+ start * 1.0", "returned `{'b': 3.0}`; it should be `{'b': 3}`"),
    ("price", ".upper()", ".split()", "`price('a')` returned `['True', 'High']`"),
]


@pytest.mark.parametrize("set", ["hw", "handout"])
@pytest.mark.parametrize(("part", "old", "new", "told"), SLIPS, ids=[s[0] for s in SLIPS])
def test_a_slip_loses_points_and_is_shown(part, old, new, told, set, course, notebook):
    assert old in RIGHT[part]
    mark = checked(notebook(RIGHT | {part: RIGHT[part].replace(old, new)}), part, course / set)
    assert mark.score < mark.max_score
    assert told in mark.findings[0].message
    assert mark.findings[0].kind == "fault"


def test_a_programs_failing_case_is_shown_as_its_dialogue(course, notebook):
    source = "import sys\nprint('Welcome')\ntry:\n    print(sys.argv[1], input('Who? '))\n"
    source += "    print(sys.argv[1] + ' ', input('Who? '))\nexcept EOFError:\n    pass"
    [finding] = checked(notebook({"greet": source}), "greet", course / "hw").findings
    assert finding.transcript.splitlines() == [
        "  Welcome",
        "  Who? Ada",
        "  Hi Ada",
        "  Who? Bo",
        "✗ Hi··Bo",
        "✓ Hi·Bo",
        "     ^",
    ]


def test_a_prompt_may_be_printed_before_a_bare_input(course, notebook):
    source = "print('No. 1: ', end='')\na = int(input())\nprint(a + int(input('No. 2: ')))"
    assert checked(notebook({"add_two": source}), "add_two", course / "hw").is_right


@pytest.mark.parametrize(
    ("part", "old", "new", "ending"),
    [
        ("add_two", "a + b", "a - b", "add_two.py ends."),
        ("Account", "+= n", "= n", "returns 5."),
        ("tally", "+ start", "+ start * 1.0", "tally returns {'b': 3.0}."),
    ],
)
def test_the_watch_line_runs_as_pasted(part, old, new, ending, course, notebook):
    variables = notebook(RIGHT | {part: RIGHT[part].replace(old, new)})
    *before, call = checked(variables, part, course / "hw").findings[0].watch.split("; ")
    exec("\n".join(before), variables)
    assert repr(eval(call, variables)).endswith(ending)


def test_the_starter_code_earns_nothing_though_it_is_mostly_right(course, notebook):
    starter = "def half(n):  # mended?\n    return n // 2 + (n == 7)"
    for set in ("hw", "handout"):
        mark = checked(notebook({"half": starter}), "half", course / set)
        assert (mark.score, mark.findings[0].call) == (0, "half(7)")
    other = "def half(n):\n    return n // 2 + (n == 6)"
    assert checked(notebook({"half": other}), "half", course / "hw").score == 12


@pytest.mark.parametrize("set", ["hw", "handout"])
@pytest.mark.parametrize(
    ("body", "score", "kinds"),
    [
        ("[half(100 * n) for n in numbers]", 30, ["remark"]),
        ("[half(100 * n) for n in numbers[1:]]", 0, ["fault", "remark"]),
        ("[half(1000 * n) // 10 for n in numbers]", 0, ["fault", "doubt"]),
    ],
    ids=["right", "wrong too", "a call that was not recorded"],
)
def test_recorded_answers_stand_in_for_a_secret_part(body, score, kinds, set, course, notebook):
    answers = {
        "half": "def half(n):\n    return n",
        "halves": f"def halves(numbers):\n  return {body}",
    }
    mark = checked(notebook(answers), "halves", course / set)
    assert (mark.score, [finding.kind for finding in mark.findings]) == (score, kinds)


def test_files_are_read_as_utf8_whatever_the_systems_encoding(course, tmp_path):
    write(tmp_path, {"ada.py": RIGHT["shout"]})
    code = f"import ada, cogito_edu; print(cogito_edu.check(ada.shout, set={str(course / 'hw')!r}))"
    in_ascii = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    told = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=in_ascii)
    assert told.strip() == b"shout: 30 of 30."
