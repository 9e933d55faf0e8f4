"""The folder of results. Nothing in it is lost to a later run without a copy and a notice."""

import hashlib
import itertools
import json
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cogito_edu.files import write_atomically
from cogito_edu.grading.downloads import STATE_FOLDER
from cogito_edu.grading.reports import overrides
from cogito_edu.grading.reports.results import Result, Results
from cogito_edu.words import first_few

_FORMAT = 1
_REPORTS = "results.json", "grades.csv", "class.html", "feedback", "feedback.zip"


class ResultsFolder:
    """Remembers, in `run.json`, what the last run marked and which files it wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = path / STATE_FOLDER / "marks"
        self._record = path / STATE_FOLDER / "run.json"
        self._drafts = path / STATE_FOLDER / "drafts"
        self._last = self._read_record()

    def claim(self, set: str, students: Collection[str]) -> None:
        """Make the folder this class's, or refuse because it is another's."""
        last = self._last
        if not last and (found := [name for name in _REPORTS if (self.path / name).exists()]):
            raise self._taken(f"{found[0]}, with no record of the run that wrote it")
        if last.get("files") and last["set"] != set and not self._was_the_wrong_set():
            raise self._taken(f"results for the {last['set']} set")
        if last.get("files") and not any(student in last["marks"] for student in students):
            raise self._taken("the results of other students")
        self.store.mkdir(parents=True, exist_ok=True)
        if not last:
            self._write_record(set=set, seed=None, marks={}, overrides={}, files={})
        if not (self.path / overrides.FILE).exists():
            write_atomically(self.path / overrides.FILE, overrides.BLANK)

    def stale_overrides(self, results: Iterable[Result]) -> list[str]:
        """Notices of the overrides that were written for other code than is now handed in."""
        return [
            f"{result.who} has handed in other code since the mark in {overrides.FILE} was set. "
            "It still applies; change its row to confirm it, or delete the row."
            for result in results
            if result.override.sets_a_mark and self._overridden(result)[1] != result.fingerprint
        ]

    def drafts(self) -> Path:
        """An empty folder to write the reports in. None replaces an old one until all are done."""
        shutil.rmtree(self._drafts, ignore_errors=True)
        (self._drafts / "feedback").mkdir(parents=True)
        return self._drafts

    def publish(self, results: Results) -> list[str]:
        """Put the drafts in place of the last reports. Returns a notice if those were kept."""
        new = {
            draft.relative_to(self._drafts).as_posix(): _digest(draft)
            for draft in sorted(self._drafts.rglob("*"))
            if draft.is_file()
        }
        old = {
            name: _digest(self.path / name)
            for name in (*self._last["files"], *new)
            if (self.path / name).is_file()
        }
        marks = {r.student: [r.marks.score, r.marks.status, r.fingerprint] for r in results}
        why = self._changed_marks(marks, results) or self._changed_files(old, new)
        notices = [f"{why}, so the last reports are kept in {self._keep(old)}."] if why else []
        for name in old.keys() - new.keys():
            (self.path / name).unlink()
        for name, digest in new.items():
            if old.get(name) != digest:
                (self.path / name).parent.mkdir(exist_ok=True)
                (self._drafts / name).replace(self.path / name)
        settled = {r.student: self._overridden(r) for r in results if r.override.sets_a_mark}
        self._write_record(
            set=results.set, seed=results.seed, marks=marks, overrides=settled, files=new
        )
        shutil.rmtree(self._drafts)
        return notices

    def _was_the_wrong_set(self) -> bool:
        """Then most students were sent to review, with the advice to run it again as another."""
        statuses = [status for _, status, _ in self._last["marks"].values()]
        return not self._last["overrides"] and 2 * statuses.count("review") > len(statuses)

    def _changed_marks(self, marks: dict[str, list[Any]], results: Results) -> str:
        last, seed = self._last, results.seed
        if last["files"] and last["set"] != results.set:
            return f"The last run was for the {last['set']} set"
        if last["seed"] not in {None, seed}:
            return f"The last run had the seed {last['seed']}"
        if gone := [student for student in last["marks"] if student not in marks]:
            return f"This download lacks {first_few(gone)}"
        if changed := [student for student, was in last["marks"].items() if marks[student] != was]:
            return f"The work or the mark has changed for {first_few(changed)}"
        return ""

    def _changed_files(self, old: dict[str, str], new: dict[str, str]) -> str:
        ours = [self._last["files"], new]
        if edited := [n for n, digest in old.items() if all(o.get(n) != digest for o in ours)]:
            return f"Someone has edited {first_few(edited)}"
        if dropped := [name for name in old if name not in new]:
            return f"This run does not write {first_few(dropped)}"
        return ""

    def _keep(self, names: Iterable[str]) -> str:
        places = (f"earlier/{number}" for number in itertools.count(1))
        place = next(place for place in places if not (self.path / place).exists())
        for name in names:
            (self.path / place / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.path / name, self.path / place / name)
        return place

    def _overridden(self, result: Result) -> list[str]:
        """The override, and the fingerprint of the code that it was first applied to."""
        last: list[str] = self._last["overrides"].get(result.student, [""])
        now = repr(result.override)
        return last if last[0] == now else [now, result.fingerprint]

    def _read_record(self) -> dict[str, Any]:
        with suppress(FileNotFoundError, KeyError, TypeError, ValueError):
            record: dict[str, Any] = json.loads(self._record.read_bytes())
            complete = {"set", "seed", "marks", "overrides", "files"} <= set(record)
            if record["format"] == _FORMAT and complete and all(map(_is_inside, record["files"])):
                return record
        return {}

    def _write_record(self, **record: object) -> None:
        self._last = {"format": _FORMAT, **record}
        write_atomically(self._record, json.dumps(self._last))

    def _taken(self, what: str) -> ValueError:
        return ValueError(f"{self.path} already holds {what}. Choose another folder for --out.")


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
