"""Marking a whole class: from the course site's download to its gradebook."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import replace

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
from cogito_edu.grading.reports.folder import CODE, ResultsFolder
from cogito_edu.grading.reports.results import (
    TO_MARK,
    Override,
    Result,
    Results,
    grades_csv,
    results_json,
    to_mark_csv,
)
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

Overrides = Mapping[str, Override]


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
    points, by_person = found.points, tuple(p for p in found.parts if p in found.settings.by_person)
    if not any(points.values()):
        raise ValueError(f"The {found.name} set has no points, so there are no marks to give.")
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
        notices = folder.keep_filled_in_sheet()
        settled, unused = overrides.read_overrides(folder.path, names, points, folder.former_ids)
        folder.refuse_inherited(settled)
        if unenforced and not quiet:
            print(*unenforced, sep="\n", file=sys.stderr)
        job = Job((), str(found.place), seed, folder.cache.resolve())
        marked = _mark_all(submissions, settled, job, jobs or usable_cores(), quiet)

        each = list(_results(submissions, marked, rows, settled, by_person))
        notices += [*unused, *(done.notice for done in marked if done.notice)]
        notices += [*folder.stale_overrides(each), *overrides.unheeded(each)]
        if ignored:
            notices.append(f"Left out, as no student's: {first_few(ignored)}.")
        drafts, filled = folder.drafts, None
        if sheet and book:
            filled = folder.path / f"{sheet.stem}-filled{sheet.suffix}"
            content, remarks = filling.fill(book, each, rows)
            drafts.write(filled.name, content)
            notices += remarks
        handed_in = {
            result.student: own
            for result, submission in zip(each, submissions, strict=True)
            if result.site == CANVAS and (own := submission.holding(result.file))
        }
        notices += pages.not_returned(each, handed_in)
        results = Results(found.name, seed, folder.path, tuple(each), tuple(notices), filled)
        results = replace(results, title="" if found.is_bundled else found.title)
        with drafts.open("results.json") as file:
            file.writelines(results_json(results))
        drafts.write("grades.csv", grades_csv(results))
        if by_person:
            drafts.write(TO_MARK, to_mark_csv(results))
        for result, done in zip(each, marked, strict=True):
            if result.code_file:
                drafts.write(result.code_file, done.script.encode())
        pages.write_pages(drafts, results, handed_in, unenforced)
        notices += folder.publish(results)
    notices += own_files.notices()
    return replace(results, notices=tuple(notices), unchanged=sum(done.cached for done in marked))


def _mark_all(
    submissions: Sequence[Submission], settled: Overrides, job: Job, jobs: int, quiet: bool
) -> list[Marked]:
    workers, threads = Workers(), ThreadPoolExecutor(jobs)
    # tqdm's own lock can start a Python in the current folder, which may hold a student's json.py.
    tqdm.set_lock(threading.RLock())
    bar = tqdm(
        total=len(submissions), desc="Marking", unit="student", leave=False, disable=quiet or None
    )
    try:
        futures = [
            threads.submit(_mark, each, settled.get(each.label.student, Override()), job, workers)
            for each in submissions
        ]
        for future in as_completed(futures):
            future.result()
            bar.update()
        return [future.result() for future in futures]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
        threads.shutdown()
        bar.close()


def _mark(submission: Submission, override: Override, job: Job, workers: Workers) -> Marked:
    with closing(Unpacker(MAX_STUDENT_BYTES)) as unpacker:
        job = replace(job, files=unpack(submission, unpacker, os.path.basename(job.set)))
        job, notice = _as_chosen(job, submission, override, unpacker)
        marked = replace(workers.mark(job) if job.files else mark_files(job), notice=notice)
    if submission.later and marked.marks.readable and not job.chosen:
        message = (
            f"The latest attempt, `{submission.later[0].name}`, holds no code, "
            "so the one before it was marked."
        )
        return replace(marked, marks=with_doubt(marked.marks, "earlier-attempt", message))
    return marked


def _as_chosen(
    job: Job, submission: Submission, override: Override, unpacker: Unpacker
) -> tuple[Job, str]:
    """The job for the file that the override names, and a notice if that is not plain."""
    if not override.file:
        return job, ""
    about, files = (
        f"{override.source} chooses `{override.file}` for {submission.label.student}",
        job.files,
    )
    notice = ""
    if submission.earlier and not overrides.named(override.file, dict(files)):
        earlier = replace(submission, files=submission.earlier)
        files = unpack(earlier, unpacker, os.path.basename(job.set))
        notice = f"{about}, which is not their latest attempt."
    if len(meant := overrides.named(override.file, dict(files))) == 1:
        return replace(job, files=files, chosen=meant[0]), notice
    theirs = first_few(meant or list(dict(job.files) | dict(files))) or "none"
    return job, f"{about}. That is not used: name one of their files ({theirs})."


def _names(label: Label, row: RowMatch) -> list[str]:
    """The download's name for them, then the sheet's."""
    on_the_sheet = (person.names[0] for person in row.certain if person.names)
    return list(filter(None, [label.name, *on_the_sheet]))


def _results(
    submissions: Sequence[Submission],
    marked: Sequence[Marked],
    rows: Mapping[str, RowMatch],
    settled: Overrides,
    by_person: tuple[str, ...],
) -> Iterator[Result]:
    labels = [submission.label for submission in submissions]
    feedback = pages.file_names((each.page or each.student for each in labels), "feedback/{}.html")
    code = pages.file_names((each.student for each in labels), CODE + "/{}.py")
    for submission, done, page, script in zip(submissions, marked, feedback, code, strict=True):
        student = submission.label.student
        result = _result(submission, done, rows[student], settled.get(student, Override()))
        yield replace(result, page=page, code_file=script * bool(done.script), by_person=by_person)


def _result(submission: Submission, marked: Marked, row: RowMatch, override: Override) -> Result:
    label, name = submission.label, submission.label.name
    # The sheet spells a name better: Canvas's download runs it together, and plain files have none.
    if row.certain and row.certain[0].names and not moodle.is_group(label):
        is_run_together = label.site == CANVAS and likeness(name, row.certain[0].names)
        name = row.certain[0].shown if is_run_together or not name else name
    others = [entry.path for entry in (*submission.later, *submission.files)]
    others = [file for file in others if not f"{marked.file}/".startswith(f"{file}/")]
    parts = tuple(
        replace(part, findings=())
        if part.awaits_person and not override.unmarked([part.id])
        else part
        for part in marked.marks.parts
    )
    return Result(
        student=label.student,
        name=name,
        file=marked.file,
        marks=replace(marked.marks, parts=parts),
        late=label.late or any(person.late for person in row.certain),
        site=label.site,
        earlier_attempts=tuple(e.path for e in submission.earlier if e.path != marked.file),
        other_files=tuple(others),
        fingerprint=marked.fingerprint,
        origin=marked.origin,
        override=override,
        is_marked=is_marked(marked.marks),
        cells=marked.cells,
        shortened=marked.shortened,
    )
