"""One student's files: which attempt counts, and which of its files might be the answer."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from cogito_edu.grading.formats.archives import Entry, Unpacker
from cogito_edu.grading.formats.code import Unreadable
from cogito_edu.grading.sites.labels import Label

MAX_CANDIDATES = 40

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
        return cls(replace(latest, name=name), tuple(files), tuple(earlier), tuple(later))

    def holding(self, file: str) -> Entry | None:
        """What they handed in that is `file` or has it inside, or else their first file."""
        holders = [entry for entry in self.files if f"{file}/".startswith(f"{entry.path}/")]
        return next(iter(holders or self.files), None)


def unpack(
    submission: Submission, unpacker: Unpacker, set: str
) -> tuple[tuple[str, Path | Unreadable], ...]:
    """The files that might be the answer, each with where it lies or why it cannot be had."""
    waiting, files = deque(submission.files), []
    found: list[tuple[str, Path | Unreadable]] = []
    while waiting:
        entry = waiting.popleft()
        if entry.is_zip:
            try:
                waiting += unpacker.unzip(entry, entry.parts)
            except Unreadable as refusal:
                found.append((entry.path, refusal))
        elif not entry.is_folder:
            files.append(entry)
    candidates = (
        list(filter(is_code, files))
        or [entry for entry in files if _may_be_code(entry) and not is_paperwork(entry)]
        or files[:1]
    )
    if len(candidates) > MAX_CANDIDATES:
        candidates = [entry for entry in candidates if set in entry.name.lower()]
    if len(candidates) > MAX_CANDIDATES or (not candidates and len(files) > MAX_CANDIDATES):
        message = f"There are too many files: over {MAX_CANDIDATES} could be the answer."
        return ((submission.files[0].path, Unreadable("too-many-files", message)),)
    for entry in candidates:
        try:
            found.append((entry.path, unpacker.on_disk(entry)))
        except Unreadable as refusal:
            found.append((entry.path, refusal))
    return tuple(found[-2 * MAX_CANDIDATES :])


def is_code(entry: Entry) -> bool:
    """Whether the name says that this is a notebook or a script."""
    return bool(_CODE.fullmatch(entry.name))


def is_paperwork(entry: Entry) -> bool:
    """Whether this is a readme, an index, a spreadsheet or the like, and so nobody's answer."""
    return bool(_PAPERWORK.fullmatch(entry.name))


def _may_be_code(entry: Entry) -> bool:
    return is_code(entry) or bool(_MAYBE_CODE.fullmatch(entry.name))
