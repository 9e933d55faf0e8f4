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

if TYPE_CHECKING:  # a browser's Python lacks psutil
    from cogito_edu.confinement.child import Child

GRADER_FAULT = "grader-fault"
SANDBOX_LACKS = "sandbox-lacks"
NOT_INSTALLED = "not-installed"

_LACKING = (
    "These marks may be too low: the code met `{}` in the sandbox, which has only Python's "
    "standard library, no threads and a small stack. To mark it with all that is installed, use "
    "Linux; or read it first, and then add `--unconfined`."
)
_NO_MODULE = re.compile(r"No module named '([\w.]+)'")
_ATTEMPTS = 3
# The machine can bring these about too, so they count only when they come again.
_UNSURE_HALTS = {"blocked", "crashed-python"}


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
    if not can_confine():
        return mark(found, cells, StudentSession(), seed)
    from cogito_edu.confinement.child import Child
    from cogito_edu.confinement.faults import ChildFault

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


def can_confine() -> bool:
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
