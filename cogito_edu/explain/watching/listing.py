"""A function's source, read as statements.

Pythons differ in which lines of a long statement they report, and how often. They agree on
statements, so those are the steps that a learner sees.
"""

import ast
import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple


class Statement(NamedTuple):
    """A simple statement, or the heading of a compound one."""

    lines: range
    kind: type[ast.AST] = ast.stmt
    body: range = range(0)  # the lines that an `if` or a loop controls
    targets: tuple[str, ...] = ()  # the names that a `for` gives each item
    walks: str = ""  # the name of the list that a `for` walks through

    @property
    def line(self) -> int:
        return self.lines[0]

    @property
    def is_loop(self) -> bool:
        return self.kind in (ast.For, ast.While)


class Listing:
    """`text` maps line numbers to lines. It is empty if the source cannot be found."""

    def __init__(self, code: CodeType) -> None:
        self.name = code.co_name.strip("<>")
        self.global_names = sorted(_global_names(code))
        # Some Pythons report no new line for a jump to itself, as in `while True: pass`.
        jumps = (op for op in dis.get_instructions(code) if op.opname.startswith("JUMP"))
        self.spins = {op.offset for op in jumps if op.argval == op.offset}
        try:
            lines, first = inspect.getsourcelines(code)
        except (OSError, TypeError, SyntaxError):
            lines, first = [], code.co_firstlineno
        statements = list(_statements(lines, first)) if self.name != "lambda" else []
        self._statements = {line: each for each in reversed(statements) for line in each.lines}
        self.heading = statements[0] if statements else self.statement(first)

        lines = [line.rstrip().expandtabs(4) for line in lines]
        margin = " " * (len(lines[0]) - len(lines[0].lstrip())) if lines else ""
        self.text = {number: line.removeprefix(margin) for number, line in enumerate(lines, first)}

    def statement(self, line: int) -> Statement:
        return self._statements.get(line) or Statement(range(line, line + 1))


def _statements(lines: list[str], first: int) -> Iterator[Statement]:
    """Outer statements come before those inside them."""
    # Under an `if`, an indented function parses as it stands. The padding keeps its line numbers.
    indented = bool(lines) and lines[0][0].isspace()
    padding = "if 1:" * indented + "\n" * (first - 1)
    try:
        (top,) = ast.parse(padding + "".join(lines)).body
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(top.body[0] if isinstance(top, ast.If) else top):
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            yield _statement(node)


def _statement(node: ast.stmt | ast.ExceptHandler) -> Statement:
    inside: list[ast.stmt] = getattr(node, "body", [])
    if not inside:
        end = node.subject.end_lineno if isinstance(node, ast.Match) else node.end_lineno
        return Statement(range(node.lineno, (end or node.lineno) + 1), type(node))
    tested = getattr(node, "test", None) or getattr(node, "iter", None)
    end = tested.end_lineno if tested else inside[0].lineno - 1
    body = range(inside[0].lineno, (inside[-1].end_lineno or 0) + 1)
    heading = Statement(range(node.lineno, max(end, node.lineno) + 1), type(node), body)
    if not isinstance(node, ast.For):
        return heading
    walked = node.iter
    if isinstance(walked, ast.Call) and ast.unparse(walked.func) == "enumerate" and walked.args:
        walked = walked.args[0]
    return heading._replace(
        targets=tuple(name.id for name in ast.walk(node.target) if isinstance(name, ast.Name)),
        walks=walked.id if isinstance(walked, ast.Name) else "",
    )


def _global_names(code: CodeType) -> set[str]:
    """The names from outside that the function uses, in its comprehensions too."""
    names = {op.argval for op in dis.get_instructions(code) if op.opname.endswith("_GLOBAL")}
    inner = (_global_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return names.union(*inner)
