import nbformat
import pytest

from cogito_edu import check_file
from cogito_edu.authoring.exercises import handout, with_statements
from cogito_edu.authoring.lessons import executed
from cogito_edu.marking.sets import exercise_set, public_parts
from cogito_edu.materials import EXERCISES, SOLUTIONS

guided = pytest.mark.parametrize(
    "exercises", [*map(exercise_set, public_parts())], ids=lambda each: each.name
)


def read(folder, exercises):
    return nbformat.read(folder / f"{exercises.name}.ipynb", 4)


@guided
def test_the_notebooks_have_not_drifted(exercises):
    """If this fails, run `python -m cogito_edu.authoring.exercises`."""
    solved = read(SOLUTIONS, exercises)
    assert with_statements(solved, exercises).cells == solved.cells
    assert handout(solved, exercises).cells == read(EXERCISES, exercises).cells
    assert all(cell.execution_count for cell in solved.cells if cell.cell_type == "code")


@guided
def test_a_new_exercise_gets_its_cells(exercises):
    solved, last = read(SOLUTIONS, exercises), list(exercises.exercises)[-1]
    without = read(SOLUTIONS, exercises)
    without.cells = [cell for cell in without.cells if not cell.id.endswith(f"-{last}")]
    assert {c.id for c in with_statements(without, exercises).cells} == {c.id for c in solved.cells}


@pytest.mark.parametrize("name", ["bulgarian.ipynb", "further.ipynb", "program.py"])
def test_untouched_scores_0_and_solved_100(name):
    marks = [check_file(folder / name, name.split(".")[0]) for folder in (EXERCISES, SOLUTIONS)]
    assert [(each.score, each.max_score, each.status) for each in marks] == [
        (0, 100, "graded"),
        (100, 100, "graded"),
    ]


def test_the_parts_and_their_points():
    assert list(exercise_set("bulgarian").points.items()) == [
        ("by_hand", 5),
        ("is_valid", 10),
        ("random_piles", 20),
        ("step", 25),
        ("is_final", 15),
        ("play", 15),
        ("main", 10),
    ]


@guided
@pytest.mark.slow
def test_the_last_cell_marks_the_notebook_that_it_is_in(exercises):
    """nbval cannot show this: its kernel keeps no history, and so belongs to no file."""
    cells = executed(read(SOLUTIONS, exercises), SOLUTIONS).cells
    [shown] = next(cell for cell in cells if cell.source.startswith("check_file(")).outputs
    assert shown.data["text/plain"].endswith(f"`{exercises.name}.ipynb`. Total: 100 of 100.")
