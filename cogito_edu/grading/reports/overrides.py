"""`overrides.csv` and `overrides/`: the marks that people set. They are read, never rewritten."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, Sheet, bare_id, for_excel, number
from cogito_edu.grading.reports.results import (
    OWN_COLUMNS,
    Override,
    Result,
    column_of,
    plain_heading,
)
from cogito_edu.grading.sites.names import is_someone_else
from cogito_edu.marking.findings import tidy
from cogito_edu.words import listed

FILE = "overrides.csv"
FOLDER = "overrides"
BLANK = for_excel([["student", "score", "note"]])

_SYNONYMS = {"id": "student", "student_id": "student", "comment": "note", "reason": "note"}
_SYNONYMS |= {"mark": "score", "grade": "score", "notes": "note", "adjustment": "adjust"}
_SYNONYMS |= {"full_name": "name", "student_name": "name"}
_SHEETS = (".csv", ".tsv", ".txt")


class OverrideRow(NamedTuple):
    where: str
    override: Override


def read_overrides(
    folder: Path,
    students: Mapping[str, Sequence[str]],
    points: Mapping[str, float],
    former_ids: Mapping[str, str],
) -> tuple[dict[str, Override], list[str]]:
    """Each student's override, and a notice for each file, row or column that has no effect.

    `students` has the names that each id goes by. A row may give one of the `former_ids`.
    """
    by_bare_id: dict[str, list[str]] = {}
    for id, student in ({student: student for student in students} | dict(former_ids)).items():
        by_bare_id.setdefault(bare_id(id), []).append(student)
    everyone = [name for names in students.values() for name in names]
    rows: dict[str, list[OverrideRow]] = {}
    notices: list[str] = []
    for path in sheets_in(folder):
        file = path.relative_to(folder).as_posix()
        if path.suffix.lower() not in _SHEETS:
            notices.append(f"{file} is not read. Save it as CSV.")
            continue
        sheet = list(_rows(path, file, points, notices))
        ids = {cells["student"] for _, cells in sheet}
        for where, cells in sheet:
            written = cells["student"]
            alike = by_bare_id.get(bare_id(written), [])
            if (
                written.isdigit()
                and written[0] != "0"
                and alike[1:]
                and not ids & set(alike) - {written}
            ):
                raise ValueError(
                    f"{where}: `{written}` may be {' or '.join(alike)}, as a spreadsheet strips an "
                    f"id's zeros. Put a # before the one that you mean, as in #{alike[0]}."
                )
            written = written if written in students else written.lstrip("#'")
            found = [written] if written in students else by_bare_id.get(bare_id(written), [])
            if len(found) != 1:
                why = f"`{written}` is no student's id in this download"
            elif (own := students[found[0]]) and is_someone_else(cells["name"], own, everyone):
                why = f"{written} is {own[0]}, not {printable(cells['name'])}"
            else:
                if (override := _override(cells, points, where)) != Override():
                    row = OverrideRow(where, replace(override, source=file))
                    rows.setdefault(found[0], []).append(row)
                continue
            notices.append(f"{where} is not used: {why}.")
    return {student: _merged(student, own, points) for student, own in rows.items()}, notices


def sheets_in(folder: Path) -> list[Path]:
    """But for hidden ones, and those that a spreadsheet keeps while it is open."""
    shared = sorted((folder / FOLDER).rglob("*"))
    return [
        path
        for path in (folder / FILE, *shared)
        if path.is_file()
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]


def unheeded(results: Sequence[Result]) -> Iterator[str]:
    """Notices of the overrides that may not do what was meant."""
    for result in results:
        adjust, source = result.override.adjust, result.override.source
        if adjust and not result.is_settled:
            yield f"{source}: {result.who} has no mark to adjust. Give a `score` instead."
        elif tidy(result.unadjusted + adjust) != result.score:
            yield f"{source}: with {adjust:+}, the mark of {result.who} stops at {result.score}."
        for file in re.findall(r"[\w.-]+\.(?:py|ipynb)\b", result.override.note):
            is_another = named(file, result.other_files) and not named(file, [result.file])
            if is_another and not result.override.file:
                yield (
                    f"{source}: the note for {result.who} names {file}, but their page shows "
                    f"{result.file}. To mark and show {file}, put it in a column named `file`."
                )


def named(name: str, files: Iterable[str]) -> list[str]:
    """The files that a name may mean. A folder, or a site's label, may stand before it."""
    name, files = re.escape(name.replace("\\", "/")), list(files)
    patterns = (
        re.compile(f"(?i){before}{name}") for before in ("", ".*/", r".*(_\d+_| - )", ".*_")
    )
    return next(filter(None, (list(filter(each.fullmatch, files)) for each in patterns)), [])


