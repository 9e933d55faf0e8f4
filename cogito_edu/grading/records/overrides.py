"""`overrides.csv` and `overrides/`: marks that people give in sheets, which are never rewritten."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, Sheet, bare_id, for_excel, parse_number
from cogito_edu.grading.lms.names import is_someone_else
from cogito_edu.grading.records.work import WHOLE
from cogito_edu.marking.findings import tidy
from cogito_edu.words import listed

FILE = "overrides.csv"
FOLDER = "overrides"
TO_MARK = "to-mark.csv"
BLANK = for_excel([["student", "score", "note"]])
DONE = "done"  # in to-mark.csv, for a part that has its mark

_SETTINGS = {"score", "adjust", "extension", "file"}
# A part with one of these names has "(part)" in its heading. Rows may be copied from the reports.
_OWN_COLUMNS = {"student", "name", "score", "max_score", "status", "late", "file", "note"}
_OWN_COLUMNS |= {"adjust", "code_file", "work_id"}
_SYNONYMS = {"id": "student", "student_id": "student", "comment": "note", "reason": "note"}
_SYNONYMS |= {"mark": "score", "grade": "score", "notes": "note", "adjustment": "adjust"}
_SYNONYMS |= {"full_name": "name", "student_name": "name"}
_SHEETS = (".csv", ".tsv", ".txt")
_YES, _NO = {"yes", "y", "x", "true", "1"}, {"no", "n", "false", "0", ""}


class OverrideRow(NamedTuple):
    marks: Mapping[str, float]  # by part, or for the `WHOLE`
    note: str = ""
    adjust: float = 0
    has_extension: bool = False
    file: str = ""  # the one to mark
    work_id: str = ""  # the work that the row was made for, if it comes from to-mark.csv
    where: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.marks or self.note or self.adjust or self.has_extension or self.file)


Rows = Mapping[str, Sequence[OverrideRow]]  # by student


def read_overrides(
    folder: Path,
    sheets: Iterable[Path],
    students: Mapping[str, Sequence[str]],
    points: Mapping[str, float],
    former_ids: Mapping[str, str],
) -> tuple[Rows, list[str]]:
    """Each student's rows, and a notice for each file, row or column that has no effect.

    `students` has the names that each id goes by. A row may give one of the `former_ids`.
    """
    by_bare_id: dict[str, list[str]] = {}
    for id, student in ({student: student for student in students} | dict(former_ids)).items():
        by_bare_id.setdefault(bare_id(id), []).append(student)
    everyone = [name for names in students.values() for name in names]
    rows: dict[str, list[OverrideRow]] = {}
    notices = list(_misplaced_sheets(folder))
    for path in sheets:
        file = path.relative_to(folder).as_posix()
        if path.suffix.lower() not in _SHEETS:
            notices.append(f"{file} is not read. Save it as CSV.")
            continue
        sheet = list(_rows(path, file, points, notices))
        ids = {cells["student"] for _, cells in sheet}
        for where, cells in sheet:
            written = cells["student"]
            found = _students_with_id(written, by_bare_id.get(bare_id(written), []), ids, where)
            if len(found) != 1:
                why = f"`{written}` is no student's id in this download"
            elif (own := students[found[0]]) and is_someone_else(cells["name"], own, everyone):
                why = f"{written} is {own[0]}, not {printable(cells['name'])}"
            else:
                if not (row := _row(cells, points, where)).is_empty:
                    rows.setdefault(found[0], []).append(row)
                continue
            notices.append(f"{where} is not used: {why}.")
    for student, own_rows in rows.items():
        _refuse_contradictions(student, own_rows, points)
    return rows, notices


def sheets_in(folder: Path) -> list[Path]:
    """The folder's sheets of overrides, without hidden files and a spreadsheet's lock files."""
    shared = sorted((folder / FOLDER).rglob("*"))
    return [
        path
        for path in (folder / FILE, *shared)
        if path.is_file()
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]


def chosen_file(rows: Sequence[OverrideRow]) -> OverrideRow | None:
    """The row that says which of a student's files to mark, if there is one."""
    return next((row for row in rows if row.file), None)


