"""`check_file()`: the grader's marks for one submission, from a confined process."""

import os
import re
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from cogito_edu import materials
from cogito_edu.files import typed_path
from cogito_edu.grading.code_file import CodeFile
from cogito_edu.grading.confinement.choice import Confinement, best_confinement
from cogito_edu.grading.formats.code import Unreadable, check_size
from cogito_edu.grading.own_notebook import own_notebook, unsaved
from cogito_edu.grading.project import (
    MAX_DATA_BYTES,
    MAX_DATA_FILES,
    Project,
    name_the_only_script,
    script_parts,
)
from cogito_edu.marking.engine import mark
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import DEFAULT_SEED, Marks
from cogito_edu.marking.sets import ExerciseSet, SetName, exercise_set
from cogito_edu.marking.validated_sets import validated_set
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from cogito_edu.words import listed

if TYPE_CHECKING:  # a browser's Python lacks psutil
    from cogito_edu.grading.child import Child

GRADER_FAULT = "grader-fault"
SANDBOX_LACKS = "sandbox-lacks"
NOT_INSTALLED = "not-installed"

_NOT_FOUND = (
    "No saved file of this notebook was found, as on Colab. Run `check()` for your marks, and hand "
    "in the notebook as an `.ipynb` file, from the File menu's Download."
)
_LACKING = (
    "These marks may be too low: the code met `{}` in the sandbox, which has only Python's "
    "standard library, no threads and a small stack. To mark it with all that is installed, use "
    "Linux; or read it first, and then add `--unconfined`."
)
_NO_MODULE = re.compile(r"No module named '([\w.]+)'")
_ATTEMPTS = 3
# The machine can bring these about too, so they count only when they come again.
_UNSURE_HALTS = {"blocked", "crashed-python"}


def check_file(
    path: str | PathLike[str] | None = None,
    set: SetName | None = None,
    seed: int = DEFAULT_SEED,
    *,
    unconfined: bool = False,
) -> Marks:
    """Mark a saved notebook or script exactly as `grade` would. With no path, this notebook.

    The files beside it that its code names go with it. `unconfined` does without the sandbox.
    """
    found = validated_set(set, seed)
    history, parts = sys._getframe(1).f_globals.get("_ih", ()), list(found.exercises)
    own = own_notebook(history, parts) if history and parts else None
    if not (file := own if path is None else typed_path(path)):
        return unreadable(found.place, "no-file", _NOT_FOUND)
    if not file.is_file():
        message = f"There is no file `{path or file}`. Is it saved under that name?"
        return unreadable(found.place, "no-file", message)
    try:
        check_size(file.stat().st_size, file.name)
        code = CodeFile.read(file.name, file.read_bytes())
    except Unreadable as error:
        return unreadable(found.place, error.code, str(error))
    name_the_only_script([code], found)
    codes, data = _named_by(code, file.parent.resolve(), found)
    project = Project(code, codes, found)
    confinement = best_confinement(unconfined) if _can_confine() else None
    marks = mark_cells(project.cells, found.place, seed, project.files(data), confinement)
    notes = []
    if own and file.suffix == ".ipynb" and not file.samefile(own):
        message = f"This notebook is `{own.name}`. To mark it, leave the file's name out."
        notes.append(Finding("another-file", message, "remark"))
    elif own and file.samefile(own) and (changed := unsaved(code.cells, history, parts)):
        names = listed([f"`{name}`" for name in changed])
        message = f"The saved file differs from what you last ran, in {names}. Run that, and save."
        notes.append(Finding("not-saved", message, "remark"))
    return replace(marks, findings=(*notes, *marks.findings), file=file.name if history else "")


