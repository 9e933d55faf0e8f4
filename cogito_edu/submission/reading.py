"""From a notebook or a script, as a student saved it, to cells of plain Python.

A file is known by what is in it; its name only settles doubts.
"""

import json
import re
from typing import Any

from cogito_edu.decoding import BOM, OF_CODE, encoding_of
from cogito_edu.running.messages import Cell
from cogito_edu.submission.magics import cell_as_python, lines_as_python

MAX_FILE_BYTES = 100_000_000
MAX_CODE_CHARACTERS = 1_000_000

_LARGE_BYTES = 2_000_000  # a smaller notebook is quicker to parse with its outputs in it
_START_BYTES = 100  # enough to hold a notebook's first key
_SEARCHED_CHARACTERS = 20_000  # of a text cell, whose pasted pictures can be huge
_OUTPUTS = re.compile(rb'\n([ \t]+)"outputs": \[(?=\r?\n)')
_HAND_IN = "Hand in the notebook (`.ipynb`) or the script (`.py`) itself."
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word document or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"Rar!\x1a": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"\x1f\x8b": "a gzip archive",
    b"\x00\x05\x16\x07": "a macOS resource file",
}
_ANSWER = re.compile(r"^ *(def \w+ ?\(|\w+ ?= ?[\[(])", re.MULTILINE)
_CELL_TYPES = {"code", "markdown", "raw", "heading", "html", "plaintext"}
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|head|body|meta|\?xml)", re.IGNORECASE)
_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
_PYTHON = re.compile(
    r"^(def \w+ ?\(|class \w+[:(]|import \w|from [\w.]+ import |print\(|\w+ ?= ?\S)", re.MULTILINE
)


class Unreadable(ValueError):
    """A file holds no Python to mark. The message gives the cause, in a student's words."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


def check_size(size: int, name: str) -> None:
    """Refuse a file by its size, so that it need not be loaded first."""
    if size > MAX_FILE_BYTES:
        raise Unreadable(
            "too-large",
            f"`{name}` is over {MAX_FILE_BYTES // 10**6} MB. Clear its outputs and save it again.",
        )


def read_cells(data: bytes, name: str) -> list[Cell]:
    """A notebook's code cells, and text cells that may hold an answer; or a script as cell 0."""
    return as_python(saved_cells(data, name))


def as_python(cells: list[Cell]) -> list[Cell]:
    return [
        cell._replace(source=(cell_as_python if cell.number else lines_as_python)(cell.source))
        for cell in cells
    ]


def saved_cells(data: bytes, name: str) -> list[Cell]:
    """The cells that `read_cells` gives, with IPython's magics still in them."""
    check_size(len(data), name)
    start = data[:_START_BYTES].decode(errors="ignore").lstrip(BOM)
    if len(data) > _LARGE_BYTES and _NOTEBOOK.match(start):
        data = without_outputs(data)
    text, lower = _checked_text(data, name), name.lower()
    if _NOTEBOOK.match(text) or (".ipynb" in lower and re.match(r"\s*[{[]", text)):
        saved = enumerate(notebook_cells(text, name), 1)
        cells = [Cell(n, c["source"], c["cell_type"]) for n, c in saved if _may_be_an_answer(c)]
    elif lower.endswith((".py", ".pyw")) or _PYTHON.search(text, 0, MAX_CODE_CHARACTERS):
        cells = [Cell(0, clean_text(text))]
    else:
        raise Unreadable("not-python", f"`{name}` is neither a notebook nor Python. {_HAND_IN}")
    if sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
        raise Unreadable(
            "too-large", f"`{name}` holds over {MAX_CODE_CHARACTERS:,} characters of code."
        )
    return cells


def _may_be_an_answer(cell: dict[str, Any]) -> bool:
    if cell["cell_type"] in ("markdown", "raw"):
        return bool(_ANSWER.search(cell["source"], 0, _SEARCHED_CHARACTERS))
    return bool(cell["cell_type"] == "code")


def _checked_text(data: bytes, name: str) -> str:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable("not-python", f"`{name}` is {kind}. {_HAND_IN}")
    text = text_of(data)
    if not text or text.isspace():
        raise Unreadable("empty-file", f"`{name}` is empty. Save your work and hand it in again.")
    if "\0" in text:
        raise Unreadable("not-python", f"`{name}` is not a text file. {_HAND_IN}")
    if _WEB_PAGE.match(text):
        raise Unreadable("not-python", f"`{name}` is a web page. {_HAND_IN}")
    return text


def text_of(data: bytes) -> str:
    """The data as text, without a byte-order mark or the padding that some editors leave."""
    return data.decode(encoding_of(data, OF_CODE), "replace").lstrip(BOM).rstrip("\0\x1a")


def notebook_cells(text: str, name: str) -> list[dict[str, Any]]:
    """Every cell of a notebook of any format, each with its `source` as one string."""
    try:
        notebook = json.loads(text, strict=False)
        old = "cells" not in notebook  # nbformat 2 and 3
        sheets = notebook["worksheets"] if old else [notebook]
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        if any(cell["cell_type"] not in _CELL_TYPES for cell in cells):
            raise ValueError  # rather than pass over what may be code
        return [
            cell | {"source": clean_text(cell.get("source") or cell.get("input"), old)}
            for cell in cells
        ]
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or text.find("}", error.pos) < 0:
            cause = "is cut off before its end (truncated), as by an interrupted upload"
        else:
            cause = f"is damaged at line {error.lineno} of the file ({error.msg})"
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        cause = "does not hold a notebook's cells"
    raise Unreadable("damaged-notebook", f"`{name}` {cause}. Save it and hand it in again.")


def without_outputs(data: bytes) -> bytes:
    """A notebook's JSON with its outputs cut out: parsed, they take ten times their size.

    A JSON string holds no line break, so an indented list ends where its indentation next returns.
    """
    pieces, start = [], 0
    while opening := _OUTPUTS.search(data, start):
        end = data.find(b"\n" + opening[1] + b"]", opening.end())
        if end < 0:
            break
        pieces.append(data[start : opening.end()])
        start = end
    return b"".join([*pieces, data[start:]])


def clean_text(text: str | list[str] | None, old: bool = False) -> str:
    """A notebook's lines as one string, with one kind of line end and no lone surrogates."""
    lines = [text] if isinstance(text, str) else text or [""]
    has_no_ends = old and not lines[0].endswith("\n")
    whole = re.sub(r"\r{0,2}\n|\r", "\n", ("\n" if has_no_ends else "").join(lines))
    return whole.lstrip(BOM).encode(errors="replace").decode()
