"""The feedback pages and `class.html`. Each is one file, with no script and nothing to fetch."""

import base64
import hashlib
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from cogito_edu.files import write_zip
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.records.file_names import LONGEST_NAME, allowed
from cogito_edu.grading.records.replacing import Drafts
from cogito_edu.grading.records.results import Result, Results, signed
from cogito_edu.grading.records.work import KeptFiles, ShownCell
from cogito_edu.grading.reports import overview, prose, returning
from cogito_edu.words import counted, first_few, marked_up

_CLASS_PAGE_BYTES = 30_000_000  # past this, the reports inside it go without their pictures
_LEXER = PythonLexer(stripnl=False)
_COLOURED_CHARACTERS = 10_000  # the lexer can take quadratic time
_STYLES = {Comment: "c", String: "s", Keyword: "k", Operator.Word: "k", Number: "n"}
_STYLES |= {Name.Function: "f", Name.Class: "f"}


def templates(kept: KeptFiles, *packages: str) -> Environment:
    """The reports' templates, and those of any other packages."""

    def picture(name: str) -> str:
        content = base64.b64encode(kept.read(name)).decode()
        return f"data:image/{name.partition('-')[0]};base64,{content}"

    found = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (__package__, *packages)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.filters |= {"prose": lambda text: Markup(marked_up(text)), "markdown": prose.as_html}
    found.filters |= {"anchor": _anchor, "counted": counted, "lines": _lines, "signed": signed}
    found.filters["lines_named"] = lambda findings: {f.line[:2] for f in findings if f.line}
    found.globals |= {"kept": kept, "picture": picture}
    return found


def write_pages(
    drafts: Drafts, results: Results, kept: KeptFiles, unenforced: Sequence[str]
) -> None:
    environment = templates(kept)
    feedback = environment.get_template("feedback.html")
    for result in results:
        page = feedback.render(result=result, title=results.title, anchor=_anchor(result))
        drafts.write(result.page, page.encode(errors="replace"))
    with drafts.open("feedback.zip") as file:
        write_zip(file, _returned(drafts, results, kept))
    summary = environment.get_template("class.html").generate(
        results=results,
        spread=overview.spread(results),
        parts=overview.part_averages(results),
        mistakes=overview.mistakes(results),
        identical=overview.identical(results),
        unenforced=unenforced,
        reports=_reports(drafts, results),
    )
    with drafts.open("class.html") as file:
        file.writelines(piece.encode(errors="replace") for piece in summary)


def _reports(drafts: Drafts, results: Results) -> Iterator[tuple[Result, Markup]]:
    """The body of each student's page."""
    room = _CLASS_PAGE_BYTES
    for result in results:
        page = drafts.path(result.page).read_bytes().decode()
        report = page.partition('<div class="report">')[2].rpartition("</div>")[0]
        if len(report) > room:
            report = re.sub("<img [^>]*>", "<p>The picture is on their own page.</p>", report)
        room -= len(report)
        yield result, Markup(report)


def _returned(drafts: Drafts, results: Results, kept: KeptFiles) -> Iterator[tuple[str, bytes]]:
    """The members of `feedback.zip`. Canvas takes back only the student's own kind of file."""
    for result in results:
        name, page = PurePosixPath(result.page), drafts.path(result.page).read_bytes()
        if result.site != CANVAS or not (own := result.handed_in):
            yield name.name, page
        elif returning.can_return(result, own.name):
            is_short = len(own.name.encode()) <= LONGEST_NAME
            member = own.name if is_short else name.stem + PurePosixPath(own.name).suffix[:10]
            content = kept.read(own.copy) if result.marks.readable else b""
            yield allowed(member), returning.in_kind(result, own.name, content, page)


def not_returned(results: Iterable[Result]) -> Iterator[str]:
    """A notice of the students whom `feedback.zip` holds nothing for, if there are any."""
    left = [
        r.who
        for r in results
        if r.site == CANVAS and r.handed_in and not returning.can_return(r, r.handed_in.name)
    ]
    if left:
        yield (
            f"Not in feedback.zip, as their kind of file cannot hold feedback: {first_few(left)}. "
            "Attach the page from feedback/ yourself."
        )


def _anchor(result: Result) -> str:
    return "s" + hashlib.sha256(result.student.encode()).hexdigest()[:10]


@cache
def _style(token: Any) -> str:
    return next((style for kind, style in _STYLES.items() if is_token_subtype(token, kind)), "")


def _lines(cell: ShownCell) -> list[Markup]:
    return _coloured(cell.source.rstrip())


@lru_cache(maxsize=256)  # a class shares many of its cells
def _coloured(source: str) -> list[Markup]:
    pieces = [("", source)]
    if len(source) <= _COLOURED_CHARACTERS:
        runs = groupby(_LEXER.get_tokens_unprocessed(source), lambda token: _style(token[1]))
        pieces = [(style, "".join(text for _, _, text in run)) for style, run in runs]
    coloured = (
        "\n".join(
            f'<span class="{style}">{line}</span>' if style else line
            for line in html.escape(text).split("\n")
        )
        for style, text in pieces
    )
    return list(map(Markup, "".join(coloured).split("\n")))
