"""The results as data: `results.json`, `grades.csv` and `to-mark.csv`."""

import json
from collections.abc import Iterator
from typing import Any

from cogito_edu.grading.formats.sheets import for_excel
from cogito_edu.grading.records.overrides import DONE, heading_for
from cogito_edu.grading.records.results import Result, Results
from cogito_edu.grading.records.work import WHOLE
from cogito_edu.marking.findings import AWAITS_PERSON, Finding, PartMark

FORMAT = 1


def results_json(results: Results) -> Iterator[bytes]:
    """The content of `results.json` in pieces, with a student on each line."""
    head = json.dumps({"format": FORMAT, "set": results.set, "seed": results.seed})
    yield f'{head[:-1]}, "submissions": ['.encode()
    for index, result in enumerate(results):
        yield f"{',' if index else ''}\n{json.dumps(_submission(result))}".encode()
    yield b"\n]}\n"


def grades_csv(results: Results) -> bytes:
    parts = [heading_for(part.id) for part in results.submissions[0].marks.parts]
    header = ["student", "name", "score", "max_score", "status", "late", *parts, "file", "note"]
    rows: list[list[str | float]] = [
        [
            *(r.student, r.name, r.score, r.max_score, r.status, "yes" if r.late else ""),
            *("" if r.lacks_a_mark(part.id) else r.score_of(part.id) for part in r.marks.parts),
            *(r.file, r.note),
        ]
        for r in results
    ]
    return for_excel([header, *rows])


def to_mark_csv(results: Results) -> bytes:
    """A sheet of overrides, empty where a person has yet to give a mark."""
    parts = results.submissions[0].by_person
    header = ["student", "name", *map(heading_for, parts), "note", "code_file", "work_id"]
    rows = [
        [
            r.student,
            r.name,
            *("" if p in r.unmarked_parts else DONE for p in parts),
            "",
            r.code_file,
            r.work,
        ]
        for r in results
        if r.unmarked_parts
    ]
    return for_excel([header, *rows])


def _submission(result: Result) -> dict[str, Any]:
    return {
        "student": result.student,
        "name": result.name,
        "file": result.file,
        "status": result.status,
        "score": result.score,
        "max_score": result.max_score,
        "late": result.late,
        "parts": [_part(result, part) for part in result.marks.parts],
        "findings": [_finding(finding) for finding in result.marks.findings],
        "comments": result.comments_on(WHOLE),
        "adjustments": [each._asdict() for each in result.adjustments],
        "grader_score": result.marks.score,
        "overridden": result.is_overridden or bool(result.adjustments),
        "note": result.note,
        "feedback": result.page,
        "earlier_attempts": result.earlier_attempts,
        "other_files": result.other_files,
        "fingerprint": result.fingerprint,
        "same_as_solution": result.origin == "solution",
    }


def _part(result: Result, part: PartMark) -> dict[str, Any]:
    waits = part.id in result.waiting
    return {
        "id": part.id,
        "score": result.score_of(part.id),
        "max_score": part.max_score,
        "findings": [_finding(f) for f in part.findings if waits or f.code != AWAITS_PERSON],
        "comments": result.comments_on(part.id),
        "waiting": waits,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    line = {"cell": finding.line.cell, "number": finding.line.number} if finding.line else None
    fields = vars(finding) | {"message": finding.message, "line": line}
    del fields["text"], fields["verb"], fields["leeway"]
    return {name: value for name, value in fields.items() if value}
