"""The changes to a whole program that let it be watched and experimented on."""

import ast
from collections.abc import Sequence
from itertools import count

from cogito_edu.running.messages import RunOptions


class Rewriter:
    """Rewrites a program's top-level statements, which it must be given in order.

    The new code calls `__replace__`, `__show__` and `__watcher__`, which each run provides.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options, self._watching = options, _Watching(options.watch_only)

    def __call__(self, top: ast.stmt, cell: int, is_last: bool) -> list[ast.stmt]:
        if cell > 0 and is_last and isinstance(top, ast.Expr):
            top.value = _call("__show__", top.value)  # as a notebook does
        module = ast.Module([top], [])
        if self._options.watch:
            self._watching.visit(module)
            if not isinstance(top, ast.FunctionDef | ast.Import | ast.ImportFrom):
                module.body.append(self._watching.look(top))
        for node in list(ast.walk(module)) if self._options.replace else ():
            _replace_in(node)
        return ast.fix_missing_locations(module).body


class _Watching(ast.NodeTransformer):
    """Calls the watcher as each function begins and each loop turns, from a numbered point."""

    def __init__(self, wanted: Sequence[str]) -> None:
        self._points = count()
        self._wanted = {int(location.rpartition(".")[2]) for location in wanted}

    def look(self, at: ast.stmt) -> ast.stmt:
        point = self._point(at)
        look = ast.Expr(_call("__watcher__.look", point)) if point else ast.Pass()
        return ast.copy_location(look, at)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        self.generic_visit(node)
        node.body.insert(0 if ast.get_docstring(node) is None else 1, self.look(node))
        return node

    def visit_While(self, node: ast.While) -> ast.stmt:
        self.generic_visit(node)
        if not (point := self._point(node)):
            return node
        node.test = ast.BoolOp(ast.Or(), [_call("__watcher__.turn", point), node.test])
        return _as_watched_loop(node, point)

    def visit_For(self, node: ast.For) -> ast.stmt:
        self.generic_visit(node)
        if not (point := self._point(node)):
            return node
        node.body.insert(0, ast.copy_location(ast.Expr(_call("__watcher__.turn", point)), node))
        return _as_watched_loop(node, point)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        if isinstance(node.value, ast.Call):
            node.value = _call("__watcher__.stored", node.value)
        return node

    def _point(self, at: ast.stmt) -> ast.expr | None:
        point = next(self._points)
        is_wanted = not self._wanted or point in self._wanted
        return ast.copy_location(ast.Constant(point), at) if is_wanted else None


def _as_watched_loop(loop: ast.stmt, point: ast.expr) -> ast.stmt:
    return ast.copy_location(
        ast.With([ast.withitem(_call("__watcher__.loop", point))], [loop]), loop
    )


def _replace_in(node: ast.AST) -> None:
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and node.value:
        node.value = _call("__replace__", node.value)
    elif isinstance(node, ast.Call):
        node.args = [
            each if isinstance(each, ast.Starred) else _call("__replace__", each)
            for each in node.args
        ]


def _call(name: str, argument: ast.expr) -> ast.Call:
    """Make a call of `name` or of `name.method`, placed on its argument's first line."""
    owner, _, method = name.partition(".")
    function: ast.expr = ast.Name(owner, ast.Load())
    if method:
        function = ast.Attribute(function, method, ast.Load())
    line = argument.lineno
    return ast.Call(
        function, [argument], [], lineno=line, end_lineno=line, col_offset=0, end_col_offset=0
    )
