"""The folder that `grade` writes to. No run replaces anything in it without a copy and a notice."""

import itertools
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from cogito_edu.files import write_atomically
from cogito_edu.grading.records import format_1, overrides
from cogito_edu.grading.records.drafts import Drafts, digest, naming_in_errors
from cogito_edu.grading.records.grader_run import GraderRun
from cogito_edu.grading.records.manifest import FORMAT, Manifest, Names
from cogito_edu.grading.records.overrides import TO_MARK, Rows
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.store import Store
from cogito_edu.grading.records.work import KeptFiles
from cogito_edu.running import wire
from cogito_edu.words import first_few

STATE_FOLDER = ".cogito-edu"
EARLIER = "earlier"
REPORTS = "results.json", "grades.csv", "class.html", "feedback", "feedback.zip"
MANIFEST = f"{STATE_FOLDER}/run.json"

_RUN = f"{STATE_FOLDER}/graded.json"


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cache = path / STATE_FOLDER / "marks"
        self.kept = KeptFiles(path / STATE_FOLDER / "kept")
        self.store = Store(path)
        self.manifest = Manifest("")  # until it is read
        self.drafts = Drafts(path, path / STATE_FOLDER)
        self._format_1_run: GraderRun | None = None

    def read_manifest(self) -> bool:
        """Read `run.json` into `manifest`. Returns whether there is a usable one."""
        self._format_1_run = None
        try:
            data = json.loads((self.path / MANIFEST).read_bytes())
            if not (is_later := data["format"] > FORMAT):
                manifest = wire.read(Manifest, data)
                if manifest.format == 1:
                    manifest, self._format_1_run = format_1.upgraded(self.path, data, self.kept)
        except (FileNotFoundError, *wire.WRONG_SHAPE):
            return False
        if is_later:
            raise ValueError(f"{self.path} was written by a later version of the kit. Install it.")
        if any(Path(name).anchor or ".." in Path(name).parts for name in manifest.files):
            return False
        self.manifest = manifest
        return True

    def last_run(self) -> GraderRun:
        """Read the manifest, and return the grader's last run."""
        if self.read_manifest():
            with suppress(FileNotFoundError, *wire.WRONG_SHAPE):
                return self._format_1_run or wire.read(
                    GraderRun, json.loads((self.path / _RUN).read_bytes())
                )
        raise ValueError(
            f"{self.path} holds no finished run. Mark the class first: "
            f"cogito-edu grade DOWNLOAD --out {self.path}"
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lock the folder against other runs, and undo what a killed one left half done."""
        try:
            lock = FileLock(self.path / STATE_FOLDER / "lock").acquire(timeout=0)
        except Timeout:
            raise ValueError(
                f"Another run is using {self.path}. Wait for it, or choose another --out."
            ) from None
        with lock:
            self.drafts.roll_back()
            self.drafts.discard()
            try:
                yield
            finally:
                self.drafts.discard()

    @contextmanager
    def claimed(self, set: str, names: Names) -> Iterator[None]:
        """Lock the folder for a new run. Refuses one that holds another set or another class."""
        if not (self.path / STATE_FOLDER).exists():
            self._refuse_unknown_reports()
        self.cache.mkdir(parents=True, exist_ok=True)
        with self.locked():
            if not self.read_manifest():
                self._refuse_unknown_reports()
                self.manifest = Manifest(set)
                write_atomically(self.path / MANIFEST, wire.as_json(self.manifest))
            self.manifest = last = self.manifest.with_ids(self.manifest.former_ids(names))
            self.store.refresh()
            may_change_set = last.was_the_wrong_set and not self.store.changes()
            if last.files and last.set != set and not may_change_set:
                raise self._in_use_error(f"results for the {last.set} set")
            if last.files and not last.same_students(names):
                raise self._in_use_error("the results of other students")
            if not (self.path / overrides.FILE).exists():
                write_atomically(self.path / overrides.FILE, overrides.BLANK)
            yield

    def is_up_to_date(self, results: Iterable[Result]) -> bool:
        """Whether the reports hold these scores, and every change from the screen."""
        published = {student: each.score for student, each in self.manifest.published.items()}
        scores = {result.student: result.score for result in results}
        return published == scores and self.manifest.changes == len(self.store)

    def sheets(self) -> list[Path]:
        """The sheets that hold people's marks."""
        filled_in = [self.path / TO_MARK] if self._to_mark_was_edited() else []
        return [*overrides.sheets_in(self.path), *filled_in]

    def move_edited_to_mark(self) -> list[str]:
        """Move a filled-in `to-mark.csv` out of the next one's way. Returns a notice if so."""
        sheet = self.path / TO_MARK
        with naming_in_errors(sheet):
            if not self._to_mark_was_edited():
                return []
            content = sheet.read_bytes()
            if any(content == each.read_bytes() for each in overrides.sheets_in(self.path)):
                sheet.unlink()
                return []
            name = self._unused_name(f"{overrides.FOLDER}/marked-{{}}.csv")
            (self.path / overrides.FOLDER).mkdir(exist_ok=True)
            sheet.rename(self.path / name)
        return [f"The {TO_MARK} that you filled in is now {name}. Change those marks there."]

    def refuse_reused_ids(self, rows: Rows, names: Names) -> None:
        """Raise `ValueError` if a sheet's row is for an id that is now someone else's."""
        reused_ids = self.manifest.reused_ids(names)
        for student, own in rows.items():
            if student in reused_ids:
                raise ValueError(
                    f"In {self.path}, {own[0].where} is for {student}, who was "
                    f"{self.manifest.names[student] or 'in another class'} when this folder was "
                    "last used. For another class, choose another folder for --out. Or else run it "
                    "once without that row."
                )

    def publish(self, manifest: Manifest, run: GraderRun) -> list[str]:
        """Put all the drafts in place of the last reports, or none. Returns any notices."""
        notices = []
        if self.move_edited_to_mark():
            notices.append(f"{TO_MARK} was saved just now. It is in overrides/, for the next run.")
        new, old = {name: digest(self.drafts.path(name)) for name in sorted(self.drafts.names)}, {}
        for name in {**self.manifest.files, **new}:
            with naming_in_errors(self.path / name):
                if (self.path / name).is_file():
                    old[name] = digest(self.path / name)
        manifest = replace(manifest, files=new)
        self.drafts.write(_RUN, wire.as_json(run))
        self.drafts.write(MANIFEST, wire.as_json(manifest))
        last = self.manifest
        why = _changed_marks(last, manifest) or _changed_files(last.files, old, new)
        place = self._unused_name(f"{EARLIER}/{{}}")
        copies = {f"{place}/{name}": self.path / name for name in old if why}
        for name, source in copies.items():
            with self.drafts.open(name) as copy, source.open("rb") as original:
                shutil.copyfileobj(original, copy)
        changed = [name for name in old | new if old.get(name) != new.get(name)]
        self.drafts.put_in_place([*copies, *changed, _RUN, MANIFEST])
        self.manifest = manifest
        return [*notices, f"{why}, so the last reports are kept in {place}."] if why else notices

    def _to_mark_was_edited(self) -> bool:
        sheet, written = self.path / TO_MARK, self.manifest.files.get(TO_MARK)
        return bool(
            written and sheet.is_file() and sheet.stat().st_size and digest(sheet) != written
        )

    def _unused_name(self, form: str) -> str:
        names = map(form.format, itertools.count(1))
        return next(name for name in names if not (self.path / name).exists())

    def _refuse_unknown_reports(self) -> None:
        if found := [name for name in REPORTS if (self.path / name).exists()]:
            raise self._in_use_error(f"{found[0]}, with no record of the run that wrote it")

    def _in_use_error(self, what: str) -> ValueError:
        return ValueError(f"{self.path} already holds {what}. Choose another folder for --out.")


def _changed_marks(last: Manifest, new: Manifest) -> str:
    if last.files and last.set != new.set:
        return f"The last run was for the {last.set} set"
    if last.seed not in (None, new.seed):
        return f"The last run had the seed {last.seed}"
    if gone := [student for student in last.marks if student not in new.marks]:
        return f"This download lacks {first_few(gone)}"
    if changed := [student for student, was in last.marks.items() if new.marks[student] != was]:
        return f"The work or the mark has changed for {first_few(changed)}"
    return ""


def _changed_files(written: Mapping[str, str], old: dict[str, str], new: dict[str, str]) -> str:
    if edited := [n for n, digest in old.items() if digest not in (written.get(n), new.get(n))]:
        return f"Someone has edited {first_few(edited)}"
    if dropped := [name for name in old if name not in new]:
        return f"This run does not write {first_few(dropped)}"
    return ""
