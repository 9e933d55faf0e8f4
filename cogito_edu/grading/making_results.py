"""From what marking found to the results that a folder keeps, which outlive the download."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.formats.sheets import bare_id
from cogito_edu.grading.lms import moodle
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.matching import RowMatch
from cogito_edu.grading.lms.names import similarity
from cogito_edu.grading.lms.rosters import Person
from cogito_edu.grading.one_student import Marked
from cogito_edu.grading.records import file_names
from cogito_edu.grading.records.results import HandedIn, Result
from cogito_edu.grading.records.work import KeptFiles, ShownCell, Work, shortened
from cogito_edu.grading.shown_cells import shown_cells
from cogito_edu.grading.submissions import Submission
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.submission.confined import is_marked
from cogito_edu.submission.reading import Unreadable


def result_of(
    submission: Submission, marked: Marked, content: bytes, assignment: ExerciseSet, kept: KeptFiles
) -> Result:
    """One student's result, given the `content` of the file that was marked."""
    label = submission.label
    by_person = tuple(part for part in assignment.parts if part in assignment.settings.by_person)
    cells = shown_cells(marked.cells, content, list(assignment.parts), by_person, kept)
    # Canvas gets their file back with feedback in it, and a person may have to open one.
    own = submission.holding(marked.file) if label.lms == CANVAS or not cells else None
    handed_in = (
        HandedIn(own.name, "" if own.is_zip and cells else _copy(own, kept)) if own else None
    )
    unreadable = handed_in.copy if handed_in and not cells else ""
    rivals = {
        file: shortened([ShownCell(*cell) for cell in own]) for file, own in marked.rivals.items()
    }
    work = Work(cells, assignment.points, marked.fingerprint, unreadable, rivals=rivals)
    shown = shortened(cells)
    used = (marked.file, *marked.used)
    return Result(
        student=label.student,
        name=label.name,
        file=marked.file,
        marks=marked.marks,
        late=label.late,
        site=label.lms,
        earlier_attempts=submission.unused(submission.earlier, used),
        other_files=submission.unused((*submission.later, *submission.files), used),
        fingerprint=marked.fingerprint,
        origin=marked.origin,
        is_marked=is_marked(marked.marks),
        work=kept.keep_work(work),
        cells=shown,
        shortened=shown != cells,
        handed_in=handed_in,
        by_person=by_person,
    )


def in_class(
    results: Sequence[Result], labels: Sequence[Label], rows: Mapping[str, RowMatch]
) -> tuple[Result, ...]:
    """The results with what the gradebook adds, and with file names that do not clash."""
    feedback = file_names.page_files(label.page or label.student for label in labels)
    code = file_names.code_files(label.student for label in labels)
    return tuple(
        replace(
            result,
            name=_best_name(label, rows[label.student]),
            late=label.late or any(person.late for person in rows[label.student].certain),
            page=page,
            code_file=script if result.cells else "",
        )
        for result, label, page, script in zip(results, labels, feedback, code, strict=True)
    )


def names_of(label: Label, row: RowMatch) -> list[str]:
    """The download's name for them, then the sheet's."""
    on_the_sheet = (person.names[0] for person in row.certain if person.names)
    return list(filter(None, [label.name, *on_the_sheet]))


def absent(
    people: Sequence[Person], rows: Mapping[str, RowMatch], former_ids: Mapping[str, str]
) -> dict[str, Person]:
    """Those on the gradebook who have no submission, by an id that is nobody else's."""
    present = {person for row in rows.values() for person in row.people}
    taken = {"", *map(bare_id, (*rows, *former_ids))}
    ids = [person.id or next(iter(person.other_ids), "") for person in people]
    return {
        id: person
        for id, person in zip(ids, people, strict=True)
        if person not in present and id not in taken and ids.count(id) == 1
    }


def _best_name(label: Label, row: RowMatch) -> str:
    """The sheet spells it better: Canvas's download runs it together, and plain files have none."""
    if not (row.certain and row.certain[0].names) or moodle.is_group(label):
        return label.name
    is_run_together = label.lms == CANVAS and similarity(label.name, row.certain[0].names)
    return row.certain[0].shown if is_run_together or not label.name else label.name


def _copy(entry: Entry, kept: KeptFiles) -> str:
    with suppress(Unreadable):
        return kept.keep("file", entry.read())
    return ""
