"""Marking one student's files, and keeping the marks so that no code is marked twice."""

import hashlib
import json
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from cogito_edu.course.marks import Cell, Finding, Line, Marks, PartMark
from cogito_edu.course.sets import exercise_set
from cogito_edu.files import write_atomically
from cogito_edu.grading import verdict
from cogito_edu.grading.choosing import Code, choose, origin
from cogito_edu.grading.reading import MAX_CODE_CHARACTERS, Unreadable, read_cells
from cogito_edu.words import first_few

GRADER_FAULT = "grader-fault"
SHOWN_CHARACTERS = 60_000

_FORMAT = 1
# A process that is killed from outside, as when the batch is, looks just like one that crashed.
_NEVER_KEPT = {GRADER_FAULT, "crashed-python"}


@dataclass(frozen=True)
class Job:
    files: tuple[tuple[str, Path | Unreadable], ...]  # each one's name, and where it lies
    set: str
    seed: int
    store: Path


@dataclass(frozen=True)
class Marked:
    file: str
    marks: Marks
    cells: tuple[Cell, ...] = ()  # as much as a page shows
    shortened: bool = False
    fingerprint: str = ""
    origin: str = ""
    kept: bool = False  # whether the marks come from the store


def mark_files(job: Job) -> Marked:
    readable, refusals, room = [], [], MAX_CODE_CHARACTERS
    for file, path in job.files:
        try:
            if isinstance(path, Unreadable):
                raise path
            if room < 0:
                raise Unreadable("too-large", "Too much code came before this file.")
            cells = read_cells(path.read_bytes(), file.rpartition("/")[2])
            room -= sum(len(cell.source) for cell in cells)
            readable.append(Code.of(file, cells))
        except Unreadable as refusal:
            refusals.append((file, refusal))
    if not readable:
        return refused(job.set, *refusals[0])
    code, rivals = choose(readable, job.set)
    key = json.dumps([_FORMAT, _version(), job.set, job.seed, code.cells])
    record = job.store / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
    kept = _load(record)
    marks = kept or _mark(code.cells, job, record)
    rivals += [file for file, refusal in refusals if refusal.code != "not-python"]
    if rivals and marks.score < marks.max_score:
        message = f"`{code.file}` was marked, but the answer may be in `{first_few(rivals, 3)}`."
        marks = with_doubt(marks, "several-files", message)
    shown = _shown(code.cells)
    return Marked(
        code.file,
        marks,
        shown,
        shortened=list(shown) != code.cells,
        fingerprint=code.fingerprint,
        origin=origin(code, job.set),
        kept=kept is not None,
    )


def refused(set: str, file: str, refusal: Unreadable) -> Marked:
    return Marked(file, verdict.unreadable(set, refusal.code, str(refusal)))


def grader_fault(set: str, cause: str) -> Marks:
    blank = tuple(PartMark(part, 0, points) for part, points in exercise_set(set).points.items())
    message = f"The grader failed, through no fault of this work, which is not yet marked: {cause}"
    return with_doubt(Marks(set, blank), GRADER_FAULT, message)


def with_doubt(marks: Marks, code: str, message: str) -> Marks:
    return replace(marks, findings=(*marks.findings, Finding(code, message, "doubt")))


def _mark(cells: list[Cell], job: Job, record: Path) -> Marks:
    try:
        marks = verdict.mark_cells(cells, job.set, job.seed)
    except Exception as error:
        return grader_fault(job.set, f"`{error!r}`")
    if not any(finding.code in _NEVER_KEPT for finding in marks.all_findings):
        write_atomically(record, json.dumps(asdict(marks)))
    return marks


def _load(record: Path) -> Marks | None:
    """The kept marks. If they are missing or damaged, marking again makes them anew."""

    def findings(owner: dict[str, Any]) -> tuple[Finding, ...]:
        return tuple(
            Finding(**f | {"hints": tuple(f["hints"]), "line": f["line"] and Line(*f["line"])})
            for f in owner["findings"]
        )

    with suppress(OSError, ValueError, KeyError, TypeError):
        marks = json.loads(record.read_bytes())
        parts = tuple(PartMark(**part | {"findings": findings(part)}) for part in marks["parts"])
        return Marks(**marks | {"parts": parts, "findings": findings(marks)})
    return None


@cache
def _version() -> str:
    """Changes with the code that marks, also between releases, as when an exercise is edited."""
    package, digest = Path(__file__).parents[1], hashlib.sha256(sys.version.encode())
    for folder in "bulgarian", "cogito", "course", "grading", "running":
        for source in sorted((package / folder).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()


def _shown(cells: list[Cell]) -> tuple[Cell, ...]:
    shown, room = [], SHOWN_CHARACTERS
    for number, source in cells:
        if room > 0:
            shown.append(Cell(number, source[:room]))
        room -= max(len(source), 100)
    return tuple(shown)
