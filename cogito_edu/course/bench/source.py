"""Telling the student's code from ours, and finding their line in a traceback."""

import linecache
import os
import re
import sys
from types import TracebackType

from cogito_edu.course.runner import Message

KIT = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
STAND_IN = "<stand-in>"

_NOT_THEIRS = (KIT, os.path.dirname(os.__file__) + os.sep, "<frozen", STAND_IN)


def is_students(filename: str) -> bool:
    return not filename.startswith(_NOT_THEIRS) and "-packages" + os.sep not in filename


def register(cell: int, source: str) -> str:
    """The file name to compile a cell under, so that its lines can be looked up later."""
    filename = f"<cell {cell}>"
    linecache.cache[filename] = (len(source), None, source.split("\n"), filename)
    return filename


def described(error: BaseException) -> Message:
    """An exception as plain data: its type, its text, and the student's innermost line."""
    try:
        text = str(error)[:300]
    except Exception:
        text = ""
    line = _innermost(error.__traceback__)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith("<cell "):
        text, line = error.msg, _line(str(error.filename), error.lineno or 1)
    return {"type": type(error).__name__, "text": text, "line": line}


def _innermost(traceback: TracebackType | None) -> list[object] | None:
    found = None
    while traceback:
        code = traceback.tb_frame.f_code
        if is_students(code.co_filename) and code.co_filename != "<string>":
            found = code.co_filename, traceback.tb_lineno or code.co_firstlineno
        traceback = traceback.tb_next
    return _line(*found) if found else None


def _line(filename: str, number: int) -> list[object]:
    """The fields of a `Line`."""
    cell = re.fullmatch(r"<cell (\d+)>", filename)
    text = linecache.getline(filename, number).strip()[:200]
    return [int(cell[1]) if cell else 0, number, text, _prompt(filename)]


def _prompt(filename: str) -> int:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    label = shell.compile.format_code_name(filename) if shell else None
    return int(re.sub(r"\D", "", label[1]) or 0) if label else 0
