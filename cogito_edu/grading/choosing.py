"""Which of a student's files is the main answer, and whose code it matches."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from cogito_edu import materials
from cogito_edu.marking.sets import ExerciseSet, bundled_sets
from cogito_edu.marking.stand_ins import given_code
from cogito_edu.running.messages import Cell
from cogito_edu.submission.code_file import CodeFile
from cogito_edu.submission.project import Project, answers_in, script_parts
from cogito_edu.submission.reading import read_cells


def origin(codes: Sequence[CodeFile], found: ExerciseSet) -> str:
    """`handout` if nothing was added to one, `solution` if all of that is there, or nothing."""
    statements = {statement for code in codes for statement in code.statements}
    if any(statements <= _published(materials.EXERCISES, each) for each in bundled_sets()):
        return "handout"
    if not found.is_bundled:
        return "handout" if statements <= _untouched(found) else ""
    solution = _published(materials.SOLUTIONS, found.name)
    return "solution" if solution and solution <= statements else ""


def choose(
    codes: Sequence[CodeFile], found: ExerciseSet, chosen: str = "", spares: Sequence[CodeFile] = ()
) -> tuple[Project, list[Project]]:
    """The likeliest answer (among equals the first) or the `chosen` file's, and its rivals.

    `spares` are neither, but may add parts to them.
    """
    # A student who zips the whole working folder hands in the lessons and untouched sets too.
    lessons = tuple(PurePosixPath(page).name for page in materials.pages() if "notebooks/" in page)
    given = [code for code in codes if code.file.endswith(lessons) or _is_handout(code, found)]
    own = [code for code in codes if code not in given]
    if chosen:
        return Project(next(c for c in codes if c.file == chosen), own, found), []
    projects = [Project(code, [*own, *spares], found) for code in own or codes]
    imported = {
        code for project in projects for code in project.used if code not in project.answering
    }

    def promise(project: Project) -> tuple[bool, int, int, int, bool, bool]:
        code, name = project.main, PurePosixPath(project.main.file).name
        borrowed = code.borrowed & found.exercises.keys()
        written = answers_in(code, found).keys()
        return (
            not code.file.endswith(lessons),
            len(borrowed | project.answers.keys()),
            len(borrowed | written),
            len(written),
            code not in imported and "test" not in name,
            found.name.lower() in name.lower(),
        )

    best = max(projects, key=promise)

    def is_rival(project: Project) -> bool:
        code = project.main
        if code in best.used or code.statements == best.main.statements:
            return False
        lacks_a_script = not best.answers.keys() >= {*script_parts(found)}
        return bool(answers_in(code, found)) or lacks_a_script or promise(project) == promise(best)

    return best, [project for project in projects if own and is_rival(project)]


def _is_handout(code: CodeFile, found: ExerciseSet) -> bool:
    """A script of nothing but imports, such as a package's `__init__.py`, is theirs."""
    only_imports = bool(code.imports) and not code.statements and code.path.endswith(".py")
    return not only_imports and origin([code], found) == "handout"


@cache
def _published(folder: Path, set: str) -> set[str]:
    paths = [folder / f"{set}.ipynb", folder / f"{set}.py"]
    files = [read_cells(path.read_bytes(), path.name) for path in paths if path.is_file()]
    return CodeFile(set, set, [cell for cells in files for cell in cells]).statements


@cache
def _untouched(found: ExerciseSet) -> set[str]:
    sources = [given_code(found), *(each.stub for each in found.exercises.values())]
    return CodeFile(found.name, found.name, [Cell(0, source) for source in sources]).statements