def _named_by(
    main: CodeFile, folder: Path, found: ExerciseSet
) -> tuple[list[CodeFile], dict[str, bytes]]:
    """The code and data in `folder` that `main` leads to. The rest may be anybody's."""
    codes, data, room = [main], dict[str, bytes](), MAX_DATA_BYTES
    scripts = [f"{part}.py" for part in script_parts(found)]
    for code in codes:  # which grows
        for name in _within(folder, code, [*scripts, *sorted(code.named_paths)]):
            with suppress(OSError, Unreadable):
                size = (folder / name).stat().st_size
                is_new = name not in data and name not in (main.file, main.path)
                fits = size <= room and len(data) < MAX_DATA_FILES
                if is_new and fits and not _holds_answers(folder / name, found):
                    data[name], room = (folder / name).read_bytes(), room - size
                    if name.endswith((".py", ".ipynb")):
                        codes.append(CodeFile.read(name, data[name]))
    return codes, data


def _within(folder: Path, code: CodeFile, paths: Sequence[str]) -> Iterator[str]:
    """Those of the paths that lead to a file in `folder`, from there or from the code's own."""
    # On Windows, only looking at `//host/share` would already sign in to that host.
    relative = (path for path in paths if not PureWindowsPath(path).anchor)
    for path in (start / path for path in relative for start in (folder, folder / code.folder)):
        if os.path.isfile(path) and (real := path.resolve()).is_relative_to(folder):
            name = real.relative_to(folder)
            if not any(part.startswith(".") for part in name.parts):
                yield name.as_posix()


def _holds_answers(path: Path, found: ExerciseSet) -> bool:
    own = [found.folder / name for name in found.settings.exercises] if found.folder else []
    secrets = [*own, materials.SOLUTIONS, materials.PACKAGE]
    return any(path.is_relative_to(secret.resolve()) for secret in secrets)


def mark_cells(
    cells: Sequence[Cell],
    set: SetName,
    seed: int,
    files: Mapping[str, bytes] | None = None,
    confinement: Confinement | None = None,
    hidden: Path | None = None,
) -> Marks:
    """The marks, tried for again while the machine may have had a hand in them.

    The last three arguments are a `Child`'s. By default the set's folder is `hidden`.
    """
    found = exercise_set(set)
    if not _can_confine():
        return mark(found, cells, StudentSession(), seed)
    from cogito_edu.grading.child import Child, ChildFault

    seen, cause = [], "It gave other marks each time."
    for _ in range(_ATTEMPTS):
        try:
            with Child(hidden or found.folder, files, confinement) as child:
                marks = mark(found, cells, child, seed)
        except ChildFault as fault:
            cause = str(fault)
            continue
        marks = _allowing_for_the_machine(marks, child, set)
        scores = [part.score for part in marks.parts]
        if not (child.halts & _UNSURE_HALTS and holds_on_any_machine(marks)) or scores in seen:
            return marks
        seen.append(scores)
    return grader_fault(set, cause)


def _allowing_for_the_machine(marks: Marks, child: "Child", set: SetName) -> Marks:
    """If the machine may have cost any points, the marks gain a doubt or do not count."""
    wrong = [part for part in marks.parts if not (part.is_right or part.awaits_person)]
    ran_out = any(finding.code == "out-of-memory" for finding in marks.all_findings)
    if not wrong:
        return marks
    if shortage := child.shortage(of_memory_too=ran_out):
        return grader_fault(set, shortage)
    if child.lacks:
        error = child.lacks[0].replace("`", "'")
        doubt = Finding(SANDBOX_LACKS, _LACKING.format(error), "doubt")
    elif module := _NO_MODULE.search(" ".join(f.message for p in wrong for f in p.findings)):
        text = f"No module `{module[1]}` was found. If answers may use it, install it."
        doubt = Finding(NOT_INSTALLED, text, "doubt")
    else:
        return marks
    return replace(marks, findings=(doubt, *marks.findings))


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


def holds_on_any_machine(marks: Marks) -> bool:
    """Whether the marks may be cached. A library that was missing can be installed tomorrow."""
    codes = {finding.code for finding in marks.findings}
    return is_marked(marks) and codes.isdisjoint({SANDBOX_LACKS, NOT_INSTALLED})


def unreadable(set: SetName, code: str, message: str) -> Marks:
    return replace(unmarked(set), findings=(Finding(code, message),), readable=False)


def unmarked(set: SetName) -> Marks:
    found = exercise_set(set)
    return Marks(found.name, tuple(PartMark(part, 0, most) for part, most in found.points.items()))
