"""Putting marks into a gradebook. A row in any doubt is left alone, and a notice says so."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from cogito_edu.grading.formats.archives import printable
from cogito_edu.grading.formats.sheets import Row, parse_number
from cogito_edu.grading.lms.brightspace import BRIGHTSPACE
from cogito_edu.grading.lms.gradebook import Gradebook
from cogito_edu.grading.lms.matching import RowMatch
from cogito_edu.grading.lms.rosters import Person
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.work import WHOLE
from cogito_edu.marking.findings import tidy
from cogito_edu.words import counted, first_few

_OUR_COMMENT = re.compile(r"Marked [\d.,]+ of [\d.]+\.( Points lost in: [\w, -]+\.)?")
_NO_MARK_YET = {"", "-", "needs grading", "needs marking", "in progress"}
_AWAITS_A_PERSON = "needs a person's mark"
_UNSETTLED = {"review": "needs review", "unreadable": "unreadable"}


def fill(
    book: Gradebook, results: Sequence[Result], matches: Mapping[str, RowMatch]
) -> tuple[bytes, list[str]]:
    """The filled-in sheet, and notices of all that was left out of it."""
    claims = Counter(person for match in matches.values() for person in match.people)
    changes: dict[Row, dict[int, str]] = {}
    left_out, replaced, by_id_alone = defaultdict(list), [], []
    for result in results:
        match = matches[result.student]
        waits = _AWAITS_A_PERSON if result.unmarked_parts else ""
        if why := match.doubt or (_UNSETTLED[result.status] if result.needs_review else waits):
            left_out[why].append(result.who)
            continue
        mark = tidy(result.score * (book.maximum or result.max_score) / result.max_score)
        for person in match.people:
            who = f"{person.shown} of {result.who}" if len(match.people) > 1 else result.who
            if why := _reason_to_skip(book, person, claims):
                left_out[why].append(who)
                continue
            row = person.row
            if parse_number(row.cell(book.item.column)) not in {None, mark}:
                replaced.append(f"{who}, who had {row.cell(book.item.column)}")
            if match.by_id_alone:
                by_id_alone.append(f"{who} in the row of {person.shown}")
            changes[row] = {book.item.column: str(mark).replace(".", book.decimal_mark)}
            comment = row.cell(book.comments)
            if book.comments is not None and (not comment or _OUR_COMMENT.fullmatch(comment)):
                changes[row][book.comments] = _comment(result, book.decimal_mark)
    scale = f"out of {book.item.maximum}"
    if not book.maximum:
        scale = f"out of {results[0].max_score}, as the sheet gives no maximum"
    notices = [f'Gradebook: {counted(len(changes), "mark")} put in "{book.item.title}", {scale}.']
    if waiting := left_out.pop(_AWAITS_A_PERSON, None):  # at first, that is everyone
        notices.append(f"Not filled in ({_AWAITS_A_PERSON}): {first_few(waiting)}.")
    notices += [f"Not filled in ({why}): {'; '.join(who)}." for why, who in left_out.items()]
    if by_id_alone:
        notices.append(f"Filled in by id, though the names differ: {'; '.join(by_id_alone)}.")
    if replaced:
        notices.append(f"An earlier mark on the sheet was replaced for: {'; '.join(replaced)}.")
    if absent := [person.shown for person in book.people if person not in claims]:
        notices.append(f"On the sheet, but with no submission matched: {'; '.join(absent)}.")
    if not claims:
        notices.append(f"Nobody who handed in is on {book.sheet.name}. Is it this class's sheet?")
    if book.lms == BRIGHTSPACE and not all(match.people for match in matches.values()):
        notices.append(
            "Brightspace is matched by the id in a file's name, or else by name: export the "
            "sheet with both ids and with first and last names."
        )
    return book.sheet.with_cells(changes), notices


def _reason_to_skip(book: Gradebook, person: Person, claims: Counter[Person]) -> str:
    if claims[person] > 1:
        return "several submissions match one row"
    present = person.row.cell(book.item.column)
    is_blank = present.casefold().partition("(")[0].strip() in _NO_MARK_YET
    if parse_number(present) is None and not is_blank:
        return f"the sheet says {printable(present)}"  # such as EX, for excused
    return ""


def _comment(result: Result, decimal_mark: str) -> str:
    """One line of feedback. It quotes nothing of the student's, as an LMS shows it as HTML."""
    comment = f"Marked {str(result.score).replace('.', decimal_mark)} of {result.max_score}."
    lost = [part.id for part in result.marks.parts if result.score_of(part.id) < part.max_score]
    if lost and result.override.score(WHOLE) is None and not result.adjustments:
        return f"{comment} Points lost in: {', '.join(lost)}."
    return comment
