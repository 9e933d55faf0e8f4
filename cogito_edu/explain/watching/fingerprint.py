"""Detecting that a value has changed. Its text is cut short, so cannot show every change."""

import io
import pickle
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

MOST_BYTES = 200_000  # each value is pickled at every step, so a larger one would be slow


def fingerprint(value: object) -> bytes | None:
    """Return bytes that differ when the value has changed, or None if that cannot be told."""
    buffer = _SmallBuffer()
    try:
        _Pickler(buffer).dump(value)
    except Exception:  # too large, holding itself, or refusing in a way of its own
        return None
    return buffer.getvalue()


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # or equal values would differ by which of their parts are shared

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Iterator):
            raise TypeError("How far an iterator has got cannot be seen.")
        # Pickle looks classes and functions up by name, which fails for a local or redefined one.
        if isinstance(value, type | FunctionType | ModuleType):
            return NotImplemented if value in (int, list) else (int, (id(value),))
        parts = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        if isinstance(parts, str):
            return parts
        return list, ([list(part) if isinstance(part, Iterator) else part for part in parts],)


class _SmallBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + len(data) > MOST_BYTES:
            raise OverflowError("It is too large to compare at every step.")
        return super().write(data)
