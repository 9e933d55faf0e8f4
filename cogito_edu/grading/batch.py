"""Marking a whole class: from the course site's download to its gradebook."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from tqdm.auto import tqdm

from cogito_edu import temporary
from cogito_edu.confinement.choice import Confinement, best_confinement
from cogito_edu.files import typed_path, write_files
from cogito_edu.grading.child import not_enforced, required_confinement
from cogito_edu.grading.downloads import read_download
from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, Unpacker
from cogito_edu.grading.instructor_files import InstructorFiles
from cogito_edu.grading.lms.gradebook import read_gradebook
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.matching import RowMatch, absent, match
from cogito_edu.grading.one_student import Job
from cogito_edu.grading.records import file_names, overrides
from cogito_edu.grading.records.folder import ResultsFolder
from cogito_edu.grading.records.grader_run import GradebookCopy, GraderRun
from cogito_edu.grading.records.results import Result, Results
from cogito_edu.grading.reports.writing import write_reports
from cogito_edu.grading.student_result import Outcome, mark_submission
from cogito_edu.grading.submissions import Submission, Unpacked
from cogito_edu.grading.workers import Workers, usable_cores
from cogito_edu.marking.marks import DEFAULT_SEED
from cogito_edu.marking.sets import ExerciseSet, SetName, exercise_set, files_of
from cogito_edu.marking.validated_sets import whole_set


def grade(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    set: SetName | None = None,
    jobs: int | None = None,
    seed: int = DEFAULT_SEED,
    gradebook: str | os.PathLike[str] | None = None,
    column: str | None = None,
    late: str | float = 0,
    quiet: bool = False,
    unconfined: bool = False,
) -> Results:
    """Mark the submissions at `path` (a file, a folder or a zip) and write the reports to `out`.

    `jobs` submissions are marked at once, by default one for each core. `gradebook` is a sheet
    downloaded from the course site, and `column` the one to fill if it has several. `late` is
    what late work loses: so many points, or a share of full marks such as "10%". `quiet`
    leaves out the progress bar and the warning about what this machine does not enforce.
    Code that was marked in `out` before is not marked again.

    Where nothing confines students' code, it raises `ValueError` unless `unconfined` is set.
    """
    source, folder = typed_path(path), ResultsFolder(typed_path(out))
    assignment = whole_set(set, seed)
    if not (full_marks := sum(assignment.points.values())):
        raise ValueError(f"The {assignment.name} set has no points, so there are no marks to give.")
    if (penalty := overrides.parse_points(str(late), full_marks)) is None:
        raise ValueError(
            f"--late must be up to {full_marks} points, or a share such as 10%, not {late}."
        )
    if jobs is not None and jobs < 1:
        raise ValueError(f"--jobs must be at least 1, not {jobs}.")
    if column is not None and gradebook is None:
        raise ValueError("--column names a column of the gradebook, so give --gradebook too.")
    sheet = None if gradebook is None else typed_path(gradebook)
    own_files = InstructorFiles(source, folder.path, sheet)
    book = read_gradebook(sheet, column) if sheet else None
    confinement = _confinement_for(source, unconfined)
    unenforced = not_enforced(confinement)
    temporary.remove_abandoned()

    with ExitStack() as stack:
        stack.enter_context(temporary.tidying_up_when_ended())
        place = stack.enter_context(_snapshot(assignment))
        unpacker = stack.enter_context(Unpacker(MAX_DOWNLOAD_BYTES))
        people = book.people if book else ()
        submissions, notices = read_download(source, unpacker, assignment, own_files.skips, people)
        labels = [submission.label for submission in submissions]
        rows = match(book, labels) if book else {label.student: RowMatch() for label in labels}
        names = {each.student: rows[each.student].known_names(each) for each in labels}
        stack.enter_context(folder.claimed(assignment.name, names))
        former_ids = folder.manifest.former_ids(names)
        # They are read again after marking. Now a faulty sheet stops the run before it takes time.
        overridden, _ = overrides.read_overrides(
            folder.path, folder.sheets(), names, assignment.points, former_ids
        )
        folder.refuse_reused_ids(overridden, names)
        if unenforced and not quiet:
            print(*unenforced, sep="\n", file=sys.stderr)
        cache = folder.cache.resolve()
        job = Job(Unpacked(), place, seed, cache, confinement=confinement, hidden=assignment.folder)

        def mark(submission: Submission, workers: Workers) -> Outcome:
            choice = overrides.chosen_file(overridden.get(submission.label.student, ()))
            return mark_submission(submission, choice, job, workers, assignment, folder.kept)

        outcomes = _mark_all(submissions, mark, jobs or usable_cores(), quiet)
        notices += [outcome.notice for outcome in outcomes if outcome.notice]
        book_copy = None
        if book:
            sheet_copy = folder.kept.keep("sheet", book.sheet.data)
            book_copy = GradebookCopy(book.sheet.name, sheet_copy, column, rows)
        run = GraderRun(
            assignment.name,
            seed,
            _with_class_details([outcome.result for outcome in outcomes], labels, rows),
            names,
            title="" if assignment.is_bundled else assignment.title,
            statements={name: part.statement for name, part in assignment.parts.items()},
            late=abs(penalty),
            gradebook=book_copy,
            absent=absent(people, rows, former_ids),
            former_ids=former_ids,
            notices=tuple(notices),
            unenforced=tuple(unenforced),
        )
        results = write_reports(folder, run, is_new_run=True)
    return replace(
        results,
        notices=(*results.notices, *own_files.notices()),
        unchanged=sum(outcome.was_cached for outcome in outcomes),
    )


def _confinement_for(source: Path, unconfined: bool) -> Confinement:
    """The confinement to use. The made-up class is the kit's own code, so it needs none."""
    confinement = best_confinement(unconfined)
    if confinement is Confinement.NONE:
        from cogito_edu.grading.sample_class import is_sample_class

        return required_confinement(unconfined or is_sample_class(source))
    return confinement


