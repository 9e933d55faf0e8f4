"""Reading a folder of marks in format 1, which versions 0.1 and 0.2 wrote.

It kept no work but `code/`, and knew a mark's code only by its fingerprint.
"""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cogito_edu.grading.formats.sheets import Sheet
from cogito_edu.grading.records.file_names import code_files
from cogito_edu.grading.records.grader_run import GraderRun
from cogito_edu.grading.records.manifest import FORMAT, Manifest, Published, SheetMark
from cogito_edu.grading.records.overrides import TO_MARK, heading_for
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.work import WHOLE, KeptFiles, ShownCell, Work, shortened
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import Marks
from cogito_edu.running import wire

_OVERRIDE = re.compile(r"Override\(score=(.*?), parts=(\{.*?\}), note=")


def upgraded(
    folder: Path, old: dict[str, Any], kept: KeptFiles
) -> tuple[Manifest, GraderRun | None]:
    """The manifest in today's format, and the last run if its `results.json` is still whole."""
    manifest, run, published = replace(wire.read(Manifest, old), format=FORMAT), None, {}
    with suppress(OSError, *wire.WRONG_SHAPE):
        saved = json.loads((folder / "results.json").read_bytes())["submissions"]
        results = tuple(_results(folder, manifest.set, saved, kept))
        names = {r.student: [r.name] if r.name else [] for r in results}
        run = GraderRun(manifest.set, manifest.seed or 0, results, names, is_from_format_1=True)
        published = {
            r.student: Published(each["score"], each["status"] == "graded", r.work, r.file)
            for r, each in zip(results, saved, strict=True)
        }
        manifest = replace(manifest, names=manifest.names or {r.student: r.name for r in results})
    marks = []
    for student, (override, fingerprint) in old["overrides"].items():
        if student in published and fingerprint == manifest.marks[student].fingerprint:
            seen = published[student].work
        else:
            seen = kept.keep_work(Work((), {}, fingerprint, is_from_format_1=True))
        total, parts = map(ast.literal_eval, _OVERRIDE.findall(override)[0])
        scores = parts if total is None else parts | {WHOLE: total}
        marks += [SheetMark(student, part, score, "", seen) for part, score in scores.items()]
    return replace(manifest, published=published, sheet_marks=tuple(marks)), run


def _results(folder: Path, set: str, saved: list[Any], kept: KeptFiles) -> Iterator[Result]:
    listed = Sheet.read(folder / TO_MARK).rows[:1] if (folder / TO_MARK).exists() else ()
    headings = [heading for row in listed for heading in row.cells]
    for each, script in zip(saved, code_files(each["student"] for each in saved), strict=True):
        cells: tuple[ShownCell, ...] = ()
        with suppress(FileNotFoundError):
            cells = (ShownCell(0, (folder / script).read_bytes().decode()),)
        parts = tuple(
            PartMark(part["id"], part["score"], part["max_score"], _findings(part))
            for part in each["parts"]
        )
        points = {part.id: part.max_score for part in parts}
        is_readable = bool(each["fingerprint"])
        yield Result(
            each["student"],
            each["name"],
            each["file"],
            Marks(set, parts, _findings(each), is_readable),
            late=each["late"],
            fingerprint=each["fingerprint"],
            is_marked=is_readable,
            work=kept.keep_work(Work(cells, points, each["fingerprint"], is_from_format_1=True)),
            cells=shortened(cells),
            by_person=tuple(part for part in points if heading_for(part) in headings),
        )


def _findings(owner: dict[str, Any]) -> tuple[Finding, ...]:
    return tuple(
        Finding(f["code"], f["message"], f["kind"], transcript=f.get("transcript", ""))
        for f in owner["findings"]
    )
