"""The changes to a whole program that let it be watched and experimented on."""

import ast
from itertools import count

from cogito_edu.running.messages import RunOptions

_BLOCKS = ("body", "orelse")


def switches(node: ast.AST) -> list[tuple[ast.While | ast.If, bool]]:
    """Each condition that could keep a loop from running, with an outcome to fix it at."""
    found: list[tuple[ast.While | ast.If, bool]] = []
    for each in ast.walk(node):
        if isinstance(each, ast.While | ast.If):
            found += [(each, False)] * isinstance(each, ast.If) + [(each, True)]
    return found


class Rewriter:
    """Takes a program's top-level statements in order. What it adds calls `__look__`,
    `__replace__` and `__show__`, which each run provides.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._points, self._switches = count(), count()

    def __call__(self, top: ast.stmt, cell: int, is_last: bool) -> list[ast.stmt]:
        for switch, outcome in switches(top):
            if next(self._switches) == self._options.force:
                switch.test = ast.copy_location(ast.Constant(outcome), switch.test)
        if cell > 0 and is_last and isinstance(top, ast.Expr):
            top.value = _call("__show__", top.value, top)  # as a notebook does
        module = ast.Module([top], [])
        for node in list(ast.walk(module)):
            self._pass_over_in(node, cell)
            if self._options.replace:
                _replace_in(node)
            if self._options.watch:
                self._watch_in(node)
        is_plain = not isinstance(top, ast.FunctionDef | ast.Import | ast.ImportFrom)
        if self._options.watch and is_plain:
            module.body.append(self._look(top))
        return ast.fix_missing_locations(module).body

    def _pass_over_in(self, node: ast.AST, cell: int) -> None:
        blocks = (getattr(node, name, None) for name in _BLOCKS if self._options.pass_over)
        for block in (each for each in blocks if isinstance(each, list)):
            for place, line in enumerate(block):
                sites = (f"{cell}:{n}" for n in range(line.lineno, line.end_lineno + 1))
                if not hasattr(line, "body") and any(s in self._options.pass_over for s in sites):
                    ignored = ast.ExceptHandler(
                        ast.Name("Exception", ast.Load()), None, [ast.Pass()]
                    )
                    block[place] = ast.copy_location(ast.Try([line], [ignored], [], []), line)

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


def _replace_in(node: ast.AST) -> None:
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and node.value:
        node.value = _call("__replace__", node.value, node.value)
    elif isinstance(node, ast.Call):
        node.args = [
            each if isinstance(each, ast.Starred) else _call("__replace__", each, each)
            for each in node.args
        ]


def _call(name: str, argument: ast.expr, at: ast.AST) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [argument], []), at)
