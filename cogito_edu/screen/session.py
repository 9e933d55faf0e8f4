"""Answers the browser's requests. The browser keeps the marker's place, and the disk the marks."""

import base64
import getpass
import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cogito_edu.files import typed_path
from cogito_edu.grading.records.class_marks import ClassMarks
from cogito_edu.grading.records.folder import MANIFEST, ResultsFolder
from cogito_edu.grading.records.results import Results
from cogito_edu.grading.records.sheet_marks import SheetMarks
from cogito_edu.grading.reports.writing import write_again
from cogito_edu.screen.actions import Actions
from cogito_edu.screen.navigation import MOVES, Place, nearest
from cogito_edu.screen.rendering import render
from cogito_edu.screen.tasks import Task, Tasks

_KEPT_REVISIONS = 32  # a screen polls every few seconds, so it is seldom further behind


@dataclass
class _ActionOutcome:
    place: Place
    status: str = ""
    written: Results | None = None


class MarkingSession:
    def __init__(
        self, folder: str | os.PathLike[str], marker: str | None, hide_names: bool
    ) -> None:
        self.folder = ResultsFolder(typed_path(folder).absolute())
        self._revisions: dict[int, Tasks] = {}
        self._read_files()
        self._add_revision()
        self._start = Place(marker=marker or getpass.getuser(), hides_names=hide_names)

    @property
    def tasks(self) -> Tasks:
        return next(reversed(self._revisions.values()))

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        """Do the request's `action` at its `place`, and return what to show."""
        try:
            return {"id": request.get("id")} | self._reply_to(request)
        except Exception as error:  # which Jupyter would show only in its log
            return {"id": request.get("id"), "error": f"That failed: {error!r}"}

    def _reply_to(self, request: dict[str, Any]) -> dict[str, Any]:
        outcome = _ActionOutcome(Place(**request["place"]) if request.get("place") else self._start)
        name, *values = request["action"]
        if name == "download":
            return {"download": self._file(outcome.place, *values), "error": ""}
        error = ""
        try:
            if name != "look":
                self._act(outcome, name, values, request["revision"])
        except (OSError, ValueError) as refusal:
            error = str(refusal)
        unread = self._refresh()
        reply = {"revision": max(self._revisions), "error": error or unread}
        if name == "look" and reply["revision"] == request.get("revision"):
            return reply
        place = nearest(self.tasks, outcome.place)
        shown = render(self.folder, self.tasks, place, outcome.written, request.get("answerId"))
        return reply | shown | {"place": asdict(place), "status": outcome.status}

    def _act(self, outcome: _ActionOutcome, name: str, values: list[Any], revision: int) -> None:
        place, store = outcome.place, self.folder.store
        if name in MOVES:
            self._refresh()  # so that "next" passes over what an assistant has just marked
            outcome.place = MOVES[name](self.tasks, nearest(self.tasks, place), *values)
            if name == "next" and outcome.place == place:
                is_done = not self.tasks.left
                outcome.status = (
                    "Nothing is left: write the reports." if is_done else "This is the last here."
                )
        elif name == "undo":
            self._undo(outcome)
        elif name == "write":
            outcome.written = write_again(self.folder.path)
            outcome.status = "The reports are written."
        elif revision not in self._revisions:
            raise ValueError("This screen was out of date, so that was not saved. Do it again.")
        elif decisions := _action(Actions(self._revisions[revision], place.task), name)(*values):
            store.add(place.marker, decisions)
            outcome.status = (
                "Saved." if name not in ("share", "scale") else f"Saved for {len(decisions)}."
            )

    def _undo(self, outcome: _ActionOutcome) -> None:
        """Undo the marker's latest change, also one from before this screen was opened."""
        self._refresh()
        own = [each for each in self.folder.store.changes() if each.who == outcome.place.marker]
        if not own:
            raise ValueError(f"{outcome.place.marker} has made no change to undo.")
        self.folder.store.add(outcome.place.marker, undoes=own[-1].id)
        marks = [each.key for each in own[-1].decisions if each.key.kind == "mark"]
        if len(marks) == 1:
            outcome.place = outcome.place.at(Task(marks[0].subject, marks[0].detail))
        outcome.status = "Undone."

    def _file(self, place: Place, report: str = "") -> tuple[str, str]:
        """The name of a report, or else of the student's own file, and its content in base 64."""
        own = self.tasks.results[place.student].handed_in
        if report in self.folder.manifest.files:
            name, content = report, (self.folder.path / report).read_bytes()
        elif own and not report:
            alias = self.tasks.aliases[place.student] + Path(own.name).suffix
            name = alias if place.hides_names else own.name
            content = self.folder.kept.read(own.copy)
        else:
            raise ValueError("There is no such file.")
        return name, base64.b64encode(content).decode()

    def _refresh(self) -> str:
        """Read what has changed on disk. Returns why a file could not be read, if so."""
        has_changed, error = False, ""
        try:
            has_changed = self.folder.store.refresh()
            if self._mtimes() != self._last_mtimes:
                self._read_files()
                has_changed = True
        except (OSError, ValueError) as fault:
            error = str(fault)
        if has_changed:
            self._add_revision()
        return error

    def _read_files(self) -> None:
        mtimes = self._mtimes()
        run = self.folder.last_run()
        self._run, self._sheets = run, SheetMarks(self.folder, run)
        self._last_mtimes = mtimes
        self.folder.store.refresh()

    def _mtimes(self) -> list[tuple[Path, int]]:
        files = [self.folder.path / MANIFEST, *self.folder.sheets()]
        return [(file, file.stat().st_mtime_ns) for file in files if file.exists()]

    def _add_revision(self) -> None:
        tasks = Tasks(self._run, ClassMarks(self.folder, self._run, self._sheets))
        # Numbers start from the clock, so that a page from an earlier session has none of them.
        revision = max(self._revisions, default=time.time_ns() // 1000) + 1
        self._revisions[revision] = tasks
        self._revisions.pop(revision - _KEPT_REVISIONS, None)


def _action(actions: Actions, name: str) -> Any:
    if name.startswith("_") or not hasattr(actions, name):
        raise ValueError(f"There is no action called {name}.")
    return getattr(actions, name)
