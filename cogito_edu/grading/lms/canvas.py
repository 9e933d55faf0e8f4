"""Canvas: the names in its download, and its gradebook export."""

import re
from collections import defaultdict
from dataclasses import replace

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row, bare_id
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.rosters import GradeItem, Roster, column_of, person_in

CANVAS = "Canvas"

_NAME = re.compile(
    r"(?P<prefix>(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?:(?!LATE_)(?P<name>[^_]*|\D*?)_)?(?P<late>(?i:LATE)_)?(?P<id>\d+))"
    r"_(?:(?P<attachment>\d+_)|(?(anonymous)|(?=(?:text|link)\.html$))))(?P<file>.+)"
)
_REPEAT = re.compile(r"(-\d|-[0-9a-f]{8}-[0-9a-f-]{27}| ?\(\d+\))+(?=\.|$)")
_ITEM = re.compile(r"(?P<title>.+?) ?\(\d+\)", re.DOTALL)
_MAX_CLASHES = 0.25  # for each id: a few come from files that were emailed, but not more


def labels_of(entries: list[Entry]) -> list[Label | None]:
    """Each entry's label, or none at all unless the download as a whole looks like Canvas's."""
    # One name proves little: `ada_2025_10_hw.py` fits the pattern too.
    labels = [_label(entry) for entry in entries]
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
    if a_folder_each or others > len(files) or clashes > _MAX_CLASHES * len(names):
        return [None] * len(entries)
    # Canvas has one name for an id. Files that disagree came another way, from several students.
    return [
        replace(label, file=_REPEAT.sub("", label.file), numbered=label.file)
        if label and len(names[label.student]) == 1
        else None
        for label in labels
    ]


def roster(header: Row, rows: list[Row]) -> Roster | None:
    id = column_of(header, "id")
    student = column_of(header, "student")
    if id is None or (student is None and id not in {1, 2}):
        return None
    # The name comes before the id, in one column or two.
    name = slice(id) if student is None else slice(student, student + 1)
    points = next((r for r in rows if not r.cell(id) and _has_a_number(r)), Row(0, (), ()))
    items = [
        GradeItem(column, match["title"], points.cell(column))
        for column, heading in enumerate(header.cells)
        if (match := _ITEM.fullmatch(heading))
    ]
    if not items and column_of(header, "student|section") is None:
        return None
    people = [
        person_in(header, row, row.cell(id), *_first_and_last(row.cells[name]))
        for row in rows
        if bare_id(row.cell(id)).isdigit()
    ]
    return Roster(CANVAS, items, people)


def _label(entry: Entry) -> Label | None:
    match = None if entry.is_folder else _NAME.fullmatch(entry.name)
    if not match:
        return None
    name, late = match["name"] or "", bool(match["late"] or match["early"])
    return Label(
        student=match["id"] or match["anonymous"],
        file=match["file"],
        lms=CANVAS,
        name=name,
        late=late,
        upload=int((match["attachment"] or "0").rstrip("_")),
        page=f"{match['prefix']}feedback",
    )


def _first_and_last(cells: tuple[str, ...]) -> tuple[str, str]:
    last, _, first = ",".join(cells).partition(",")
    return first, last


def _has_a_number(row: Row) -> bool:
    return any(cell[:1].isdigit() for cell in row.cells)
