"""Giving a watched function its arguments, and then restoring them for the caller.

A copy would not be the list that a global name holds too, and the call could then end differently.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from cogito_edu.running.patching import MUTABLE, refilled_afterwards

_CONTAINERS = (*MUTABLE, tuple, frozenset)


@contextmanager
def restored_afterwards(arguments: list[object]) -> Iterator[list[object]]:
    """Yield the arguments and restore them afterwards. Copy any that cannot be restored."""
    parts = [_parts(argument) for argument in arguments]
    kept = [own for own in parts if all(map(_can_be_restored, own.values()))]
    copies = {key: part for own in kept for key, part in own.items()}  # so they are not copied
    with refilled_afterwards(copies.values()):
        yield [_copied(argument, copies) for argument in arguments]


def _parts(whole: object) -> dict[int, object]:
    """Collect the object and all that it holds, by id."""
    parts: dict[int, object] = {}
    waiting = [whole]
    while waiting:
        if id(part := waiting.pop()) in parts or type(part) in (int, float, str):
            continue
        parts[id(part)] = part
        if isinstance(part, _CONTAINERS):
            waiting += part.values() if isinstance(part, dict) else part
        if hasattr(part, "__dict__") and not _is_code(part):
            waiting.append(vars(part))
    return parts


def _can_be_restored(part: object) -> bool:
    is_plain = type(part).__new__ is object.__new__ and not getattr(part, "__slots__", None)
    return is_plain or isinstance(part, _CONTAINERS) or _is_code(part) or _copied(part, {}) is part


def _is_code(part: object) -> bool:
    return isinstance(part, ModuleType) or hasattr(part, "__qualname__")


def _copied(value: object, copies: dict[int, object]) -> object:
    try:
        return copy.deepcopy(value, copies)
    except (TypeError, copy.Error):  # a generator or an open file
        return value
