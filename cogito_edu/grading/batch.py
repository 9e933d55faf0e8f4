"""Marking a whole class: from the course site's download to its gradebook."""

import os
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain

from tqdm.auto import tqdm

from cogito_edu import temporary
from cogito_edu.files import typed_path
from cogito_edu.grading.checking import is_marked
from cogito_edu.grading.child import not_enforced
from cogito_edu.grading.downloads import read_download
from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, MAX_STUDENT_BYTES, Unpacker
from cogito_edu.grading.marking import Job, Marked, mark_files, with_doubt
from cogito_edu.grading.own_files import OwnFiles
from cogito_edu.grading.reports import filling, overrides, pages
from cogito_edu.grading.reports.folder import ResultsFolder
from cogito_edu.grading.reports.results import Override, Result, Results, grades_csv, results_json
from cogito_edu.grading.sites import moodle
from cogito_edu.grading.sites.canvas import CANVAS
from cogito_edu.grading.sites.gradebook import read_gradebook
from cogito_edu.grading.sites.labels import Label
from cogito_edu.grading.sites.matching import RowMatch, match
from cogito_edu.grading.sites.names import likeness
from cogito_edu.grading.submissions import Submission, unpack
from cogito_edu.grading.workers import Workers, usable_cores
from cogito_edu.marking.marks import DEFAULT_SEED
from cogito_edu.marking.sets import SetName
from cogito_edu.marking.vetting import whole_set
from cogito_edu.words import first_few

__all__ = ["grade"]


def grade(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    set: SetName | None = None,
    jobs: int | None = None,
    seed: int = DEFAULT_SEED,
    gradebook: str | os.PathLike[str] | None = None,
    column: str | None = None,
    quiet: bool = False,
) -> Results:
    """Mark the submissions at `path` (a file, a folder or a zip) and write the reports to `out`.

    `jobs` submissions are marked at once, by default one for each core. `gradebook` is a sheet
    downloaded from the course site, and `column` the one to fill if it has several. `quiet`
    leaves out the progress bar and the warning about what this machine does not enforce.
    Code that was marked in `out` before is not marked again.
    """
    source, folder = typed_path(path), ResultsFolder(typed_path(out))
    found = whole_set(set, seed)
    points = found.points
    if jobs is not None and jobs < 1:
        raise ValueError(f"--jobs must be at least 1, not {jobs}.")
    if column is not None and gradebook is None:
        raise ValueError("--column names a column of the gradebook, so give --gradebook too.")
    sheet = None if gradebook is None else typed_path(gradebook)
    own_files = OwnFiles(source, folder.path, sheet)
    book = read_gradebook(sheet, column) if sheet else None
    unenforced = not_enforced()
    temporary.remove_abandoned()

    with ExitStack() as stack:
        stack.enter_context(temporary.tidying_up_when_ended())
        unpacker = stack.enter_context(closing(Unpacker(MAX_DOWNLOAD_BYTES)))
        people = book.people if book else ()
        submissions, ignored = read_download(source, unpacker, found.name, own_files, people)
        labels = [submission.label for submission in submissions]
        rows = match(book, labels) if book else {label.student: RowMatch() for label in labels}
        names = {label.student: _names(label, rows[label.student]) for label in labels}
        stack.enter_context(folder.claimed(found.name, names))
        settled, notices = overrides.read_overrides(folder.path, names, points, folder.former_ids)
        folder.refuse_inherited(settled)
        if unenforced and not quiet:
            print(*unenforced, sep="\n", file=sys.stderr)
        job = Job((), str(found.place), seed, folder.cache.resolve())
        marked = _mark_all(submissions, job, jobs or usable_cores(), quiet)

        each = [
            _result(submission, done, page, rows[s], settled.get(s, Override()))
            for s, submission, done, page in zip(
                names, submissions, marked, pages.page_names(labels), strict=True
            )
        ]
        notices += [*folder.stale_overrides(each), *overrides.adjustments_cut_short(each)]
        if ignored:
            notices.append(f"Left out, as no student's: {first_few(ignored)}.")
        reports, filled = {}, None
        if sheet and book:
            filled = folder.path / f"{sheet.stem}-filled{sheet.suffix}"
            reports[filled.name], remarks = filling.fill(book, each, rows)
            notices += remarks
        handed_in = {
            result.student: own
            for result, submission in zip(each, submissions, strict=True)
            if result.site == CANVAS and (own := submission.holding(result.file))
        }
        notices += pages.not_returned(each, handed_in)
        results = Results(found.name, seed, folder.path, tuple(each), tuple(notices), filled)
        reports |= {"results.json": results_json(results), "grades.csv": grades_csv(results)}
        feedback = pages.pages(results, handed_in, unenforced)
        notices += folder.publish(results, chain(reports.items(), feedback))
    notices += own_files.notices()
    return replace(results, notices=tuple(notices), unchanged=sum(done.cached for done in marked))


def _mark_all(submissions: Sequence[Submission], job: Job, jobs: int, quiet: bool) -> list[Marked]:
    workers, threads = Workers(), ThreadPoolExecutor(jobs)
    # tqdm's own lock can start a Python in the current folder, which may hold a student's json.py.
    tqdm.set_lock(threading.RLock())
    bar = tqdm(
        total=len(submissions), desc="Marking", unit="student", leave=False, disable=quiet or None
    )
    try:
        futures = [threads.submit(_mark, submission, job, workers) for submission in submissions]
        for future in as_completed(futures):
            future.result()
            bar.update()
        return [future.result() for future in futures]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
        threads.shutdown()
        bar.close()


def _mark(submission: Submission, job: Job, workers: Workers) -> Marked:
    with closing(Unpacker(MAX_STUDENT_BYTES)) as unpacker:
        job = replace(job, files=unpack(submission, unpacker, os.path.basename(job.set)))
        marked = workers.mark(job) if job.files else mark_files(job)
    if submission.later and marked.marks.readable:
        message = (
            f"The latest attempt, `{submission.later[0].name}`, holds no code, "
            "so the one before it was marked."
        )
        return replace(marked, marks=with_doubt(marked.marks, "earlier-attempt", message))
    return marked


def _names(label: Label, row: RowMatch) -> list[str]:
    """The download's name for them, then the sheet's."""
    on_the_sheet = (person.names[0] for person in row.certain if person.names)
    return list(filter(None, [label.name, *on_the_sheet]))


def _result(
    submission: Submission, marked: Marked, page: str, row: RowMatch, override: Override
) -> Result:
    label, name = submission.label, submission.label.name
    # The sheet spells a name better: Canvas's download runs it together, and plain files have none.
    if row.certain and row.certain[0].names and not moodle.is_group(label):
        is_run_together = label.site == CANVAS and likeness(name, row.certain[0].names)
        name = row.certain[0].shown if is_run_together or not name else name
    others = [entry.path for entry in (*submission.later, *submission.files)]
    return Result(
        student=label.student,
        name=name,
        file=marked.file,
        marks=marked.marks,
        late=label.late or any(person.late for person in row.certain),
        site=label.site,
        page=page,
        earlier_attempts=tuple(entry.path for entry in submission.earlier),
        other_files=tuple(file for file in others if not f"{marked.file}/".startswith(f"{file}/")),
        fingerprint=marked.fingerprint,
        origin=marked.origin,
        override=override,
        is_marked=is_marked(marked.marks),
        cells=marked.cells,
        shortened=marked.shortened,
    )
