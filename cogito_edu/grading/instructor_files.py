"""The instructor's sheet and reports, which may lie among the submissions and are nobody's work."""

import os
from collections.abc import Iterator
from pathlib import Path

from cogito_edu.grading.formats.archives import Entry, walk
from cogito_edu.grading.records.file_names import CODE
from cogito_edu.grading.records.folder import EARLIER, REPORTS, STATE_FOLDER
from cogito_edu.grading.submissions import is_code, is_paperwork
from cogito_edu.words import first_few

_NAMED_FILES = 3  # enough to recognise whose folder it is


class InstructorFiles:
    """Tells the gradebook and the reports from students' work, and refuses an unsafe `out`."""

    def __init__(self, source: Path, out: Path, sheet: Path | None) -> None:
        self._source, self._out = source.resolve(), out.resolve()
        self._sheet = sheet.resolve() if sheet else None
        self._passed_over: list[str] = []
        if self._source == self._out:
            raise ValueError("--out is the submissions' folder. Give the reports their own.")
        is_among = self._source in self._out.parents and out.is_dir() and not _has_results(out)
        if is_among and (work := [e.path for e in self._files(self._out) if not is_paperwork(e)]):
            raise ValueError(
                f"--out is {out}, which lies among the submissions and holds "
                f"{first_few(work, _NAMED_FILES)}. That may be a student's: give the reports "
                "their own folder."
            )

    def skips(self, path: Path) -> bool:
        """Whether a path among the submissions is the instructor's."""
        if path == self._sheet or _is_report(path):
            return True
        if path.is_symlink() or not (path == self._out or _has_results(path)):
            return False
        # A student's folder stays theirs, even if reports were once written to it.
        if any(is_code(entry) or entry.is_zip for entry in self._files(path)):
            return False
        self._passed_over.append(path.relative_to(self._source).as_posix())
        return True

    def notices(self) -> Iterator[str]:
        if self._passed_over:
            yield f"Left out, as a folder for reports: {first_few(sorted(self._passed_over))}."

    def _files(self, folder: Path) -> list[Entry]:
        entries = walk(folder, lambda path: path == self._sheet or _is_report(path))
        return [entry for entry in entries if not entry.is_folder]


def _has_results(folder: Path) -> bool:
    return os.path.exists(folder / STATE_FOLDER)


def _is_report(path: Path) -> bool:
    """Whether `grade` wrote this, or it is the `feedback 2` that unpacking its zip makes."""
    is_ours = path.name.startswith((*REPORTS, EARLIER)) or path.name == CODE
    return is_ours and _has_results(path.parent)
