"""The feedback pages and `class.html`. Each is one file, with no script and nothing to fetch."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pathvalidate import sanitize_filename
from pathvalidate.handler import ReservedNameHandler
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from cogito_edu.grading.formats.archives import Entry
from cogito_edu.grading.reports import overview, returning
from cogito_edu.grading.reports.replacing import Drafts
from cogito_edu.grading.reports.results import Result, Results
from cogito_edu.running.messages import Cell
from cogito_edu.words import counted, first_few, marked_up

_LONGEST_NAME = 180  # bytes
_LEXER = PythonLexer(stripnl=False)
_COLOURED_CHARACTERS = 10_000  # the lexer can take quadratic time
_STYLES = {Comment: "c", String: "s", Keyword: "k", Operator.Word: "k", Number: "n"}
_STYLES |= {Name.Function: "f", Name.Class: "f"}


class CodeLine(NamedTuple):
    number: int
    pieces: list[tuple[str, str]]  # a style and a text


def file_names(stems: Iterable[str], form: str) -> list[str]:
    """Names that every system allows and that differ even where case does not count."""
    names: dict[str, str] = {}
    encoding = sys.getfilesystemencoding()
    for wanted in stems:
        wanted = wanted.encode(encoding, "replace").decode(encoding)
        if len(encoded := wanted.encode()) > _LONGEST_NAME:  # a site's id is near one of the ends
            half = _LONGEST_NAME // 2
            wanted = (encoded[:half] + encoded[-half:]).decode(errors="ignore")
        name = stem = _allowed(wanted) or "_"
        copies = 1
        while name.casefold() in names:
            copies += 1
            name = f"{stem}-{copies}"
        names[name.casefold()] = form.format(name)
    return list(names.values())


def write_pages(
    drafts: Drafts, results: Results, handed_in: Mapping[str, Entry], unenforced: Sequence[str]
) -> None:
    """Those in `handed_in` get their own file back in the zip."""
    templates = Environment(
        loader=PackageLoader("cogito_edu.grading.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"prose": lambda text: Markup(marked_up(text)), "counted": counted}
    templates.filters["anchor"] = _anchor
    feedback = templates.get_template("feedback.html")
    for result in results:
        page = feedback.render(
            result=result,
            title=results.title,
            anchor=_anchor(result),
            cells=[(cell, _lines(cell)) for cell in result.cells if cell.source.strip()],
            flagged={f.line[:2] for f in result.marks.all_findings if f.line},
        )
        drafts.write(result.page, page.encode(errors="replace"))
    with drafts.open("feedback.zip") as file:
        returning.write_zip(file, _returned(drafts, results, handed_in))
    summary = templates.get_template("class.html").generate(
        results=results,
        spread=overview.spread(results),
        parts=overview.part_averages(results),
        mistakes=overview.mistakes(results),
        identical=overview.identical(results),
        unenforced=unenforced,
        reports=((result, _report_in(drafts.path(result.page))) for result in results),
    )
    with drafts.open("class.html") as file:
        file.writelines(piece.encode(errors="replace") for piece in summary)


def _report_in(page: Path) -> Markup:
    _, _, report = page.read_bytes().decode().partition('<div class="report">')
    return Markup(report.rpartition("</div>")[0])


def _returned(
    drafts: Drafts, results: Results, handed_in: Mapping[str, Entry]
) -> Iterator[tuple[str, bytes]]:
    members = {}
    for result in results:
        name = PurePosixPath(result.page)
        if not (own := handed_in.get(result.student)):
            members[name.name] = result
        elif returning.can_return(result, own):
            is_short = len(own.name.encode()) <= _LONGEST_NAME
            member = own.name if is_short else name.stem + PurePosixPath(own.name).suffix[:10]
            members[_allowed(member)] = result
    for member, result in members.items():
        page, own = drafts.path(result.page).read_bytes(), handed_in.get(result.student)
        yield member, returning.in_kind(result, own, page) if own else page


def not_returned(results: Iterable[Result], handed_in: Mapping[str, Entry]) -> Iterator[str]:
    """A notice of the students whom `feedback.zip` holds nothing for, if there are any."""
    theirs = (result for result in results if result.student in handed_in)
    if left := [r.who for r in theirs if not returning.can_return(r, handed_in[r.student])]:
        yield (
            f"Not in feedback.zip, as their kind of file cannot hold feedback: {first_few(left)}. "
            "Attach the page from feedback/ yourself."
        )


def _allowed(name: str) -> str:
    handler = ReservedNameHandler.add_leading_underscore
    return sanitize_filename(name, "_", "universal", reserved_name_handler=handler)


def _anchor(result: Result) -> str:
    return "s" + hashlib.sha256(result.student.encode()).hexdigest()[:10]


@cache
def _style(token: Any) -> str:
    return next((style for kind, style in _STYLES.items() if is_token_subtype(token, kind)), "")


def _lines(cell: Cell) -> list[CodeLine]:
    source = cell.source.rstrip()
    rows: list[list[tuple[str, str]]] = [[]]
    pieces = [("", source)]
    if cell.kind in ("code", "module") and len(source) <= _COLOURED_CHARACTERS:
        runs = groupby(_LEXER.get_tokens_unprocessed(source), lambda token: _style(token[1]))
        pieces = [(style, "".join(text for _, _, text in run)) for style, run in runs]
    for style, text in pieces:
        first, *others = text.split("\n")
        rows[-1].append((style, first))
        rows += [[(style, other)] for other in others]
    return [CodeLine(n, row) for n, row in enumerate(rows, 1)]
