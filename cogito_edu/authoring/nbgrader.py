"""A set as an nbgrader source notebook: its worksheet, with the answers and a test for each."""

import ast
import json
import re
from itertools import chain
from pathlib import Path
from symtable import symtable
from textwrap import indent
from typing import Any

import nbformat
from nbformat import NotebookNode

from cogito_edu import materials
from cogito_edu.authoring import worksheet
from cogito_edu.files import deliver
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.own_code import is_own, place_of
from cogito_edu.marking.sets import ExerciseSet, public_parts
from cogito_edu.marking.vetting import recording, whole_set

__all__ = ["export"]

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
    named = json.dumps(exercises.name) if exercises.is_bundled else "_SET"
    for cell in notebook.cells:
        role, _, id = cell.id.partition("-")
        part, cell.metadata = parts.get(id, ""), {}
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_A_NOTEBOOK.sub(r"\1", cell.source)
        else:
            cell.outputs, cell.execution_count = [], None
        if role == "answer" and part in exercises.exercises:
            cell.source = _with_solution_marked(cell.source, exercises.exercises[part])
            cell.metadata.nbgrader = _flags(cell.id, solution=True)
        elif role == "answer":
            points = exercises.points[part]
            cell.metadata.nbgrader = _flags(id, grade=True, solution=True, points=points)
        elif role == "check":
            cell.source = _TEST.format(part=part, set=named)
            points = exercises.points[part]
            cell.metadata.nbgrader = _flags(id, grade=True, locked=True, points=points)
        elif cell.id == "progress" and not exercises.is_bundled:
            cell.source = f"check(set={named})"
    if not exercises.is_bundled:
        notebook.cells.insert(1, _data_cell(exercises))
    text = nbformat.writes(notebook)
    return deliver(dest, f"{exercises.name}.ipynb", f"{text}\n".encode())


def _solved(exercises: ExerciseSet) -> NotebookNode:
    if exercises.is_bundled and exercises.name in public_parts():
        return _read(materials.SOLUTIONS / f"{exercises.name}.ipynb")
    notebook = worksheet.notebook(exercises, "")
    # A kit that came in a handout has no solved notebook, and leaves its own parts as stubs.
    published = map(_read, materials.SOLUTIONS.glob("*.ipynb"))
    answers = {cell.id: cell.source for solved in published for cell in solved.cells}
    for name, exercise in exercises.exercises.items():
        if is_own(exercise):
            answers[f"answer-{worksheet.id_of(exercises, name)}"] = _answer(exercise, exercises)
    for cell in notebook.cells:
        if cell.id.startswith("answer-") and cell.cell_type == "code":
            cell.source = answers.get(cell.id, cell.source)
    return notebook


def _answer(exercise: Exercise, exercises: ExerciseSet) -> str:
    """The instructor's function, after what it needs of their files but for the other parts."""
    assert exercises.folder
    files = [exercises.folder / name for name in exercises.settings.exercises]
    trees = {file: ast.parse(file.read_bytes()) for file in files}
    file, line = place_of(exercise)
    functions = (n for n in ast.walk(trees[Path(file)]) if isinstance(n, ast.FunctionDef))
    function = next(
        n for n in functions if line in (n.lineno, *(d.lineno for d in n.decorator_list))
    )
    body = function.body[ast.get_docstring(function) is not None :]
    parts, stems = {*exercises.parts, *exercises.given}, {each.stem for each in files}
    statements = [node for tree in trees.values() for node in tree.body]
    needed: list[ast.stmt] = []
    function.decorator_list = []
    for user in chain([function], needed):  # which grows
        names = _globals_in(user) - parts
        needed += [each for each in statements if names & _bound_by(each) and each not in needed]
    kept = [s for s in statements if s in needed and getattr(s, "module", "") not in stems]
    return "\n".join(
        [exercise.stub.partition("\n")[0], *(indent(ast.unparse(n), "    ") for n in kept + body)]
    )


def _globals_in(statement: ast.stmt) -> set[str]:
    found, scopes = set[str](), [symtable(ast.unparse(statement), "", "exec")]
    for scope in scopes:  # which grows
        found |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    return found


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    nodes = list(ast.walk(statement))
    imported = {(n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
    targets = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
    return imported | {n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)}


def _data_cell(exercises: ExerciseSet) -> NotebookNode:
    # nbgrader looks for its `### BEGIN` lines even inside a string.
    data = json.dumps(recording(exercises)).replace("#", r"\u0023")
    source = f"# The checks' cases. Run this cell too.\nimport json\n\n_SET = json.loads({data!r})"
    metadata = {"nbgrader": _flags("the-cases", locked=True), "jupyter": {"source_hidden": True}}
    cell: NotebookNode = nbformat.v4.new_code_cell(source, id="the-cases", metadata=metadata)
    return cell


def _read(path: Path) -> NotebookNode:
    if not path.is_file():
        raise ValueError("This copy of the kit came in a handout. Install the whole kit.")
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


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
    # The `def` line, and the docstring if there is one.
    head = function.body[0].end_lineno if ast.get_docstring(function) else function.lineno
    # Outside the function, a region would leave a `raise` at the top level of the student's cell.
    around = "\n".join(lines[: function.lineno - 1] + lines[function.end_lineno :]).strip()
    body = [*indent(around, "    ").splitlines(), *lines[head : function.end_lineno]]
    region = ["    ### BEGIN SOLUTION", *body, "    ### END SOLUTION"]
    return "\n".join([*lines[function.lineno - 1 : head], *region])
