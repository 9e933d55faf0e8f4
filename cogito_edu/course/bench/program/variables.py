"""Watching a running program's variables for anything that could be piles."""

import sys
from collections import Counter, deque
from collections.abc import Iterator, Sized
from contextlib import suppress
from itertools import islice
from numbers import Real
from types import FrameType
from typing import Any

MAX_LOOKS = 100  # from one place; no game has this many rounds
_MAX_VISITS = 2_000
_MAX_PILES = 100


def site_of(frame: FrameType | None) -> str:
    """The student's calls that led to `frame`, outermost first: "cell:line cell:line"."""
    calls = []
    while frame:  # a plain loop, as this runs for every line printed and every call made
        if (filename := frame.f_code.co_filename).startswith("<cell "):
            calls.append(f"{filename[6:-1]}:{frame.f_lineno}")
        frame = frame.f_back
    return " ".join(dict.fromkeys(reversed(calls)))


class Onlooker:
    """Notes piles as pairs of site and text, as if the program had printed them there."""

    def __init__(self) -> None:
        self.held: list[list[str]] = []
        self._visits: Counter[int] = Counter()
        self._looks: Counter[str] = Counter()
        self._busy = False  # measuring a pile can run the student's `__len__`

    def look(self, point: int) -> None:
        self._visits[point] += 1
        if self._busy or self._visits[point] > _MAX_VISITS:
            return
        frame = sys._getframe(1)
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
                    for path, piles in _piles_in(name, value, depth=2):
                        self.held.append([f"{site}.{path}", str(piles)])
        finally:
            self._busy = False


def _piles_in(name: str, value: Any, depth: int) -> Iterator[tuple[str, list[int]]]:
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
        yield from _piles_in(f"{name}.{part}", inner, depth - 1)


def _attributes(value: object) -> dict[str, Any]:
    names = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    return {name: getattr(value, name) for name in names}


def _items(value: Any) -> list[Any]:
    is_array = type(value).__name__ == "ndarray"
    if not (is_array or isinstance(value, list | tuple | deque | dict)) or len(value) > _MAX_PILES:
        return []
    if isinstance(value, Counter) and value.total() < 45:  # piles by size, not cards by pile
        return list(islice(value.elements(), _MAX_PILES))
    return list(value.values() if isinstance(value, dict) else value)


def _size(pile: Any) -> int:
    """A pile is a number, a collection of cards, or an object that holds one of those."""
    if isinstance(pile, Real):
        return int(float(pile))
    if type(pile).__module__ == "__main__" and not isinstance(pile, Sized):
        parts = _attributes(pile)
        named = (parts[name] for name in parts if any(w in name for w in ("size", "card", "count")))
        return _size(next(named, next(iter(parts.values()), None)))
    return len(pile)
