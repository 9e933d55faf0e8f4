"""Who handed in what: from a file, a folder or a zip to one submission for each student."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, Entry, Unpacker, entry_at, walk
from cogito_edu.grading.lms import lms_labels, moodle
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.rosters import Person
from cogito_edu.grading.submissions import MAX_CANDIDATES, Submission, is_code, is_paperwork
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.submission.code_file import CodeFile
from cogito_edu.submission.project import Project
from cogito_edu.submission.reading import Unreadable
from cogito_edu.words import first_few

_ID_DIGITS = 20  # more than any id has: padded to this, numbers sort by their size
_NBGRADER_FOLDERS = 3  # above a file: submitted/STUDENT/ASSIGNMENT/
_SUFFIX = re.compile(r"(\.(ipynb|py|tar))?\.\w{1,8}$", re.IGNORECASE)


def read_download(
    path: Path,
    unpacker: Unpacker,
    assignment: ExerciseSet,
    skip: Callable[[Path], bool],
    people: Sequence[Person],
) -> tuple[list[Submission], list[str]]:
    """The submissions at `path`, to be read while `unpacker` is open, and any notices.

    `people` are those on the gradebook, if there is one.
    """
    if not path.exists():
        raise ValueError(f"There is no file or folder at {path}.")
    top = entry_at(path)
    if top.is_folder:
        entries = walk(path.resolve(), skip)
    elif top.is_zip:
        entries = unpacker.unzip(top, ())
    else:
        entries = [top]
    depth, notices = 0, list[str]()
    if path.resolve().name != "submitted":  # nbgrader's, where even a lone folder is a student
        entries, depth = _unwrapped(entries, unpacker, assignment.name)
    if depth and not any(lms_labels(entries)):
        depth, notices = _depth_of_students(entries, depth, assignment)
    labels = moodle.with_groups(lms_labels(entries), people)
    lms_tops = {e.parts[: depth + 1] for e, label in zip(entries, labels, strict=True) if label}
    handed_in, ignored = defaultdict(list), []
    for entry, lms_label in zip(entries, labels, strict=True):
        if label := lms_label or _plain_label(entry, depth, lms_tops):
            handed_in[label.student].append((label, entry))
        elif not entry.is_folder:
            ignored.append(entry.path)
    if not handed_in:
        raise ValueError(f"{path} holds no submissions: no notebook, script or student's folder.")
    students = sorted(
        handed_in, key=lambda s: (s.zfill(_ID_DIGITS) if s.isdigit() else s.casefold(), s)
    )
    if ignored:
        notices.append(f"Left out, as no student's: {first_few(sorted(ignored))}.")
    return [Submission.of(handed_in[student]) for student in students], notices


def _depth_of_students(
    entries: list[Entry], depth: int, assignment: ExerciseSet
) -> tuple[int, list[str]]:
    """Tell by its code whether a lone folder or zip holds a class or one student's work.

    Returns how many folders lie above the students, and a notice of what was decided.
    """
    files = _files_below(entries, depth)
    name = files[0].parts[depth - 1] if files else "submitted"
    if name == "submitted" or len({file.parts[depth] for file in files}) < 2:
        return depth, []
    if _is_one_project(files, assignment):
        advice = "If it holds a class, give that folder or zip itself as the path."
        return depth - 1, [f"All the work is in {name}, which was read as one student's. {advice}"]
    advice = "If it is one student's, move it into a folder named `submitted`, and grade that."
    return depth, [f"All the work is in {name}, which was read as a class. {advice}"]


def _is_one_project(files: list[Entry], assignment: ExerciseSet) -> bool:
    """Whether all these files would be marked together, which a class's answers would not."""
    code = [file for file in files if is_code(file) and file.size]
    if not code or len(code) > MAX_CANDIDATES or any(file.is_zip for file in files):
        return False
    with suppress(Unreadable):
        code_files = [CodeFile.read(file.path, file.read()) for file in code]
        # By stem, so that a notebook and the script exported from it count as one.
        stems = {_stem(each.file) for each in code_files}
        projects = (Project(main, code_files, assignment) for main in code_files)
        return any(stems <= {_stem(each.file) for each in project.used} for project in projects)
    return False


