"""`overrides.csv`: the marks that the instructor sets. It is read on each run, never rewritten."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, Sheet, bare_id, for_excel, number
from cogito_edu.grading.reports.results import Override, tidy

FILE = "overrides.csv"
BLANK = for_excel([["student", "score", "note"]])

_SYNONYMS = {"id": "student", "student_id": "student", "comment": "note", "reason": "note"}
_SYNONYMS |= {"mark": "score", "grade": "score", "notes": "note"}
_FROM_GRADES = {"name", "max_score", "status", "late", "file", ""}  # rows may be copied from there


def read_overrides(
    path: Path, students: Collection[str], points: Mapping[str, int]
) -> tuple[dict[str, Override], list[str]]:
    """Each student's override, and a notice for each row or column that has no effect."""
    rows = Sheet.read(path).rows if path.exists() else ()
    if not rows:
        return {}, []
    header = next((row for row in rows if "student" in _headings(row)), None)
    if not header or not {"score", *points} & set(_headings(header)):
        raise ValueError(f"{path} needs a first row that names its columns: student,score,note")
    headings = _headings(header)
    known = {"student", "score", "note", *points}
    if twice := [
        heading for heading in headings if heading in known and headings.count(heading) > 1
    ]:
        raise ValueError(f"{path} has two columns for `{twice[0]}`. Keep one.")
    notices = [
        f"{FILE}: the column `{heading}` is not a part of this set, so it is not used."
        for heading in headings
        if heading not in known | _FROM_GRADES
    ]
    by_bare_id: dict[str, list[str]] = {}
    for student in students:
        by_bare_id.setdefault(bare_id(student), []).append(student)
    overrides: dict[str, Override] = {}
    for row in rows[rows.index(header) + 1 :]:
        where = f"{FILE}, line {row.line}"
        cells = _cells(row, headings, where)
        written = cells["student"]
        found = [written] if written in students else by_bare_id.get(bare_id(written), [])
        if len(found) != 1:
            notices.append(f"{where} is not used: `{written}` is no student's id in this download.")
            continue
        override = _override(cells, points, where)
        if overrides.setdefault(found[0], override) != override:
            raise ValueError(f"{where} is a second, different row for {written}. Keep one.")
    return overrides, notices


def _headings(row: Row) -> list[str]:
    plain = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in row.cells]
    return [_SYNONYMS.get(heading, heading) for heading in plain]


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


def _override(cells: dict[str, str], points: Mapping[str, int], where: str) -> Override:
    def score(column: str, most: int) -> float:
        text = cells[column]
        value = number(re.sub(rf"\s*(/|of)\s*{most}$", "", text))
        if value is None or not 0 <= value <= most:
            raise ValueError(
                f"{where}: `{column}` must be a number from 0 to {most}, not `{text}`."
            )
        return tidy(value)

    parts = {part: score(part, most) for part, most in points.items() if cells.get(part)}
    total = score("score", sum(points.values())) if cells.get("score") else None
    if total is not None and len(parts) == len(points) and total != tidy(sum(parts.values())):
        raise ValueError(
            f"{where}: the score is {total}, but the parts add up to {tidy(sum(parts.values()))}. "
            "Empty the one that you do not mean."
        )
    return Override(total, parts, printable(" ".join(cells.get("note", "").split())))
