"""Which of a student's files is the answer, and whose code it matches."""

import ast
import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cogito_edu import materials
from cogito_edu.course.bench.source import CANNOT_COMPILE, parsed
from cogito_edu.course.marks import Cell
from cogito_edu.course.sets import SET_NAMES
from cogito_edu.grading.formats.code import read_cells

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PARSED_CHARACTERS = 50_000  # past this, code is compared by its words, which is far quicker


class Code(NamedTuple):
    """A file's cells, and what is left of them without comments, layout and scratch work."""

    file: str
    cells: list[Cell]
    statements: frozenset[str]
    names: frozenset[str]  # that it defines
    imports: frozenset[str]

    @classmethod
    def of(cls, file: str, cells: list[Cell]) -> "Code":
        nodes, statements = [], set()
        names: set[str] = set()
        imports: set[str] = set()
        room = _PARSED_CHARACTERS
        for cell in cells:
            found = _standard_forms(cell.source) if len(cell.source) <= room else None
            if found is not None:
                nodes += found
                room -= len(cell.source)
            else:
                words = cell.source.replace("(", " (").split()
                statements.add(" ".join(words))
                names.update(b for a, b in pairwise(words) if a == "def")
        defines = any(isinstance(node, _DEFINITIONS) for node, _ in nodes)
        for node, dump in nodes:
            if isinstance(node, ast.Import):
                imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imports.add(node.module or "")
            elif not (defines and isinstance(node, ast.Expr)):
                statements.add(dump)
            if isinstance(node, _DEFINITIONS):
                names.add(node.name)
        return cls(file, cells, frozenset(statements), frozenset(names), frozenset(imports))

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(sorted(self.statements)).encode()).hexdigest()[:16]


def origin(code: Code, set: str) -> str:
    """`handout` if nothing was added to one, `solution` if all of that is there, or nothing."""
    if any(code.statements <= _published(materials.EXERCISES, s).statements for s in SET_NAMES):
        return "handout"
    solution = _published(materials.SOLUTIONS, set).statements
    return "solution" if solution and solution <= code.statements else ""


def choose(files: Sequence[Code], set: str) -> tuple[Code, list[Code]]:
    """The likeliest answer (among equals the first), and the other files that might matter."""
    wanted = _published(materials.EXERCISES, set).names
    # A student who zips the whole working folder hands in the lessons and untouched sets too.
    lessons = tuple(lesson.name for lesson in materials.NOTEBOOKS.glob("*.ipynb"))
    own = [f for f in files if not f.file.endswith(lessons) and origin(f, set) != "handout"]

    def promise(code: Code) -> tuple[bool, int, bool]:
        named = set in PurePosixPath(code.file).name.lower()
        return not code.file.endswith(lessons), len(code.names & wanted), named

    best = max(own or files, key=promise)
    return best, [
        code
        for code in own
        if code.statements != best.statements
        and (
            code.names & wanted
            or promise(code) == promise(best)
            or PurePosixPath(code.file).stem in best.imports
        )
    ]


@cache
def _published(folder: Path, set: str) -> Code:
    files = [read_cells(path.read_bytes(), path.name) for path in folder.glob(f"{set}.*")]
    return Code.of(set, [cell for cells in files for cell in cells])


def _standard_forms(source: str) -> list[tuple[ast.stmt, str]] | None:
    """Each statement and its text in a standard form, without docstrings."""
    try:
        tree = parsed(source)
        for node in ast.walk(tree):
            if (
                isinstance(node, (ast.Module, *_DEFINITIONS))
                and ast.get_docstring(node) is not None
            ):
                del node.body[0]
        return [(node, ast.dump(node)) for node in tree.body]
    except CANNOT_COMPILE:
        return None
