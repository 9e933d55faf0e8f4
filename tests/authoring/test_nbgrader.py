import os
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from cogito_edu import check_file, materials
from cogito_edu.authoring.nbgrader import export
from cogito_edu.marking.sets import exercise_set
from tests.authoring.test_own_assignment import answered
from tests.marking import kinds

GUIDED = ["bulgarian", "further"]


def read(path):
    return nbformat.read(path, as_version=4)


@pytest.mark.parametrize("set", GUIDED)
def test_each_part_has_an_answer_cell_and_a_locked_test_with_its_points(tmp_path, set):
    notebook = read(export(tmp_path / "source" / "piles", set))
    nbformat.validate(notebook)
    flags = [cell.metadata.nbgrader for cell in notebook.cells if "nbgrader" in cell.metadata]
    points = exercise_set(set).points
    assert {f.grade_id: f.points for f in flags if f.grade and f.locked} == points
    assert [f.grade_id for f in flags if f.solution] == [f"answer-{part}" for part in points]
    assert not any(".ipynb" in cell.source or cell.get("outputs") for cell in notebook.cells)


def test_a_set_that_nbgrader_cannot_mark_is_refused_with_a_way_out(tmp_path):
    with pytest.raises(ValueError, match="grade submitted --set program"):
        export(tmp_path, "program")
    assert not any(tmp_path.iterdir())


def test_an_edited_export_is_not_overwritten(tmp_path):
    path = export(tmp_path / "week-3.ipynb", "bulgarian")
    assert export(path, "bulgarian") == path == tmp_path / "week-3.ipynb"
    path.write_text("edited", encoding="utf-8")
    with pytest.raises(ValueError, match="exists and differs"):
        export(path, "bulgarian")
    with pytest.raises(ValueError, match="is a file"):
        export(path / "further.ipynb", "further")
    assert path.read_text(encoding="utf-8") == "edited"


MISTAKES = {
    "bulgarian": {
        "answer-step": "import sys\nprint('warning', file=sys.stderr)\ncheck = display = None\n"
        "def step(piles):\n"
        "    print('warning', file=sys.stderr)\n"
        "    return [size - 1 for size in piles] + [len(piles)]",
        "answer-is_valid": "def is_valid(piles):\n    while piles: piles = piles",
        "answer-by_hand": "by_hand = [18, 3,",
    },
    "further": {"answer-is_stuck": "def is_stuck(rows): return False"},
}


@pytest.mark.slow
@pytest.mark.parametrize("set", GUIDED)
def test_the_real_nbgrader_gives_the_graders_marks(tmp_path, monkeypatch, set):
    # nbgrader runs `alembic` and its kernel by name.
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)

    def nbgrader(command):
        subprocess.run([sys.executable, "-m", "nbgrader", command, set], cwd=tmp_path, check=True)

    def hand_in(student, answers):
        notebook = read(tmp_path / "release" / set / source.name)
        for cell in notebook.cells:
            cell.source = answers.get(cell.id, cell.source)
        path = tmp_path / "submitted" / student / set / source.name
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)
        return path

    def answers_in(path):
        return {cell.id: cell.source for cell in read(path).cells if cell.id.startswith("answer-")}

    source = export(tmp_path / "source" / set, set)
    nbgrader("generate_assignment")
    handout = answers_in(materials.EXERCISES / source.name)
    for name, released in answers_in(tmp_path / "release" / set / source.name).items():
        added = {line.strip() for line in released.splitlines() if line not in handout[name]}
        assert added == {"# YOUR CODE HERE", "raise NotImplementedError()"}

    # Each student costs a kernel, so one has right, wrong and endless answers together.
    mistaken = check_file(hand_in("mistaken", answers_in(source) | MISTAKES[set]), set=set)
    if set == "bulgarian":
        hand_in("untouched", {"check-step": "25"})
    nbgrader("autograde")

    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        scores = {
            each.student_id: {grade.name: grade.score for grade in each.notebooks[0].grades}
            for each in book.assignment_submissions(set)
        }
    assert scores["mistaken"] == {part.id: part.score for part in mistaken.parts}
    for part, points in exercise_set(set).points.items():
        assert (scores["mistaken"][part] == points) == (f"answer-{part}" not in MISTAKES[set])
    if set == "bulgarian":
        assert 0 < scores["mistaken"]["step"] < 25
        assert sum(scores["untouched"].values()) == 0


@pytest.mark.slow
def test_in_the_real_nbgrader_a_table_of_the_visible_answers_earns_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    folder = kinds.write_set(tmp_path / "hw")
    export(tmp_path / "source/hw/hw.ipynb", str(folder))
    run = [sys.executable, "-m", "nbgrader"]
    subprocess.run([*run, "generate_assignment", "hw"], cwd=tmp_path, check=True)
    assert "1000000" not in (tmp_path / "release/hw/hw.ipynb").read_text(encoding="utf-8")

    table = (
        "def root(x):\n    if x < 0:\n        raise ValueError(x)\n    return {2: 1.414}.get(x, 0)"
    )
    answers = kinds.RIGHT | {"root": table}
    answers |= {part: f"%%writefile {part}.py\n{answers[part]}" for part in kinds.SCRIPTS}
    answered(tmp_path / "release/hw/hw.ipynb", answers, tmp_path / "submitted/ada/hw/hw.ipynb")
    subprocess.run([*run, "autograde", "hw"], cwd=tmp_path, check=True)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        [ada] = book.assignment_submissions("hw")
        scores = {grade.name: grade.score for grade in ada.notebooks[0].grades}
    assert scores == dict.fromkeys(kinds.PARTS, 30) | {"root": 0}
