"""Which of a student's files is the answer, and whose code it matches."""

import ast
import hashlib
import sys
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cogito_edu import materials
from cogito_edu.grading.formats.code import read_cells
from cogito_edu.marking.sets import ExerciseSet, bundled_sets, exercise_set
from cogito_edu.marking.stand_ins import given_code
from cogito_edu.running.messages import Cell
from cogito_edu.running.source import CANNOT_COMPILE, parsed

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
        for cell in (each for each in cells if each.kind == "code"):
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
    handouts = (_published(materials.EXERCISES, each) for each in bundled_sets())
    if any(code.statements <= handout.statements for handout in handouts):
        return "handout"
    found = exercise_set(set)
    if not found.is_bundled:
        return "handout" if code.statements <= _untouched(found).statements else ""
    solution = _published(materials.SOLUTIONS, found.name).statements
    return "solution" if solution and solution <= code.statements else ""


def choose(files: Sequence[Code], set: str) -> tuple[Code, list[Code]]:
    """The likeliest answer (among equals the first), and the other files that might matter."""
    found = exercise_set(set)
    wanted = {name for name, part in found.exercises.items() if part.is_function}
    # A student who zips the whole working folder hands in the lessons and untouched sets too.
    lessons = tuple(lesson.name for lesson in materials.NOTEBOOKS.glob("*.ipynb"))
    own = [f for f in files if not f.file.endswith(lessons) and origin(f, set) != "handout"]

    helpers = {code.file: _helpers(code, among(files, code)) for code in own or files}
    imported = {helper.file for each in helpers.values() for helper in each}

    def promise(code: Code) -> tuple[bool, int, bool, bool]:
        names = code.names.union(*(helper.names for helper in helpers[code.file]))
        named = found.name.lower() in PurePosixPath(code.file).name.lower()
        is_main = code.file not in imported and "test" not in PurePosixPath(code.file).name
        return not code.file.endswith(lessons), len(names & wanted), is_main, named

    best = max(own or files, key=promise)
    return best, [
        code
        for code in own
        if code.statements != best.statements and code not in helpers[best.file]
        if code.names & wanted or promise(code) == promise(best)
    ]


def among(files: Sequence[Code], code: Code) -> Callable[[str], Code | None]:
    """Finds a module by its name, beside `code`."""
    by_path = {PurePosixPath(each.file): each for each in files}
    return lambda name: by_path.get(PurePosixPath(code.file).parent / f"{name}.py")


def with_helpers(code: Code, module: Callable[[str], Code | None]) -> list[Cell]:
    """Its cells, and the scripts that it imports. Those are numbered from -2 down."""
    return code.cells + [
        Cell(-number, helper.cells[0].source, "module", PurePosixPath(helper.file).name)
        for number, helper in enumerate(_helpers(code, module), 2)
    ]


def _helpers(code: Code, module: Callable[[str], Code | None]) -> list[Code]:
    found = [code]
    for each in found:  # which grows
        names = sorted(
            name for name in each.imports - sys.stdlib_module_names if name.isidentifier()
        )
        found += [h for h in map(module, names) if h and h.cells and h not in found]
    return found[1:]


@cache
def _published(folder: Path, set: str) -> Code:
    files = [read_cells(path.read_bytes(), path.name) for path in folder.glob(f"{set}.*")]
    return Code.of(set, [cell for cells in files for cell in cells])


@cache
def _untouched(found: ExerciseSet) -> Code:
    sources = [given_code(found), *(each.stub for each in found.exercises.values())]
    return Code.of(found.name, [Cell(0, source) for source in sources])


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
