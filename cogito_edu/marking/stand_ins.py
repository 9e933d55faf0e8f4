"""A public solution as source, to run in the student's process in place of their own."""

import ast
from collections.abc import Iterator
from functools import cache
from inspect import getsource
from textwrap import dedent
from types import FunctionType, ModuleType

from cogito_edu.marking.exercise import Exercise, Function
from cogito_edu.marking.sets import ExerciseSet


def given_code(exercises: ExerciseSet) -> str:
    """The kit's functions that a set's parts may call, and that students do not write."""
    taken = exercises.parts | exercises.given
    guards = [each.conditions.forbidden for each in exercises.exercises.values()]
    pieces = [
        f"from {guard.module} import {name}"
        for guard in filter(None, guards)
        for name in guard.allowed or ()
        if name not in taken
    ]
    for exercise in exercises.given.values():
        pieces += _pieces(exercise.solution, {e.solution for e in exercises.exercises.values()})
    imports = sorted({each for each in pieces if each.startswith(("import ", "from "))})
    others = (each for each in dict.fromkeys(pieces) if each not in imports)
    return "\n\n\n".join(["\n".join(imports), *others]).strip()


@cache
def source_of(function: Function) -> str:
    """With the imports, constants and functions that it needs. It comes last itself."""
    return "\n\n\n".join(dict.fromkeys(_pieces(function, set())))


def _pieces(function: Function, met: set[Function]) -> Iterator[str]:
    met.add(function)
    [node] = ast.parse(dedent(getsource(function))).body
    assert isinstance(node, ast.FunctionDef)
    node.decorator_list, node.returns = [], None
    node.body = node.body[ast.get_docstring(node) is not None :]
    for argument in (each for each in ast.walk(node) if isinstance(each, ast.arg)):
        argument.annotation = None
    names = dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
    home = function.__globals__
    for name in (n for n in names if n in home and n not in function.__code__.co_varnames):
        value = home[name].solution if isinstance(home[name], Exercise) else home[name]
        if isinstance(value, ModuleType):
            yield f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
        elif isinstance(value, FunctionType) and value.__globals__ is home:
            yield from _pieces(value, met) if value not in met else ()
        elif callable(value):
            yield f"from {value.__module__} import {value.__name__} as {name}"
        else:
            yield f"{name} = {value!r}"
    yield ast.unparse(node)
