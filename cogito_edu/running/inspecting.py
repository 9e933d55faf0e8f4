"""Finding what a name holds, and what its code relies on, without calling it."""

import builtins
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from opcode import opmap
from operator import attrgetter
from types import CodeType, FunctionType
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import Found, RunSettings
from cogito_edu.running.patching import MUTABLE
from cogito_edu.running.serialising import serialise
from cogito_edu.running.source import line_at

_WRAPPERS = (property, staticmethod, classmethod, type(cache(print)))
_SMALL_INT = opmap.get("LOAD_SMALL_INT")  # from Python 3.14 on, these are not among the constants
_SERIALISING = RunSettings(seconds=0.5)  # for a student's `__repr__`, which may never end


def look(namespace: dict[str, Any], name: str) -> Found:
    if name not in namespace:
        return Found(False)
    value = namespace[name]
    reaches = sorted({each for code in reached_from(namespace, name) for each in code.co_names})
    hidden = [n for n in reaches if n in namespace and callable(vars(builtins).get(n))]
    if type(value) is FunctionType:
        code = value.__code__
        line = line_at(code.co_filename, code.co_firstlineno) if is_own_function(value) else None
        return Found(True, None, True, _is_empty(value), reaches, hidden, line)
    with Limits(namespace, _SERIALISING) as limits:
        data, _ = limits.run(partial(serialise, value))
    is_empty = _is_bare(value) if isinstance(value, type) else data == []
    bases = [base.__name__ for base in value.__mro__[1:]] if isinstance(value, type) else []
    return Found(True, data, callable(value), is_empty, [*reaches, *bases], hidden)


def kinds_in(namespace: dict[str, Any]) -> dict[str, str]:
    """Give each name "function" if it is a function or a class of the student's, and else ""."""
    return {
        name: "function" if is_own_function(value) or _is_own_class(value, namespace) else ""
        for name, value in namespace.items()
    }


def is_own_function(value: object) -> bool:
    return type(value) is FunctionType and is_students(value.__code__.co_filename)


def _is_own_class(value: object, namespace: dict[str, Any]) -> bool:
    return isinstance(value, type) and value.__module__ == namespace.get("__name__")


def literals_in(namespace: dict[str, Any], name: str) -> set[object]:
    """Return the numbers and strings that a function spells out, or takes from a variable."""
    found: list[object] = []
    for code in reached_from(namespace, name):
        found += [*code.co_consts, *map(namespace.get, code.co_names)]
        found += (number for operation, number in _instructions(code) if operation == _SMALL_INT)
    for function in filter(is_own_function, namespace.values()):
        found += function.__defaults__ or ()
    return {each for each in found if type(each) in (int, float, str)}


def shared_between_calls(namespace: dict[str, Any], name: str) -> dict[str, Any]:
    """Return the lists, dictionaries and sets that outlive a call of the function, by name.

    They are the variables that its code names, default arguments, and attributes of classes.
    """
    names = [each for code in reached_from(namespace, name) for each in code.co_names]
    found = {each: namespace[each] for each in (name, *names) if each in namespace}
    for owner, value in list(found.items()):
        if _is_own_class(value, namespace):
            found |= {f"{owner}.{key}": each for key, each in vars(value).items()}
    for function in [*filter(is_own_function, found.values())]:
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        found |= zip(parameters[::-1], (function.__defaults__ or ())[::-1], strict=False)
    return {key: value for key, value in found.items() if issubclass(type(value), MUTABLE)}


def reached_from(
    namespace: dict[str, Any],
    name: str,
    without: Sequence[str] = (),
    names_in: Callable[[CodeType], Iterable[str]] = attrgetter("co_names"),
) -> Iterator[CodeType]:
    """Yield the code of a function or a class, and of all the student's others that it names.

    `co_names` is quick to read, but has the names of attributes too.
    """
    seen = {id(namespace.get(each)) for each in without}
    values: list[Any] = [namespace.get(name)]
    for value in values:  # which grows
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, CodeType):
            yield value
            values += [*value.co_consts, *map(namespace.get, names_in(value))]
        elif isinstance(value, FunctionType):
            values += [vars(value).get("__wrapped__"), is_own_function(value) and value.__code__]
            with suppress(ValueError):  # from an empty cell
                values += [cell.cell_contents for cell in value.__closure__ or ()]
        elif isinstance(value, _WRAPPERS):
            values += [getattr(value, each, None) for each in ("__wrapped__", "fget", "fset")]
        elif _is_own_class(value, namespace):
            values += [*vars(value).values(), *value.__bases__]


def _is_bare(kind: type) -> bool:
    """Is the class empty? An error class does not count, as it needs no body."""

    class Bare:
        pass

    return vars(kind).keys() <= vars(Bare).keys() and not issubclass(kind, BaseException)


def _is_empty(function: FunctionType) -> bool:
    """Is the function's body no more than a docstring and `pass`?"""

    def bare() -> None:
        pass

    def documented() -> None:
        """Bytecode differs between Pythons, so these two show what an empty function's is."""

    constants = [each for each in function.__code__.co_consts if each is not None]
    empty = [_instructions(each.__code__) for each in (bare, documented)]
    is_alike = _instructions(function.__code__) in empty
    return is_alike and len(constants) <= bool(function.__doc__)


def _instructions(code: CodeType) -> list[tuple[int, int]]:
    pairs = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    return [pair for pair in pairs if pair[0] != opmap["NOP"]]
