"""Watching running code's variables for anything that could be a list of sizes."""

import sys
from collections import Counter, deque
from collections.abc import Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import islice
from numbers import Real
from types import FrameType, ModuleType
from typing import Any

from cogito_edu.running.messages import Line, Loop, RunOptions
from cogito_edu.running.source import line_at, location_of
from cogito_edu.running.stopping import Stopped

MAX_LOOKS = 110  # from one location: more than any game, or the usual limit of 100, has rounds
SEEN_ENOUGH = "seen-enough"  # the reason for stopping a run after `max_turns`

_MAX_VISITS = 2_000  # to one point, after which it costs no more time
_MAX_ITEMS = 100  # a longer list is not the state of a game, and is slow to copy
_MAX_DEPTH = 2  # which reaches an attribute of an attribute
_MAX_TALLY = 40  # a `Counter` that totals more holds sizes, and not how often each comes


class VariableWatcher:
    """Notes each such list under "location.point.variable", where a point is a place to look from.

    A loop is watched when it first runs: at each turn, and as "location.point.end" after it.
    """

    def __init__(self, options: RunOptions) -> None:
        self.snapshots: list[tuple[str, list[int]]] = []
        self.loops: dict[str, Loop] = {}
        self.stored_none: Line | None = None
        self._options = options
        self._visits: Counter[int] = Counter()
        self._looks: Counter[str] = Counter()
        self._running: dict[tuple[FrameType, int], str] = {}  # the location of each loop
        self._watched: set[tuple[FrameType, int]] = set()
        self._is_busy = False  # measuring an item can run the student's `__len__`

    def look(self, point: int) -> None:
        frame = sys._getframe(1)
        self._note(self._location(point, frame), frame)

    def loop(self, point: int) -> AbstractContextManager[None]:
        return self._in_loop(point, sys._getframe(1))

    def turn(self, point: int) -> None:
        if (key := (sys._getframe(1), point)) not in self._watched:
            return
        location, before = self._running[key], len(self.snapshots)
        self._note(location, key[0])
        if self._looks[location] == 1:
            self.loops[location].first_snapshots.extend(self.snapshots[before:])
        if self._looks[location] == self._options.max_turns:
            raise Stopped(SEEN_ENOUGH)

    def stored(self, value: object) -> object:
        """Note the latest line that kept the `None` which a call returned."""
        if value is None:
            frame = sys._getframe(1)
            self.stored_none = line_at(frame.f_code.co_filename, frame.f_lineno)
        return value

    @contextmanager
    def _in_loop(self, point: int, frame: FrameType) -> Iterator[None]:
        key, location = (frame, point), self._location(point, frame)
        if is_first := bool(location) and location not in self.loops:
            self.loops[location] = Loop(location, [*self._running.values()], [], has_ended=False)
            self._watched.add(key)
        self._running[key] = location
        try:
            yield
        except BaseException as error:
            is_first &= isinstance(error, SystemExit)  # any other may come in mid-round
            raise
        finally:
            del self._running[key]
            self._watched.discard(key)
            if is_first:
                self.loops[location] = self.loops[location]._replace(has_ended=True)
                self._note(f"{location}.end", frame)

    def _location(self, point: int, frame: FrameType) -> str:
        """Return where the program is, or "" if that is not to be watched."""
        self._visits[point] += 1
        if self._is_busy or self._visits[point] > _MAX_VISITS:
            return ""
        location, wanted = f"{location_of(frame)}.{point}", self._options.watch_only
        return location if not wanted or location in wanted else ""

    def _note(self, location: str, frame: FrameType) -> None:
        self._looks[location] += 1
        if not location or self._looks[location] > MAX_LOOKS:
            return
        self._is_busy = True
        try:
            for name, value in (frame.f_globals | dict(frame.f_locals)).items():
                if callable(value) or isinstance(value, int | str | ModuleType) or name[:2] == "__":
                    continue
                with suppress(Exception):
                    for path, sizes in _sizes_in(name, value, _MAX_DEPTH):
                        self.snapshots.append((f"{location}.{path}", sizes))
        finally:
            self._is_busy = False


def _sizes_in(name: str, value: Any, depth: int) -> Iterator[tuple[str, list[int]]]:
    """Yield the sizes in the value, in its attributes, its last item and its items' fields."""
    if type(value) is list and len(value) <= _MAX_ITEMS and set(map(type, value)) <= {int}:
        yield name, value[:]  # the usual case, at a fraction of the cost
        return
    parts, items = _attributes(value), _items(value)
    if items and isinstance(items[-1], list | tuple):
        parts["last"] = items[-1]
    if items and not isinstance(items[0], Sized):
        parts |= {part: [getattr(each, part) for each in items] for part in _attributes(items[0])}
    if items is not None:
        with suppress(TypeError):
            yield name, [_size(item) for item in items]
    for part, inner in parts.items() if depth else ():
        yield from _sizes_in(f"{name}.{part}", inner, depth - 1)


def _attributes(value: object) -> dict[str, Any]:
    """Return the value's attributes, if its class is the student's own."""
    if type(value).__module__ != "__main__":
        return {}
    names = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    return {name: getattr(value, name) for name in names}


def _items(value: Any) -> list[Any] | None:
    is_array = type(value).__name__ == "ndarray"
    if not (is_array or isinstance(value, list | tuple | deque | dict)) or len(value) > _MAX_ITEMS:
        return None
    if isinstance(value, Counter) and value.total() <= _MAX_TALLY:
        return list(islice(value.elements(), _MAX_ITEMS))
    return list(value.values() if isinstance(value, dict) else value)


def _size(item: Any) -> int:
    """Return a whole number itself, or a collection's length. Anything else is a `TypeError`."""
    is_whole = not hasattr(item, "__len__") and isinstance(item, Real) and not item % 1
    return int(float(item)) if is_whole else len(item)
