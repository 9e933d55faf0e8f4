"""`feedback.zip`, which is uploaded to the LMS: a page for each student, except on Canvas.

Canvas gives a returned file the name of the student's own, so a web page would not open. There the
feedback is written into a copy of the student's notebook or script.
"""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from cogito_edu.decoding import BOM, OF_CODE, encoding_of
from cogito_edu.files import zipped
from cogito_edu.grading.lms.canvas import CANVAS
from cogito_edu.grading.records.drafts import Drafts
from cogito_edu.grading.records.file_names import LONGEST_NAME, sanitised
from cogito_edu.grading.records.results import Result, Results
from cogito_edu.grading.records.work import WHOLE, KeptFiles
from cogito_edu.marking.findings import Finding
from cogito_edu.words import first_few

_KINDS = ".ipynb", ".py", ".pyw", ".txt", ".zip", ".html", ".htm"
_LONGEST_SUFFIX = 10  # a longer one is not a kind of file, but the rest of a name with a dot in it
_WIDTH = 90  # of a comment, so that an editor need not wrap it
_FORMATS_WITHOUT_IDS = range(5)  # cells have had ids since nbformat 4.5
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def members(drafts: Drafts, results: Results, kept: KeptFiles) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in the zip. The feedback pages must be drafted first."""
    for result in results:
        name, page = PurePosixPath(result.page), drafts.path(result.page).read_bytes()
        if result.site != CANVAS or not (own := result.handed_in):
            yield name.name, page
        elif not _is_left_out(result):
            is_short = len(own.name.encode()) <= LONGEST_NAME
            suffix = PurePosixPath(own.name).suffix[:_LONGEST_SUFFIX]
            member = sanitised(own.name if is_short else name.stem + suffix)
            content = kept.read(own.copy) if result.marks.readable else b""
            yield member, _with_feedback(result, own.name, content, page)


def notices(results: Iterable[Result]) -> Iterator[str]:
    """A notice that names the students who are left out of the zip, if there are any."""
    if left := [result.who for result in results if _is_left_out(result)]:
        yield (
            f"Not in feedback.zip, as their kind of file cannot hold feedback: {first_few(left)}. "
            "Attach the page from feedback/ yourself."
        )


def _is_left_out(result: Result) -> bool:
    """Whether Canvas would need a kind of file that cannot hold feedback, such as a PDF."""
    if result.site != CANVAS or not result.handed_in or result.marks.readable:
        return False
    return not result.handed_in.name.lower().endswith(_KINDS)


def _with_feedback(result: Result, name: str, data: bytes, page: bytes) -> bytes:
    """The file to return in place of the student's, which has this `name` and this `data`."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in {".html", ".htm"}:
        return page
    if suffix == ".zip":
        return zipped({"feedback.html": page})
    encoding = encoding_of(data, OF_CODE)
    text = data.decode(encoding, "replace").rstrip("\0\x1a")
    if suffix == ".ipynb" or any(cell.number > 0 for cell in result.cells):
        return _notebook(result, text.lstrip(BOM))
    # Below the code, so that its lines keep their numbers.
    lines = (f"# {line}".rstrip() for line in _comments(result))
    newline = "\r\n" if "\r\n" in text else "\n"
    return newline.join([text, "", *lines, ""]).encode(
        "utf-8" if text.isascii() else encoding, "backslashreplace"
    )


