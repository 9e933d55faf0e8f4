"""Who handed in what: from a file, a folder or a zip to one submission for each student."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from pathlib import Path

from cogito_edu.grading.formats.archives import MAX_DOWNLOAD_BYTES, Entry, Unpacker, entry_at, walk
from cogito_edu.grading.lms import moodle, site_labels
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.rosters import Person
from cogito_edu.grading.submissions import Submission, is_code, is_paperwork
from cogito_edu.submission.reading import Unreadable

_SUFFIX = re.compile(r"(\.(ipynb|py|tar))?\.\w{1,8}$", re.IGNORECASE)


def read_download(
    path: Path, unpacker: Unpacker, set: str, skip: Callable[[Path], bool], people: Sequence[Person]
) -> tuple[list[Submission], list[str]]:
    """The submissions at `path`, to be read while `unpacker` is open, and the files left over.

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
    depth = 0
    if path.resolve().name != "submitted":  # nbgrader's, where even a lone folder is a student
        entries, depth = _unwrapped(entries, unpacker, set)
    labels = moodle.with_groups(site_labels(entries), people)
    sites_tops = {e.parts[: depth + 1] for e, label in zip(entries, labels, strict=True) if label}
    handed_in, ignored = defaultdict(list), []
    for entry, site_label in zip(entries, labels, strict=True):
        if label := site_label or _plain_label(entry, depth, sites_tops):
            handed_in[label.student].append((label, entry))
        elif not entry.is_folder:
            ignored.append(entry.path)
    if not handed_in:
        raise ValueError(f"{path} holds no submissions: no notebook, script or student's folder.")
    students = sorted(handed_in, key=lambda s: (s.zfill(20) if s.isdigit() else s.casefold(), s))
    return [Submission.of(handed_in[student]) for student in students], sorted(ignored)


def _unwrapped(entries: list[Entry], unpacker: Unpacker, set: str) -> tuple[list[Entry], int]:
    """The entries with downloads inside them opened, and how many folders wrap the students."""
    depth = 0
    while True:
        entries = _with_downloads_opened(entries, unpacker)
        inner = [e for e in entries if len(e.parts) > depth and not is_paperwork(e)]
        tops = {entry.parts[depth] for entry in inner}
        submitted = [e for e in entries if e.parts[depth : depth + 1] == ("submitted",)]
        if any(len(entry.parts) > depth + 3 for entry in submitted):  # an nbgrader course
            return submitted, depth + 1
        if len(inner) == 1 and inner[0].is_zip and not any(site_labels(inner)):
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
    """Whether the only folder there is holds a class, rather than the work of one student."""
    files = [e for e in entries if len(e.parts) > depth and not e.is_folder and not is_paperwork(e)]
    answers = [(*e.parts[depth:-1], _stem(e.name)) for e in files if is_code(e) or e.is_zip]
    own_work = ("exercises", set) in answers or (answers and all(a == (set,) for a in answers))
    nested = any(len(entry.parts) > depth + 1 for entry in files)
    return not own_work and (len(files) > 1 or (bool(files) and (lone_file or nested)))


def _with_downloads_opened(entries: list[Entry], unpacker: Unpacker) -> list[Entry]:
    """A zip that is no student's by its name may be a site's whole download."""
    opened, labels = [], site_labels(entries)
    sure = _is_sure(labels)
    for entry, label in zip(entries, labels, strict=True):
        if entry.is_zip and not (label and sure) and _is_download(entry):
            opened += _with_downloads_opened(unpacker.unzip(entry, entry.parts), unpacker)
        else:
            opened.append(entry)
    return opened


def _is_download(entry: Entry) -> bool:
    with closing(Unpacker(MAX_DOWNLOAD_BYTES)) as trial, suppress(Unreadable):
        labels = site_labels(trial.unzip(entry, ()))
        return any(labels) if entry.name.startswith("submissions") else _is_sure(labels)
    return False


def _is_sure(labels: list[Label | None]) -> bool:
    """One name like Canvas's proves little: `hw_1_2_final.py` and `marks_7_1_all.zip` fit."""
    students = {(label.site, label.student) for label in labels if label}
    return len(students) > 1 or any(site != CANVAS for site, _ in students)


def _plain_label(entry: Entry, depth: int, sites_tops: Collection[tuple[str, ...]]) -> Label | None:
    """A student is a folder or a file's stem. Beside a site's files, only code makes one."""
    if len(entry.parts) <= depth or (sites_tops and not is_code(entry)):
        return None
    first, *rest = entry.parts[depth:]
    if entry.is_folder:
        return Label(first, "")
    if rest and entry.parts[: depth + 1] not in sites_tops:
        return Label(first, "/".join(rest))
    return None if is_paperwork(entry) else Label(_stem(entry.name), entry.name)


def _stem(name: str) -> str:
    return _SUFFIX.sub("", name) or name
