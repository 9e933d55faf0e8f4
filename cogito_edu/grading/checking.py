"""`check_file()`: the grader's marks for one submission, from a confined process."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from cogito_edu.course.marks import DEFAULT_SEED, DEFAULT_SET, Cell, Finding, Marks, PartMark
from cogito_edu.course.sets import exercise_set
from cogito_edu.grading.child import Child
from cogito_edu.grading.formats.code import Unreadable, check_size, read_cells


def check_file(
    path: str | PathLike[str], set: str = DEFAULT_SET, seed: int = DEFAULT_SEED
) -> Marks:
    """Mark a saved notebook or script exactly as `grade` would, in a fresh process."""
    file = Path(path).expanduser()
    if not file.is_file():
        return unreadable(
            set, "no-file", f"There is no file `{path}`. Is it saved under that name?"
        )
    try:
        check_size(file.stat().st_size, file.name)
        cells = read_cells(file.read_bytes(), file.name)
    except Unreadable as error:
        return unreadable(set, error.code, str(error))
    return mark_cells(cells, set, seed)


def mark_cells(cells: Sequence[Cell], set: str, seed: int) -> Marks:
    exercises = exercise_set(set)
    with Child() as child:
        return exercises.mark(cells, child, seed)


def unreadable(set: str, code: str, message: str) -> Marks:
    return replace(unmarked(set), findings=(Finding(code, message),), readable=False)


def unmarked(set: str) -> Marks:
    points = exercise_set(set).points
    return Marks(set, tuple(PartMark(part, 0, most) for part, most in points.items()))
