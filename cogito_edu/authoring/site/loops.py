"""Reading a student's loops: which of them might never end, and whether one is nearing its end."""

import ast
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

SLOW = "# slow"

_ENDLESS = (itertools.count, itertools.cycle, itertools.repeat)
_SIDE_EFFECT_FREE = (
    ast.Name
    | ast.Attribute
    | ast.Constant
    | ast.BinOp
    | ast.UnaryOp
    | ast.operator
    | ast.unaryop
    | ast.Load
)
_LARGEST = 1e300  # a larger whole number would overflow when a float is taken from it
_CALLS_THAT_CHANGE_NOTHING = {"abs", "len", "monotonic", "perf_counter", "time"}


@dataclass(frozen=True)
class Loop:
    node: ast.While | ast.For
    header: str  # the text of its first line

    @property
    def lines(self) -> range:
        return range(self.node.lineno, (self.node.body[-1].end_lineno or 0) + 1)

    def measure(self, names: Mapping[str, Any]) -> list[float]:
        """Return numbers that show the loop's progress, given the variables that it can see.

        For a `while`, each is the distance between two sides of a test that would end it. For a
        `for`, each is the length of a list that it walks through, which rises if it grows.
        """
        if isinstance(self.node, ast.For):
            return [len(each) for each in self._walked(names) if isinstance(each, list)]
        exits = [
            node.test
            for node in ast.walk(self.node)
            if isinstance(node, ast.If)
            and any(isinstance(each, ast.Break | ast.Return) for each in node.body)
        ]
        return [abs(_size(a, names) - _size(b, names)) for a, b in _sides([self.node.test, *exits])]

    def will_end(self, measures: Sequence[Sequence[float]], names: Mapping[str, Any]) -> bool:
        """Judge from successive results of `measure` whether the loop is nearing its end."""
        if re.search(r"#\s*slow\b", self.header, re.IGNORECASE):
            return True
        trends = [list(trend) for trend in zip(*measures, strict=False)]
        if isinstance(self.node, ast.For):
            is_growing = any(trend[-1] > trend[0] for trend in trends)
            return not is_growing and not any(map(_is_endless, self._walked(names)))
        return any(t[-1] < t[0] and t == sorted(t, reverse=True) for t in trends)

    def _walked(self, names: Mapping[str, Any]) -> list[object]:
        """Return the values named in a `for`'s header. A `range` cannot change, so has none."""
        assert isinstance(self.node, ast.For)
        if ast.unparse(self.node.iter).startswith("range("):
            return []
        named = (n for n in ast.walk(self.node.iter) if isinstance(n, ast.Name | ast.Attribute))
        return [_value(node, names) for node in named]


def loops_in(source: str) -> list[Loop]:
    """List the source's loops, each before those inside it."""
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):  # the file was changed after it was run
        return []
    lines = source.split("\n")
    return [
        Loop(n, lines[n.lineno - 1].strip()) for n in nodes if isinstance(n, ast.While | ast.For)
    ]


def _sides(tests: Sequence[ast.expr]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield the two sides of each comparison in the tests. Any other test is against 0."""
    for test in tests:
        if isinstance(test, ast.BoolOp):
            yield from _sides(test.values)
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            yield from _sides([test.operand])
        elif isinstance(test, ast.Compare):
            yield from itertools.pairwise([test.left, *test.comparators])
        else:
            yield test, ast.Constant(0)


def _size(node: ast.expr, names: Mapping[str, Any]) -> float:
    value = _value(node, names)
    if isinstance(value, list | tuple | set | dict | str):
        return len(value)
    return max(-_LARGEST, min(value, _LARGEST)) if isinstance(value, int | float) else 0


def _value(node: ast.expr, names: Mapping[str, Any]) -> object:
    """Evaluate the expression. Return None if that fails or could have a side effect."""
    if not all(map(_changes_nothing, ast.walk(node))):
        return None
    try:
        return eval(ast.unparse(node), dict(names))
    except Exception:
        return None


def _changes_nothing(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).split(".")[-1] in _CALLS_THAT_CHANGE_NOTHING
    return isinstance(node, _SIDE_EFFECT_FREE)


def _is_endless(value: object) -> bool:
    return isinstance(value, _ENDLESS) or any(value is kind for kind in _ENDLESS)
