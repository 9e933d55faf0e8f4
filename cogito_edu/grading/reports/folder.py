"""The folder of results. Nothing in it is lost to a later run without a copy and a notice."""

import itertools
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from cogito_edu.files import write_atomically
from cogito_edu.grading.reports import overrides
from cogito_edu.grading.reports.replacing import Drafts, about_report, digest, put_back
from cogito_edu.grading.reports.results import TO_MARK, Override, Result, Results
from cogito_edu.grading.sites.moodle import GROUP
from cogito_edu.grading.sites.names import Likeness, likeness
from cogito_edu.words import first_few

STATE_FOLDER = ".cogito-edu"
EARLIER = "earlier"
REPORTS = "results.json", "grades.csv", "class.html", "feedback", "feedback.zip"
CODE = "code"

_FORMAT = 1
_RECORD = f"{STATE_FOLDER}/run.json"

Names = Mapping[str, Sequence[str]]  # for each student's id, the names that they go by


class ResultsFolder:
    """Remembers, in `run.json`, what the last run marked and which files it wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cache = path / STATE_FOLDER / "marks"
        self.former_ids: dict[str, str] = {}  # of Moodle's groups, to those of this run
        self._aside = path / STATE_FOLDER / "replaced"
        self.drafts = Drafts(path, path / STATE_FOLDER / "drafts", self._aside)
        self._last: dict[str, Any] = {}
        self._names: Names = {}

    @contextmanager
    def claimed(self, set: str, names: Names) -> Iterator[None]:
        """Inside, the folder is this run's. Refuses if it is another run's or another class's."""
        self._names = names
        if not (self.path / STATE_FOLDER).exists():
            self._refuse_another_class(set)
        self.cache.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / STATE_FOLDER / "lock").acquire(timeout=0)
        except Timeout:
            raise ValueError(
                f"Another run is using {self.path}. Wait for it, or choose another --out."
            ) from None
        with held:
            put_back(self.path, self._aside)
            self._last = self._read_record()
            self._refuse_another_class(set)
            if not self._last:
                self._last = {"format": _FORMAT, "set": set, "seed": None}
                self._last |= {key: {} for key in ("marks", "overrides", "files", "names")}
                write_atomically(self.path / _RECORD, json.dumps(self._last))
            if not (self.path / overrides.FILE).exists():
                write_atomically(self.path / overrides.FILE, overrides.BLANK)
            self.drafts.discard()
            try:
                yield
            finally:
                self.drafts.discard()

    def keep_filled_in_sheet(self) -> list[str]:
        """Marks that were typed into the list itself become overrides. Returns a notice if so."""
        sheet = self.path / TO_MARK
        with about_report(sheet):
            content = sheet.read_bytes() if sheet.is_file() else b""
            if not content or self._last["files"].get(TO_MARK) in (None, digest(sheet)):
                return []
            if any(content == each.read_bytes() for each in overrides.sheets_in(self.path)):
                sheet.unlink()
                return []
            names = (f"{overrides.FOLDER}/marked-{number}.csv" for number in itertools.count(1))
            name = next(name for name in names if not (self.path / name).exists())
            (self.path / overrides.FOLDER).mkdir(exist_ok=True)
            sheet.rename(self.path / name)
        return [f"The {TO_MARK} that you filled in is now {name}. Change those marks there."]

    def refuse_inherited(self, overridden: Mapping[str, Override]) -> None:
        """An id can come again in another class, and must not bring its override with it."""
        most = min(len(self._last["marks"]), len(self._names)) / 2
        least = Likeness.UNSURE if len(self._returning()) > most else Likeness.WITHIN
        for student, override in overridden.items():
            was = self._last["names"].get(student)
            if was is not None and likeness(was, self._names[student]) < least:
                raise ValueError(
                    f"{self.path / override.source} has a row for {student}, who was "
                    f"{was or 'in another class'} when this folder was last used. For another "
                    "class, choose another folder for --out. Or else run it once without that row."
                )

    def stale_overrides(self, results: Iterable[Result]) -> list[str]:
        """Notices of the overrides that were written for other code than is now handed in."""
        return [
            f"{result.who} has handed in other code since the mark in {result.override.source} "
            "was set. It still applies; change its row to confirm it, or delete the row."
            for result in results
            if result.override.sets_a_mark and self._overridden(result)[1] != result.fingerprint
        ]

    def publish(self, results: Results) -> list[str]:
        """Put all the drafts in place of the last reports, or none. A notice, if those are kept."""
        new, old = {name: digest(self.drafts.path(name)) for name in sorted(self.drafts.names)}, {}
        for name in self._last["files"] | new:
            with about_report(self.path / name):
                if (self.path / name).is_file():
                    old[name] = digest(self.path / name)
        marks = {r.student: [r.marks.score, r.grader_status, r.fingerprint] for r in results}
        settled = {r.student: self._overridden(r) for r in results if r.override.sets_a_mark}
        names = dict.fromkeys(self._names, "") | self._last["names"]
        names |= {student: own[0] for student, own in self._names.items() if own}
        record = {"set": results.set, "seed": results.seed, "marks": marks, "overrides": settled}
        record |= {"format": _FORMAT, "files": new, "names": names}
        self.drafts.write(_RECORD, json.dumps(record).encode())
        why = self._changed_marks(marks, results) or self._changed_files(old, new)
        place = next(p for p in _places() if not (self.path / p).exists())
        copies = {f"{place}/{name}": self.path / name for name in old if why}
        for name, source in copies.items():
            with self.drafts.open(name) as copy, source.open("rb") as original:
                shutil.copyfileobj(original, copy)
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        self.drafts.put_in_place([*copies, *changed, _RECORD])
        return [f"{why}, so the last reports are kept in {place}."] if why else []

    def _refuse_another_class(self, set: str) -> None:
        last = self._last
        if not last and (found := [name for name in REPORTS if (self.path / name).exists()]):
            raise self._taken(f"{found[0]}, with no record of the run that wrote it")
        if last.get("files") and last["set"] != set and not self._was_the_wrong_set():
            raise self._taken(f"results for the {last['set']} set")
        if last.get("files") and not self._returning():
            raise self._taken("the results of other students")

    def _returning(self) -> list[str]:
        """The students of the last run who are in this one, by id and by name if there is one."""
        was = self._last["names"]
        return [
            student
            for student, names in self._names.items()
            if student in self._last["marks"]
            and not (names and was.get(student) and likeness(was[student], names) < Likeness.WITHIN)
        ]

    def _was_the_wrong_set(self) -> bool:
        """Then most students were sent to review, with the advice to run it again as another."""
        statuses = [status for _, status, _ in self._last["marks"].values()]
        return not self._last["overrides"] and 2 * statuses.count("review") > len(statuses)

    def _changed_marks(self, marks: dict[str, list[Any]], results: Results) -> str:
        last, seed = self._last, results.seed
        if last["files"] and last["set"] != results.set:
            return f"The last run was for the {last['set']} set"
        if last["seed"] not in (None, seed):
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

    def _overridden(self, result: Result) -> list[str]:
        """The override, and the fingerprint of the code that it was first applied to."""
        last: list[str] = self._last["overrides"].get(result.student, [""])
        now = result.override.stamp
        return last if last[0] == now else [now, result.fingerprint]

    def _read_record(self) -> dict[str, Any]:
        with suppress(FileNotFoundError, AttributeError, KeyError, TypeError, ValueError):
            record: dict[str, Any] = json.loads((self.path / _RECORD).read_bytes())
            complete = {"set", "seed"} <= set(record)
            if record["format"] == _FORMAT and complete and all(map(_is_inside, record["files"])):
                record["names"] = record.get("names") or self._names_in_results()
                self.former_ids = _former_ids(record["names"], self._names)
                for key in "marks", "overrides":
                    record[key] = {self.former_ids.get(s, s): v for s, v in record[key].items()}
                return record
        return {}

    def _names_in_results(self) -> dict[str, str]:
        """Version 0.1 kept no names in its record."""
        with suppress(OSError, KeyError, TypeError, ValueError):
            results = json.loads((self.path / "results.json").read_bytes())
            return {each["student"]: str(each["name"]) for each in results["submissions"]}
        return {}

    def _taken(self, what: str) -> ValueError:
        return ValueError(f"{self.path} already holds {what}. Choose another folder for --out.")


def _former_ids(was: Mapping[str, str], now: Names) -> dict[str, str]:
    """Moodle's group 7 is `7` in a run that cannot tell it from a student, and else `group-7`."""
    others = {s.removeprefix(GROUP) if s.startswith(GROUP) else GROUP + s: s for s in now}
    return {
        former: student
        for former, student in others.items()
        if former not in now and likeness(was.get(former, ""), now[student]) is Likeness.SAME
    }


def _places() -> Iterator[str]:
    return (f"{EARLIER}/{number}" for number in itertools.count(1))


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts
