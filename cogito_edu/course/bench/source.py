"""The student's source: compiling it, and finding their line in a traceback."""

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, TracebackType

from cogito_edu.course.runner import Message
from cogito_edu.running.frames import KIT, is_students
from cogito_edu.running.stopping import Stopped

STAND_IN = KIT + "<stand-in>"
CANNOT_COMPILE = (SyntaxError, ValueError, RecursionError, MemoryError)

_FUTURE_ANNOTATIONS = 0x1000000  # so that a hint naming something never imported does no harm


def parsed(source: str, filename: str = "<unknown>") -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source, filename)


def compiled(nodes: list[ast.stmt], filename: str) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(ast.Module(nodes, []), filename, "exec", _FUTURE_ANNOTATIONS)
    return code


def register(cell: int, source: str) -> str:
    """The file name to compile a cell under, so that its lines can be looked up later."""
    filename = f"<cell {cell}>"
    lines = [f"{line}\n" for line in source.split("\n")]
    linecache.cache[filename] = (len(source), None, lines, filename)
    return filename


def described(error: BaseException) -> Message:
    """An exception as plain data: its type, its text, and the student's innermost line.

    Where a stop found them in just one `while` loop, that is the `loop`.
    """
    try:
        text = str(error)[:300]
    except Exception:
        text = ""
    places = list(_students_places(error.__traceback__))
    line = _line(*places[-1]) if places else None
    loop = None
    if isinstance(error, Stopped) and error.code != "uses-the-kit":
        loops = {loop for place in set(places) for loop in _while_loops_around(*place)}
        loop = _line(*loops.pop()) if len(loops) == 1 else None
    if isinstance(error, SyntaxError) and (error.filename or "").startswith("<cell "):
        text, line = error.msg, _line(str(error.filename), error.lineno or 1)
    return {"type": type(error).__name__, "text": text, "line": line, "loop": loop}


def _students_places(traceback: TracebackType | None) -> Iterator[tuple[str, int]]:
    while traceback:
        code = traceback.tb_frame.f_code
        if is_students(code.co_filename) and code.co_filename != "<string>":
            yield code.co_filename, traceback.tb_lineno or code.co_firstlineno
        traceback = traceback.tb_next


def _while_loops_around(filename: str, number: int) -> list[tuple[str, int]]:
    try:
        nodes = ast.walk(parsed("".join(linecache.getlines(filename))))
    except CANNOT_COMPILE:
        return []
    loops = (node for node in nodes if isinstance(node, ast.While))
    return [(filename, n.lineno) for n in loops if n.lineno <= number <= (n.end_lineno or 0)]


def _line(filename: str, number: int) -> list[object]:
    """The fields of a `Line`."""
    cell = re.fullmatch(r"<cell (\d+)>", filename)
    text = linecache.getline(filename, number).strip()[:200]
    return [int(cell[1]) if cell else 0, number, text, _prompt(filename)]


def _prompt(filename: str) -> int:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    label = shell.compile.format_code_name(filename) if shell else None
    return int(re.sub(r"\D", "", label[1]) or 0) if label else 0
