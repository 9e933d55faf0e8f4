"""Stopping a call that runs too long, without signals and without losing the process."""

import ctypes
import sys
import threading
from collections.abc import Callable
from time import process_time
from types import FrameType
from typing import Any

from cogito_edu.running.frames import is_library, is_students
from cogito_edu.running.stopping import Stopped, frames_in_call, stoppable

LIBRARY_SECONDS = 20.0  # for one call, on top of its own: a chart is slow, but is no endless loop

_TICK = 0.03
_LINES_A_TICK = 500
_LINES_A_SECOND = 1_500_000  # tracing slows a call, so it gets this many however long they take


class Timer:
    """Gives each call `seconds` of CPU time. Time inside libraries is counted apart.

    A second thread looks at the clock; or where none can start, as in a browser, a trace function.
    """

    def __init__(self, seconds: float) -> None:
        self.calls = 0  # a loop that makes many inside one `call` counts them here
        self.seconds = seconds
        self._armed = False
        self._seen, self._then, self._own, self._in_libraries = -1, process_time(), 0.0, 0.0
        self._lines = self._lines_before = 0
        self._watched = threading.get_ident()
        self._done = threading.Event()
        self._thread: threading.Thread | None = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Timer":
        assert self._thread
        try:
            self._thread.start()
        except RuntimeError:
            self._thread = None
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._thread:
            self._thread.join()

    def call(self, function: Callable[[], object]) -> object:
        def armed() -> object:
            try:
                self._armed = True
                if not self._thread:
                    sys.settrace(self._on_call)
                return function()
            finally:
                self._armed = False

        self.calls += 1
        return stoppable(armed)

    @property
    def was_in_libraries(self) -> bool:
        """Was that why the last call was stopped?"""
        return self._in_libraries > LIBRARY_SECONDS

    def _is_overdue(self, in_library: bool) -> bool:
        spent, self._then = process_time() - self._then, process_time()
        if self._seen != self.calls:
            self._seen, self._own, self._in_libraries = self.calls, 0.0, 0.0
            self._lines_before = self._lines
        elif in_library:
            self._in_libraries += spent
        else:
            self._own += spent
        return self._own > self.seconds or self.was_in_libraries

    def _watch(self) -> None:
        while not self._done.wait(_TICK):
            in_library = _is_in_library(sys._current_frames().get(self._watched))
            if self._is_overdue(in_library) and self._armed:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._watched), ctypes.py_object(Stopped)
                )

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        return self._on_line if is_students(frame.f_code.co_filename) else None

    def _on_line(self, frame: FrameType, event: str, value: object) -> Any:
        self._lines += 1
        if not self._lines % _LINES_A_TICK:
            is_early = self._lines - self._lines_before < _LINES_A_SECOND * self.seconds
            was_quick = process_time() - self._then < _TICK
            if self._is_overdue(not was_quick) and (not is_early or self.was_in_libraries):
                Stopped().raise_from_trace(frame)
        return self._on_line


def _is_in_library(innermost: FrameType | None) -> bool:
    for frame in frames_in_call(innermost):
        if is_library(filename := frame.f_code.co_filename):
            return True
        if is_students(filename) and filename != "<string>":
            return False
    return False
