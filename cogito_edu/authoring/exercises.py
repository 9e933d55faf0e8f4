"""Making the students' notebooks from the solved ones: `python -m cogito_edu.authoring.exercises`.

In a solved notebook an exercise has three cells, with the ids `statement-ID`, `answer-ID` and
`check-ID`. The statement is the exercise's docstring; the answer becomes its stub.
"""

from copy import deepcopy

import nbformat
from nbformat import NotebookNode, v4

from cogito_edu.authoring.lessons import refresh
from cogito_edu.authoring.worksheet import statement
from cogito_edu.marking.sets import ExerciseSet, exercise_set, public_parts
from cogito_edu.materials import EXERCISES, SOLUTIONS

CLOSING_CELL = "progress-text"


def with_statements(solved: NotebookNode, exercises: ExerciseSet) -> NotebookNode:
    """Copy the notebook, updating its statements and adding cells for any new exercise."""
    notebook = deepcopy(solved)
    for name, exercise in exercises.exercises.items():
        ids = [cell.id for cell in notebook.cells]
        if f"statement-{name}" in ids:
            notebook.cells[ids.index(f"statement-{name}")].source = statement(exercises, name)
        else:
            end = ids.index(CLOSING_CELL)
            notebook.cells[end:end] = [
                v4.new_markdown_cell(statement(exercises, name), id=f"statement-{name}"),
                v4.new_code_cell(exercise.stub, id=f"answer-{name}"),
                v4.new_code_cell(f"check({name})", id=f"check-{name}"),
            ]
    return notebook


def handout(solved: NotebookNode, exercises: ExerciseSet) -> NotebookNode:
    """Copy the solved notebook, with stubs in place of the answers and no outputs."""
    notebook = deepcopy(solved)
    for cell in notebook.cells:
        if cell.id.startswith("answer-"):
            cell.source = exercises.exercises[cell.id.removeprefix("answer-")].stub
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def main() -> None:
    for exercises in map(exercise_set, public_parts()):
        source = SOLUTIONS / f"{exercises.name}.ipynb"
        solved = with_statements(nbformat.read(source, as_version=4), exercises)
        nbformat.write(solved, source)
        nbformat.write(handout(solved, exercises), EXERCISES / source.name)
        refresh(source)


if __name__ == "__main__":
    main()
