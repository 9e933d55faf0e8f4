"""A student's values as plain data, which JSON can carry and which cannot lie about itself."""

import re
import reprlib
from collections import deque
from dataclasses import dataclass
from typing import Any

MAX_ITEMS = 10_000
MAX_DEPTH = 8
MAX_SHOWN = 240

_MAX_BITS = 10_000  # Python refuses to write far longer numbers as text
_SCALARS = {type(None), bool, int, float, str}
_BUILDERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}


@dataclass(frozen=True, repr=False)
class Opaque:
    """Something that is not data, such as a function, or is too large."""

    kind: str
    text: str

    def __repr__(self) -> str:
        return self.text


def plain(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Numbers, text and lists as they are. Other things become `{tag: contents}`."""
    kind = type(value)
    if value is None or kind is bool or kind is float:
        return value
    if kind is list and depth and len(value) <= MAX_ITEMS:
        return [i if type(i) is int and -99 < i < 99 else plain(i, depth - 1) for i in value]
    if issubclass(kind, int) and int.bit_length(value) < _MAX_BITS:
        return int.__int__(value)
    if issubclass(kind, str) and str.__len__(value) <= 10 * MAX_ITEMS:
        return str.__str__(value)
    if kind.__module__ == "numpy" and getattr(value, "size", MAX_ITEMS) < MAX_ITEMS and depth:
        return plain(value.tolist(), depth - 1)
    for base in (list, deque, range, tuple, set, frozenset, dict):
        if issubclass(kind, base) and depth and base.__len__(value) <= MAX_ITEMS:
            inside: Any = map(list, dict.items(value)) if base is dict else base.__iter__(value)
            items = plain(list(inside), depth)
            tag = base.__name__
            return {tag: items} if tag in _BUILDERS else items
    text = re.sub(r" at 0x\w+", "", reprlib.repr(value) if kind is not int else "<")
    return {"opaque": [kind.__name__, f"<{kind.__name__}>" if "<" in text else text]}


def restored(data: Any) -> Any:
    """A fresh copy of the value that `plain` was given."""
    if type(data) is list:
        return data[:] if _SCALARS.issuperset(map(type, data)) else list(map(restored, data))
    if type(data) is not dict:
        return data
    try:
        [(tag, items)] = data.items()
        if tag == "opaque":
            return Opaque(*map(str, items))
        return _BUILDERS[tag](map(restored, items))
    except (KeyError, TypeError, ValueError):
        return Opaque("object", "<object>")


def shown(value: object) -> str:
    """Restored data as the student would write it, fit to stand between backticks."""
    text = repr(value).replace("`", "'")
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"
