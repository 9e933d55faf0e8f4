"""The program that runs on Gradescope. Its arguments are SET SUBMISSION RESULTS."""

import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from cogito_edu.confinement.choice import Confinement, best_confinement, may_be_unconfined
from cogito_edu.confinement.paths import PACKAGE, STUDENTS_SIDE
from cogito_edu.files import write_atomically
from cogito_edu.grading.child import not_enforced, required_confinement
from cogito_edu.grading.formats.archives import MAX_STUDENT_BYTES, Unpacker, walk
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.one_student import Job, Marked, mark_files, refused
from cogito_edu.grading.submissions import Submission, unpack
from cogito_edu.marking.feedback import as_text
from cogito_edu.marking.findings import PartMark
from cogito_edu.marking.handout_format import SUFFIX
from cogito_edu.marking.marks import DEFAULT_SEED
from cogito_edu.marking.sets import exercise_set
from cogito_edu.submission.reading import Unreadable
from cogito_edu.words import listed


def mark_upload(folder: Path, set: str, confinement: Confinement | None = None) -> Marked:
    """Mark the answer among the files that one student uploaded."""
    with Unpacker(MAX_STUDENT_BYTES) as unpacker, tempfile.TemporaryDirectory() as cache:
        try:
            entries = walk(folder, lambda path: (path / "pyvenv.cfg").exists())
        except Unreadable as refusal:
            return refused(set, "", refusal)
        submission = Submission(Label("", ""), tuple(entries), (), ())
        files = unpack(submission, unpacker, exercise_set(set).name)
        return mark_files(Job(files, set, DEFAULT_SEED, Path(cache), confinement=confinement))


def results(marked: Marked, seconds: float, on_the_handout: Marked | None = None) -> dict[str, Any]:
    """The marks in the form of Gradescope's `results.json`.

    With `on_the_handout`, that is all that students see until the marks are published. Gradescope
    keeps the total from them for as long as any test is hidden.
    """
    marks = marked.marks
    tests = [_test(number, part) for number, part in enumerate(marks.parts, 1)]
    notes = _notes(on_the_handout or marked)
    if on_the_handout:
        notes.append("These are the handout's cases. Your mark comes from more, and may be lower.")
        about_the_file = {"name": "On all the cases", "output": "\n".join(_notes(marked))}
        tests = [test | {"visibility": "after_published"} for test in (about_the_file, *tests)]
        tests += map(_shown_at_once, on_the_handout.marks.parts)
    return {
        "score": marks.score,
        "execution_time": round(seconds),
        "output": "\n".join(notes),
        # Left to itself, Gradescope would show a student's text as HTML.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"format": 1, "set": marks.set, "status": marks.status},
        "tests": tests,
    }


def _notes(marked: Marked) -> list[str]:
    marks = marked.marks
    notes = [f"Marked `{marked.file}`."] if marks.readable else []
    if marks.findings:
        notes.append(as_text(marks.findings))
    if waiting := [f"`{part.id}`" for part in marks.parts if part.awaits_person]:
        notes.append(f"A person will add the marks for {listed(waiting)}.")
    if marks.readable and marks.doubts:
        notes.append("This mark is not final: please ask your instructor to look at it.")
    return notes


def _test(number: int, part: PartMark) -> dict[str, Any]:
    return _shown_at_once(part) | {
        "number": str(number),
        "name": part.id,
        "score": part.score,
        "max_score": part.max_score,
        "extra_data": {"findings": [finding.code for finding in part.findings]},
    }


def _shown_at_once(part: PartMark) -> dict[str, Any]:
    """The part's result as a Gradescope test that carries no points."""
    return {
        "name": f"{part.id}, on the handout's cases",
        "status": "passed" if part.is_right else "failed",
        "output": as_text((), [part]),
        "output_format": "text",
    }


def _confinement(source: Path) -> Confinement:
    """The confinement to use. Without Landlock, root locks the secrets from the user `nobody`."""
    is_root = sys.platform == "linux" and os.geteuid() == 0
    if not is_root or may_be_unconfined() or best_confinement() is Confinement.LINUX:
        return required_confinement(unconfined=False)
    secrets = [path for path in source.iterdir() if path.name not in ("venv", PACKAGE.name)]
    secrets += [path for path in PACKAGE.iterdir() if path.name not in STUDENTS_SIDE]
    # Gradescope's metadata holds the hidden results of the student's earlier uploads.
    secrets += [source.parent / name for name in ("results", "submission_metadata.json")]
    for path in secrets:
        with suppress(FileNotFoundError):
            path.chmod(0o700)
    return Confinement.OTHER_USER


def main(set: str, submission: str, destination: str) -> None:
    start, upload = time.monotonic(), Path(submission).resolve()
    confinement = _confinement(PACKAGE.parent)
    print(f"Confined by {confinement.value}.", *not_enforced(confinement), sep="\n")  # for staff
    # The handout's go first, so that nothing which the code saw of the others can reach them.
    handout = f"{set}{SUFFIX}"
    shown = mark_upload(upload, handout, confinement) if os.path.exists(handout) else None
    marked = mark_upload(upload, set, confinement)
    write_atomically(
        Path(destination), json.dumps(results(marked, time.monotonic() - start, shown))
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
