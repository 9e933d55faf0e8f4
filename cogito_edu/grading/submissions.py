"""One student's files: which attempt counts, and which of its files are code and which data."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from cogito_edu.grading.formats.archives import Entry, Unpacker
from cogito_edu.grading.lms.labels import Label
from cogito_edu.submission.project import MAX_DATA_BYTES, MAX_DATA_FILES
from cogito_edu.submission.reading import Unreadable

MAX_CANDIDATES = 40  # a whole working folder, with every lesson, has under half as many
_MAX_LISTED = 2 * MAX_CANDIDATES  # the candidates, and as many zips that could not be opened

FileOrError = Path | Unreadable  # where a file lies, or why it cannot be had
NamedFiles = tuple[tuple[str, FileOrError], ...]

_CODE = re.compile(r".*\.(ipynb|pyw?)(\.(txt|json))?", re.IGNORECASE)
_MAYBE_CODE = re.compile(r".*\.(txt|json|zip)|[^.]*", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|notes|requirements|instructions|timestamp)(\.(md|txt|rst))?"
    r"|index\.html?|nbgrader_config\.py|.*\.(csv|tsv|xlsx?|ods|db|log|toml|ya?ml|ini|cfg|pyc)|.*~",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Submission:
    """All that one student handed in. The label is that of the latest file."""

    label: Label
    files: tuple[Entry, ...]  # of the attempt that counts, the latest first
    earlier: tuple[Entry, ...]
    later: tuple[Entry, ...]  # of later attempts, which hold no code
    labels: Mapping[str, Label] = field(default_factory=dict)  # of each file, by its path

    @classmethod
    def of(cls, labelled: Iterable[tuple[Label, Entry]]) -> "Submission":
        pairs = sorted(labelled, key=lambda pair: pair[1].path)
        pairs.sort(key=lambda pair: (pair[0].when, pair[0].upload), reverse=True)
        latest = pairs[0][0]
        counted = next((label for label, e in pairs if label.file and _may_be_code(e)), latest)
        files, earlier, later, seen = [], [], [], set()
        for label, entry in pairs:
            if not label.file or entry.name == "timestamp.txt":  # nbgrader adds that
                continue
            if label.when > counted.when:
                later.append(entry)
            elif label.when < counted.when or (label.upload and label.file in seen):
                earlier.append(entry)
            else:
                files.append(entry)
                seen.add(label.file)
        name = next((label.name for label, _ in pairs if label.name), "")
        labels = {entry.path: label for label, entry in pairs}
        return cls(replace(latest, name=name), tuple(files), tuple(earlier), tuple(later), labels)

    def upload_holding(self, file: str) -> Entry | None:
        """The upload that is `file` or has it inside, or else the student's first."""
        holders = [entry for entry in self.files if f"{file}/".startswith(f"{entry.path}/")]
        return next(iter(holders or self.files), None)

    def unused(self, entries: Iterable[Entry], used: Collection[str]) -> tuple[str, ...]:
        """The paths of the `entries` that hold no `used` file, by its path or by its own name."""
        return tuple(
            entry.path
            for entry in entries
            if not any(f"{file}/".startswith(f"{entry.path}/") for file in used)
            if is_code(entry) or {*_own_names(entry, self)}.isdisjoint(used)
        )


class Unpacked(NamedTuple):
    """One attempt's files, each with its name and where it can be read."""

    files: NamedFiles = ()  # that might be the answer, by their paths in the download
    data: NamedFiles = ()  # all that their code might open, by its own names
    names: Mapping[str, str] = {}  # for each of `files`, the path that the student gave it
    superseded: NamedFiles = ()  # earlier uploads, which count only where they add a part