def _notebook(result: Result, text: str) -> bytes:
    """The student's notebook, with the marks on top and each part's findings under its cell."""
    notebook = _as_saved(text) or _rebuilt(result)
    numbers = range(1, len(notebook["cells"]) + 1)
    top = [f"# {_headline(result)}", *map(_markdown, _general(result))]
    below: dict[int, list[str]] = defaultdict(list)
    if result.is_marked:
        rows = (f"| `{p.id}` | {result.score_in_words(p)} |" for p in result.parts)
        top.append("\n".join(["| Part | Mark |", "|:--|--:|", *rows]))
    for part in result.parts:
        findings, comments = result.findings(part.id), result.comments_on(part.id)
        if not (findings or comments):
            continue
        places = [cell.number for cell in reversed(result.answer(part.id))]
        places += [f.line.cell for f in findings if f.line]
        places += [result.definitions.get(part.id, (0, 0))[0]]
        blocks = below[places[0]] if places[0] in numbers else top
        blocks.append(f"### Feedback on `{part.id}`: {result.score_in_words(part)}")
        blocks += ("  \n".join(map(_markdown, text.splitlines())) for text in comments)
        for finding in findings:
            for text, is_output in _paragraphs(finding):
                blocks.append(textwrap.indent(text, "    ") if is_output else _markdown(text))
    if below:
        top.append("More feedback stands under your cells.")

    def note(number: int, blocks: list[str]) -> dict[str, Any]:
        cell = {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(blocks)}
        has_ids = notebook.get("nbformat_minor") not in _FORMATS_WITHOUT_IDS
        return cell | {"id": f"feedback-{result.fingerprint}-{number}"} if has_ids else cell

    cells = [note(0, top)]
    for number, cell in enumerate(notebook["cells"], 1):
        cells += [cell, note(number, below[number])] if number in below else [cell]
    return json.dumps(notebook | {"cells": cells}).encode()  # indenting is many times slower


def _as_saved(text: str) -> dict[str, Any] | None:
    with suppress(KeyError, RecursionError, TypeError, ValueError):
        notebook: dict[str, Any] = json.loads(text, strict=False)
        if notebook["nbformat"] == 4 and isinstance(notebook["cells"], list):
            return notebook
    return None


def _rebuilt(result: Result) -> dict[str, Any]:
    """A notebook of the code that was read, for a script, an old format or a damaged file."""
    sources = {max(cell.number, 1): cell.source for cell in result.cells if cell.kind == "code"}
    unrun: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        unrun | {"metadata": {}, "source": sources.get(number, "")}
        for number in range(1, max(sources, default=0) + 1)
    ]
    return {"cells": cells, "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 4}


def _comments(result: Result) -> Iterator[str]:
    def wrapped(text: str, indent: str = "") -> list[str]:
        return textwrap.wrap(
            _one_line(text), _WIDTH, initial_indent=indent, subsequent_indent=indent
        )

    yield f"===== {_headline(result)} ====="
    for sentence in _general(result):
        yield from wrapped(sentence)
    for part in result.parts:
        yield f"{part.id}: {result.score_in_words(part)}."
        texts = [line for text in result.comments_on(part.id) for line in text.splitlines()]
        for finding in result.findings(part.id):
            texts += _lines_of(finding)
        for text in texts:
            yield from wrapped(text, "    ")


def _headline(result: Result) -> str:
    if not result.has_a_mark:
        return "Feedback: not marked"
    return f"Feedback: {result.score} of {result.max_score}"


def _general(result: Result) -> Iterator[str]:
    if result.status == "review":
        yield "This is not final: your instructor will look at it."
    if result.is_overridden:
        yield "Your instructor set this mark."
    if result.override.note:
        yield f"From your instructor: {result.override.note}"
    for text in result.comments_on(WHOLE):
        yield from text.splitlines()
    yield from map(str, result.adjustments)
    for finding in result.findings(WHOLE):
        yield from _lines_of(finding)


def _paragraphs(finding: Finding) -> Iterator[tuple[str, bool]]:
    """The finding's blocks up to the first hint, and whether each is the code's own output."""
    for kind, label, text, _ in finding.blocks:
        if kind == "output":
            yield from [(f"{label or 'On the screen'}:", False), (text, True)]
        elif kind == "hint":
            yield f"Hint: {text}", False
            return
        else:
            label = label or ("No points lost" if finding.kind == "remark" else "")
            text = text if kind == "prose" else f"`{text}`"
            yield f"{label}: {text}" if label else text, False


def _lines_of(finding: Finding) -> list[str]:
    return [line for text, _ in _paragraphs(finding) for line in text.splitlines()]


def _markdown(text: str) -> str:
    """Escape text for a Markdown cell. What stands between backticks stays code."""
    markup = r"(`[^`]+`(?!`))|[][`\\*_<>&$#|~]"
    return re.sub(markup, lambda found: found[1] or f"&#{ord(found[0])};", _one_line(text))


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text).strip()
