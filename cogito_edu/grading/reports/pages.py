"""The feedback pages and `class.html`. Each is one file, with no script and nothing to fetch."""

import re
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from cogito_edu.course.marks import Cell
from cogito_edu.grading.checking import GRADER_FAULT
from cogito_edu.grading.marking import Marked
from cogito_edu.grading.reports import overview
from cogito_edu.grading.reports.results import Results
from cogito_edu.words import counted, marked_up

_LEXER = PythonLexer(stripnl=False)
_COLOURED_CHARACTERS = 10_000  # the lexer can take quadratic time
_STYLES = {Comment: "c", String: "s", Keyword: "k", Operator.Word: "k", Number: "n"}
_STYLES |= {Name.Function: "f", Name.Class: "f"}


class CodeLine(NamedTuple):
    anchor: str
    number: int
    pieces: list[tuple[str, str]]  # a style and a text


def write_pages(
    folder: Path, results: Results, marked: Sequence[Marked], unenforced: Sequence[str]
) -> None:
    templates = Environment(
        loader=PackageLoader("cogito_edu.grading.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"prose": lambda text: Markup(marked_up(text)), "counted": counted}
    feedback = templates.get_template("feedback.html")
    with zipfile.ZipFile(folder / "feedback.zip", "w") as bundle:
        for result, done in zip(results, marked, strict=True):
            findings = result.marks.all_findings
            page = feedback.render(
                set=results.set,
                result=result,
                is_marked=result.marks.readable and all(f.code != GRADER_FAULT for f in findings),
                cells=[(cell.number, _lines(cell)) for cell in done.cells if cell.source.strip()],
                shortened=done.shortened,
                flagged={f"L{f.line.cell}-{f.line.number}" for f in findings if f.line},
                definitions=_definitions(done.cells),
            ).encode(errors="replace")
            (folder / result.page).write_bytes(page)
            # With no date in it, the zip changes only when a page does.
            member = zipfile.ZipInfo(result.page.removeprefix("feedback/"))
            member.external_attr = 0o644 << 16
            bundle.writestr(member, page, zipfile.ZIP_DEFLATED)
    summary = templates.get_template("class.html").render(
        results=results,
        spread=overview.spread(results),
        parts=overview.part_averages(results),
        mistakes=overview.mistakes(results),
        identical=overview.identical(results),
        unenforced=unenforced,
    )
    (folder / "class.html").write_bytes(summary.encode(errors="replace"))


@cache
def _style(token: Any) -> str:
    return next((style for kind, style in _STYLES.items() if is_token_subtype(token, kind)), "")


def _lines(cell: Cell) -> list[CodeLine]:
    source = cell.source.rstrip()
    rows: list[list[tuple[str, str]]] = [[]]
    pieces = [("", source)]
    if len(source) <= _COLOURED_CHARACTERS:
        pieces = [(_style(token), text) for _, token, text in _LEXER.get_tokens_unprocessed(source)]
    for style, text in pieces:
        first, *others = text.split("\n")
        rows[-1].append((style, first))
        rows += [[(style, other)] for other in others]
    return [CodeLine(f"L{cell.number}-{n}", n, row) for n, row in enumerate(rows, 1)]


def _definitions(cells: Sequence[Cell]) -> dict[str, str]:
    """The anchor of the line that last defines each name."""
    return {
        match[1] or match[2]: f"L{cell.number}-{number}"
        for cell in cells
        for number, line in enumerate(cell.source.split("\n"), 1)
        if (match := re.match(r"def (\w+)|(\w+) ?=", line))
    }
