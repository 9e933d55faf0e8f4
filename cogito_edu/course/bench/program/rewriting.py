"""Compiling a whole program, with the changes that let it be watched and experimented on."""

import ast
from collections.abc import Iterable, Iterator
from itertools import count
from types import CodeType
from typing import NamedTuple

from cogito_edu.course.bench.source import CANNOT_COMPILE, compiled, described, parsed, register
from cogito_edu.course.runner import Message


class Compiled(NamedTuple):
    """A cell's top-level statements by the site of each, or why it does not compile."""

    number: int
    statements: list[tuple[str, CodeType]]
    error: Message | None = None


class Program:
    """`watch` adds calls of `__look__`, `plant` passes values through `__plant__`, and `force`
    fixes the outcome of one of the `switches`, the conditions that could keep a loop from running.
    """

    def __init__(
        self, cells: Iterable[tuple[int, str]], watch: bool, plant: bool, force: int | None
    ) -> None:
        self.constants: set[object] = set()
        self.switches: list[list[int]] = []  # the cell and line of each
        self.entries: list[str] = []  # functions that need no arguments
        self._watch, self._plant, self._force = watch, plant, force
        self._points = count()
        self._names: set[str] = set()
        self.cells = [self._compiled(number, source) for number, source in cells]
        self.entries.sort(key=lambda name: (name in self._names, name != "main"))

    def _compiled(self, number: int, source: str) -> Compiled:
        filename = register(number, source)
        try:
            tree = parsed(source, filename)
            self._survey(number, tree)
            return Compiled(number, list(self._statements(number, tree, filename)))
        except CANNOT_COMPILE as error:
            return Compiled(number, [], described(error))

    def _survey(self, cell: int, tree: ast.Module) -> None:
        for top in tree.body:
            if isinstance(top, ast.FunctionDef) and len(top.args.args) == len(top.args.defaults):
                self.entries.append(top.name)
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.Constant):
                self.constants.add(node.value)
            elif isinstance(node, ast.Name):
                self._names.add(node.id)
            elif isinstance(node, ast.While | ast.If):
                for outcome in (True,) if isinstance(node, ast.While) else (False, True):
                    if len(self.switches) == self._force:
                        node.test = ast.copy_location(ast.Constant(outcome), node.test)
                    self.switches.append([cell, node.lineno])

    def _statements(
        self, cell: int, tree: ast.Module, filename: str
    ) -> Iterator[tuple[str, CodeType]]:
        if cell > 0 and tree.body and isinstance(last := tree.body[-1], ast.Expr):
            last.value = _call("__show__", last.value, last)  # as a notebook does
        for top in tree.body:
            nodes = [top]
            for node in list(ast.walk(top)):
                if self._plant:
                    _plant_in(node)
                if self._watch:
                    self._watch_in(node)
            if self._watch and not isinstance(top, ast.FunctionDef | ast.Import | ast.ImportFrom):
                nodes.append(self._look(top))
            code = compiled(list(map(ast.fix_missing_locations, nodes)), filename)
            yield f"{cell}:{top.lineno}", code

    def _watch_in(self, node: ast.AST) -> None:
        """Look at each turn of a loop, after it, and as a function begins."""
        if isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.Or(), [self._look(node).value, node.test])
        elif isinstance(node, ast.For | ast.FunctionDef):
            has_words = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
            node.body.insert(has_words, self._look(node))
        if isinstance(node, ast.FunctionDef):
            for place, inner in reversed(list(enumerate(node.body, 1))):
                if isinstance(inner, ast.For | ast.While):
                    node.body.insert(place, self._look(inner))

    def _look(self, at: ast.stmt) -> ast.Expr:
        call = _call("__look__", ast.Constant(next(self._points)), at)
        return ast.copy_location(ast.Expr(call), at)


def _plant_in(node: ast.AST) -> None:
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and node.value:
        node.value = _call("__plant__", node.value, node.value)
    elif isinstance(node, ast.Call):
        node.args = [
            each if isinstance(each, ast.Starred) else _call("__plant__", each, each)
            for each in node.args
        ]


def _call(name: str, argument: ast.expr, at: ast.AST) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [argument], []), at)
