"""Choosing a student's main file, and recognising the handout and the published solution."""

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


def origin(code_files: Sequence[CodeFile], assignment: ExerciseSet) -> str:
    """Whether the code is only the `"handout"`, holds the whole `"solution"`, or neither (`""`)."""
    statements = {statement for code in code_files for statement in code.statements}
    handouts = (_published_statements(materials.EXERCISES, each) for each in bundled_sets())
    if any(statements <= handout for handout in handouts):
        return "handout"
    if not assignment.is_bundled:
        return "handout" if statements <= _starter_statements(assignment) else ""
    solution = _published_statements(materials.SOLUTIONS, assignment.name)
    return "solution" if solution and solution <= statements else ""


def choose(
    code_files: Sequence[CodeFile],
    assignment: ExerciseSet,
    chosen: str = "",
    superseded: Sequence[CodeFile] = (),
) -> tuple[Project, list[Project]]:
    """The project to mark, and its rivals: the other files that may hold the answer.

    Its main file is the `chosen` one, or else the likeliest, and among equals the first. A
    `superseded` upload is never a main file or a rival, but may add parts to one.
    """
    # A student who zips the whole working folder hands in the lessons and untouched sets too.
    lessons = tuple(PurePosixPath(page).name for page in materials.pages() if "notebooks/" in page)
    given = [
        code for code in code_files if code.file.endswith(lessons) or _is_handout(code, assignment)
    ]
    own = [code for code in code_files if code not in given]
    if chosen:
        return Project(next(c for c in code_files if c.file == chosen), own, assignment), []
    projects = [Project(code, [*own, *superseded], assignment) for code in own or code_files]
    imported = {
        code for project in projects for code in project.used if code not in project.answering
    }

    def rank(project: Project) -> tuple[bool, int, int, int, bool, bool]:
        """A sort key: not being a lesson, then the parts answered, then a likely name."""
        code, name = project.main, PurePosixPath(project.main.file).name
        imported_parts = code.imported_names & assignment.exercises.keys()
        written = answers_in(code, assignment).keys()
        return (
            not code.file.endswith(lessons),
            len(imported_parts | project.answers.keys()),
            len(imported_parts | written),
            len(written),
            code not in imported and "test" not in name,
            assignment.name.lower() in name.lower(),
        )

    best = max(projects, key=rank)

    def is_rival(project: Project) -> bool:
        code = project.main
        if code in best.used or code.statements == best.main.statements:
            return False
        lacks_a_script = not best.answers.keys() >= {*script_parts(assignment)}
        return bool(answers_in(code, assignment)) or lacks_a_script or rank(project) == rank(best)

    return best, [project for project in projects if own and is_rival(project)]


def _is_handout(code: CodeFile, assignment: ExerciseSet) -> bool:
    """Whether the student added nothing to a file. A script of only imports is their own."""
    only_imports = bool(code.imports) and not code.statements and code.path.endswith(".py")
    return not only_imports and origin([code], assignment) == "handout"


@cache
def _published_statements(folder: Path, set: str) -> set[str]:
    paths = [folder / f"{set}.ipynb", folder / f"{set}.py"]
    files = [read_cells(path.read_bytes(), path.name) for path in paths if path.is_file()]
    return CodeFile(set, set, [cell for cells in files for cell in cells]).statements


@cache
def _starter_statements(assignment: ExerciseSet) -> set[str]:
    sources = [given_code(assignment), *(each.stub for each in assignment.exercises.values())]
    return CodeFile("", "", [Cell(0, source) for source in sources]).statements
