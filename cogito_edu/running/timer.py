"""Stopping a call that runs too long, without signals and without losing the process."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from time import process_time
from types import CodeType, FrameType
from typing import Any

from cogito_edu.running.frames import KIT, is_library, is_students, is_written_by_student
from cogito_edu.running.stopping import Stopped, frames_in_call, stoppable

with suppress(ImportError):  # the sandbox has none, nor the thread that needs it
    import ctypes

LIBRARY_SECONDS = 20.0  # for one call, on top of its own: a chart is slow, but is no endless loop
COUNTING_COSTS = 2  # code takes about this many times as long while its steps are counted

_TICK = 0.03  # seconds between looks at what is running, which is half of the shortest limit
_STEPS_A_LOOK = 61  # a prime, so that the looks do not keep landing on one line of a loop
_MONITORING: Any = getattr(sys, "monitoring", None)  # from Python 3.12 on
_TOOL = 4  # of `sys.monitoring`: a number that no debugger or profiler takes


class Timer:
    """Gives each call `seconds` of CPU time. Time inside libraries is counted apart.

    A second thread looks at the clock. In a browser or the sandbox none can start, so the code
    itself looks, every so many steps: calls, and turns of a loop.
    """

    def __init__(self, seconds: float) -> None:
        self.calls = 0  # a loop that makes many inside one `call` counts them here
        self.seconds = seconds
        self._armed = False
        self._seen, self._then, self._own, self._in_libraries = -1, process_time(), 0.0, 0.0
        self._steps = 0
        self._watched = threading.get_ident()
        self._done = threading.Event()
        self._thread: threading.Thread | None = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Timer":
        assert self._thread
        try:
            self._thread.start()
        except RuntimeError:
            self._thread = None
            _monitor(self._on_step)
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        if self._thread:
            self._thread.join()
        else:
            _monitor(None)

    def call(self, function: Callable[[], object]) -> object:
        def armed() -> object:
            try:
                self._armed = True
                return function()
            finally:
                self._armed = False

        self.calls += 1
        return stoppable(armed, None if self._thread or _MONITORING else self._on_line)

    @property
    def was_in_libraries(self) -> bool:
        """Was the last call stopped for the time that it spent in libraries?"""
        return self._in_libraries > LIBRARY_SECONDS

    def _is_overdue(self, innermost: FrameType | None) -> bool:
        """Is the call over its limit? The time since the last look counts for what runs now."""
        spent, self._then = process_time() - self._then, process_time()
        if self._seen != self.calls:
            self._seen, self._own, self._in_libraries = self.calls, 0.0, 0.0
        elif _is_in_library(innermost):
            self._in_libraries += spent
        else:
            self._own += spent if self._thread else spent / COUNTING_COSTS
        return self._armed and (self._own > self.seconds or self.was_in_libraries)

    def _watch(self) -> None:
        while not self._done.wait(_TICK):
            if self._is_overdue(sys._current_frames().get(self._watched)):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._watched), ctypes.py_object(Stopped)
                )

    def _on_step(self, code: CodeType, _offset: int, _target: int = 0) -> Any:
        self._steps += 1
        if self._steps % _STEPS_A_LOOK:
            return None
        if code.co_filename.startswith(KIT):
            return _MONITORING.DISABLE  # the kit's own busy lines run at full speed from now on
        if process_time() - self._then > _TICK and self._is_overdue(sys._getframe(1)):
            raise Stopped
        return None

    def _on_line(self, frame: FrameType, *_: object) -> Any:
        """Do as `_on_step` does, but as a trace function, which is all that Python 3.11 has."""
        self._steps += 1
        if self._steps % _STEPS_A_LOOK or frame.f_code.co_filename.startswith(KIT):
            return self._on_line if is_students(frame.f_code.co_filename) else None
        if process_time() - self._then > _TICK and self._is_overdue(frame):
            Stopped().raise_from_trace(frame)
        return self._on_line


def _monitor(on_step: Callable[..., Any] | None) -> None:
    """Have Python call `on_step` at each call and each turn of a loop, or with `None` stop that."""
    if _MONITORING:
        if not _MONITORING.get_tool(_TOOL):
            _MONITORING.use_tool_id(_TOOL, "cogito-edu")
        calls, jumps = _MONITORING.events.PY_START, _MONITORING.events.JUMP
        _MONITORING.register_callback(_TOOL, calls, on_step)
        _MONITORING.register_callback(_TOOL, jumps, on_step)
        _MONITORING.set_events(_TOOL, calls | jumps if on_step else 0)


def _is_in_library(innermost: FrameType | None) -> bool:
    for frame in frames_in_call(innermost):
        if is_library(filename := frame.f_code.co_filename):
            return True
        if is_written_by_student(filename):
            return False
    return False
