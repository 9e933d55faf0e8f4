"""What runs on Gradescope, with the arguments SET SUBMISSION RESULTS."""

import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from cogito_edu.files import write_atomically
from cogito_edu.grading.child import not_enforced
from cogito_edu.grading.formats.archives import MAX_STUDENT_BYTES, Unpacker, walk
from cogito_edu.grading.formats.code import Unreadable
from cogito_edu.grading.marking import Job, Marked, mark_files, refused
from cogito_edu.grading.sites.labels import Label
from cogito_edu.grading.submissions import Submission, unpack
from cogito_edu.marking.feedback import as_text
from cogito_edu.marking.findings import PartMark
from cogito_edu.marking.marks import DEFAULT_SEED, Marks
from cogito_edu.words import listed


def mark_upload(folder: Path, set: str) -> Marked:
    """Mark the answer among the files that one student uploaded."""
    with closing(Unpacker(MAX_STUDENT_BYTES)) as unpacker, tempfile.TemporaryDirectory() as cache:
        try:
            entries = walk(folder, lambda path: (path / "pyvenv.cfg").exists())
        except Unreadable as refusal:
            return refused(set, "", refusal)
        files, data, names, _ = unpack(
            Submission(Label("", ""), tuple(entries), (), ()), unpacker, Path(set).name
        )
        return mark_files(Job(files, set, DEFAULT_SEED, Path(cache), data=data, names=names))


def results(marked: Marked, seconds: float) -> dict[str, Any]:
    """The marks in the form of Gradescope's `results.json`."""
    marks = marked.marks
    notes = [f"Marked `{marked.file}`."] if marks.readable else []
    if marks.findings:
        notes.append(as_text(marks.findings))
    if waiting := [f"`{part.id}`" for part in marks.parts if part.awaits_person]:
        notes.append(f"A person will add the marks for {listed(waiting)}.")
    if marks.readable and marks.doubts:
        notes.append("This mark is not final: please ask your instructor to look at it.")
    return {
        "score": marks.score,
        "execution_time": round(seconds),
        "output": "\n".join(notes),
        # Left to itself, Gradescope would show a student's text as HTML.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"format": 1, "set": marks.set, "status": marks.status},
        "tests": [_test(number, part, marks) for number, part in enumerate(marks.parts, 1)],
    }


def _test(number: int, part: PartMark, marks: Marks) -> dict[str, Any]:
    return {
        "number": str(number),
        "name": part.id,
        "score": part.score,
        "max_score": part.max_score,
        "status": "passed" if part.is_right else "failed",
        "output": as_text((), [part]),
        "output_format": "text",
        "extra_data": {"findings": [finding.code for finding in part.findings]},
    }


def main(set: str, submission: str, destination: str) -> None:
    start = time.monotonic()
    for sentence in not_enforced():
        print(sentence)  # Gradescope shows this to the instructor alone
    marked = mark_upload(Path(submission).resolve(), set)
    write_atomically(Path(destination), json.dumps(results(marked, time.monotonic() - start)))


if __name__ == "__main__":
    main(*sys.argv[1:])
