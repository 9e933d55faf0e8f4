"""How each course site names the files in its bulk download, and the feedback it takes back."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from cogito_edu.grading.archives import Entry, printable
from cogito_edu.grading.encodings import BOM, encoding_of
from cogito_edu.grading.reading import Unreadable

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"

_CANVAS = re.compile(
    r"(?P<prefix>(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?:(?P<name>\D*?)_)??(?P<late>(?i:LATE)_)?(?P<id>\d+))"
    r"_(?P<attachment>\d+_)?)(?P<file>.+)"
)
_CANVAS_REPEAT = re.compile(r"(-\d|-[0-9a-f]{8}-[0-9a-f-]{27}| ?\(\d+\))+(?=\.|$)")
_MOODLE = re.compile(r"(?P<prefix>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_)[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_(?:attempt|intento|poging|tentativ[aeo]|versuch)"
    r"_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    re.IGNORECASE,
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<username>[^()\n]+)\)")
_BRIGHTSPACE = re.compile(
    r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>(?:(?! - ).)*\d{4}(?:(?! - ).)*))"
    r"(?: - (?P<file>.+))?"
)
_CLOCK = re.compile(r"\s(\d?\d)[:_h]?(\d\d)\s*(?:([ap])\.?\s?m\.?)?(?: ?\(\d+\))?$", re.IGNORECASE)
# English, and where they differ Dutch, French, German, Portuguese and Spanish.
_MONTHS = [
    *("jan|ene", "f[eé][bv]", "m[aä]r|maa|mrt", "a[pbv]r", "ma[yi]|mei", "jun|juin"),
    *("jul|juil", "aug|ao[uû]|ago", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
]


@dataclass(frozen=True)
class Label:
    """What a file's place in a download says about it."""

    student: str
    file: str  # the student's own name for it; empty for a folder or a receipt
    site: str = ""
    name: str = ""
    late: bool = False
    when: tuple[int, ...] = ()  # orders attempts; the files of one attempt share it
    upload: int = 0  # orders the files of one attempt
    page: str = ""  # the name under which the site takes feedback back


def site_labels(entries: list[Entry]) -> list[Label | None]:
    """For each entry its label, if a course site gave it its name."""
    usernames = _blackboard_students(entries)
    labels = [_moodle(e) or _blackboard(e, usernames) or _brightspace(e) for e in entries]
    return labels if any(labels) else _canvas_labels(entries)


def _find(pattern: re.Pattern[str], entry: Entry) -> tuple[re.Match[str], str] | None:
    """The outermost part of the entry's path that matches, and the student's name for the file."""
    for index, part in enumerate(entry.parts):
        if match := pattern.fullmatch(part):
            file = "/".join(filter(None, [match["file"], *entry.parts[index + 1 :]]))
            return match, "" if entry.is_folder else file
    return None


def _moodle(entry: Entry) -> Label | None:
    if not (found := _find(_MOODLE, entry)):
        return None
    match, file = found
    return Label(match["id"], file, MOODLE, match["name"], page=f"{match['prefix']}file_feedback")


def _blackboard(entry: Entry, students: dict[str, tuple[str, str]]) -> Label | None:
    if not (found := _find(_BLACKBOARD, entry)):
        return None
    match, file = found
    username, name = students[match["head"]]
    return Label(username, file, BLACKBOARD, name, when=tuple(map(int, match["when"].split("-"))))


def _blackboard_students(entries: list[Entry]) -> dict[str, tuple[str, str]]:
    """The username and name behind each `{assignment}_{username}`; either half may hold a `_`."""
    students: dict[str, tuple[str, str]] = {}
    heads = set()
    for entry in entries:
        if found := _find(_BLACKBOARD, entry):
            head = found[0]["head"]
            heads.add(head)
            receipt = None if found[0]["file"] else _receipt(entry)
            if receipt and head.endswith(f"_{receipt['username']}"):
                students[head] = receipt["username"], printable(receipt["name"]).strip()
    titles = [head.removesuffix(username) for head, (username, _) in students.items()]
    words = zip(*(text.split("_")[:-1] for text in titles or heads), strict=False)
    title = "".join(f"{same[0]}_" for same in takewhile(lambda w: len(set(w)) == 1, words))
    for head in heads - students.keys():
        known = title and head.startswith(title)
        students[head] = head.removeprefix(title) if known else head.rpartition("_")[2], ""
    return students


def _receipt(entry: Entry) -> re.Match[str] | None:
    with suppress(Unreadable), entry.open() as file:
        start = file.read(1000)
        return _RECEIPT.match(start.decode(encoding_of(start), "replace").lstrip(BOM))
    return None


def _brightspace(entry: Entry) -> Label | None:
    if not (found := _find(_BRIGHTSPACE, entry)):
        return None
    match, file = found
    when, page = _moment(match["when"]), f"{match['prefix']} - feedback"
    return Label(match["id"], file, BRIGHTSPACE, match["name"], when=when, page=page)


def _moment(text: str) -> tuple[int, ...]:
    """From `Oct 10, 2025 1022 AM` or `10 oktober 2025 2205`. An unknown form sets no order."""
    if not (clock := _CLOCK.search(text)):
        return ()
    hour, date = int(clock[1]), text[: clock.start()].lower()
    if clock[3]:
        hour = hour % 12 + 12 * (clock[3].lower() == "p")
    months = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{month})", date)]
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if len(months) == 1 and len(numbers) == 2:
        return max(numbers), months[0], min(numbers), hour, int(clock[2])
    if len(numbers) == 3 and numbers[0] > 31:
        return *numbers, hour, int(clock[2])
    return ()


def _canvas_labels(entries: list[Entry]) -> list[Label | None]:
    """`ada_2025_10_hw.py` looks like Canvas too, so the download as a whole has to agree."""
    labels = [_canvas(entry) for entry in entries]
    names, files, folders = defaultdict(set), defaultdict(set), defaultdict(set)
    others = 0
    for entry, label in zip(entries, labels, strict=True):
        if label:
            names[label.student].add(label.name)
            files[label.student, label.upload].add(label.file)
            folders[entry.parts[:-1]].add(label.student)
        elif entry.name.endswith((".ipynb", ".py")):
            others += 1
            folders.setdefault(entry.parts[:-1], set())
    clashes = sum(len(seen) > 1 for seen in (*names.values(), *files.values()))
    a_folder_each = len(folders) > 1 and all(len(students) < 2 for students in folders.values())
    if a_folder_each or others > len(files) or 4 * clashes > len(names):
        return [None] * len(entries)
    return [label and replace(label, file=_CANVAS_REPEAT.sub("", label.file)) for label in labels]


def _canvas(entry: Entry) -> Label | None:
    match = None if entry.is_folder else _CANVAS.fullmatch(entry.name)
    if not match:
        return None
    typed_in = match["file"] in {"text.html", "link.html"}
    if not (match["attachment"] or match["anonymous"] or typed_in):
        return None
    name, late = match["name"] or "", bool(match["late"] or match["early"])
    return Label(
        student=match["id"] or match["anonymous"],
        file=match["file"],
        site=CANVAS,
        name=name,
        late=late,
        upload=int((match["attachment"] or "0").rstrip("_")),
        page=f"{match['prefix']}feedback",
    )
