"""One student's `Result`: a worker marks their files, and a copy of the work is kept."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cogito_edu.grading.formats.archives import MAX_STUDENT_BYTES, Entry, Unpacker
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.one_student import Job, Marked, mark_files, with_doubt
from cogito_edu.grading.records import overrides
from cogito_edu.grading.records.overrides import OverrideRow
from cogito_edu.grading.records.results import HandedIn, Result
from cogito_edu.grading.records.work import KeptFiles, ShownCell, Work, shortened
from cogito_edu.grading.shown_cells import shown_cells
from cogito_edu.grading.submissions import Submission, Unpacked, unpack
from cogito_edu.grading.workers import Workers
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.submission.confined import is_marked
from cogito_edu.submission.reading import Unreadable
from cogito_edu.words import first_few


class Outcome(NamedTuple):
    result: Result
    notice: str  # for the instructor; usually empty
    was_cached: bool


def mark_submission(
    submission: Submission,
    choice: OverrideRow | None,
    job: Job,
    workers: Workers,
    assignment: ExerciseSet,
    kept: KeptFiles,
) -> Outcome:
    """Unpack and mark one submission. `choice` is a sheet's row that names the file to mark."""
    with Unpacker(MAX_STUDENT_BYTES) as unpacker:
        handed_in, chosen, notice = _files_to_mark(submission, choice, unpacker, assignment.name)
        job = replace(job, handed_in=handed_in, chosen=chosen)
        marked = workers.mark(job) if handed_in.files else mark_files(job)
        path = dict(handed_in.files).get(marked.file)
        content = path.read_bytes() if marked.cells and isinstance(path, Path) else b""
    if submission.later and marked.marks.readable and not chosen:
        message = (
            f"The latest attempt, `{submission.later[0].name}`, holds no code, "
            "so the one before it was marked."
        )
        marked = replace(marked, marks=with_doubt(marked.marks, "earlier-attempt", message))
    return Outcome(_result(submission, marked, content, assignment, kept), notice, marked.cached)


def _files_to_mark(
    submission: Submission, choice: OverrideRow | None, unpacker: Unpacker, set: str
) -> tuple[Unpacked, str, str]:
    """The attempt to mark, the file in it that `choice` names, and a notice if one is needed."""
    attempt = latest = unpack(submission, unpacker, set)
    if not choice:
        return latest, "", ""
    about, notice = f"{choice.where} chooses `{choice.file}` for {submission.label.student}", ""
    if submission.earlier and not overrides.files_named(choice.file, dict(latest.files)):
        attempt = unpack(replace(submission, files=submission.earlier, earlier=()), unpacker, set)
        notice = f"{about}, which is not their latest attempt."
    if len(meant := overrides.files_named(choice.file, dict(attempt.files))) == 1:
        return attempt, meant[0], notice
    theirs = first_few(meant or list(dict(latest.files + attempt.files))) or "none"
    return latest, "", f"{about}. That is not used: name one of their files ({theirs})."


def _result(
    submission: Submission, marked: Marked, content: bytes, assignment: ExerciseSet, kept: KeptFiles
) -> Result:
    """Keep the student's work, and make their result. `content` is that of the marked file."""
    label = submission.label
    by_person = tuple(part for part in assignment.parts if part in assignment.settings.by_person)
    cells = shown_cells(marked.cells, content, list(assignment.parts), by_person, kept)
    handed_in = None
    # Canvas gets their file back with feedback in it, and a person may have to open one.
    if (label.lms == CANVAS or not cells) and (upload := submission.upload_holding(marked.file)):
        handed_in = HandedIn(upload.name, "" if upload.is_zip and cells else _copy(upload, kept))
    unreadable = handed_in.copy if handed_in and not cells else ""
    rivals = {
        file: shortened([ShownCell(*cell) for cell in own]) for file, own in marked.rivals.items()
    }
    work = Work(cells, assignment.points, marked.fingerprint, unreadable, rivals=rivals)
    shown = shortened(cells)
    used = (marked.file, *marked.used)
    return Result(
        student=label.student,
        name=label.name,
        file=marked.file,
        marks=marked.marks,
        late=label.late,
        site=label.lms,
        earlier_attempts=submission.unused(submission.earlier, used),
        other_files=submission.unused((*submission.later, *submission.files), used),
        fingerprint=marked.fingerprint,
        origin=marked.origin,
        is_marked=is_marked(marked.marks),
        work=kept.keep_work(work),
        cells=shown,
        shortened=shown != cells,
        handed_in=handed_in,
        by_person=by_person,
    )


def _copy(entry: Entry, kept: KeptFiles) -> str:
    with suppress(Unreadable):
        return kept.keep("file", entry.read())
    return ""
