"""Each task as its lesson sets it: untouched, answered rightly, and with each named mistake."""

import ast
import re
from functools import cache

import nbformat
import pytest

from cogito_edu import check
from cogito_edu.marking.sets import exercise_set
from cogito_edu.materials import NOTEBOOKS
from tests.sets.practice_answers import ANSWERS

PRACTICE = exercise_set("practice")
TASKS = PRACTICE.exercises
SLIPS = [(name, *slip) for name, (_, *slips) in ANSWERS.items() for slip in slips]
STEPS = ["put the lines in order", "fill in the blanks", "mend it from its error", "write it alone"]


@cache
def cells(lesson):
    return nbformat.read(NOTEBOOKS / f"{lesson}.ipynb", 4).cells


def task_in_its_lesson(name):
    """The text that sets it, and the cell to write it in."""
    lesson = cells(TASKS[name].lesson)
    [index] = [n for n, cell in enumerate(lesson) if f"def {name}(" in cell.source]
    return lesson[index - 1].source.partition("### Task")[2], lesson[index].source


def definitions(source):
    """A cell without its demonstrations."""
    nodes = ast.parse(source).body
    return "\n".join(ast.unparse(n) for n in nodes if not isinstance(n, ast.Expr | ast.For))


def checked(name, source, tmp_path):
    """In a notebook whose other tasks are all done."""
    code = [cell.source for cell in cells(TASKS[name].lesson) if cell.cell_type == "code"]
    given = [definitions(each) for each in code if "import" not in each]
    right = [ANSWERS[each][0] for each, task in TASKS.items() if task.lesson == TASKS[name].lesson]
    path = tmp_path / "lesson.py"
    path.write_text("\n".join(["import random", *given, *right, source]), encoding="utf-8")
    variables = {}
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), variables)
    [part] = check(variables[name], set="practice").parts
    return part


def test_every_task_has_hints_and_no_marks_and_each_of_its_mistakes_is_tried():
    assert list(ANSWERS) == list(TASKS)
    assert set(PRACTICE.points.values()) == {0}
    for name, task in TASKS.items():
        assert task.hints
        assert task.mistakes
        tried = {code for each, code, _, _ in SLIPS if each == name}
        assert {each.code for each in (*task.mistakes, *task.remarks)} <= tried


@pytest.mark.parametrize("lesson", PRACTICE.lessons)
def test_a_lesson_sets_its_tasks_in_every_step_and_checks_each(lesson):
    names = [name for name, task in TASKS.items() if task.lesson == lesson]
    checks = [cell.source for cell in cells(lesson) if cell.source.startswith("check(")]
    assert checks == [f'check({name}, set="practice")' for name in names]
    texts = [task_in_its_lesson(name)[0] for name in names]
    assert set(STEPS) <= {re.match(r" \d: (.*)", text)[1] for text in texts}
    for name, text in zip(names, texts, strict=True):
        # A task to mend says what it "should return", so the opening words may differ.
        assert " ".join(TASKS[name].statement.split()[-8:]) in text


@pytest.mark.parametrize("name", TASKS)
def test_a_right_answer_is_right(name, tmp_path):
    part = checked(name, ANSWERS[name][0], tmp_path)
    assert (part.is_right, part.findings) == (True, ())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("robin_hood", "print(piles)", 'print("Round 1:", tuple(sorted(piles)))'),
        ("robin_hood", '"Start:", piles', "piles, end=' -> '"),
        ("rob", "piles.index(min(piles))", "len(piles) - 1 - piles[::-1].index(min(piles))"),
        ("share", "[ann, ben, left]", "ann, ben, left"),
        ("bites", "(1, left)", "(1, min(3, left))"),
        ("pick_pile", "piles[index]", "random.choice(piles)"),
        ("roll", "rolls.append(number)", "rolls = rolls + [number]"),
    ],
)
def test_a_right_answer_in_another_style_is_right(name, old, new, tmp_path):
    assert old in ANSWERS[name][0]
    assert checked(name, ANSWERS[name][0].replace(old, new), tmp_path).is_right


@pytest.mark.parametrize("name", TASKS)
def test_an_untouched_task_is_not_written_yet_or_shows_its_mistake(name, tmp_path):
    text, source = task_in_its_lesson(name)
    finding = checked(name, definitions(source), tmp_path).findings[0]
    if "mend it" in text:
        assert finding.code == ANSWERS[name][1][0]
    else:
        assert f"`{name}` is not written yet" in finding.message
    assert finding.hints


@pytest.mark.parametrize("name", TASKS)
def test_the_shuffled_lines_are_those_of_the_right_answer(name):
    text, _ = task_in_its_lesson(name)
    shuffled = "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)).splitlines()
    right = [line.strip() for line in ANSWERS[name][0].splitlines()[2:]]
    assert shuffled != right
    assert sorted(shuffled) == (sorted(right) if STEPS[0] in text else [])


@pytest.mark.parametrize(
    ("name", "code", "old", "new"), SLIPS, ids=[f"{s[0]}-{s[1]}" for s in SLIPS]
)
def test_a_slip_is_named(name, code, old, new, tmp_path):
    assert old in ANSWERS[name][0]
    part = checked(name, ANSWERS[name][0].replace(old, new), tmp_path)
    assert part.findings[0].code == code, part.findings[0].message
    assert part.is_right == (code == "changes-the-old-list")