def _rows(
    path: Path, file: str, points: Mapping[str, float], notices: list[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells by their headings."""
    if not (rows := (sheet := Sheet.read(path)).rows):
        return
    parts = set(map(column_of, points))
    header = next((row for row in rows if "student" in _headings(row, parts)), None)
    headings = _headings(header, parts) if header else []
    if not header or not {"score", "adjust", "file", *parts} & set(headings):
        raise ValueError(f"{path} needs a first row that names its columns: student,score,note")
    used = {"student", "score", "adjust", "note", "file", *parts}
    if twice := [each for each in headings if each in used and headings.count(each) > 1]:
        raise ValueError(f"{path} has two columns for `{twice[0]}`. Keep one.")
    notices += [
        f"{file}: the column `{heading}` is not a part of this set, so it is not used."
        for heading in headings
        if heading not in {*used, *OWN_COLUMNS, ""}  # rows may be copied from the reports
    ]
    for row in rows[rows.index(header) + 1 :]:
        where = f"{file}, line {row.line}"
        _refuse_a_split_number(sheet, row, headings, where)
        yield where, {"name": ""} | _cells(row, headings, where)


def _merged(student: str, rows: Sequence[OverrideRow], points: Mapping[str, float]) -> Override:
    """Several people may each mark some of a student's work, but none may contradict another."""
    said: dict[str, tuple[Any, str]] = {}
    for where, given in rows:
        values = {"score": given.score, "adjust": given.adjust or None, "file": given.file or None}
        values |= {column_of(part): mark for part, mark in given.parts.items()}
        for column, value in values.items():
            if value is not None and said.setdefault(column, (value, where))[0] != value:
                first, there = said[column]
                raise ValueError(
                    f"{where} is a second, different row for {student}: its `{column}` is {value}, "
                    f"but {there} says {first}. Keep one."
                )
    agreed = {column: value for column, (value, _) in said.items()}
    parts = {part: agreed[column_of(part)] for part in points if column_of(part) in agreed}
    total, summed = agreed.get("score"), tidy(sum(parts.values()))
    if total is not None and len(parts) == len(points) and total != summed:
        raise ValueError(
            f"{listed([row.where for row in rows])}: the score is {total}, but the parts add up "
            f"to {summed}. Empty the one that you do not mean."
        )
    notes = dict.fromkeys(row.override.note for row in rows if row.override.note)
    source = listed(list(dict.fromkeys(row.override.source for row in rows)))
    adjust, file = agreed.get("adjust", 0), agreed.get("file", "")
    return Override(total, parts, " ".join(notes), adjust, file, source)


def _headings(row: Row, parts: Collection[str]) -> list[str]:
    known = _SYNONYMS | {plain_heading(part): part for part in parts}
    return [
        cell if cell in parts else known.get(plain_heading(cell), plain_heading(cell))
        for cell in row.cells
    ]


def _refuse_a_split_number(sheet: Sheet, row: Row, headings: list[str], where: str) -> None:
    """In `1002,87,5` the 5 falls in the note. One that is meant as a note can have quotes."""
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
        if number(extra[-1]) is not None:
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


def _override(cells: dict[str, str], points: Mapping[str, float], where: str) -> Override:
    def score(column: str, most: float) -> float:
        text = cells[column]
        value = number(re.sub(rf"\s*(/|of)\s*{most}$", "", _plain_signs(text)))
        if value is not None and _plain_signs(text).startswith(("+", "-")):
            raise ValueError(
                f"{where}: `{column}` sets a mark from 0 to {most}, so it cannot be `{text}`. To "
                "add to the mark or take from it, put that in a column named `adjust`."
            )
        if value is None or not 0 <= value <= most:
            raise ValueError(
                f"{where}: `{column}` must be a number from 0 to {most}, not `{text}`."
            )
        return tidy(value)

    columns = {part: column_of(part) for part in points if cells.get(column_of(part))}
    parts = {part: score(column, points[part]) for part, column in columns.items()}
    total = score("score", tidy(sum(points.values()))) if cells.get("score") else None
    adjust, most = number(_plain_signs(cells.get("adjust") or "0")), sum(points.values())
    if adjust is None or abs(adjust) > most:
        raise ValueError(
            f"{where}: `adjust` must be a number from -{most} to {most}, not `{cells['adjust']}`."
        )
    note, file = printable(" ".join(cells.get("note", "").split())), cells.get("file", "")
    return Override(total, parts, note, tidy(adjust), printable(file))


def _plain_signs(text: str) -> str:
    """`+ 5`, Excel's `'+5` and `=+5`, and the signs of a word processor, as `+5` and `-5`."""
    signs = str.maketrans("−–\uff0d\uff0b", "---+")
    return re.sub(r"^['=]*([-+]) *", r"\1", text.translate(signs))
