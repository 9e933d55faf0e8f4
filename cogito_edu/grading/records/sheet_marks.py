"""The marks in a folder's sheets, each tied to the version of the work that its marker saw."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from cogito_edu.grading.records import file_names, overrides
from cogito_edu.grading.records.folder import ResultsFolder
from cogito_edu.grading.records.grader_run import GraderRun
from cogito_edu.grading.records.manifest import SheetMark
from cogito_edu.grading.records.overrides import OverrideRow
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.store import Change, Decision, Mark, StoreKey
from cogito_edu.grading.records.work import Work
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import Marks


class SheetMarks:
    """The sheets' `rows`, and their marks as `changes` like those that the screen makes."""

    def __init__(self, folder: ResultsFolder, run: GraderRun) -> None:
        self._folder, self._run = folder, run
        names = {id: person.names for id, person in run.absent.items()} | dict(run.names)
        self.rows, self.notices = overrides.read_overrides(
            folder.path, folder.sheets(), names, run.points, run.former_ids
        )
        self.results = [*run.results, *self._absent_with_a_mark()]
        self._known = defaultdict(list)
        for mark in folder.manifest.sheet_marks:
            self._known[mark.student, mark.part].append(mark)
        self.marks: list[SheetMark] = []
        self.changes: list[Change] = []
        for result in self.results:
            for row in self.rows.get(result.student, ()):
                for part, score in row.marks.items():
                    seen = self._work_seen(result, row, part)
                    self.marks.append(SheetMark(result.student, part, score, row.work_id, seen))
                    decision = Decision(StoreKey("mark", result.student, part), Mark(seen, score))
                    self.changes.append(Change(f"{score} for {seen}", row.where, "", (decision,)))

    def _work_seen(self, result: Result, row: OverrideRow, part: str) -> str:
        """The work that a row's mark was given for. It stays the same while any sheet has it."""
        score, kept = row.marks[part], self._folder.kept
        known = [
            each for each in self._known[result.student, part] if row.work_id in ("", each.work_id)
        ]
        if same := [each for each in known if each.score == score]:
            return same[-1].seen
        in_sheets = [each.marks.get(part) for each in self.rows[result.student]]
        was_changed = any(each.score not in in_sheets for each in known)
        if row.work_id and not was_changed:
            return row.work_id
        # A new or changed mark was typed before this run, with the last reports in view.
        last = self._folder.manifest.published.get(result.student)
        if not last or (row.file and last.file != result.file):
            return result.work
        then = kept.work(last.work) if last.work != result.work else None
        return result.work if then and score > then.worth(part) else last.work

    def _absent_with_a_mark(self) -> Iterator[Result]:
        """A result for each person who has a mark but no file, such as a group's other members."""
        run = self._run
        ids = [id for id in run.absent if any(row.marks for row in self.rows.get(id, ()))]
        if not ids:
            return
        stems = [PurePosixPath(result.page).stem for result in run.results]
        parts = tuple(PartMark(part, 0, most) for part, most in run.points.items())
        finding = Finding("no-file", "Nothing was handed in under this name.")
        marks = Marks(run.set, parts, (finding,), readable=False)
        work = self._folder.kept.keep_work(Work((), run.points))
        nothing = Result("", "", "", marks, is_marked=False, work=work, by_person=run.by_person)
        for id, page in zip(ids, file_names.page_files([*stems, *ids])[len(stems) :], strict=True):
            yield replace(nothing, student=id, name=run.absent[id].shown, page=page)
