"""Marking one student's files: reading them, choosing the answer, and trying it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from cogito_edu.confinement.choice import Confinement
from cogito_edu.grading import cache
from cogito_edu.grading.main_file import choose, origin
from cogito_edu.grading.submissions import NamedFiles, Unpacked
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.marks import Marks
from cogito_edu.marking.sets import exercise_set
from cogito_edu.running.messages import Cell
from cogito_edu.submission import confined
from cogito_edu.submission.code_file import CodeFile
from cogito_edu.submission.project import Project, name_the_only_script
from cogito_edu.submission.reading import MAX_CODE_CHARACTERS, Unreadable
from cogito_edu.words import first_few

_NAMED_RIVALS = 3  # more would bury the doubt, and nobody would read them
_NOT_FOUND = re.compile("`(?:FileNotFound|ModuleNotFound|Permission)Error[^`]*")


@dataclass(frozen=True)
class Job:
    """All that a worker needs to mark one student."""

    handed_in: Unpacked
    set: str  # its name or path
    seed: int
    cache: Path
    chosen: str = ""  # the one of the files that the instructor wants marked
    confinement: Confinement | None = None  # by default the best that there is
    hidden: Path | None = None  # the set's own folder, if `set` is a copy


@dataclass(frozen=True)
class Marked:
    file: str
    marks: Marks
    cells: tuple[Cell, ...] = ()
    fingerprint: str = ""
    origin: str = ""
    cached: bool = False
    used: tuple[str, ...] = ()  # every file of code that was marked, and the data that it names
    rivals: Mapping[str, list[Cell]] = field(default_factory=dict)  # the files that a doubt names


def mark_files(job: Job) -> Marked:
    if not job.handed_in.files:
        return refused(job.set, "", Unreadable("no-file", "No notebook or script was handed in."))
    assignment = exercise_set(job.set)
    code_files, refusals = _read(job.handed_in.files, job)
    if job.chosen:
        refusals = [refusal for refusal in refusals if refusal[0] == job.chosen]
    if not any(job.chosen in ("", code.file) for code in code_files):
        return refused(job.set, *refusals[0])
    name_the_only_script(code_files, assignment)
    superseded, _ = _read(job.handed_in.superseded, job)
    project, rivals = choose(code_files, assignment, job.chosen, superseded)
    data = _data(job, project)
    marks, cached = _marks_for(project, data, job)
    if marks.score >= marks.max_score:
        rivals = []  # no other file could do better
    else:
        others = [rival.main.file for rival in rivals]
        others += [name for name, refusal in refusals if _may_hold_an_answer(name, refusal)]
        if others:
            elsewhere = first_few(others, _NAMED_RIVALS)
            message = f"`{project.main.file}` was marked, but the answer may be in `{elsewhere}`."
            if rivals and confined.is_marked(other := _marks_for(rivals[0], data, job)[0]):
                which = "That" if len(others) == 1 else "The first"
                message += f" {which} would get {other.score}."
            marks = with_doubt(marks, "several-files", message)
        for message in _doubts_about_files(project, project.files(data), marks, job):
            marks = with_doubt(marks, "other-file", message)
    return Marked(
        file=project.main.file,
        marks=marks,
        cells=tuple(project.cells),
        fingerprint=project.fingerprint,
        origin=origin(project.used, assignment),
        cached=cached,
        used=(*(code.file for code in project.used), *sorted(project.named_paths & data.keys())),
        rivals={rival.main.file: rival.main.cells for rival in rivals[:_NAMED_RIVALS]},
    )


def refused(set: str, file: str, refusal: Unreadable) -> Marked:
    return Marked(file, confined.unreadable(set, refusal.code, str(refusal)))


def with_doubt(marks: Marks, code: str, message: str) -> Marks:
    return replace(marks, findings=(*marks.findings, Finding(code, message, "doubt")))


def _read(files: NamedFiles, job: Job) -> tuple[list[CodeFile], list[tuple[str, Unreadable]]]:
    """Read the files. Returns those that hold code, and why each of the others does not."""
    code_files, refusals, characters_left = [], [], MAX_CODE_CHARACTERS
    for file, on_disk in files:
        try:
            if isinstance(on_disk, Unreadable):
                raise on_disk
            if characters_left < 0:
                raise Unreadable("too-large", "Too much code came before this file.")
            own_name = job.handed_in.names.get(file, file)
            code_files.append(CodeFile.read(file, on_disk.read_bytes(), own_name))
            characters_left -= sum(len(cell.source) for cell in code_files[-1].cells)
        except Unreadable as refusal:
            refusals.append((file, refusal))
    # The set's own modules come back with the work, and the set's copies are the ones to use.
    given = exercise_set(job.set).files
    theirs = [code for code in code_files if PurePosixPath(code.path).name not in given]
    return (code_files if job.chosen else theirs or code_files), refusals


def _data(job: Job, project: Project) -> dict[str, bytes]:
    """The content of each file that the code may open, by the name that it would use."""
    # A name goes to the latest file that has it, unless the code uses that file's other name too.
    named = project.named_paths
    known = Counter(on_disk for name, on_disk in job.handed_in.data if name in named)
    data: dict[str, bytes] = {}
    for name, on_disk in sorted(job.handed_in.data, key=lambda pair: known[pair[1]] > 1):
        if isinstance(on_disk, Path) and name not in data:
            data[name] = on_disk.read_bytes()
    return data


def _may_hold_an_answer(file: str, refusal: Unreadable) -> bool:
    return refusal.code != "not-python" and not file.endswith("__init__.py")


def _doubts_about_files(
    project: Project, given: Mapping[str, bytes], marks: Marks, job: Job
) -> Iterator[str]:
    """A message for each way in which the layout of the files may have cost points."""
    for code in project.imported_instead:
        if code not in project.imported:
            yield f"`{code.path}` was marked as an import, as its names clash with another file's."
    named = {PurePosixPath(path).name for path in project.named_paths}
    errors = [error for f in marks.all_findings for error in _NOT_FOUND.findall(f.message)]
    there = {PurePosixPath(path).name for path in given} | {PurePosixPath(project.main.path).name}
    for path, on_disk in job.handed_in.data:
        name = PurePosixPath(path).name
        as_module = f"'{name.removesuffix('.py')}'"
        is_sought = any(name in error or as_module in error for error in errors)
        if is_sought or (name in named and name not in there):
            why = on_disk if isinstance(on_disk, Unreadable) else "The code looks for it elsewhere."
            yield f"`{path}` was handed in, but may not have been found. {why}"
            return


def _marks_for(project: Project, data: Mapping[str, bytes], job: Job) -> tuple[Marks, bool]:
    """Mark the project. Returns the marks, and whether they came from the cache."""
    files = project.files(data)
    entry = cache.path_for(job.cache, project.cells, files, job.set, job.seed)
    if earlier := cache.load(entry):
        return earlier, True
    try:
        marks = confined.mark_cells(
            project.cells, job.set, job.seed, files, job.confinement, job.hidden
        ).for_a_terminal()
    except Exception as error:
        return confined.grader_fault(job.set, f"`{error!r}`"), False
    if confined.is_cacheable(marks):
        cache.save(entry, marks)
    return marks, False
