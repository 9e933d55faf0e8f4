"""Marking one student's files: reading them, choosing the answer, and trying it."""

from dataclasses import dataclass, replace
from pathlib import Path

from cogito_edu.grading import cache, checking
from cogito_edu.grading.choosing import Code, among, choose, origin, with_helpers
from cogito_edu.grading.formats.code import MAX_CODE_CHARACTERS, Unreadable, read_cells
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.marks import Marks
from cogito_edu.running.messages import Cell
from cogito_edu.words import first_few


@dataclass(frozen=True)
class Job:
    files: tuple[tuple[str, Path | Unreadable], ...]  # each one's name, and where it lies
    set: str  # its place
    seed: int
    cache: Path
    chosen: str = ""  # the one of the files that the instructor wants marked


@dataclass(frozen=True)
class Marked:
    file: str
    marks: Marks
    cells: tuple[Cell, ...] = ()
    fingerprint: str = ""
    origin: str = ""
    cached: bool = False


def mark_files(job: Job) -> Marked:
    if not job.files:
        return refused(job.set, "", Unreadable("no-file", "No notebook or script was handed in."))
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
    if job.chosen:
        refusals = [refusal for refusal in refusals if refusal[0] == job.chosen]
    if not (candidates := [code for code in readable if job.chosen in ("", code.file)]):
        return refused(job.set, *refusals[0])
    code, rivals = choose(candidates, job.set)
    cells = with_helpers(code, among(readable, code))
    marks, cached = _marks_for(cells, job)
    others = [rival.file for rival in rivals]
    others += [file for file, refusal in refusals if refusal.code != "not-python"]
    if others and marks.score < marks.max_score:
        message = f"`{code.file}` was marked, but the answer may be in `{first_few(others, 3)}`."
        if rivals and checking.is_marked(rivals_marks := _marks_for(rivals[0].cells, job)[0]):
            which = "That" if len(others) == 1 else "The first"
            message += f" {which} would get {rivals_marks.score}."
        marks = with_doubt(marks, "several-files", message)
    return Marked(code.file, marks, tuple(cells), code.fingerprint, origin(code, job.set), cached)


def refused(set: str, file: str, refusal: Unreadable) -> Marked:
    return Marked(file, checking.unreadable(set, refusal.code, str(refusal)))


def with_doubt(marks: Marks, code: str, message: str) -> Marks:
    return replace(marks, findings=(*marks.findings, Finding(code, message, "doubt")))


def _marks_for(cells: list[Cell], job: Job) -> tuple[Marks, bool]:
    """The marks, and whether they come from the cache."""
    record = cache.record_of(job.cache, cells, job.set, job.seed)
    if earlier := cache.load(record):
        return earlier, True
    try:
        marks = checking.mark_cells(cells, job.set, job.seed).for_a_terminal()
    except Exception as error:
        return checking.grader_fault(job.set, f"`{error!r}`"), False
    if checking.is_marked(marks):
        cache.save(record, marks)
    return marks, False
