"""`check_file()`: the grader's marks for one submission, from a confined process."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path, PureWindowsPath

from cogito_edu import materials
from cogito_edu.confinement.choice import best_confinement
from cogito_edu.files import typed_path
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.marks import DEFAULT_SEED, Marks
from cogito_edu.marking.sets import ExerciseSet, SetName
from cogito_edu.marking.validated_sets import validated_set
from cogito_edu.submission.code_file import CodeFile
from cogito_edu.submission.confined import can_confine, mark_cells, unreadable
from cogito_edu.submission.own_notebook import own_notebook, unsaved
from cogito_edu.submission.project import (
    MAX_DATA_BYTES,
    MAX_DATA_FILES,
    Project,
    name_the_only_script,
    script_parts,
)
from cogito_edu.submission.reading import Unreadable, check_size
from cogito_edu.words import listed

_NOT_FOUND = (
    "No saved file of this notebook was found, as on Colab. Run `check()` for your marks, and hand "
    "in the notebook as an `.ipynb` file, from the File menu's Download."
)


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
    assignment = validated_set(set, seed)
    history, parts = sys._getframe(1).f_globals.get("_ih", ()), list(assignment.exercises)
    own = own_notebook(history, parts) if history and parts else None
    if not (file := own if path is None else typed_path(path)):
        return unreadable(assignment.place, "no-file", _NOT_FOUND)
    if not file.is_file():
        message = f"There is no file `{path or file}`. Is it saved under that name?"
        return unreadable(assignment.place, "no-file", message)
    try:
        check_size(file.stat().st_size, file.name)
        code = CodeFile.read(file.name, file.read_bytes())
    except Unreadable as error:
        return unreadable(assignment.place, error.code, str(error))
    name_the_only_script([code], assignment)
    code_files, data = _files_used_by(code, file.parent.resolve(), assignment)
    project = Project(code, code_files, assignment)
    confinement = best_confinement(unconfined) if can_confine() else None
    marks = mark_cells(project.cells, assignment.place, seed, project.files(data), confinement)
    notes = []
    if own and file.suffix == ".ipynb" and not file.samefile(own):
        message = f"This notebook is `{own.name}`. To mark it, leave the file's name out."
        notes.append(Finding("another-file", message, "remark"))
    elif own and file.samefile(own) and (changed := unsaved(code.cells, history, parts)):
        names = listed([f"`{name}`" for name in changed])
        message = f"The saved file differs from what you last ran, in {names}. Run that, and save."
        notes.append(Finding("not-saved", message, "remark"))
    return replace(marks, findings=(*notes, *marks.findings), file=file.name if history else "")


def _files_used_by(
    main: CodeFile, folder: Path, assignment: ExerciseSet
) -> tuple[list[CodeFile], dict[str, bytes]]:
    """The code and data in `folder` that `main` names, itself or through other code.

    The folder's other files may be anybody's, so they are left out.
    """
    code_files, data, bytes_left = [main], dict[str, bytes](), MAX_DATA_BYTES
    scripts = [f"{part}.py" for part in script_parts(assignment)]
    for code in code_files:  # which grows
        for name in _files_inside(folder, code, [*scripts, *sorted(code.named_paths)]):
            with suppress(OSError, Unreadable):
                size = (folder / name).stat().st_size
                is_new = name not in data and name not in (main.file, main.path)
                fits = size <= bytes_left and len(data) < MAX_DATA_FILES
                if is_new and fits and not _holds_solutions(folder / name, assignment):
                    data[name], bytes_left = (folder / name).read_bytes(), bytes_left - size
                    if name.endswith((".py", ".ipynb")):
                        code_files.append(CodeFile.read(name, data[name]))
    return code_files, data


def _files_inside(folder: Path, code: CodeFile, paths: Sequence[str]) -> Iterator[str]:
    """The paths that name a file in `folder`, starting from there or from the code's folder."""
    # On Windows, only looking at `//host/share` would already sign in to that host.
    relative = (path for path in paths if not PureWindowsPath(path).anchor)
    for path in (start / path for path in relative for start in (folder, folder / code.folder)):
        if os.path.isfile(path) and (real := path.resolve()).is_relative_to(folder):
            name = real.relative_to(folder)
            if not any(part.startswith(".") for part in name.parts):
                yield name.as_posix()


def _holds_solutions(path: Path, assignment: ExerciseSet) -> bool:
    secrets = [materials.SOLUTIONS, materials.PACKAGE]
    if assignment.folder:
        secrets += [assignment.folder / name for name in assignment.settings.exercises]
    return any(path.is_relative_to(secret.resolve()) for secret in secrets)
