"""A program that is right as a whole program is right as the guided set's `main()`."""

import ast
import re

import pytest

from cogito_edu.confinement.child import Child
from cogito_edu.marking.engine import Marking
from cogito_edu.marking.sets import exercise_set
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import Cell
from tests.sets.program.corpus import RIGHT

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
QUICK = ["menu", "start-or-exit", "logging-and-argparse", "seeded-by-the-clock", "lists-of-zeros"]
# Both sets share one reader, so a program of each kind is enough.
SLOW = [
    "guard-banner-and-summary", "summary-looks-like-a-round", "numpy-arrays", "three-games",
    "half-rounds-explained", "history-dumped-line-by-line", "standing-columns", "play-again",
    "colours-sleep-and-exit", "the new pile on a line of its own",
]  # fmt: skip
SOURCES = {each.name: each.cells[0].source for each in RIGHT}


def as_main(source):
    """All but its imports moves into `main`, and its names stay global."""
    body = ast.parse(re.sub(r"(?<![.\w])main\(", "own_main(", source)).body
    imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    rest = [node for node in body if node not in imports]
    names = {node.name for node in rest if isinstance(node, DEFINITIONS)}
    for top in (node for node in rest if not isinstance(node, DEFINITIONS)):
        stored = (n for n in ast.walk(top) if isinstance(getattr(n, "ctx", None), ast.Store))
        names |= {node.id for node in stored if isinstance(node, ast.Name)}
    [main] = ast.parse(f"def main():\n  global {', '.join([*names, '_'])}").body
    main.body += rest
    return ast.unparse(ast.Module([*imports, main], []))


@pytest.mark.parametrize(
    "name", [*QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)]
)
def test_a_right_program_is_right_as_main(name):
    found, cells = exercise_set("bulgarian"), [Cell(0, as_main(SOURCES[name]))]
    with Child() as child:
        marks = Marking(found, StudentCode(child, cells, 0, found.run_settings)).marks(["main"])
    assert marks.score == 10, marks
