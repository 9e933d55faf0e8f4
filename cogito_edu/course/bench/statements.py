"""Cutting cells into top-level statements, so that a bad one costs only what it defines."""

import ast
import re
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import NamedTuple

from cogito_edu.course.bench.source import CANNOT_COMPILE, compiled, described, parsed, register
from cogito_edu.course.runner import Message

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_STARTS_A_BLOCK = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_NAMED = re.compile(r"^\s*def\s+(\w+)|^(\w+)\s*=", re.MULTILINE)


class Statement(NamedTuple):
    """Compiled code, or the error that kept it from compiling."""

    code: CodeType | None
    defines: list[str]
    line: list[object]  # the fields of a `Line`
    is_definition: bool = False
    is_stub: bool = False
    error: Message | None = None


def statements(cells: Iterable[tuple[int, str]]) -> Iterator[Statement]:
    for number, source in cells:
        filename, lines = register(number, source), source.split("\n")
        whole = _parsed(source, filename)
        for first, text in [(0, source)] if isinstance(whole, list) else _blocks(lines):
            nodes = whole if isinstance(whole, list) else _parsed("\n" * first + text, filename)
            if isinstance(nodes, list):
                yield from (_compiled(node, filename, number, lines) for node in nodes)
            else:
                names = [function or variable for function, variable in _NAMED.findall(text)]
                yield Statement(None, names, [number, first + 1, lines[first][:200]], error=nodes)


def _parsed(source: str, filename: str) -> list[ast.stmt] | Message:
    try:
        return parsed(source, filename).body
    except CANNOT_COMPILE as error:
        return described(error)


def _blocks(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Text that does not parse, cut at each unindented line."""
    starts = [0, *(n for n, line in enumerate(lines) if n and _STARTS_A_BLOCK.match(line))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start, "\n".join(lines[start:end])


def _compiled(node: ast.stmt, filename: str, cell: int, lines: list[str]) -> Statement:
    line = [cell, node.lineno, "".join(lines[node.lineno - 1 : node.lineno]).strip()[:200]]
    try:
        code = compiled([node], filename)
    except CANNOT_COMPILE as error:
        return Statement(None, _defined(node), line, error=described(error))
    return Statement(code, _defined(node), line, isinstance(node, _DEFINITIONS), _is_stub(node))


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _is_stub(node: ast.stmt) -> bool:
    """A function with no body yet, or a name set to `[]`, as the handout has them."""
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.List) and not node.value.elts
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(line, ast.Pass)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in node.body
    )
