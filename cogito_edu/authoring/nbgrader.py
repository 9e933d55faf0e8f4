"""A set as an nbgrader source notebook: its worksheet, with the answers and a test for each."""

import ast
import json
import re
from pathlib import Path
from textwrap import indent
from typing import Any

import nbformat
from nbformat import NotebookNode

from cogito_edu import materials
from cogito_edu.authoring import notebooks, worksheet
from cogito_edu.files import deliver
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.exercise_files import is_own
from cogito_edu.marking.sets import ExerciseSet, public_parts
from cogito_edu.marking.sources import Source
from cogito_edu.marking.validated_sets import recording, whole_set

# nbgrader has its own way to hand in, and would wait half a minute for a `main()` that never ends.
_LEFT_OUT = {"run-text", "run", "hand-in-text", "hand-in", "next"}
_LINK_TO_A_NOTEBOOK = re.compile(r"\[([^][]+)\]\([^():]+\.ipynb(#[^()]*)?\)")

# The imports undo a student's own `check` or `display`. nbgrader takes a number as partial credit,
# and any other result as full credit.
_TEST = """from IPython.display import display

from cogito_edu import check

_marks = check("{part}", set={set})
display(_marks)
_marks.score"""
# nbgrader takes this out of the students' notebook, and puts it back to grade.
_HIDDEN_TEST = """### BEGIN HIDDEN TESTS
import json

_marks = check("{part}", set=json.loads({data}))
display(_marks)
### END HIDDEN TESTS
"""
_WRITE_THE_FILES = """

from pathlib import Path

for _name, _content in _SET["files"].items():
    Path(_name).parent.mkdir(parents=True, exist_ok=True)
    Path(_name).write_bytes(_content.encode("latin-1"))"""


def export(dest: Path, set: str) -> Path:
    """Write the notebook to `dest`, or into it if it is a folder."""
    exercises = whole_set(set)
    if not exercises.exercises:
        raise ValueError(
            f"The {set} set has no functions for a cell of nbgrader's to test: a whole program is "
            "marked by running it again and again. Collect it with nbgrader and mark that with "
            f"`cogito-edu grade submitted --set {set} --out marks`, or export it to Gradescope."
        )
    notebook = _solved(exercises)
    notebook.cells = [cell for cell in notebook.cells if cell.id not in _LEFT_OUT]
    parts = {worksheet.id_of(exercises, part): part for part in exercises.parts}
    set_argument = json.dumps(exercises.name) if exercises.is_bundled else "_SET"
    for cell in notebook.cells:
        role, _, id = cell.id.partition("-")
        part, cell.metadata = parts.get(id, ""), {}
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_A_NOTEBOOK.sub(r"\1", cell.source)
        else:
            cell.outputs, cell.execution_count = [], None
        if role == "answer" and part in exercises.exercises:
            cell.source = _with_solution_marked(cell.source, exercises.exercises[part])
            cell.metadata.nbgrader = _metadata(cell.id, solution=True)
        elif role == "answer":
            points = exercises.points[part]
            cell.metadata.nbgrader = _metadata(id, grade=True, solution=True, points=points)
        elif role == "check":
            cell.source = _test(exercises, part, set_argument)
            points = exercises.points[part]
            cell.metadata.nbgrader = _metadata(id, grade=True, locked=True, points=points)
        elif cell.id == "progress" and not exercises.is_bundled:
            cell.source = f"check(set={set_argument})"
    if not exercises.is_bundled:
        notebook.cells.insert(1, _data_cell(exercises))
    return deliver(dest, f"{exercises.name}.ipynb", notebooks.to_bytes(notebook))


