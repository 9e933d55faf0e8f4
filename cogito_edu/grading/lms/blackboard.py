"""Blackboard: the names and receipts in its download, and its Grade Center sheet."""

import re
from contextlib import suppress
from itertools import takewhile

from cogito_edu.decoding import BOM, OF_SHEETS, encoding_of
from cogito_edu.grading.formats.archives import Entry, printable
from cogito_edu.grading.formats.sheets import Row
from cogito_edu.grading.lms.labels import Label, match_in_path
from cogito_edu.grading.lms.rosters import USERNAME, GradeItem, Roster, column_of, person_in
from cogito_edu.submission.reading import Unreadable

BLACKBOARD = "Blackboard"

_NAME = re.compile(
    r"(?P<head>.+?_.+?)_(?:attempt|intento|poging|tentativ[aeo]|versuch)"
    r"_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    re.IGNORECASE,
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<username>[^()\n]+)\)")
_RECEIPT_BYTES = 1000  # the name is on its first line
_ITEM = re.compile(
    r"(?P<title>.+?) ?\[[^]\d]*: ?(?P<upto>[^]\d]*)(?P<most>\d(?:[\d.,'’]|\s\d)*)"
    r" ?(?P<kind>[^]]*)\] ?(\|\d+)?"
)


def labels_of(entries: list[Entry]) -> list[Label | None]:
    students = _students(entries)
    return [_label(entry, students) for entry in entries]


def roster(header: Row, rows: list[Row]) -> Roster | None:
    matches = [(c, m) for c, h in enumerate(header.cells) if (m := _ITEM.fullmatch(h))]
    if not matches:
        return None
    items = [
        GradeItem(column, m["title"], m["most"], not re.match("Letter|Perc|Text|Compl", m["kind"]))
        for column, m in matches
        if not m["upto"].strip()  # "up to 100" marks a total that Blackboard works out itself
    ]
    username = column_of(header, USERNAME)
    first, last = column_of(header, "first ?name"), column_of(header, "last ?name")
    if username is None:  # in another language; the order is always the same
        last, first, username = 0, 1, 2
        if matches[0][0] <= username:
            return None
    people = [
        person_in(header, row, row.cell(username), row.cell(first), row.cell(last))
        for row in rows
        if row.cell(username)
    ]
    # The feedback column of a download of several columns would belong to none of them.
    comments = column_of(header, "feedback to (learner|user)") if len(items) == 1 else None
    return Roster(BLACKBOARD, items, people, comments)


def _label(entry: Entry, students: dict[str, tuple[str, str]]) -> Label | None:
    if not (found := match_in_path(_NAME, entry)):
        return None
    match, file = found
    username, name = students[match["head"]]
    return Label(username, file, BLACKBOARD, name, when=tuple(map(int, match["when"].split("-"))))


def _students(entries: list[Entry]) -> dict[str, tuple[str, str]]:
    """The username and name behind each `{assignment}_{username}`; either half may hold a `_`."""
    students: dict[str, tuple[str, str]] = {}
    heads = set()
    for entry in entries:
        if found := match_in_path(_NAME, entry):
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
        start = file.read(_RECEIPT_BYTES)
        return _RECEIPT.match(start.decode(encoding_of(start, OF_SHEETS), "replace").lstrip(BOM))
    return None
