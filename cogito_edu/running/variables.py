"""Watching running code's variables for anything that could be a list of sizes."""

import sys
from collections import Counter, deque
from collections.abc import Iterator, Sized
from contextlib import suppress
from itertools import islice
from numbers import Real
from types import FrameType
from typing import Any

from cogito_edu.running.source import site_of

MAX_LOOKS = 100  # from one place
_MAX_VISITS = 2_000
_MAX_ITEMS = 100
_MAX_TALLY = 40  # a `Counter` that totals more holds sizes, and not how often each comes


class Onlooker:
    """Notes such lists as pairs of site and text, as if the program had printed them there."""

    def __init__(self) -> None:
        self.held: list[tuple[str, str]] = []
        self._visits: Counter[int] = Counter()
        self._looks: Counter[str] = Counter()
        self._busy = False  # measuring an item can run the student's `__len__`

    def look(self, point: int, frame: FrameType | None = None) -> None:
        self._visits[point] += 1
        if self._busy or self._visits[point] > _MAX_VISITS:
            return
        frame = frame or sys._getframe(1)
        site = f"{site_of(frame)}.{point}"
        self._looks[site] += 1
        if self._looks[site] > MAX_LOOKS:
            return
        shared = frame.f_globals
        variables = {name: shared[name] for name in frame.f_code.co_names if name in shared}
        self._busy = True
        try:
            for name, value in (variables | dict(frame.f_locals)).items():
                with suppress(Exception):
                    for path, sizes in _sizes_in(name, value, depth=2):
                        self.held.append((f"{site}.{path}", str(sizes)))
        finally:
            self._busy = False


def _sizes_in(name: str, value: Any, depth: int) -> Iterator[tuple[str, list[int]]]:
    if type(value).__module__ == "__main__" and not isinstance(value, Sized):
        parts = _attributes(value)
    else:
        parts = _attributes(value) if type(value).__module__ == "__main__" else {}
        if items := _items(value):
            if isinstance(items[-1], list | tuple):
                parts["last"] = items[-1]
            with suppress(TypeError):
                yield name, [_size(item) for item in items]
    for part, inner in parts.items() if depth else ():
        yield from _sizes_in(f"{name}.{part}", inner, depth - 1)


def _attributes(value: object) -> dict[str, Any]:
    names = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    return {name: getattr(value, name) for name in names}


def _items(value: Any) -> list[Any]:
    is_array = type(value).__name__ == "ndarray"
    if not (is_array or isinstance(value, list | tuple | deque | dict)) or len(value) > _MAX_ITEMS:
        return []
    if isinstance(value, Counter) and value.total() <= _MAX_TALLY:
        return list(islice(value.elements(), _MAX_ITEMS))
    return list(value.values() if isinstance(value, dict) else value)


def _size(item: Any) -> int:
    """An item is a number, a collection, or an object that holds one of those."""
    if isinstance(item, Real):
        return int(float(item))
    if type(item).__module__ == "__main__" and not isinstance(item, Sized):
        parts = _attributes(item)
        named = (parts[name] for name in parts if any(w in name for w in ("size", "card", "count")))
        return _size(next(named, next(iter(parts.values()), None)))
    return len(item)
