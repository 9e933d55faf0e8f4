"""A function's source, read as statements.

Pythons differ in which lines of a long statement they report, and how often. They agree on
statements, so those are the steps that a learner sees.
"""

import ast
import dis
import inspect
import re
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import NamedTuple

from cogito_edu.explain.watching.snapshot import printable

_BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)


class Statement(NamedTuple):
    """A simple statement, or the heading of a compound one."""

    lines: range
    kind: type[ast.AST] = ast.stmt
    body: range = range(0)  # the lines that an `if` or a loop controls
    targets: tuple[str, ...] = ()  # the names that a `for` gives each item
    walks: str = ""  # the name of the list that a `for` walks through
    last: type[ast.AST] | None = None  # the kind that ends its line, if that holds its body too
    stores_in: tuple[str, ...] = ()  # the names whose items or attributes it assigns

    @property
    def line(self) -> int:
        return self.lines[0]

    @property
    def is_loop(self) -> bool:
        return self.kind in (ast.For, ast.While)

    @property
    def holds_its_body(self) -> bool:
        """As in `while True: pass`."""
        return bool(self.body) and self.body[0] in self.lines

    @property
    def ends_with(self) -> type[ast.AST]:
        """Its own kind, or for `if done: break` that of the `break`."""
        return self.last or self.kind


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
        nodes = _nodes(lines, first) if self.name != "lambda" else []
        statements = [_statement(n) for n in nodes if isinstance(n, ast.stmt | ast.ExceptHandler)]
        self.comprehension_names = _comprehension_names(nodes)
        self._statements = {line: each for each in reversed(statements) for line in each.lines}
        self.may_change_others = bool(code.co_freevars) or any(
            op.opname in ("STORE_GLOBAL", "STORE_ATTR") for op in dis.get_instructions(code)
        )
        self.heading = statements[0] if statements else self.statement(first)

        lines = [printable(line.rstrip().expandtabs(4)) for line in lines]
        margin = " " * (len(lines[0]) - len(lines[0].lstrip())) if lines else ""
        self.text = {number: line.removeprefix(margin) for number, line in enumerate(lines, first)}

    def statement(self, line: int) -> Statement:
        return self._statements.get(line) or Statement(range(line, line + 1))


def _nodes(lines: list[str], first: int) -> list[ast.AST]:
    """The function's syntax tree, with outer nodes before those inside them."""
    # Under an `if`, an indented function parses as it stands. The padding keeps its line numbers.
    indented = bool(lines) and lines[0][0].isspace()
    padding = "if 1:" * indented + "\n" * (first - 1)
    try:
        (top,) = ast.parse(padding + "".join(lines)).body
    except (SyntaxError, ValueError):
        return []
    return list(ast.walk(top.body[0] if isinstance(top, ast.If) else top))


def _statement(node: ast.stmt | ast.ExceptHandler) -> Statement:
    parts = list(ast.iter_child_nodes(node))
    own = [part for part in parts if not isinstance(part, _BLOCKS)]
    if own == parts:
        return Statement(range(node.lineno, _end(node) + 1), type(node), stores_in=_owners(node))
    end = max([node.lineno, *(_end(inner) for part in own for inner in ast.walk(part))])
    inside: list[ast.stmt] = getattr(node, "body", [])
    body = range(inside[0].lineno, _end(inside[-1]) + 1) if inside else range(0)
    heading = Statement(range(node.lineno, end + 1), type(node), body)
    if heading.holds_its_body:
        heading = heading._replace(last=type(inside[-1]), stores_in=_owners(node))
    if not isinstance(node, ast.For):
        return heading
    walked = node.iter
    if isinstance(walked, ast.Call) and ast.unparse(walked.func) == "enumerate" and walked.args:
        walked = walked.args[0]
    return heading._replace(
        targets=tuple(_bound(ast.walk(node.target))),
        walks=walked.id if isinstance(walked, ast.Name) else "",
    )


def _owners(node: ast.AST) -> tuple[str, ...]:
    """`table` for `table[0].size = 4`."""
    return tuple(
        re.split(r"\W", ast.unparse(part))[0]
        for part in ast.walk(node)
        if isinstance(part, ast.Attribute | ast.Subscript) and not isinstance(part.ctx, ast.Load)
    )


def _end(node: ast.AST) -> int:
    return getattr(node, "end_lineno", 0)


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _comprehension_names(nodes: list[ast.AST]) -> set[str]:
    """Names that only comprehensions bind. From Python 3.12 they show among the locals."""
    loops = (node for node in nodes if isinstance(node, ast.comprehension))
    inside = {part for loop in loops for part in ast.walk(loop.target)}
    return set(_bound(inside)) - set(_bound(node for node in nodes if node not in inside))


def _global_names(code: CodeType) -> set[str]:
    """The names from outside that the function uses, in its comprehensions too."""
    names = {op.argval for op in dis.get_instructions(code) if op.opname.endswith("_GLOBAL")}
    inner = (_global_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return names.union(*inner)