@contextmanager
def _snapshot(assignment: ExerciseSet) -> Iterator[str]:
    """The path of a copy of the set, so that saving its files changes no mark of this run."""
    if not assignment.folder or assignment.is_bundled:
        yield str(assignment.place)
        return
    with closing(temporary.TemporaryFolder()) as folder:
        copy = folder.path / assignment.name
        write_files(copy, files_of(assignment.folder))
        # Loaded now, as loading changes the working folder, which the threads to come all share.
        if exercise_set(copy).version != assignment.version:
            raise ValueError(f"{assignment.folder} was changed as the run began. Run it again.")
        yield str(copy)


def _mark_all(
    submissions: Sequence[Submission],
    mark: Callable[[Submission, Workers], Outcome],
    jobs: int,
    quiet: bool,
) -> list[Outcome]:
    workers, threads = Workers(), ThreadPoolExecutor(jobs)
    # tqdm's own lock can start a Python in the current folder, which may hold a student's json.py.
    tqdm.set_lock(threading.RLock())
    bar = tqdm(
        total=len(submissions), desc="Marking", unit="student", leave=False, disable=quiet or None
    )
    try:
        futures = [threads.submit(mark, each, workers) for each in submissions]
        for future in as_completed(futures):
            future.result()
            bar.update()
        return [future.result() for future in futures]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()
        threads.shutdown()
        bar.close()


def _with_class_details(
    results: Sequence[Result], labels: Sequence[Label], rows: Mapping[str, RowMatch]
) -> tuple[Result, ...]:
    """The results with the gradebook's names and late flags, and file names that do not clash."""
    pages = file_names.page_files(label.page or label.student for label in labels)
    scripts = file_names.code_files(label.student for label in labels)
    return tuple(
        replace(
            result,
            name=rows[label.student].display_name(label),
            late=label.late or any(person.late for person in rows[label.student].certain),
            page=page,
            code_file=script if result.cells else "",
        )
        for result, label, page, script in zip(results, labels, pages, scripts, strict=True)
    )
