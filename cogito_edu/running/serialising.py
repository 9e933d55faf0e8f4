"""Turning a student's values into JSON's types and back, so the judge runs none of their code."""

import re
import reprlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from cogito_edu.words import quotable

# A larger value is sent as a description, so that a runaway loop cannot flood the reply.
MAX_ITEMS = 10_000
MAX_CHARACTERS = 100_000
MAX_DEPTH = 8

_MAX_SHOWN = 240  # characters, which is about three lines of feedback
_MAX_BITS = 10_000  # Python refuses to write far longer numbers as text
_SMALL = 2**20  # most items of lists are whole numbers below this, and are spared a call
_SCALARS = {type(None), bool, int, float, str}
_VIEWS: tuple[Any, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_BUILDERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}
_NUMBERS = {"Fraction": "fractions", "Decimal": "decimal", "complex": "builtins"}  # sent as text
_MAX_DIGITS = 300  # a longer number would take the grader minutes to work with
_SHORT = reprlib.Repr()
_SHORT.maxother = 1_000  # characters; the default would cut a student's own `__repr__` short


@dataclass(frozen=True, repr=False)
class Opaque:
    """Something that is not data, such as a function, or is too large."""

    kind: str
    text: str

    def __repr__(self) -> str:
        return self.text

    @property
    def is_blank(self) -> bool:
        """Is only its class known, as when that has no `__repr__`?"""
        return self.text == f"<{self.kind}>"


def serialise(value: Any, depth: int = MAX_DEPTH, keeps_arrays: bool = False) -> Any:
    """Return numbers, strings and lists as they are, and other things as `{tag: contents}`.

    A NumPy array becomes a list, unless it is an argument, which must arrive as an array.
    """
    kind = type(value)
    if value is None or kind is bool or kind is float:
        return value
    if kind is list and depth and len(value) <= MAX_ITEMS:
        return [
            i if type(i) is int and 0 <= i < _SMALL else serialise(i, depth - 1, keeps_arrays)
            for i in value
        ]
    if issubclass(kind, int) and int.bit_length(value) < _MAX_BITS:
        return int.__int__(value)
    if issubclass(kind, str) and str.__len__(value) <= MAX_CHARACTERS:
        return str.__str__(value)
    if kind.__module__ == "numpy" and getattr(value, "size", MAX_ITEMS) < MAX_ITEMS and depth:
        items = serialise(value.tolist(), depth - 1)
        is_kept = keeps_arrays and kind.__name__ == "ndarray"
        return {"array": [items, value.dtype.str, [*value.shape]]} if is_kept else items
    for base in (list, deque, range, tuple, set, frozenset, dict, *_VIEWS):
        if issubclass(kind, base) and depth and base.__len__(value) <= MAX_ITEMS:
            inside: Any = map(list, dict.items(value)) if base is dict else base.__iter__(value)
            items = serialise(list(inside), depth, keeps_arrays)
            tag = base.__name__
            return {tag: items} if tag in _BUILDERS else items
    if kind is bytes and len(value) <= MAX_CHARACTERS:
        return {"bytes": value.decode("latin-1")}
    if _NUMBERS.get(kind.__name__) == kind.__module__:
        return {kind.__name__: str(value)}
    return {"opaque": [kind.__name__, _description(value)]}


def deserialise(data: Any, keeps_arrays: bool = False) -> Any:
    """Return a fresh copy of the value that `serialise` was given."""
    if type(data) is list:
        if _SCALARS.issuperset(map(type, data)):
            return data[:]
        return [deserialise(item, keeps_arrays) for item in data]
    if type(data) is not dict:
        return data
    try:
        [(tag, items)] = data.items()
        if tag == "opaque":
            return Opaque(*map(str, items))
        if tag == "bytes":
            return str.encode(items, "latin-1")
        if tag == "array":
            values, kind, shape = items
            if not keeps_arrays:
                return deserialise(values)
            return import_module("numpy").array(deserialise(values), kind).reshape(shape)
        # A large exponent makes a long number too.
        if tag in _NUMBERS and len(items) < _MAX_DIGITS and not re.search(r"(?i)e.?\d{4}", items):
            return getattr(import_module(_NUMBERS[tag]), tag)(items)
        return _BUILDERS[tag](deserialise(item, keeps_arrays) for item in items)
    except (ArithmeticError, KeyError, TypeError, ValueError):
        return Opaque("object", "<object>")


def opaque_in(value: Any) -> Iterator[Opaque]:
    """Yield each thing in a deserialised value that is not data."""
    if isinstance(value, Opaque):
        yield value
    elif isinstance(value, list | tuple | set | frozenset | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from opaque_in(item)


def canonical(value: Any) -> str:
    """Write equal data as equal text, in whatever order a set holds its items."""
    if isinstance(value, set | frozenset):
        return f"set({sorted(map(canonical, value))})"
    if isinstance(value, list | tuple) and _SCALARS.issuperset(map(type, value)):
        return repr(value)
    if isinstance(value, list | tuple | dict):
        items = value.items() if isinstance(value, dict) else value
        return f"{type(value).__name__}({', '.join(map(canonical, items))})"
    return repr(value)


def _description(value: Any) -> str:
    """Return the value's `repr`, or its class if that has an address, which varies between runs."""
    kind: Any = type(value)
    if kind.__repr__ is object.__repr__ or kind is int or " at 0x" in (text := _SHORT.repr(value)):
        return f"<{kind.__name__}>"
    return text


def shown(value: object) -> str:
    """Write a deserialised value as the student would, fit to stand between backticks."""
    return quotable(repr(value), _MAX_SHOWN)
