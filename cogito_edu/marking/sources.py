"""A function of a set as source that runs by itself: for a stand-in, a handout or nbgrader."""

import ast
import linecache
import sys
from collections.abc import Collection, Iterator
from copy import deepcopy
from functools import cache
from inspect import isclass, isfunction, unwrap
from pathlib import PurePosixPath
from symtable import symtable
from types import CodeType
from typing import Any

from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.solutions import variables_of
from cogito_edu.running.calling import Function
from cogito_edu.running.source import without_docstring

SET_PACKAGE = "cogito_edu_set_"  # how the names of a set's modules begin

_DECORATORS = ("exercise", "criterion", "rule", "mistake", "mistake_test", "remark")


class NotPortable(ValueError):
    """The code needs something that cannot be written out."""


class Source:
    """The source of a function, after that of all the imports and definitions that it needs.

    Parts in `without` are left out. The set's `files` will lie beside it, so it can import those.
    """

    def __init__(
        self, code: Function, without: Collection[str] = (), files: Collection[str] = ()
    ) -> None:
        self._modules = {PurePosixPath(file).parts[0].removesuffix(".py") for file in files}
        self.pieces: list[str] = []
        self.definitions: list[Function] = []  # the set's functions and classes among the pieces
        self._without, self._met = without, set[tuple[int, str]]()
        self._add_definition(code)

    def __str__(self) -> str:
        return "\n\n\n".join(dict.fromkeys(self.pieces))

    def _add_definition(self, code: Any) -> None:
        if code in self.definitions:
            return
        if not is_in_a_set(code):
            self.pieces.append(_import_of(code, getattr(code, "__name__", "")))
            return
        if getattr(code, "__closure__", None) and not hasattr(code, "__wrapped__"):
            raise NotPortable(f"`{code.__name__}` uses the variables of a function around it.")
        self.definitions.append(code)
        variables = variables_of(code)
        self._add_statement(_stripped(definition_of(code)), variables)

    def _add_statement(self, statement: ast.stmt, variables: dict[str, Any]) -> None:
        for name in _globals_in(statement):
            is_new = (id(variables), name) not in self._met and name not in self._without
            if is_new and name in variables and not name.startswith("__"):
                self._met.add((id(variables), name))
                self._add_variable(name, variables)
        self.pieces.append(ast.unparse(statement))

    def _add_variable(self, name: str, variables: dict[str, Any]) -> None:
        value: Any = variables[name]
        if isinstance(variables[name], Exercise):
            value = variables[name].solution.function
        if is_in_a_set(value):
            self._add_definition(value)
            own_name = "function" if value.__name__ == "<lambda>" else value.__name__
            self.pieces += [f"{name} = {own_name}"] if name != own_name else []
        elif _is_literal(value):
            self.pieces.append(f"{name} = {value!r}")
        else:
            for statement in _statements_that_bind(name, variables["__file__"], self._modules):
                self._add_statement(statement, variables)


def function_from(source: str) -> Any:
    """Run the source, and return what it defines last."""
    variables: dict[str, Any] = {}
    exec(compile(source, "<handout>", "exec"), variables)
    return list(variables.values())[-1]


def is_in_a_set(code: object) -> bool:
    """Is it a function or a class of the instructor's, and not of a library?"""
    if not (isclass(code) or isfunction(unwrap(code) if callable(code) else code)):
        return False
    module = str(code.__module__)
    return module.startswith(SET_PACKAGE) or module not in sys.modules


def definition_of(code: Any) -> ast.stmt:
    nodes = ast.walk(_tree_of(variables_of(code)["__file__"]))
    if isclass(code):
        return next(n for n in nodes if isinstance(n, ast.ClassDef) and n.name == code.__name__)
    compiled = unwrap(code).__code__
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.name == compiled.co_name:
            if compiled.co_firstlineno in (node.lineno, *(d.lineno for d in node.decorator_list)):
                return node
        elif isinstance(node, ast.Lambda) and _is_compiled_from(compiled, node):
            return ast.parse(f"function = {ast.unparse(node)}").body[0]
    raise NotPortable(f"The source of `{compiled.co_name}` cannot be found.")


def _is_compiled_from(code: CodeType, node: ast.Lambda) -> bool:
    """Was the code compiled from this lambda? One line can hold several."""
    if node.lineno != code.co_firstlineno:
        return False
    constants = compile(ast.Expression(node), "", "eval").co_consts
    other = next(each for each in constants if isinstance(each, CodeType))
    return (other.co_varnames, other.co_names) == (code.co_varnames, code.co_names)


def _stripped(definition: ast.stmt) -> ast.stmt:
    """Copy a definition without its docstring, its annotations and the kit's decorators."""

    def is_the_kits(decorator: ast.expr) -> bool:
        return ast.unparse(decorator).partition("(")[0].rpartition(".")[2] in _DECORATORS

    definition = deepcopy(definition)
    if isinstance(definition, ast.FunctionDef | ast.ClassDef):
        definition.decorator_list = [d for d in definition.decorator_list if not is_the_kits(d)]
        definition.body = without_docstring(definition) or [ast.Pass()]
    for node in ast.walk(definition):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return definition


def _statements_that_bind(name: str, file: str, modules: Collection[str]) -> Iterator[ast.stmt]:
    for statement in _tree_of(file).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            bound = [a for a in statement.names if (a.asname or a.name).partition(".")[0] == name]
            for alias in bound:
                module = getattr(statement, "module", alias.name)
                is_at_hand = module in sys.modules or str(module).partition(".")[0] in modules
                if getattr(statement, "level", 0) or not is_at_hand:
                    raise NotPortable(f"`{name}` comes from another file of the set.")
                yield (
                    ast.ImportFrom(module, [alias], 0)
                    if hasattr(statement, "module")
                    else ast.Import([alias])
                )
        elif not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            stored = (n for n in ast.walk(statement) if isinstance(getattr(n, "ctx", 0), ast.Store))
            if any(getattr(each, "id", "") == name for node in stored for each in ast.walk(node)):
                yield statement


def _import_of(code: Any, name: str) -> str:
    module = getattr(code, "__module__", None)
    if getattr(sys.modules.get(module or ""), name, None) is not code:
        raise NotPortable(f"{code!r} can be neither imported nor written out.")
    return f"from {module} import {name}"


def _globals_in(statement: ast.stmt) -> list[str]:
    found, scopes = set[str](), [symtable(ast.unparse(statement), "", "exec")]
    for scope in scopes:  # which grows
        found |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    return sorted(found)


def _is_literal(value: object) -> bool:
    try:
        copy = ast.literal_eval(repr(value))
        return type(copy) is type(value) and bool(copy == value)
    except (SyntaxError, TypeError, ValueError):
        return False


def _tree_of(file: str) -> ast.Module:
    return _parsed("".join(linecache.getlines(file)))


@cache
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)