def unpack(submission: Submission, unpacker: Unpacker, set: str) -> Unpacked:
    """Open the student's zips, undo the LMS's renaming, and sort the files into code and data."""
    waiting = deque((entry, _own_names(entry, submission)) for entry in submission.files)
    names: dict[Entry, list[str]] = {}
    found: list[tuple[str, FileOrError]] = []
    while waiting:
        entry, own = waiting.popleft()
        if entry.is_zip:
            try:
                for inner in unpacker.unzip(entry, entry.parts):
                    parts = [*own[0].split("/")[:-1], *inner.parts[len(entry.parts) :]]
                    waiting.append((inner, ["/".join(parts)]))
            except Unreadable as refusal:
                found.append((entry.path, refusal))
        elif not entry.is_folder:
            names[entry] = own
    files = list(names)
    candidates = (
        list(filter(is_code, files))
        or [entry for entry in files if _may_be_code(entry) and not is_paperwork(entry)]
        or files[:1]
    )
    if len(candidates) > MAX_CANDIDATES:
        candidates = [entry for entry in candidates if set in entry.name.lower()]
    if len(candidates) > MAX_CANDIDATES or (not candidates and len(files) > MAX_CANDIDATES):
        message = f"There are too many files: over {MAX_CANDIDATES} could be the answer."
        return Unpacked(((submission.files[0].path, Unreadable("too-many-files", message)),))
    files_on_disk = {entry: _on_disk(entry, unpacker) for entry in candidates}
    found += [(entry.path, on_disk) for entry, on_disk in files_on_disk.items()]
    # Canvas numbers a name that is uploaded again, but `q-1.py` and `q-2.py` may both be meant.
    replaced = [entry for entry in submission.earlier if submission.labels[entry.path].numbered]
    names |= {entry: [submission.labels[entry.path].numbered] for entry in replaced}
    data: list[tuple[str, FileOrError]] = []
    for entry, excess in _data_among(list(names)):
        on_disk = excess or files_on_disk.get(entry) or _on_disk(entry, unpacker)
        data += [(name, on_disk) for name in names[entry]]
    own_names = {entry.path: names[entry][0] for entry in names}
    superseded = [(e.path, _on_disk(e, unpacker)) for e in replaced[:MAX_CANDIDATES] if is_code(e)]
    return Unpacked(tuple(found[-_MAX_LISTED:]), tuple(data), own_names, tuple(superseded))


def _own_names(entry: Entry, submission: Submission) -> list[str]:
    label = submission.labels.get(entry.path, Label("", entry.path))
    return list(dict.fromkeys(filter(None, [label.file, label.numbered])))


def _data_among(files: list[Entry]) -> list[tuple[Entry, Unreadable | None]]:
    """Each file but the notebooks, with an error for the largest ones if a limit is passed."""
    limits = f"{MAX_DATA_FILES} files and {MAX_DATA_BYTES // 10**6} MB"
    refusal = Unreadable("too-large", f"Code is given at most {limits}.")
    data = [entry for entry in files if not entry.name.lower().endswith(".ipynb")]
    smallest = sorted(data, key=lambda entry: entry.size)[:MAX_DATA_FILES]
    totals = accumulate(entry.size for entry in smallest)
    given = {
        entry for entry, total in zip(smallest, totals, strict=True) if total <= MAX_DATA_BYTES
    }
    return [(entry, None if entry in given else refusal) for entry in data]


def _on_disk(entry: Entry, unpacker: Unpacker) -> FileOrError:
    try:
        return unpacker.on_disk(entry)
    except Unreadable as refusal:
        return refusal


def is_code(entry: Entry) -> bool:
    """Whether the name says that this is a notebook or a script."""
    return bool(_CODE.fullmatch(entry.name))


def is_paperwork(entry: Entry) -> bool:
    """Whether this is a readme, an index, a spreadsheet or the like, and so nobody's answer."""
    return bool(_PAPERWORK.fullmatch(entry.name))


def _may_be_code(entry: Entry) -> bool:
    return is_code(entry) or bool(_MAYBE_CODE.fullmatch(entry.name))