def _solved(exercises: ExerciseSet) -> NotebookNode:
    """Return the set's notebook with a solution in each answer cell."""
    if exercises.is_bundled and exercises.name in public_parts():
        return notebooks.from_bytes((materials.SOLUTIONS / f"{exercises.name}.ipynb").read_bytes())
    notebook = worksheet.notebook(exercises, "")
    published = (nbformat.read(path, 4) for path in materials.SOLUTIONS.glob("*.ipynb"))
    answers = {cell.id: cell.source for solved in published for cell in solved.cells}
    for name, exercise in exercises.exercises.items():
        if is_own(exercise):
            answers[f"answer-{worksheet.id_of(exercises, name)}"] = _answer(exercise, exercises)
    for cell in notebook.cells:
        if cell.id.startswith("answer-") and cell.cell_type == "code":
            cell.source = answers.get(cell.id, cell.source)
    return notebook


def _answer(exercise: Exercise, exercises: ExerciseSet) -> str:
    """Return the solution's source, with the imports and helpers that it needs."""
    assert exercise.solution.function
    if exercise.kind == "variable":
        return f"{exercise.name} = {exercise()!r}"
    parts = {*exercises.parts, *exercises.given}
    *needed, own = Source(exercise.solution.function, parts, exercises.files).pieces
    if exercise.kind == "class":
        return "\n".join([*needed, own])
    [function] = ast.parse(own).body
    assert isinstance(function, ast.FunctionDef)
    if exercise.is_script:  # it stays a function, as it may `return`
        return "\n".join([*needed, own, f"{exercise.name}()"])
    body = [*needed, *map(ast.unparse, function.body)]
    return "\n".join([exercise.heading, *(indent(each, "    ") for each in body)])


def _test(exercises: ExerciseSet, part: str, set_argument: str) -> str:
    """Return a part's test cell. An instructor's own part also gets its hidden cases."""
    test = _TEST.format(part=part, set=set_argument)
    if not is_own(exercises.parts[part]):
        return test
    whole, needed = recording(exercises, hides=False), (part, *exercises.exercises[part].uses)
    whole["exercises"] = [each for each in whole["exercises"] if each["name"] in needed]
    whole["points"] = {name: points for name, points in whole["points"].items() if name in needed}
    hidden = _HIDDEN_TEST.format(part=part, data=_as_a_literal(whole))
    return test.replace("_marks.score", f"{hidden}_marks.score")


def _as_a_literal(data: dict[str, Any]) -> str:
    # nbgrader looks for its `### BEGIN` lines even inside a string.
    return repr(json.dumps(data).replace("#", r"\u0023"))


def _data_cell(exercises: ExerciseSet) -> NotebookNode:
    data = _as_a_literal(recording(exercises))
    source = f"# The checks' cases. Run this cell too.\nimport json\n\n_SET = json.loads({data})"
    source += _WRITE_THE_FILES if exercises.files else ""
    metadata = {
        "nbgrader": _metadata("the-cases", locked=True),
        "jupyter": {"source_hidden": True},
    }
    cell: NotebookNode = nbformat.v4.new_code_cell(source, id="the-cases", metadata=metadata)
    return cell


def _metadata(name: str, **flags: float) -> dict[str, Any]:
    unset = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": name, **unset, **flags}


def _with_solution_marked(answer: str, exercise: Exercise) -> str:
    """Put nbgrader's solution markers round the lines that students must write."""
    has_own_starter = is_own(exercise) and not exercise.stub.startswith(
        f"{exercise.heading}\n    pass"
    )
    if exercise.kind != "function" or has_own_starter:
        return f"{worksheet.answer_cell(exercise)}\n### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
    lines = answer.splitlines()
    functions = (node for node in ast.parse(answer).body if isinstance(node, ast.FunctionDef))
    function = next(each for each in functions if each.name == exercise.name)
    # The `def` line, and the docstring if there is one.
    head = function.body[0].end_lineno if ast.get_docstring(function) else function.lineno
    # Outside the function, a region would leave a `raise` at the top level of the student's cell.
    around = "\n".join(lines[: function.lineno - 1] + lines[function.end_lineno :]).strip()
    body = [*indent(around, "    ").splitlines(), *lines[head : function.end_lineno]]
    region = ["    ### BEGIN SOLUTION", *body, "    ### END SOLUTION"]
    return "\n".join([*lines[function.lineno - 1 : head], *region])
