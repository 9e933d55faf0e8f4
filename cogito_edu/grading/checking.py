"""`check_file()`: the grader's marks for one submission, from a confined process."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from cogito_edu.files import typed_path
from cogito_edu.grading.choosing import Code, with_helpers
from cogito_edu.grading.formats.code import Unreadable, check_size, read_cells
from cogito_edu.grading.own_notebook import defines, own_notebook, unsaved
from cogito_edu.marking.engine import mark
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import DEFAULT_SEED, Marks
from cogito_edu.marking.sets import SetName, exercise_set
from cogito_edu.marking.vetting import vetted_set
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from cogito_edu.words import listed

GRADER_FAULT = "grader-fault"

_NOT_FOUND = (
    "No saved file of this notebook was found, as on Colab. Run `check()` for your marks, and hand "
    "in the notebook as an `.ipynb` file, from the File menu's Download."
)
_ATTEMPTS = 3
# The machine can bring these about too, so they count only when they come again.
_UNSURE_HALTS = {"blocked", "crashed-python"}


def check_file(
    path: str | PathLike[str] | None = None, set: SetName | None = None, seed: int = DEFAULT_SEED
) -> Marks:
    """Mark a saved notebook or script exactly as `grade` would. With no path, this notebook."""
    found = vetted_set(set, seed)
    history, parts = sys._getframe(1).f_globals.get("_ih", ()), list(found.exercises)
    own = own_notebook(history, parts) if history and parts else None
    # Notebooks from version 0.1 name themselves, and go on doing so when copied or renamed.
    is_itself = path is None or (own and path == f"{found.name}.ipynb" and defines(own, parts))
    if not (file := own if is_itself else typed_path(path or "")):
        return unreadable(found.place, "no-file", _NOT_FOUND)
    if not file.is_file():
        message = f"There is no file `{path or file}`. Is it saved under that name?"
        return unreadable(found.place, "no-file", message)
    try:
        check_size(file.stat().st_size, file.name)
        cells = read_cells(file.read_bytes(), file.name)
    except Unreadable as error:
        return unreadable(found.place, error.code, str(error))
    marks = mark_cells(with_helpers(Code.of(file.name, cells), _beside(file)), found.place, seed)
    notes = []
    if own and file.suffix == ".ipynb" and not file.samefile(own):
        message = f"This notebook is `{own.name}`. To mark it, leave the file's name out."
        notes.append(Finding("another-file", message, "remark"))
    elif own and file.samefile(own) and (changed := unsaved(cells, history, parts)):
        names = listed([f"`{name}`" for name in changed])
        message = f"The saved file differs from what you last ran, in {names}. Run that, and save."
        notes.append(Finding("not-saved", message, "remark"))
    return replace(marks, findings=(*notes, *marks.findings), file=file.name * bool(history))


def _beside(file: Path) -> Callable[[str], Code | None]:
    def module(name: str) -> Code | None:
        with suppress(OSError, Unreadable):
            path = file.with_name(f"{name}.py")
            return Code.of(path.name, read_cells(path.read_bytes(), path.name))
        return None

    return module


def mark_cells(cells: Sequence[Cell], set: SetName, seed: int) -> Marks:
    """The marks, tried for again while the machine may have had a hand in them."""
    found = exercise_set(set)
    if not _can_confine():
        return mark(found, cells, StudentSession(), seed)
    from cogito_edu.grading.child import Child, ChildFault

    seen, cause = [], "It gave other marks each time."
    for _ in range(_ATTEMPTS):
        try:
            with Child(found.folder) as child:
                marks = mark(found, cells, child, seed)
        except ChildFault as fault:
            cause = str(fault)
            continue
        scores = [part.score for part in marks.parts]
        if not child.halts & _UNSURE_HALTS or scores in seen:
            return marks
        seen.append(scores)
    return grader_fault(set, cause)


def _can_confine() -> bool:
    """A browser's Python has neither threads nor processes. The browser itself confines it."""
    try:
        threading.Thread().start()
    except RuntimeError:
        return False
    return True


def grader_fault(set: SetName, cause: str) -> Marks:
    message = f"The grader failed, through no fault of this work, which is not yet marked. {cause}"
    return replace(unmarked(set), findings=(Finding(GRADER_FAULT, message, "doubt"),))


def is_marked(marks: Marks) -> bool:
    """Whether the code was tried at all."""
    return marks.readable and all(finding.code != GRADER_FAULT for finding in marks.findings)


def unreadable(set: SetName, code: str, message: str) -> Marks:
    return replace(unmarked(set), findings=(Finding(code, message),), readable=False)


def unmarked(set: SetName) -> Marks:
    found = exercise_set(set)
    return Marks(found.name, tuple(PartMark(part, 0, most) for part, most in found.points.items()))
