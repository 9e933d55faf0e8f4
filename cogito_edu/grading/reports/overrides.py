"""`overrides.csv`: the marks that the instructor sets. It is read on each run, never rewritten."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, Sheet, bare_id, for_excel, number
from cogito_edu.grading.reports.results import Override, Result
from cogito_edu.grading.sites.names import is_someone_else
from cogito_edu.marking.findings import tidy

FILE = "overrides.csv"
BLANK = for_excel([["student", "score", "note"]])

_SYNONYMS = {"id": "student", "student_id": "student", "comment": "note", "reason": "note"}
_SYNONYMS |= {"mark": "score", "grade": "score", "notes": "note", "adjustment": "adjust"}
_SYNONYMS |= {"full_name": "name", "student_name": "name"}
_FROM_GRADES = {"name", "max_score", "status", "late", "file", ""}  # rows may be copied from there


def read_overrides(
    folder: Path,
    students: Mapping[str, Sequence[str]],
    points: Mapping[str, float],
    former_ids: Mapping[str, str],
) -> tuple[dict[str, Override], list[str]]:
    """Each student's override, and a notice for each row or column that has no effect.

    `students` has the names that each id goes by. A row may give one of the `former_ids`.
    """
    path = folder / FILE
    sheet = Sheet.read(path) if path.exists() else None
    if not sheet or not (rows := sheet.rows):
        return {}, []
    header = next((row for row in rows if "student" in _headings(row)), None)
    if not header or not {"score", "adjust", *points} & set(_headings(header)):
        raise ValueError(f"{path} needs a first row that names its columns: student,score,note")
    headings = _headings(header)
    known = {"student", "score", "adjust", "note", *points}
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
    for id, student in ({student: student for student in students} | dict(former_ids)).items():
        by_bare_id.setdefault(bare_id(id), []).append(student)
    everyone = [name for names in students.values() for name in names]
    overrides: dict[str, Override] = {}
    for row in rows[rows.index(header) + 1 :]:
        where = f"{FILE}, line {row.line}"
        _refuse_a_split_number(sheet, row, headings, where)
        cells = _cells(row, headings, where)
        written = cells["student"]
        found = [written] if written in students else by_bare_id.get(bare_id(written), [])
        if len(found) != 1:
            notices.append(f"{where} is not used: `{written}` is no student's id in this download.")
            continue
        name, own = cells.get("name", ""), students[found[0]]
        if own and is_someone_else(name, own, everyone):
            notices.append(f"{where} is not used: {written} is {own[0]}, not {printable(name)}.")
            continue
        override = _override(cells, points, where)
        if overrides.setdefault(found[0], override) != override:
            raise ValueError(f"{where} is a second, different row for {written}. Keep one.")
    return overrides, notices


def adjustments_cut_short(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        adjust = result.override.adjust
        if adjust and not result.is_settled:
            yield f"{FILE}: {result.who} has no mark to adjust. Give a `score` instead."
        elif tidy(result.unadjusted + adjust) != result.score:
            yield f"{FILE}: with {adjust:+}, the mark of {result.who} stops at {result.score}."


def _headings(row: Row) -> list[str]:
    plain = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in row.cells]
    return [_SYNONYMS.get(heading, heading) for heading in plain]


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

    parts = {part: score(part, most) for part, most in points.items() if cells.get(part)}
    total = score("score", tidy(sum(points.values()))) if cells.get("score") else None
    if total is not None and len(parts) == len(points) and total != tidy(sum(parts.values())):
        raise ValueError(
            f"{where}: the score is {total}, but the parts add up to {tidy(sum(parts.values()))}. "
            "Empty the one that you do not mean."
        )
    adjust, most = number(_plain_signs(cells.get("adjust") or "0")), sum(points.values())
    if adjust is None or abs(adjust) > most:
        raise ValueError(
            f"{where}: `adjust` must be a number from -{most} to {most}, not `{cells['adjust']}`."
        )
    return Override(total, parts, printable(" ".join(cells.get("note", "").split())), tidy(adjust))


def _plain_signs(text: str) -> str:
    """`+ 5`, Excel's `'+5` and `=+5`, and the signs of a word processor, as `+5` and `-5`."""
    signs = str.maketrans("−–\uff0d\uff0b", "---+")
    return re.sub(r"^['=]*([-+]) *", r"\1", text.translate(signs))