def _unwrapped(entries: list[Entry], unpacker: Unpacker, set: str) -> tuple[list[Entry], int]:
    """The entries with downloads inside them opened, and how many folders wrap the students."""
    depth = 0
    while True:
        entries = _with_downloads_opened(entries, unpacker)
        inner = [e for e in entries if len(e.parts) > depth and not is_paperwork(e)]
        tops = {entry.parts[depth] for entry in inner}
        submitted = [e for e in entries if e.parts[depth : depth + 1] == ("submitted",)]
        if any(len(entry.parts) > depth + _NBGRADER_FOLDERS for entry in submitted):
            return submitted, depth + 1  # an nbgrader course
        if len(inner) == 1 and inner[0].is_zip and not any(lms_labels(inner)):
            with suppress(Unreadable):  # then it is one student's, and is reported as theirs
                opened = unpacker.unzip(inner[0], inner[0].parts)
                if _wraps_a_class(opened, len(inner[0].parts), set, lone_file=False):
                    entries, depth = opened, len(inner[0].parts)
                    continue
        zipped = any(entry.depth for entry in inner)
        if len(tops) != 1 or not _wraps_a_class(inner, depth + 1, set, lone_file=zipped):
            return entries, depth
        depth += 1


def _wraps_a_class(entries: list[Entry], depth: int, set: str, lone_file: bool) -> bool:
    """Whether the only folder may hold a class, going by the names of its files."""
    files = _files_below(entries, depth)
    answers = [(*e.parts[depth:-1], _stem(e.name)) for e in files if is_code(e) or e.is_zip]
    own_work = ("exercises", set) in answers or (answers and all(a == (set,) for a in answers))
    nested = any(len(entry.parts) > depth + 1 for entry in files)
    return not own_work and (len(files) > 1 or (bool(files) and (lone_file or nested)))


def _with_downloads_opened(entries: list[Entry], unpacker: Unpacker) -> list[Entry]:
    """The entries, with each zip that is an LMS's whole download replaced by its files."""
    opened, labels = [], lms_labels(entries)
    is_from_an_lms = _is_from_an_lms(labels)
    for entry, label in zip(entries, labels, strict=True):
        if entry.is_zip and not (label and is_from_an_lms) and _is_download(entry):
            opened += _with_downloads_opened(unpacker.unzip(entry, entry.parts), unpacker)
        else:
            opened.append(entry)
    return opened


def _is_download(entry: Entry) -> bool:
    with Unpacker(MAX_DOWNLOAD_BYTES) as unpacker, suppress(Unreadable):
        labels = lms_labels(unpacker.unzip(entry, ()))
        return any(labels) if entry.name.startswith("submissions") else _is_from_an_lms(labels)
    return False


def _is_from_an_lms(labels: list[Label | None]) -> bool:
    """Whether an LMS named the files. One Canvas name is too few: `hw_1_2_final.py` fits too."""
    students = {(label.lms, label.student) for label in labels if label}
    return len(students) > 1 or any(lms != CANVAS for lms, _ in students)


def _plain_label(entry: Entry, depth: int, lms_tops: Collection[tuple[str, ...]]) -> Label | None:
    """The label of a file that no LMS named: the student is its folder's name, or its stem."""
    # Beside an LMS's files, only code counts as someone's work.
    if len(entry.parts) <= depth or (lms_tops and not is_code(entry)):
        return None
    first, *rest = entry.parts[depth:]
    student = first.removesuffix(".zip")  # which was opened, to see whether it holds a class
    if entry.is_folder:
        return Label(student, "")
    if rest and entry.parts[: depth + 1] not in lms_tops:
        return Label(student, "/".join(rest))
    return None if is_paperwork(entry) else Label(_stem(entry.name), entry.name)


def _files_below(entries: list[Entry], depth: int) -> list[Entry]:
    return [e for e in entries if len(e.parts) > depth and not e.is_folder and not is_paperwork(e)]


def _stem(name: str) -> str:
    return _SUFFIX.sub("", name) or name
