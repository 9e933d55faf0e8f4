"""Cutting cells into compiled top-level statements, and outlining what is in them."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from types import CodeType

from cogito_edu.running.messages import Cell, Failure, Outline, TopStatement
from cogito_edu.running.source import (
    CANNOT_COMPILE,
    compiled,
    described,
    filename_of,
    line_at,
    parsed,
    register,
    without_docstring,
)

Rewrite = Callable[[ast.stmt, int, bool], list[ast.stmt]]
Step = tuple[TopStatement, CodeType | None]

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_STARTS_A_BLOCK = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_NAMED = re.compile(r"^\s*(?:def|Def)\s+(\w+)|^(\w+)\s*(?:=|\(.*\)\s*:)", re.MULTILINE)


class Compiled:
    """A student's work, ready to run: the steps of each cell, and of each module beside it."""

    def __init__(self, cells: Sequence[Cell], rewrite: Rewrite | None = None) -> None:
        self.constants: set[object] = set()
        self.outline = Outline([], [], [], [])
        self.steps: list[Step] = []
        self.modules: dict[str, list[Step]] = {}
        self._rewrite, self._names = rewrite, set[str]()
        register(cells)
        for cell in cells:
            if cell.kind == "module":
                self.modules[cell.name.removesuffix(".py")] = list(self._steps(cell))
            elif cell.kind == "code":
                self.steps += self._steps(cell)
        self.outline.statements.extend(statement for statement, _ in self.steps)
        self.outline.entries.sort(key=lambda name: (name in self._names, name != "main"))

    def _steps(self, cell: Cell) -> Iterator[Step]:
        """Compile each statement. A cell that does not parse is cut up, to save its good blocks."""
        filename = filename_of(cell)
        whole = _parsed(cell.source, filename)
        first_errors = [] if isinstance(whole, list) else [whole]  # just as Python gives it
        for first, text in [(0, cell.source)] if isinstance(whole, list) else _blocks(cell.source):
            nodes = whole if isinstance(whole, list) else _parsed("\n" * first + text, filename)
            if isinstance(nodes, list):
                yield from (self._step(node, cell, nodes) for node in nodes)
            else:
                location, names = f"{cell.number}:{first + 1}", map("".join, _NAMED.findall(text))
                failure = first_errors.pop() if first_errors else nodes
                line, failure = line_at(filename, first + 1), failure._replace(statement=location)
                yield TopStatement(location, line, [*names], "", failure), None

    def _step(self, node: ast.stmt, cell: Cell, beside: list[ast.stmt]) -> Step:
        filename, location = filename_of(cell), f"{cell.number}:{node.lineno}"
        line, is_last = line_at(filename, node.lineno), node is beside[-1]
        statement = TopStatement(location, line, _defined(node), _kind(node, len(beside) == 1))
        try:
            self._add_to_outline(node)
            nodes = self._rewrite(node, cell.number, is_last) if self._rewrite else [node]
            return statement, compiled(nodes, filename)
        except CANNOT_COMPILE as error:
            return statement._replace(failure=described(error)._replace(statement=location)), None

    def _add_to_outline(self, top: ast.stmt) -> None:
        if isinstance(top, ast.FunctionDef) and len(top.args.args) == len(top.args.defaults):
            self.outline.entries.append(top.name)
        for node in ast.walk(top):
            if isinstance(node, ast.Constant):
                self.constants.add(node.value)
            elif isinstance(node, ast.Name):
                self._names.add(node.id)
                if not isinstance(top, _DEFINITIONS):
                    self.outline.named_at_the_top.append(node.id)
            elif isinstance(node, ast.Import):
                self.outline.imports.extend(each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                self.outline.imports.append((node.module or "").partition(".")[0])


def _parsed(source: str, filename: str) -> list[ast.stmt] | Failure:
    try:
        return parsed(source, filename).body
    except CANNOT_COMPILE as error:
        return described(error)


def _blocks(source: str) -> Iterator[tuple[int, str]]:
    """Cut the text at each unindented line. Yield each block with the index of its first line."""
    lines = source.split("\n")
    starts = [0, *(n for n, line in enumerate(lines) if n and _STARTS_A_BLOCK.match(line))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start, "\n".join(lines[start:end])


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [each.asname or each.name.partition(".")[0] for each in node.names]
    inside = list(ast.walk(node))
    names = [n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return names + [each.name for each in inside if isinstance(each, ast.FunctionDef)]


def _kind(node: ast.stmt, is_alone: bool) -> str:
    if isinstance(node, ast.Assign) and is_alone:
        return "stub" if isinstance(node.value, ast.List) and not node.value.elts else ""
    if isinstance(node, ast.FunctionDef) or (isinstance(node, ast.ClassDef) and not node.bases):
        body = without_docstring(node)
        if all(map(_does_nothing, body)):
            return "stub" if body else "heading"
    return "definition" if isinstance(node, _DEFINITIONS) else ""


def _does_nothing(line: ast.stmt) -> bool:
    is_constant = isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
    return is_constant or isinstance(line, ast.Pass)
