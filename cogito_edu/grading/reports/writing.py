"""Writing every report from the grader's run and people's marks. It runs no student's code."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cogito_edu.files import write_zip
from cogito_edu.grading.lms.gradebook import read_gradebook
from cogito_edu.grading.lms.matching import RowMatch
from cogito_edu.grading.records.class_marks import ClassMarks
from cogito_edu.grading.records.folder import ResultsFolder
from cogito_edu.grading.records.grader_run import GraderRun
from cogito_edu.grading.records.manifest import GraderMark, Manifest, Published
from cogito_edu.grading.records.overrides import TO_MARK
from cogito_edu.grading.records.results import Regraded, Result, Results
from cogito_edu.grading.records.sheet_marks import SheetMarks
from cogito_edu.grading.records.work import as_script
from cogito_edu.grading.reports import feedback_zip, filled_gradebook, pages, tables


def write_again(path: Path) -> Results:
    """Bring a folder's reports up to date with people's marks."""
    folder = ResultsFolder(path)
    with folder.locked():
        run = folder.last_run()
        if run.is_from_format_1:
            raise ValueError(
                "An earlier version of the kit made this folder. Your marks are saved: to write "
                "the reports, run `cogito-edu grade` once more, as you did before."
            )
        return write_reports(folder, run, is_new_run=False)


def write_reports(folder: ResultsFolder, run: GraderRun, is_new_run: bool) -> Results:
    """Apply people's marks to the run, and replace the reports. The caller holds the lock."""
    notices = folder.move_edited_to_mark()
    folder.store.refresh()
    sheets = SheetMarks(folder, run)
    marks = ClassMarks(folder, run, sheets)
    if is_new_run:
        marks.refuse_conflicting_sheets()
    each = tuple(marks.results.values())
    notices += [*sheets.notices, *marks.notices(), *run.notices]
    filled = _fill_gradebook(folder, run, each, notices)
    notices += feedback_zip.notices(each)

    # The class page goes on listing a run's changes until the next run.
    before = _scores_before(folder.manifest, each)
    if not is_new_run:
        before |= folder.manifest.before
    regraded = [
        Regraded(r, before[r.student]) for r in each if before.get(r.student, r.score) != r.score
    ]
    regraded.sort(key=lambda change: change.result.score - change.before)
    results = Results(run.set, run.seed, folder.path, each, tuple(notices), filled)
    results = replace(results, title=run.title, regraded=tuple(regraded))
    _draft(folder, run, results)

    names = dict.fromkeys(run.names, "") | dict(folder.manifest.names)
    manifest = Manifest(
        run.set,
        run.seed,
        names=names | {student: own[0] for student, own in run.names.items() if own},
        marks={
            r.student: GraderMark(r.marks.score, r.grader_status, r.fingerprint)
            for r in run.results
        },
        published={r.student: Published(r.score, not r.waiting, r.work, r.file) for r in each},
        before=before,
        changes=len(folder.store),
        sheet_marks=tuple(dict.fromkeys(sheets.marks)),
    )
    return replace(results, notices=(*notices, *folder.publish(manifest, run)))


def _scores_before(last: Manifest, results: Sequence[Result]) -> dict[str, float]:
    """The earlier score of each student whose final mark, or whose grader's mark, has changed."""
    return {
        r.student: was.score
        for r in results
        if (was := last.published.get(r.student)) and was.score != r.score
        if was.is_final
        or (r.student in last.marks and last.marks[r.student].score != r.marks.score)
    }


def _fill_gradebook(
    folder: ResultsFolder, run: GraderRun, results: Sequence[Result], notices: list[str]
) -> Path | None:
    if not (given := run.gradebook):
        return None
    book = read_gradebook(folder.kept.path(given.copy), given.column)
    book = replace(book, sheet=replace(book.sheet, name=given.name))
    absent = {
        r.student: RowMatch([run.absent[r.student]]) for r in results if r.student in run.absent
    }
    content, remarks = filled_gradebook.fill(book, results, {**given.rows, **absent})
    name = f"{Path(given.name).stem}-filled{Path(given.name).suffix}"
    folder.drafts.write(name, content)
    notices += remarks
    return folder.path / name


def _draft(folder: ResultsFolder, run: GraderRun, results: Results) -> None:
    drafts = folder.drafts
    with drafts.open("results.json") as file:
        file.writelines(tables.results_json(results))
    drafts.write("grades.csv", tables.grades_csv(results))
    if run.by_person:
        drafts.write(TO_MARK, tables.to_mark_csv(results))
    for result in results:
        if result.code_file:
            work = folder.kept.work(result.work) if result.shortened else None
            drafts.write(result.code_file, as_script((work or result).cells).encode())
    pages.write_pages(drafts, results, folder.kept, run.unenforced)
    with drafts.open("feedback.zip") as file:
        write_zip(file, feedback_zip.members(drafts, results, folder.kept))