def files_named(name: str, files: Iterable[str]) -> list[str]:
    """The `files` that `name` may mean, with or without a folder or an LMS's prefix before it."""
    name, files = re.escape(name.replace("\\", "/")), list(files)
    patterns = (
        re.compile(f"(?i){before}{name}") for before in ("", ".*/", r".*(_\d+_| - )", ".*_")
    )
    return next(filter(None, (list(filter(each.fullmatch, files)) for each in patterns)), [])


def parse_points(text: str, maximum: float) -> float | None:
    """The points in `-2`, or in `-10%` of the `maximum`. None if it is neither, or is too many."""
    digits, per_cent, rest = _plain_signs(text.strip()).partition("%")
    if rest or (value := parse_number(digits)) is None:
        return None
    points = value * maximum / 100 if per_cent else value
    return tidy(points) if abs(points) <= maximum else None


def heading_for(part: str) -> str:
    if part == WHOLE:
        return "score"
    return f"{part} (part)" if _plain_heading(part) in _OWN_COLUMNS else part


def conflict(
    student: str, column: str, first: tuple[object, str], second: tuple[object, str]
) -> ValueError:
    """The error for two rows that disagree, given the value and the place of each."""
    return ValueError(
        f"{second[1]} is a second, different row for {student}: its `{column}` is {second[0]}, "
        f"but {first[1]} says {first[0]}. Keep one."
    )


def _misplaced_sheets(folder: Path) -> Iterator[str]:
    """Notices of sheets that were saved under another name, such as `to-mark (1).csv`."""
    for path in sorted(folder.glob("[!.~]*.*")):
        if re.search("(?i)to.mark|overrides", path.stem) and path.name not in (FILE, TO_MARK):
            yield f"{path.name} is not read. To use it, save it as CSV in {FOLDER}/."


def _students_with_id(written: str, alike: list[str], ids: set[str], where: str) -> list[str]:
    """The students that an id may mean, among those whose ids a spreadsheet would write `alike`."""
    keeps_zeros = any(id in ids for id in alike if id != written)
    if len(alike) > 1 and written == bare_id(written) and written.isdigit() and not keeps_zeros:
        raise ValueError(
            f"{where}: `{written}` may be {' or '.join(alike)}, as a spreadsheet strips an id's "
            f"zeros. Put a # before the one that you mean, as in #{alike[0]}."
        )
    return next(([id] for id in (written, written.lstrip("#'")) if id in alike), alike)


