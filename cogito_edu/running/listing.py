"""The source of a function or a script, read as statements.

Pythons differ in which lines of a long statement they report, and how often. They agree on
statements, so those are the steps of a trace.
"""

import ast
import dis
import inspect
import linecache
import os
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import NamedTuple

from cogito_edu.running.source import CANNOT_COMPILE, parsed

Node = ast.stmt | ast.ExceptHandler

_BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_UNKNOWN = ast.Pass()  # stands for the syntax of a line whose source cannot be read


class Statement(NamedTuple):
    """A simple statement, or the heading of a compound one."""

    lines: range
    node: Node = _UNKNOWN
    last: Node = _UNKNOWN  # the one that ends its line: itself, or the `break` of `if done: break`
    body: range = range(0)  # the lines that an `if` or a loop controls

    @property
    def line(self) -> int:
        return self.lines.start

    @property
    def kind(self) -> type[Node]:
        return type(self.node)

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, ast.For | ast.While)

    @property
    def holds_its_body(self) -> bool:
        """Is its body on the heading's line, as in `while True: pass`?"""
        return bool(self.body) and self.body[0] in self.lines

    @property
    def targets(self) -> list[str]:
        """The loop variables of a `for`."""
        return (
            list(bound_names(ast.walk(self.node.target))) if isinstance(self.node, ast.For) else []
        )

    @property
    def walks(self) -> str:
        """The name of the list that a `for` goes through."""
        match self.node:
            case ast.For(
                iter=ast.Name(name) | ast.Call(ast.Name("enumerate"), [ast.Name(name), *_])
            ):
                return name
        return ""


class Listing:
    """The lines and statements of some code. `text` is empty if its source cannot be found."""

    def __init__(self, code: CodeType) -> None:
        self.filename, self.is_script = code.co_filename, code.co_name == "<module>"
        self.name = os.path.basename(self.filename) if self.is_script else code.co_name.strip("<>")
        self.global_names = sorted(global_names(code))
        operations = list(dis.get_instructions(code))
        # Some Pythons report no new line for a jump to itself, as in `while True: pass`.
        jumps = (op for op in operations if op.opname.startswith("JUMP"))
        self.spins = {op.offset for op in jumps if op.argval == op.offset}
        self.may_change_others = bool(code.co_freevars) or any(
            op.opname in ("STORE_GLOBAL", "STORE_ATTR") for op in operations
        )

        lines, first = _source(code)
        self.text = dict(enumerate(lines, first))
        tree = _tree(lines, first, self.is_script) if self.name != "lambda" else _UNKNOWN
        self.comprehension_names = _comprehension_names(list(ast.walk(tree)))
        nodes = list(_own_statements(tree))
        self.statements = [_statement(node, nodes) for node in nodes]
        self._by_line = {line: each for each in reversed(self.statements) for line in each.lines}
        if isinstance(tree, _DEFINITIONS):
            self.heading = _statement(tree, nodes)
        else:
            self.heading = Statement(range(0) if self.is_script else range(first, first + 1))

    def statement(self, line: int) -> Statement:
        if line in self.heading.lines:
            return self.heading
        return self._by_line.get(line) or Statement(range(line, line + 1))


def syntax_of(code: CodeType) -> ast.AST:
    """Parse the statement that defines a function, or a whole script."""
    return _tree(*_source(code), is_script=code.co_name == "<module>")


def _source(code: CodeType) -> tuple[list[str], int]:
    """Return the code's lines, and the number of the first."""
    if code.co_name == "<module>":
        linecache.checkcache(code.co_filename)
        return linecache.getlines(code.co_filename), 1
    try:
        return inspect.getsourcelines(code)
    except (OSError, TypeError, SyntaxError):
        return [], code.co_firstlineno


def _tree(lines: list[str], first: int, is_script: bool) -> ast.AST:
    # Under an `if`, an indented function parses as it stands. The padding keeps its line numbers.
    opening = "if 1:" if lines and lines[0][0].isspace() and not is_script else ""
    try:
        module = parsed(opening + "\n" * (first - 1) + "".join(lines))
        if is_script:
            return module
        (top,) = module.body
    except CANNOT_COMPILE:
        return _UNKNOWN
    return top.body[0] if isinstance(top, ast.If) else top


def _own_statements(outer: ast.AST) -> Iterator[Node]:
    """Yield the statements in order, but not those inside the functions that `outer` defines."""
    for node in ast.iter_child_nodes(outer):
        if isinstance(node, Node):
            yield node
        if isinstance(node, _BLOCKS) and not isinstance(node, _DEFINITIONS):
            yield from _own_statements(node)


def _statement(node: Node, others: list[Node]) -> Statement:
    parts = list(ast.iter_child_nodes(node))
    own = [part for part in parts if not isinstance(part, _BLOCKS)]
    extent = [node] if own == parts else [inner for part in own for inner in ast.walk(part)]
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    lines = range(start, max([node.lineno, *map(_end, extent)]) + 1)
    inside: list[ast.stmt] = getattr(node, "body", [])
    body = range(inside[0].lineno, _end(inside[-1]) + 1) if inside else range(0)
    last = [node, *(each for each in others if each.lineno in lines)][-1]
    return Statement(lines, node, last, body)


def _end(node: ast.AST) -> int:
    return getattr(node, "end_lineno", 0)


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _comprehension_names(nodes: list[ast.AST]) -> set[str]:
    """Return the names that only comprehensions bind, which Python 3.12 shows among the locals."""
    loops = (node for node in nodes if isinstance(node, ast.comprehension))
    inside = {part for loop in loops for part in ast.walk(loop.target)}
    return set(bound_names(inside)) - set(bound_names(node for node in nodes if node not in inside))


def global_names(code: CodeType) -> set[str]:
    """Return the global names that the function uses, in its comprehensions too."""
    names = {op.argval for op in dis.get_instructions(code) if op.opname.endswith("_GLOBAL")}
    inner = (global_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return names.union(*inner)
