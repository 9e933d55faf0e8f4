"""People's marks from the screen and the sheets, merged and applied to the grader's results."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from cogito_edu.grading.records import overrides, store
from cogito_edu.grading.records.folder import ResultsFolder
from cogito_edu.grading.records.grader_run import GraderRun
from cogito_edu.grading.records.overrides import OverrideRow
from cogito_edu.grading.records.results import Adjustment, Override, PersonMark, Result, signed
from cogito_edu.grading.records.sheet_marks import SheetMarks
from cogito_edu.grading.records.store import Mark, RubricItem, StoreKey, Version
from cogito_edu.grading.records.work import WHOLE, Reads
from cogito_edu.marking.findings import tidy
from cogito_edu.words import listed


class ClassMarks:
    """The grader's `results`, each with people's marks applied."""

    def __init__(self, folder: ResultsFolder, run: GraderRun, sheets: SheetMarks) -> None:
        self._kept, self._run, self._rows = folder.kept, run, sheets.rows
        self.history = store.histories([*sheets.changes, *folder.store.changes()], run.former_ids)
        self._current = {key: store.current(each) for key, each in self.history.items()}
        self.rubrics: dict[str, dict[str, RubricItem]] = defaultdict(dict)
        for key in self.history:
            if key.kind == "item" and (item := self.value(key)):
                self.rubrics[key.subject][key.detail] = item
        self.results = {
            result.student: replace(result, override=self._override(result))
            for result in sheets.results
        }

    def versions(self, key: StoreKey) -> list[Version]:
        """The different current values of a key, the latest first. Several are a conflict."""
        different = {
            v.value: v for v in reversed(self._current.get(key, ())) if v.value is not None
        }
        return list(reversed(different.values()))

    def value(self, key: StoreKey) -> Any:
        return next((version.value for version in self.versions(key)), None)

    def marks(self, result: Result, part: str) -> list[tuple[Version, PersonMark]]:
        """The current marks for a part, the latest first. Several are a conflict.

        A stale mark gives way to any that is not, and a bare score to the same score with words.
        """
        versions = self.versions(StoreKey("mark", result.student, part))
        marks = [(version, self.evaluate(result, part, version)) for version in versions]
        marks = [each for each in marks if not each[1].problem] or marks[:1]
        explained = {mark.score for _, mark in marks if mark.items or mark.comment}
        different = {
            (mark.score, mark.items, mark.comment): (version, mark)
            for version, mark in reversed(marks)
            if mark.items or mark.comment or mark.score not in explained
        }
        return list(reversed(different.values()))

    def conflicts(self, result: Result, part: str) -> list[StoreKey]:
        """The rubric items and settings behind this mark that two people have set differently."""
        if part == WHOLE:
            keys = [StoreKey("adjust", result.student), StoreKey("extension", result.student)]
        else:
            marks = [
                version.value for version in self.versions(StoreKey("mark", result.student, part))
            ]
            keys = [StoreKey("item", part, id) for mark in marks for id in mark.items]
            keys += [StoreKey("counts-up", part) for mark in marks if mark.start is None]
        return [key for key in dict.fromkeys(keys) if len(self.versions(key)) > 1]

    def uses(self, part: str) -> Counter[str]:
        """How many students have each item of the part's rubric."""
        marks = (self.value(StoreKey("mark", student, part)) for student in self.results)
        return Counter(id for mark in marks if mark for id in mark.items)

    def scaled(self, part: str) -> dict[str, float]:
        """By student, each mark that is stale only because the part's points changed, rescaled."""
        marks = (
            (result.student, result.override.marks.get(part)) for result in self.results.values()
        )
        return {student: mark.scaled for student, mark in marks if mark and mark.scaled is not None}

    def refuse_conflicting_sheets(self) -> None:
        for result in self.results.values():
            for part in result.override.marks:
                in_sheets = [
                    (m.score, v.change.who)
                    for v, m in self.marks(result, part)
                    if v.change.is_from_a_sheet
                ]
                if len(in_sheets) > 1:
                    column = overrides.heading_for(part)
                    raise overrides.conflict(result.student, column, in_sheets[1], in_sheets[0])

    def notices(self) -> Iterator[str]:
        """A notice for each mark or adjustment that may not do what its maker meant."""
        for result in self.results.values():
            yield from _notices_about(result, self._rows.get(result.student, ()))

    def _override(self, result: Result) -> Override:
        rows, marks, settled = self._rows.get(result.student, ()), {}, []
        for part in result.by_part:
            is_decided = StoreKey("mark", result.student, part) in self.history  # most are not
            if is_decided and (found := self.marks(result, part)):
                version, marks[part] = found[0]
                if len(found) > 1:
                    sources = listed([mark.source for _, mark in found])
                    marks[part] = replace(
                        marks[part], problem=f"Different marks were given {sources}."
                    )
                settled += self._settles(result, part, version, marks[part])
            if (part in marks or part == WHOLE) and self.conflicts(result, part):
                problem = "Two people have set its points differently."
                marks[part] = replace(marks.get(part, PersonMark()), problem=problem)
        # On the screen an extension can be taken back, whatever a sheet says.
        extension = self.value(StoreKey("extension", result.student))
        if extension is None:
            extension = any(row.has_extension for row in rows)
        adjustments = [Adjustment(row.adjust, row.note) for row in rows if row.adjust]
        adjustments = list(dict.fromkeys(adjustments))
        typed = self.value(StoreKey("adjust", result.student)) or "0"
        if points := overrides.parse_points(typed, result.max_score):
            adjustments.append(Adjustment(points, ""))
        if result.late and self._run.late and not extension:
            adjustments.append(Adjustment(-self._run.late, "Handed in late."))
        note = " ".join(dict.fromkeys(row.note for row in rows if row.note and not row.adjust))
        return Override(marks, tuple(settled), tuple(adjustments), extension, note)

    def evaluate(self, result: Result, part: str, version: Version) -> PersonMark:
        """Work out a stored mark's score with the rubric as it is now, and whether it is stale."""
        mark: Mark = version.value
        items = tuple(item for id, item in self.rubrics[part].items() if id in mark.items)
        reads, worth = self._reads(result, part), result.worth(part)
        is_same, was_worth = self._kept.compare(mark.seen, result.work, part, reads)
        was_worth = was_worth or worth
        problem = "" if is_same else "The work has changed since it was marked."
        evaluated = PersonMark(None, items, mark.comment, version.change.source, mark.seen, problem)
        if mark.start is None and not items:
            return evaluated
        start = 0 if self.value(StoreKey("counts-up", part)) else was_worth
        start = start if mark.start is None else mark.start
        score = min(max(start + sum(item.points for item in items), 0), was_worth)
        evaluated, now = replace(evaluated, score=tidy(min(score, worth))), result.automatic(part)
        if is_same and was_worth != worth:
            problem = f"It was marked out of {was_worth}, and is now out of {worth}."
            return replace(evaluated, problem=problem, scaled=tidy(score * worth / was_worth))
        is_override = mark.automatic is not None
        if is_same and is_override and now not in (None, mark.automatic, evaluated.score):
            problem = f"The grader gave {mark.automatic} when this was set, and now gives {now}."
        return replace(evaluated, problem=problem)

    def _reads(self, result: Result, part: str) -> Reads:
        """What a mark covers. A person's part covers the code too, as it may be about style."""
        return Reads.CODE | Reads.TEXT if part in (WHOLE, *result.by_person) else Reads.CODE

    def _settles(self, result: Result, part: str, version: Version, mark: PersonMark) -> list[str]:
        """The parts whose doubts a mark settles: its own, and from a sheet also the `WHOLE`."""
        if mark.score is None:
            codes = {finding.code for finding in result.doubts.get(part, ())}
            return [part] if codes <= set(version.value.doubts) else []
        if not version.change.is_from_a_sheet or mark.problem or part in result.by_person:
            return [part]
        seen = self._kept.work(mark.seen) if result.doubts.keys() - {part, WHOLE} else None
        # In format 1, a row with any such mark settled them all.
        return list(result.doubts) if seen and seen.is_from_format_1 else [part, WHOLE]