def _rows(
    path: Path, file: str, points: Mapping[str, float], notices: list[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells by their headings."""
    if not (rows := (sheet := Sheet.read(path)).rows):
        return
    parts = set(map(heading_for, points))
    header = next((row for row in rows if "student" in _headings(row, parts)), None)
    headings = _headings(header, parts) if header else []
    if not header or not (_SETTINGS | parts) & set(headings):
        raise ValueError(f"{path} needs a first row that names its columns: student,score,note")
    used = {"student", "note", *_SETTINGS, *parts}
    if twice := [each for each in headings if each in used and headings.count(each) > 1]:
        raise ValueError(f"{path} has two columns for `{twice[0]}`. Keep one.")
    notices += [
        f"{file}: the column `{heading}` is not a part of this set, so it is not used."
        for heading in headings
        if heading not in {*used, *_OWN_COLUMNS, ""}
    ]
    for row in rows[rows.index(header) + 1 :]:
        where = f"{file}, line {row.line}"
        _refuse_a_split_number(sheet, row, headings, where)
        yield where, {"name": ""} | _cells(row, headings, where)


def _refuse_contradictions(
    student: str, rows: Sequence[OverrideRow], points: Mapping[str, float]
) -> None:
    """Raise `ValueError` if a student's rows disagree on the file, an adjustment or the total."""
    # Adjustments with different notes add up. Marks for one part are compared by `ClassMarks`.
    seen: dict[tuple[str, str], tuple[object, str]] = {}
    for row in rows:
        for key, value in {("adjust", row.note): row.adjust, ("file", ""): row.file}.items():
            if value and seen.setdefault(key, (value, row.where))[0] != value:
                raise conflict(student, key[0], seen[key], (value, row.where))
    marks = {part: mark for row in rows for part, mark in row.marks.items()}
    total, summed = marks.pop(WHOLE, None), tidy(sum(marks.values()))
    if total is not None and len(marks) == len(points) and total != summed:
        raise ValueError(
            f"{listed([row.where for row in rows])}: the score is {total}, but the parts add up "
            f"to {summed}. Empty the one that you do not mean."
        )


def _headings(row: Row, parts: Collection[str]) -> list[str]:
    known = _SYNONYMS | {_plain_heading(part): part for part in parts}
    return [
        cell if cell in parts else known.get(_plain_heading(cell), _plain_heading(cell))
        for cell in row.cells
    ]


def _refuse_a_split_number(sheet: Sheet, row: Row, headings: list[str], where: str) -> None:
    """Raise `ValueError` for `1002,87,5`, whose 5 would become the note. A quoted 5 is a note."""
    column = headings.index("note") if "note" in headings else len(headings)
    if sheet.separator != "," or not 1 < column < len(row.cells):
        return
    written = sheet.text[row.spans[column - 1][0] : row.spans[column][1]].strip()
    if headings[column - 1] != "student" and re.fullmatch(r"[-+]?\d+,\d+(/\d+)?", written):
        raise ValueError(
            f"{where}: `{written}` looks like a mark with a decimal comma, but here a comma starts "
            f"the next cell. Write {written.replace(',', '.')}, or put words in the note."
        )


def _cells(row: Row, headings: list[str], where: str) -> dict[str, str]:
    cells = {heading: row.cell(column) for column, heading in enumerate(headings)}
    if extra := [cell for cell in row.cells[len(headings) :] if cell]:
        if parse_number(extra[-1]) is not None:
            raise ValueError(
                f"{where} has more cells than the first row. To set a part's mark, add the "
                "part's name to the first row, as in student,score,note,step."
            )
        if headings[-1] != "note" or cells["note"].isdigit():
            raise ValueError(
                f"{where} has more cells than the first row. Put quotes round a value that holds "
                "the separator, and write a half mark as 12.5."
            )
        cells["note"] = ", ".join([cells["note"], *extra])  # typed with commas and no quotes
    return cells


def _row(cells: dict[str, str], points: Mapping[str, float], where: str) -> OverrideRow:
    def score(column: str, maximum: float) -> float:
        text = cells[column]
        value = parse_number(re.sub(rf"\s*(/|of)\s*{maximum}$", "", _plain_signs(text)))
        if value is not None and _plain_signs(text).startswith(("+", "-")):
            raise ValueError(
                f"{where}: `{column}` sets a mark from 0 to {maximum}, so it cannot be `{text}`. "
                "To add to the mark or take from it, put that in a column named `adjust`."
            )
        if value is None or not 0 <= value <= maximum:
            raise ValueError(
                f"{where}: `{column}` must be a number from 0 to {maximum}, not `{text}`."
            )
        return tidy(value)

    maximum = tidy(sum(points.values()))
    marks = {
        part: score(heading_for(part), worth)
        for part, worth in {**points, WHOLE: maximum}.items()
        if cells.get(heading_for(part), "") not in ("", DONE)
    }
    if (adjust := parse_points(cells.get("adjust") or "0", maximum)) is None:
        raise ValueError(
            f"{where}: `adjust` must be a number from -{maximum} to {maximum}, or a share such "
            f"as -10%, not `{cells['adjust']}`."
        )
    extension = "" if "extension" in points else cells.get("extension", "").lower()
    if extension not in _YES | _NO:
        raise ValueError(f"{where}: `extension` must be yes or no, not `{cells['extension']}`.")
    note = printable(" ".join(cells.get("note", "").split()))
    file = printable(cells.get("file", ""))
    return OverrideRow(
        marks, note, adjust, extension in _YES, file, cells.get("work_id", ""), where
    )


def _plain_heading(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.lower())


def _plain_signs(text: str) -> str:
    """Turn `+ 5`, Excel's `'+5` and `=+5`, and a word processor's signs into `+5` and `-5`."""
    signs = str.maketrans("−–\uff0d\uff0b", "---+")
    return re.sub(r"^['=]*([-+]) *", r"\1", text.translate(signs))
