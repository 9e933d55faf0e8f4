"""Brightspace: the names in its download, and its grade export."""

import re

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import Row
from cogito_edu.grading.lms.labels import Label, match_in_path
from cogito_edu.grading.lms.rosters import GradeItem, Roster, column_of, person_in

BRIGHTSPACE = "Brightspace"

_NAME = re.compile(
    r"""(?P<prefix>(?P<id>\d+)-\d+ \ -\  (?P<who>.+?) \ ?-[ ]
        (?P<when>(?=(?:(?!-\ ).)*\d\D+\d)               # a date has several numbers,
                 (?:(?!-\ ).)*(?<!\d)\d{4}(?!\d)        # one of them the year
                 (?:(?!\ -\ ).)*))
        (?:\ -\ (?P<file>.+))?""",
    re.VERBOSE,
)
_ID_AND_NAME = re.compile(r"(?P<id>\S+)(?P<apart> -)? (?P<name>.+)")
_CLOCK = re.compile(r"\s(\d?\d)[:_h]?(\d\d)\s*(?:([ap])\.?\s?m\.?)?(?: ?\(\d+\))?$", re.IGNORECASE)
# English, and where they differ Dutch, French, German, Portuguese and Spanish.
_MONTHS = [
    *("jan|ene", "f[eé][bv]", "m[aä]r|maa|mrt", "a[pbv]r", "ma[yi]|mei", "jun|juin"),
    *("jul|juil", "aug|ao[uû]|ago", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
]
_LAST_DAY = 31
_LONGEST_PARTICLE = len("van")  # a longer word in small letters is a username
_ITEM = re.compile(
    r"(?P<title>.+?) Points Grade(?P<kind> ?<.*?(?:Max ?Points ?: ?(?P<most>[\d.,]+).*)?>)?",
    re.IGNORECASE,
)


def labels_of(entries: list[Entry]) -> list[Label | None]:
    return list(map(_label, entries))


def roster(header: Row, rows: list[Row]) -> Roster | None:
    items = [
        GradeItem(
            column, match["title"], match["most"] or "", bool(match["most"] or not match["kind"])
        )
        for column, heading in enumerate(header.cells)
        if (match := _ITEM.fullmatch(heading))
    ]
    if not items and column_of(header, "end-of-line indicator") is None:
        return None
    first, last = column_of(header, "first ?name"), column_of(header, "last ?name")
    people = (person_in(header, row, "", row.cell(first), row.cell(last)) for row in rows)
    return Roster(BRIGHTSPACE, items, [person for person in people if person.other_ids])


def _label(entry: Entry) -> Label | None:
    if not (found := match_in_path(_NAME, entry)):
        return None
    match, file = found
    when, page = _timestamp(match["when"]), f"{match['prefix']} - feedback"
    sheet_id, name = _id_and_name(match["who"])
    return Label(match["id"], file, BRIGHTSPACE, name, when=when, page=page, sheet_id=sheet_id)


def _id_and_name(who: str) -> tuple[str, str]:
    """Split `2330001 Ada Example`, `aexample Ada Example` or `N0123456 - Ada Example`."""
    if not (match := _ID_AND_NAME.fullmatch(who)):
        return "", who
    id, name = match["id"], match["name"]
    # The `van` of `van Dijk` and the `DUPONT` of `DUPONT Marie` stay in the name, id or not.
    if re.search(r"[\d@_]", id) or (
        id.islower() and len(id) > _LONGEST_PARTICLE and not name.islower()
    ):
        return id, name
    return id if match["apart"] or (" " in name and not id.istitle()) else "", who


def _timestamp(text: str) -> tuple[int, ...]:
    """A sort key for `Oct 10, 2025 1022 AM` or `10 oktober 2025 2205`; empty for other forms."""
    if not (clock := _CLOCK.search(text)):
        return ()
    hour, date = int(clock[1]), text[: clock.start()].lower()
    if clock[3]:
        hour = hour % 12 + (12 if clock[3].lower() == "p" else 0)
    months = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{month})", date)]
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if len(months) == 1 and len(numbers) == 2:
        return max(numbers), months[0], min(numbers), hour, int(clock[2])
    if len(numbers) == 3 and numbers[0] > _LAST_DAY:  # the year comes first
        return *numbers, hour, int(clock[2])
    return ()