def _notices_about(result: Result, rows: Sequence[OverrideRow]) -> Iterator[str]:
    given, who = result.override, result.who
    if given.adjustments and not result.has_a_mark and any(row.adjust for row in rows):
        yield f"{who} has no mark to adjust yet."
    adjust = tidy(sum(each.points for each in result.adjustments))
    if result.status == "graded" and tidy(result.unadjusted + adjust) != result.score:
        yield f"With {signed(adjust)}, the mark of {who} stops at {result.score}."
    if len(result.adjustments) > 1:
        each = listed([signed(each.points) for each in result.adjustments])
        yield f"{who} has several adjustments, which add up: {each}."
    parts = [part for part in given.marks if part != WHOLE and given.score(part) is not None]
    if parts and given.score(WHOLE) not in (None, result.sum_of_parts):
        yield (
            f"{who} has a total of {given.score(WHOLE)}, set {given.marks[WHOLE].source}, so the "
            f"marks for {listed(parts)} do not count. "
            f"Without it the total would be {result.sum_of_parts}."
        )
    if overrides.chosen_file(rows):
        return
    for row in rows:
        for file in re.findall(r"[\w.-]+\.(?:py|ipynb)\b", row.note):
            was_marked = overrides.files_named(file, [result.file])
            if overrides.files_named(file, result.other_files) and not was_marked:
                yield (
                    f"{row.where}: the note for {who} names {file}, but their page shows "
                    f"{result.file}. To mark and show {file}, put it in a column named `file`."
                )
