"""What a student's code is written with, for a task that asks for a style or rules one out."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from types import CodeType, ModuleType
from typing import Any

from cogito_edu.running.listing import bound_names, syntax_of
from cogito_edu.running.messages import Line
from cogito_edu.running.source import line_at, without_docstring

RECURSION = "recursion"
ONE_LINE = "one line"
LIBRARY = "library:"  # how the name of a module or a function begins, to tell it from a construct
CONSTRUCTS: dict[str, Any] = {
    "loop": (ast.For, ast.While, ast.comprehension),
    "for": ast.For,
    "while": ast.While,
    "comprehension": ast.comprehension,
    "if": (ast.If, ast.IfExp),
    "break": ast.Break,
    "try": ast.Try,
    "with": ast.With,
    "lambda": ast.Lambda,
    "yield": (ast.Yield, ast.YieldFrom),
    "global": ast.Global,
    "slice": ast.Slice,
    "f-string": ast.JoinedStr,
    "in": (ast.In, ast.NotIn),
    "+": ast.Add,
    "-": ast.Sub,
    "*": ast.Mult,
    "/": ast.Div,
    "//": ast.FloorDiv,
    "%": ast.Mod,
    "**": ast.Pow,
}


def constructs_in(codes: Iterable[CodeType], namespace: Mapping[str, Any]) -> dict[str, Line]:
    """Find the first line with each construct, `.method` and library. The answer comes first."""
    found: dict[str, Line] = {}
    calls: dict[str, set[str]] = {}
    for place, code in enumerate(codes):
        tree = syntax_of(code)
        if not place and isinstance(tree, ast.FunctionDef) and _is_one_line(tree):
            found[ONE_LINE] = line_at(code.co_filename, tree.lineno)
        for node in (each for each in ast.walk(tree) if hasattr(each, "lineno")):
            for name in _names_for(node, namespace):
                found.setdefault(name, line_at(code.co_filename, node.lineno))
            if isinstance(node, ast.FunctionDef):
                calls.setdefault(node.name, set()).update(_may_call(node))
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                calls[ast.unparse(node.targets[0])] = _may_call(node.value)
    try:
        TopologicalSorter(calls).prepare()
    except CycleError:
        found[RECURSION] = Line(0, 0, "")
    return found


def _is_one_line(function: ast.FunctionDef) -> bool:
    """Is its body one simple statement, however that is wrapped?"""
    first, *others = without_docstring(function) or [ast.Pass()]
    return not others and not hasattr(first, "body")


def _names_for(node: ast.AST, namespace: Mapping[str, Any]) -> Iterator[str]:
    # An operator, or the `for` of a comprehension, has no line of its own.
    parts = [node, *(each for each in ast.iter_child_nodes(node) if not hasattr(each, "lineno"))]
    for name, kinds in CONSTRUCTS.items():
        if any(isinstance(part, kinds) for part in parts):
            yield name
    match node:
        case ast.Attribute(attr=name):
            yield from (f".{name}", LIBRARY + name)
        case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
            yield LIBRARY + name.partition(".")[0]
        case ast.Name(name) if name in namespace:
            yield from (LIBRARY + each for each in _origins(namespace[name]))
        case ast.Name(name):
            yield LIBRARY + name


def _origins(value: object) -> Iterator[str]:
    """Yield the name and the package of a module or a function, or else of the value's class."""
    owner = value if callable(value) or isinstance(value, ModuleType) else type(value)
    for attribute in ("__name__", "__module__"):
        yield str(getattr(owner, attribute, "")).partition(".")[0]


def _may_call(function: ast.FunctionDef | ast.Lambda) -> set[str]:
    """Return the outer names that the function uses. For a method, add the attributes too."""
    nodes = list(ast.walk(function))
    variables = set(bound_names(nodes))
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - variables
    methods = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return names | methods if "self" in variables else names
