"""The student's source: compiling it, and naming their lines so that they can be found."""

import ast
import dis
import linecache
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from types import CodeType, FrameType, TracebackType
from typing import Any

from cogito_edu.running.frames import KIT, is_written_by_student
from cogito_edu.running.messages import REFUSED, Cell, Failure, Line
from cogito_edu.running.stopping import OUTERMOST, Stopped
from cogito_edu.words import ordinal, quotable

STAND_IN = KIT + "<stand-in>"
CANNOT_COMPILE = (SyntaxError, ValueError, RecursionError, MemoryError)
GRADERS_CELL = -1  # holds code that the grader adds, which feedback never quotes
MAX_LINE = 200  # characters of a line that are quoted; a longer one is mostly data

_MAX_MESSAGE = 300  # characters of an error's text, which may hold a whole value
_MAX_OPENING = 60  # characters of a cell's first line, enough to find it by
_FUTURE_ANNOTATIONS = 0x1000000  # so that a hint naming something never imported does no harm
_MAX_CALLERS = 3  # more would bury the error that they lead to
_places: dict[str, str] = {}
_other_files = count(10_000)  # numbers that no cell of a saved notebook has


def parsed(source: str, filename: str = "<unknown>") -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source, filename)


def compiled(nodes: list[ast.stmt], filename: str) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(ast.Module(nodes, []), filename, "exec", _FUTURE_ANNOTATIONS)
    return code


def without_docstring(definition: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return definition.body if ast.get_docstring(definition) is None else definition.body[1:]


def filename_of(cell: Cell) -> str:
    return f"<cell {cell.number}>"


def places(cells: Sequence[Cell]) -> list[str]:
    """Say how to find each cell. Its number is no help, as the screen shows another."""
    openings = [quotable(cell.source.strip().partition("\n")[0][:_MAX_OPENING]) for cell in cells]
    names = []
    for index, (cell, opening) in enumerate(zip(cells, openings, strict=True)):
        is_repeated = openings.count(opening) > 1
        which = f"{ordinal(openings[:index].count(opening) + 1)} " if is_repeated else ""
        is_script = cell.number == 0
        names.append(cell.name or ("" if is_script else f"the {which}cell that begins `{opening}`"))
    return names


def register(cells: Sequence[Cell]) -> None:
    """Put the cells in `linecache`, where `line_at` and `inspect` will look for them."""
    for cell, place in zip(cells, places(cells), strict=True):
        filename, lines = filename_of(cell), [f"{line}\n" for line in cell.source.split("\n")]
        linecache.cache[filename] = (len(cell.source), None, lines, filename)
        _places[filename] = place


def notebook_shell() -> Any:
    """Return IPython's shell, or `None` outside one, without importing IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def line_at(filename: str, number: int) -> Line:
    text = linecache.getline(filename, number).strip()[:MAX_LINE]
    if filename in _places:
        return Line(_cell_number(filename), number, text, _places[filename])
    shell = notebook_shell()
    # Colab's IPython 7 does not name its cells.
    name_of = getattr(shell.compile, "format_code_name", None) if shell else None
    label = name_of(filename) if name_of else None
    return Line(0, number, text, f"cell {label[1].removeprefix('In')}" if label else "")


def location_of(frame: FrameType | None) -> str:
    """Name the student's calls that led to `frame`, outermost first: "cell:line cell:line"."""
    calls = []
    while frame and (code := frame.f_code) is not OUTERMOST:  # quicker than `frames_in_call`
        if is_written_by_student(code.co_filename):
            calls.append(f"{_cell_number(code.co_filename)}:{frame.f_lineno}")
        frame = frame.f_back
    return " ".join(dict.fromkeys(reversed(calls)))


def described(error: BaseException) -> Failure:
    """Describe an exception, with the student's innermost line and those that led there."""
    try:
        text = re.sub(r" at 0x\w+", "", str(error)[:_MAX_MESSAGE])
    except Exception:
        text = ""
    passed = list(_lines_in(error))
    lines = [each for each in passed if is_written_by_student(each[0])]
    line = line_at(*lines[-1]) if lines else None
    loop = None
    if isinstance(error, Stopped) and error.code not in ("uses-the-kit", "forbidden-call"):
        loops = {loop for each in set(lines) for loop in _while_loops_around(*each)}
        loop = line_at(*loops.pop()) if len(loops) == 1 else None
    if isinstance(error, SyntaxError) and error.filename in _places:
        text, line = error.msg, line_at(error.filename, error.lineno or 1)
    is_refused = isinstance(error, ValueError | TypeError) and STAND_IN in dict(passed)
    kind = REFUSED if is_refused else type(error).__name__
    return Failure(kind, text, line, loop, callers=_callers(lines))


@cache
def _cell_number(filename: str) -> int:
    """Return the cell's number. Any other file, such as a running notebook's, gets a new one."""
    return (
        int(filename[len("<cell ") : -1]) if filename.startswith("<cell ") else next(_other_files)
    )


def _lines_in(error: BaseException) -> Iterator[tuple[str, int]]:
    traceback = error.__traceback__
    while traceback:
        code = traceback.tb_frame.f_code
        number = _line_of_unbound_name(error, traceback) or traceback.tb_lineno
        yield code.co_filename, number or code.co_firstlineno
        traceback = traceback.tb_next


def _line_of_unbound_name(error: BaseException, traceback: TracebackType) -> int | None:
    """Correct the line that Python 3.11 gives for an `UnboundLocalError`.

    Once a function is warm, 3.11 fuses the reading of a variable with the instruction before it,
    and reports the error there. That can be the end of the line before.
    """
    if sys.version_info[:2] == (3, 11) and isinstance(error, UnboundLocalError):
        for each in dis.get_instructions(traceback.tb_frame.f_code):
            is_fused = not traceback.tb_next and each.offset - traceback.tb_lasti in (0, 2)
            if is_fused and each.opname == "LOAD_FAST" and f"'{each.argval}'" in str(error):
                return each.positions and each.positions.lineno
    return None


def _callers(lines: list[tuple[str, int]]) -> list[Line]:
    """Return the first few of the lines that led to a traceback's last one."""
    earlier = (line_at(*each) for each in dict.fromkeys(lines) if each != lines[-1])
    return [line for line in earlier if line.text and line.cell != GRADERS_CELL][:_MAX_CALLERS]


def _while_loops_around(filename: str, number: int) -> list[tuple[str, int]]:
    try:
        tree = parsed("".join(linecache.getlines(filename)))
    except CANNOT_COMPILE:
        return []
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.While))
    return [(filename, n.lineno) for n in loops if n.lineno <= number <= (n.end_lineno or 0)]
