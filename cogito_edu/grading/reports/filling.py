"""Putting marks into a gradebook. A row in any doubt is left alone, and a notice says so."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, bare_id, number
from cogito_edu.grading.reports.results import Result, tidy
from cogito_edu.grading.sites.brightspace import BRIGHTSPACE
from cogito_edu.grading.sites.gradebook import Gradebook
from cogito_edu.grading.sites.rolls import Person
from cogito_edu.words import counted

_OUR_COMMENT = re.compile(r"Marked [\d.,]+ of \d+\.( Points lost in: [\w, ]+\.)?")
_NO_MARK_YET = {"", "-", "needs grading", "needs marking", "in progress"}


def match(book: Gradebook, results: Iterable[Result]) -> dict[str, list[Person]]:
    """For each student, everyone on the sheet who could be them."""
    by_id, by_any_id, by_name = defaultdict(list), defaultdict(list), defaultdict(list)
    for person in book.people:
        by_id[person.id].append(person)
        for id in {person.id, *person.other_ids}:
            by_any_id[id].append(person)
        for name in {_letters(name) for name in person.names} - {""}:
            by_name[name].append(person)

    def candidates(result: Result) -> list[Person]:
        if not result.site:
            return by_any_id[bare_id(result.student)] or by_name[_letters(result.student)]
        if result.site == book.site != BRIGHTSPACE:
            return by_id[bare_id(result.student)]
        return by_name[_letters(result.name)]  # the download's ids mean nothing on this sheet

    return {result.student: candidates(result) for result in results}


def fill(book: Gradebook, results: Sequence[Result]) -> tuple[bytes, list[str]]:
    """The filled-in sheet, and notices of all that was left out of it."""
    matches = match(book, results)
    claims = Counter(person for people in matches.values() for person in people)
    changes: dict[Row, dict[int, str]] = {}
    left_out, replaced = defaultdict(list), []
    decimal_mark = _decimal_mark(book)
    for result in results:
        people = matches[result.student]
        if why := _obstacle(book, result, people, claims):
            left_out[why].append(result.who)
            continue
        row = people[0].row
        most = number(book.item.most) or result.max_score
        mark = tidy(result.score * most / result.max_score)
        if number(row.cell(book.item.column)) not in {None, mark}:
            replaced.append(f"{result.who}, who had {row.cell(book.item.column)}")
        changes[row] = {book.item.column: str(mark).replace(".", decimal_mark)}
        comment = row.cell(book.comments)
        if book.comments is not None and (not comment or _OUR_COMMENT.fullmatch(comment)):
            changes[row][book.comments] = _comment(result, decimal_mark)
    scale = f"out of {book.item.most}"
    if not book.item.most:
        scale = f"out of {results[0].max_score}, as the sheet gives no maximum"
    notices = [f'Gradebook: {counted(len(changes), "mark")} put in "{book.item.title}", {scale}.']
    notices += [f"Not filled in ({why}): {'; '.join(who)}." for why, who in left_out.items()]
    if replaced:
        notices.append(f"An earlier mark on the sheet was replaced for: {'; '.join(replaced)}.")
    if absent := [shown_name(person) for person in book.people if person not in claims]:
        notices.append(f"On the sheet, but with no submission matched: {'; '.join(absent)}.")
    if not claims:
        notices.append(f"Nobody who handed in is on {book.sheet.name}. Is it this class's sheet?")
    if book.site == BRIGHTSPACE and not all(matches.values()):
        notices.append(
            "Brightspace is matched by name: export the sheet with first and last names."
        )
    return book.sheet.with_cells(changes), notices


def shown_name(person: Person) -> str:
    return printable(next(filter(None, [*person.names, person.id, *person.other_ids]), ""))


def _obstacle(
    book: Gradebook, result: Result, people: list[Person], claims: Counter[Person]
) -> str:
    if not people:
        return "not found on the sheet"
    if len(people) > 1:
        return "several rows match"
    if claims[people[0]] > 1:
        return "several submissions match one row"
    if result.status != "graded":
        return "needs review" if result.status == "review" else "unreadable"
    present = people[0].row.cell(book.item.column)
    if number(present) is None and present.casefold().partition("(")[0].strip() not in _NO_MARK_YET:
        return f"the sheet says {printable(present)}"  # such as EX, for excused
    return ""


def _decimal_mark(book: Gradebook) -> str:
    rows = [person.row for person in book.people]
    own = [book.item.most, *(row.cell(book.item.column) for row in rows)]
    for cell in (*own, *(cell for row in book.sheet.rows for cell in row.cells)):
        if decimal := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell):
            return decimal[1]
    return "," if book.sheet.separator == ";" else "."


def _comment(result: Result, decimal_mark: str) -> str:
    """In our own words only: the sites show a comment as HTML."""
    comment = f"Marked {str(result.score).replace('.', decimal_mark)} of {result.max_score}."
    lost = [part.id for part in result.marks.parts if result.part_score(part) < part.max_score]
    if lost and result.override.score is None:
        return f"{comment} Points lost in: {', '.join(lost)}."
    return comment


def _letters(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(letter for letter in plain if unicodedata.category(letter)[0] in "LMN")
