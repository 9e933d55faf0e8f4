"""`check_file()`: the grader's marks for one submission, from a confined process."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from cogito_edu.course.marks import DEFAULT_SEED, DEFAULT_SET, Cell, Finding, Marks, PartMark
from cogito_edu.course.sets import exercise_set
from cogito_edu.files import typed_path
from cogito_edu.grading.child import Child, ChildFault
from cogito_edu.grading.formats.code import Unreadable, check_size, read_cells

GRADER_FAULT = "grader-fault"

_ATTEMPTS = 3
# The machine can bring these about too, so they count only when they come again.
_UNSURE_HALTS = {"blocked", "crashed-python"}


def check_file(
    path: str | PathLike[str], set: str = DEFAULT_SET, seed: int = DEFAULT_SEED
) -> Marks:
    """Mark a saved notebook or script exactly as `grade` would, in a fresh process."""
    file = typed_path(path)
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
    """The marks, tried for again while the machine may have had a hand in them."""
    exercises = exercise_set(set)
    seen, cause = [], "It gave other marks each time."
    for _ in range(_ATTEMPTS):
        try:
            with Child() as child:
                marks = exercises.mark(cells, child, seed)
        except ChildFault as fault:
            cause = str(fault)
            continue
        scores = [part.score for part in marks.parts]
        if not child.halts & _UNSURE_HALTS or scores in seen:
            return marks
        seen.append(scores)
    return grader_fault(set, cause)


def grader_fault(set: str, cause: str) -> Marks:
    message = f"The grader failed, through no fault of this work, which is not yet marked. {cause}"
    return replace(unmarked(set), findings=(Finding(GRADER_FAULT, message, "doubt"),))


def is_marked(marks: Marks) -> bool:
    """Whether the code was tried at all."""
    return marks.readable and all(finding.code != GRADER_FAULT for finding in marks.findings)


def unreadable(set: str, code: str, message: str) -> Marks:
    return replace(unmarked(set), findings=(Finding(code, message),), readable=False)


def unmarked(set: str) -> Marks:
    points = exercise_set(set).points
    return Marks(set, tuple(PartMark(part, 0, most) for part, most in points.items()))
