"""A guided set as an nbgrader source notebook, made from the solved one."""

import ast
import re
from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat

from cogito_edu import materials
from cogito_edu.grading.exports.delivering import deliver
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.sets import exercise_set

__all__ = ["export"]

# nbgrader has its own way to hand in, and would wait half a minute for a `main()` that never ends.
_LEFT_OUT = {"run-text", "run", "hand-in-text", "hand-in", "next"}
_LINK_TO_A_NOTEBOOK = re.compile(r"\[([^][]+)\]\([^():]+\.ipynb(#[^()]*)?\)")

# The imports undo a student's own `check` or `display`. nbgrader takes a number as partial credit,
# and any other result as full credit.
_TEST = """from IPython.display import display

from cogito_edu import check

_marks = check("{part}", set="{set}")
display(_marks)
_marks.score"""


def export(dest: Path, set: str) -> Path:
    """Write the notebook to `dest`, or into it if it is a folder."""
    exercises = exercise_set(set)
    if not exercises.exercises:
        raise ValueError(
            f"The {set} set marks a whole program by running it again and again, which a cell of "
            "nbgrader's cannot do. Collect it with nbgrader and mark that with "
            f"`cogito-edu grade submitted --set {set} --out marks`, or export it to Gradescope."
        )
    solved = materials.SOLUTIONS / f"{set}.ipynb"
    notebook = nbformat.read(solved, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if cell.id not in _LEFT_OUT]
    for cell in notebook.cells:
        role, _, part = cell.id.partition("-")
        cell.metadata = {}
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_A_NOTEBOOK.sub(r"\1", cell.source)
        else:
            cell.outputs, cell.execution_count = [], None
        if role == "answer":
            cell.source = _with_solution_marked(cell.source, exercises.exercises[part])
            cell.metadata.nbgrader = _flags(cell.id, solution=True)
        elif role == "check":
            cell.source = _TEST.format(part=part, set=set)
            points = exercises.points[part]
            cell.metadata.nbgrader = _flags(part, grade=True, locked=True, points=points)
    text = nbformat.writes(notebook)
    return deliver(dest, solved.name, f"{text}\n".encode())


def _flags(name: str, **flags: float) -> dict[str, Any]:
    unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": name, **unset, **flags}


def _with_solution_marked(answer: str, exercise: Exercise) -> str:
    """The answer, with all that the handout lacks inside the region that nbgrader takes out."""
    if not exercise.is_function:
        return f"{exercise.stub}\n### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
    lines = answer.splitlines()
    functions = (node for node in ast.parse(answer).body if isinstance(node, ast.FunctionDef))
    function = next(each for each in functions if each.name == exercise.name)
    head = function.body[0].end_lineno  # the `def` line and the docstring
    # Outside the function, a region would leave a `raise` at the top level of the student's cell.
    around = "\n".join(lines[: function.lineno - 1] + lines[function.end_lineno :]).strip()
    body = [*indent(around, "    ").splitlines(), *lines[head : function.end_lineno]]
    region = ["    ### BEGIN SOLUTION", *body, "    ### END SOLUTION"]
    return "\n".join([*lines[function.lineno - 1 : head], *region])
