"""Marking a whole class: from the course site's download to its gradebook."""

import os
import re
import sys
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from tqdm.auto import tqdm

from cogito_edu.course.marks import DEFAULT_SEED, DEFAULT_SET
from cogito_edu.course.sets import exercise_set
from cogito_edu.grading.child import not_enforced
from cogito_edu.grading.downloads import read_download
from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, MAX_STUDENT_BYTES, Unpacker
from cogito_edu.grading.marking import Job, Marked, mark_files, with_doubt
from cogito_edu.grading.reports import filling, overrides, pages
from cogito_edu.grading.reports.folder import ResultsFolder
from cogito_edu.grading.reports.results import Override, Result, Results, grades_csv, results_json
from cogito_edu.grading.sites.canvas import CANVAS
from cogito_edu.grading.sites.gradebook import Gradebook, read_gradebook
from cogito_edu.grading.submissions import Submission, unpack
from cogito_edu.grading.workers import Workers, usable_cores
from cogito_edu.words import first_few

__all__ = ["grade"]

_UNFIT_FOR_A_FILE_NAME = re.compile(r'[<>:"/\\|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I)


def grade(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    set: str = DEFAULT_SET,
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
    source, folder = Path(path).expanduser(), ResultsFolder(Path(out).expanduser())
    points = exercise_set(set).points
    if jobs is not None and jobs < 1:
        raise ValueError(f"--jobs must be at least 1, not {jobs}.")
    if column is not None and gradebook is None:
        raise ValueError("--column names a column of the gradebook, so give --gradebook too.")
    if source.resolve() == folder.path.resolve():
        raise ValueError("--out is the submissions' folder. Give the reports their own.")
    sheet = None if gradebook is None else Path(gradebook).expanduser()
    book = sheet and read_gradebook(sheet, column)
    unenforced = not_enforced()

    with closing(Unpacker(MAX_DOWNLOAD_BYTES)) as unpacker:
        skip = {place.resolve() for place in (folder.path, sheet) if place}
        submissions, ignored = read_download(source, unpacker, set, skip)
        students = dict.fromkeys(submission.label.student for submission in submissions)
        folder.claim(set, students)
        settled, notices = overrides.read_overrides(folder.path / overrides.FILE, students, points)
        if unenforced and not quiet:
            print(*unenforced, sep="\n", file=sys.stderr)
        job = Job((), set, seed, folder.store.resolve())
        marked = _mark_all(submissions, job, jobs or usable_cores(), quiet)

    page_names = _page_names(submissions)
    each = [
        _result(submission, done, page, settled.get(submission.label.student, Override()))
        for submission, done, page in zip(submissions, marked, page_names, strict=True)
    ]
    notices += folder.stale_overrides(each)
    if ignored:
        notices.append(f"Left out, as no student's: {first_few(ignored)}.")
    drafts, filled = folder.drafts(), None
    if sheet and book:
        each = _with_the_sheets_details(each, book)
        content, remarks = filling.fill(book, each)
        filled = folder.path / f"{sheet.stem}-filled{sheet.suffix}"
        (drafts / filled.name).write_bytes(content)
        notices += remarks
    results = Results(set, seed, folder.path, tuple(each), tuple(notices), filled)
    (drafts / "results.json").write_bytes(results_json(results))
    (drafts / "grades.csv").write_bytes(grades_csv(results))
    pages.write_pages(drafts, results, marked, unenforced)
    notices += folder.publish(results)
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
        job = replace(job, files=unpack(submission, unpacker, job.set))
        marked = workers.mark(job) if job.files else mark_files(job)
    if submission.later and marked.marks.readable:
        message = (
            f"The latest attempt, `{submission.later[0].name}`, holds no code, "
            "so the one before it was marked."
        )
        return replace(marked, marks=with_doubt(marked.marks, "earlier-attempt", message))
    return marked


def _result(submission: Submission, marked: Marked, page: str, override: Override) -> Result:
    label = submission.label
    others = [entry.path for entry in (*submission.later, *submission.files)]
    return Result(
        student=label.student,
        name=label.name,
        file=marked.file,
        marks=marked.marks,
        late=label.late,
        site=label.site,
        page=page,
        earlier_attempts=tuple(entry.path for entry in submission.earlier),
        other_files=tuple(file for file in others if not f"{marked.file}/".startswith(f"{file}/")),
        fingerprint=marked.fingerprint,
        origin=marked.origin,
        override=override,
    )


def _page_names(submissions: Iterable[Submission]) -> list[str]:
    """Names that every system allows and that differ even where case does not count."""
    names: dict[str, str] = {}
    encoding = sys.getfilesystemencoding()
    for submission in submissions:
        wanted = submission.label.page or submission.label.student
        stem = _UNFIT_FOR_A_FILE_NAME.sub("_", wanted.encode(encoding, "replace").decode(encoding))
        if len(encoded := stem.encode()) > 180:  # the id comes after a long name, so keep the end
            stem = encoded[-180:].decode(errors="ignore")
        name, copies = stem, 1
        while name.casefold() in names:
            copies += 1
            name = f"{stem}-{copies}"
        names[name.casefold()] = f"feedback/{name}.html"
    return list(names.values())


def _with_the_sheets_details(results: list[Result], book: Gradebook) -> list[Result]:
    """Canvas's download runs a name together, and Moodle's does not say who was late."""
    matches = filling.match(book, results)

    def detailed(result: Result) -> Result:
        if len(matches[result.student]) != 1:
            return result
        (person,) = matches[result.student]
        nameless = result.site == CANVAS or not result.name
        name = filling.shown_name(person) if nameless and person.names else result.name
        return replace(result, name=name, late=result.late or person.late)

    return list(map(detailed, results))
