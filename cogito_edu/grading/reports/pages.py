"""The feedback pages and `class.html`. Each is one file, with no script and nothing to fetch."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.lexers.special import TextLexer
from pygments.style import Style
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from cogito_edu.grading.records.drafts import Drafts
from cogito_edu.grading.records.results import Result, Results, signed
from cogito_edu.grading.records.work import KeptFiles
from cogito_edu.grading.reports import overview
from cogito_edu.words import counted, marked_up

_CLASS_PAGE_BYTES = 30_000_000  # past this, the reports inside it go without their pictures
_ANCHOR_DIGITS = 10  # of a digest: enough that no two in a class clash
_COLOURED_CHARACTERS = 10_000  # the lexer can take quadratic time


class _Colours(Style):
    """Syntax colours as CSS variables, so that they follow the theme of the page or the screen."""

    styles = {  # noqa: RUF012
        Comment: "var(--faint-ink)",
        String: "var(--good)",
        Number: "var(--warn)",
        **dict.fromkeys((Keyword, Operator.Word), "var(--keyword)"),
        **dict.fromkeys((Name.Function, Name.Class), "bold var(--name)"),
    }


_PYTHON, _PLAIN = PythonLexer(stripnl=False), TextLexer(stripnl=False)
_FORMATTER = HtmlFormatter(style=_Colours, noclasses=True, nowrap=True)


@cache  # compiling them takes longer than writing a small class's pages
def templates(*packages: str) -> Environment:
    """The Jinja environment for the reports and these `packages`. Its templates need `kept`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (__package__, *packages)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "anchor": _anchor,
        "counted": counted,
        "lines": _coloured_lines,
        "lines_named": lambda findings: {f.line[:2] for f in findings if f.line},
        "markdown": _markdown,
        "prose": lambda text: Markup(marked_up(text)),
        "signed": signed,
    }
    return environment


def write_pages(
    drafts: Drafts, results: Results, kept: KeptFiles, unenforced: Sequence[str]
) -> None:
    environment = templates()
    feedback = environment.get_template("feedback.html")
    for result in results:
        page = feedback.render(
            result=result, title=results.title, anchor=_anchor(result), kept=kept
        )
        drafts.write(result.page, page.encode(errors="replace"))
    summary = environment.get_template("class.html").generate(
        results=results,
        kept=kept,
        spread=overview.spread(results),
        parts=overview.part_averages(results),
        mistakes=overview.mistakes(results),
        identical=overview.identical(results),
        unenforced=unenforced,
        reports=_report_bodies(drafts, results),
    )
    with drafts.open("class.html") as file:
        file.writelines(piece.encode(errors="replace") for piece in summary)


def _report_bodies(drafts: Drafts, results: Results) -> Iterator[tuple[Result, Markup]]:
    """The body of each student's page."""
    bytes_left = _CLASS_PAGE_BYTES
    for result in results:
        page = drafts.path(result.page).read_bytes().decode()
        report = page.partition('<div class="report">')[2].rpartition("</div>")[0]
        if len(report) > bytes_left:
            report = re.sub("<img [^>]*>", "<p>The picture is on their own page.</p>", report)
        bytes_left -= len(report)
        yield result, Markup(report)


def _anchor(result: Result) -> str:
    return "s" + hashlib.sha256(result.student.encode()).hexdigest()[:_ANCHOR_DIGITS]


def _markdown(text: str) -> Markup:
    from cogito_edu.grading.reports import safe_markdown  # slow to load, and seldom needed

    return safe_markdown.as_html(text)


@lru_cache(maxsize=256)  # a class shares many of its cells
def _coloured_lines(source: str) -> list[Markup]:
    lexer = _PYTHON if len(source) <= _COLOURED_CHARACTERS else _PLAIN
    return list(map(Markup, highlight(source.rstrip(), lexer, _FORMATTER).split("\n")[:-1]))
