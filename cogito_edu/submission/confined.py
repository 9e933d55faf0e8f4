"""Marking a submission's cells in a confined child, so that the machine's faults cost no marks."""

import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cogito_edu.confinement.choice import Confinement
from cogito_edu.marking.engine import mark
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import Marks
from cogito_edu.marking.sets import SetName, exercise_set
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from cogito_edu.words import quotable

if TYPE_CHECKING:  # a browser's Python lacks psutil
    from cogito_edu.confinement.child import Child

GRADER_FAULT = "grader-fault"
SANDBOX_LACKS = "sandbox-lacks"
NOT_INSTALLED = "not-installed"

_SANDBOX_ADVICE = (
    "These marks may be too low: the code met `{}` in the sandbox, which has only Python's "
    "standard library, no threads and a small stack. To mark it with all that is installed, use "
    "Linux; or read it first, and then add `--unconfined`."
)
_NO_MODULE = re.compile(r"No module named '([\w.]+)'")
_ATTEMPTS = 3  # so that two can agree, though the machine spoilt one
# The machine can bring these about too, so they count only when they come again.
_FLAKY_HALTS = {"blocked", "crashed-python"}


def mark_cells(
    cells: Sequence[Cell],
    set: SetName,
    seed: int,
    files: Mapping[str, bytes] | None = None,
    confinement: Confinement | None = None,
    hidden: Path | None = None,
) -> Marks:
    """Mark the cells, and try again if a fault of the machine may have changed the marks.

    The last three arguments are a `Child`'s. By default the set's folder is `hidden`.
    """
    assignment = exercise_set(set)
    if not can_confine():
        return mark(assignment, cells, StudentSession(), seed)
    from cogito_edu.confinement.child import Child
    from cogito_edu.confinement.faults import ChildFault

    seen, cause = [], "It gave other marks each time."
    for _ in range(_ATTEMPTS):
        try:
            with Child(hidden or assignment.folder, files, confinement) as child:
                marks = mark(assignment, cells, child, seed)
        except ChildFault as fault:
            cause = str(fault)
            continue
        marks = _with_machine_faults(marks, child, set)
        scores = [part.score for part in marks.parts]
        if not (child.halts & _FLAKY_HALTS and is_cacheable(marks)) or scores in seen:
            return marks
        seen.append(scores)
    return grader_fault(set, cause)


def _with_machine_faults(marks: Marks, child: "Child", set: SetName) -> Marks:
    """The marks with a doubt, or else a grader's fault, if the machine may have cost points."""
    wrong = [part for part in marks.parts if not (part.is_right or part.awaits_person)]
    ran_out = any(finding.code == "out-of-memory" for finding in marks.all_findings)
    if not wrong:
        return marks
    if shortage := child.shortage(of_memory_too=ran_out):
        return grader_fault(set, shortage)
    if child.lacks:
        error = quotable(child.lacks[0])
        doubt = Finding(SANDBOX_LACKS, _SANDBOX_ADVICE.format(error), "doubt")
    elif module := _NO_MODULE.search(" ".join(f.message for p in wrong for f in p.findings)):
        text = f"No module `{module[1]}` was found. If answers may use it, install it."
        doubt = Finding(NOT_INSTALLED, text, "doubt")
    else:
        return marks
    return replace(marks, findings=(doubt, *marks.findings))


def can_confine() -> bool:
    """Whether a child can be started. In a browser none can, and the browser confines the code."""
    try:
        threading.Thread().start()
    except RuntimeError:
        return False
    return True


def grader_fault(set: SetName, cause: str) -> Marks:
    message = f"The grader failed, through no fault of this work, which is not yet marked. {cause}"
    return _no_points(set, Finding(GRADER_FAULT, message, "doubt"))


def is_marked(marks: Marks) -> bool:
    """Whether the code was tried at all."""
    return marks.readable and all(finding.code != GRADER_FAULT for finding in marks.findings)


def is_cacheable(marks: Marks) -> bool:
    """Whether the marks would be the same tomorrow, when a missing library may be installed."""
    codes = {finding.code for finding in marks.findings}
    return is_marked(marks) and codes.isdisjoint({SANDBOX_LACKS, NOT_INSTALLED})


def unreadable(set: SetName, code: str, message: str) -> Marks:
    return replace(_no_points(set, Finding(code, message)), readable=False)


def _no_points(set: SetName, reason: Finding) -> Marks:
    assignment = exercise_set(set)
    parts = tuple(PartMark(part, 0, most) for part, most in assignment.points.items())
    return Marks(assignment.name, parts, (reason,))
