"""Stopping a loop that does not end, in a kernel that nothing outside can interrupt.

`LoopGuard.check` is called a few times a second, and notes the loops that the student's code is
in. `sys.monitoring` reports each line only once, which is enough to learn that a loop was left,
so no loop pays for a trace function.
"""

import linecache
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NoReturn

from cogito_edu.authoring.site.loops import SLOW, Loop, loops_in
from cogito_edu.running.frames import outwards

TIME_LIMIT = 10.0  # seconds; longer than any lesson's loop takes
SHORT_TIME_LIMIT = 3.0  # for a cell that has printed all that it may

_MEASURES_KEPT = 20  # about five seconds of them, so that a loop is judged by its recent trend
_TOOL = 5  # of `sys.monitoring`; the optimiser's number, which nothing here uses
_STUDENTS_FILES = ("<ipython-input-", "/drive/")
_loops_in = lru_cache(maxsize=64)(loops_in)


class CellStopped(KeyboardInterrupt):
    """Stops a cell. IPython shows its message and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


@dataclass
class _RunningLoop:
    """A loop that a frame is in, with the time when it was first seen there."""

    frame: FrameType
    loop: Loop
    since: float
    measures: list[list[float]] = field(default_factory=list)
    stop: CellStopped | None = None


class LoopGuard:
    def __init__(self) -> None:
        self._running: list[_RunningLoop] = []
        self._monitoring: Any = vars(sys)["monitoring"]
        self._monitoring.use_tool_id(_TOOL, "cogito-edu site")
        self._monitoring.register_callback(_TOOL, self._monitoring.events.LINE, self._on_line)

    def reset(self) -> None:
        """Start every loop's clock again."""
        self._running = []

    def check(self, innermost: FrameType | None, time_limit: float) -> bool:
        """Return whether a loop may be endless. Stop one that has run past `time_limit`."""
        now, may_be_endless = time.monotonic(), False
        self._running = [
            self._tracked(frame, loop, now) for frame, loop in _loops_around(innermost)
        ]
        for running in self._running:
            names = {**running.frame.f_globals, **running.frame.f_locals}
            running.measures.append(running.loop.measure(names))
            del running.measures[:-_MEASURES_KEPT]
            if running.loop.will_end(running.measures, names):
                continue
            may_be_endless = True
            if (seconds := now - running.since) >= time_limit:
                self._stop(CellStopped(_stop_message(running, seconds)))
        return may_be_endless

    def interrupt(self, innermost: FrameType | None) -> NoReturn:
        """Stop the student's code, because they pressed the button."""
        frame = next(_students_frames(innermost))
        self._stop(CellStopped(f"Stopped at {_location(frame, frame.f_lineno)}, as you asked."))

    def _stop(self, error: CellStopped) -> NoReturn:
        for running in self._running:
            running.stop = error
        self._monitoring.restart_events()
        raise error

    def _tracked(self, frame: FrameType, loop: Loop, now: float) -> _RunningLoop:
        for running in self._running:
            if running.frame is frame and running.loop == loop:
                return running
        self._monitoring.set_local_events(_TOOL, frame.f_code, self._monitoring.events.LINE)
        self._monitoring.restart_events()
        return _RunningLoop(frame, loop, now)

    def _on_line(self, _: CodeType, line: int) -> object:
        frame = sys._getframe(1)
        self._running = [s for s in self._running if s.frame is not frame or line in s.loop.lines]
        for running in self._running:
            if running.frame is frame and running.stop:  # which a bare `except:` has swallowed
                raise running.stop
        return self._monitoring.DISABLE


def is_in_students_code(frame: FrameType | None) -> bool:
    return any(_students_frames(frame))


def _students_frames(frame: FrameType | None) -> Iterator[FrameType]:
    return (each for each in outwards(frame) if each.f_code.co_filename.startswith(_STUDENTS_FILES))


def _loops_around(innermost: FrameType | None) -> Iterator[tuple[FrameType, Loop]]:
    """Yield the student's loops that are running, innermost first."""
    for frame in _students_frames(innermost):
        code = frame.f_code
        for loop in reversed(_loops_in("".join(linecache.getlines(code.co_filename)))):
            is_outside = code.co_name != "<module>" and loop.lines[0] <= code.co_firstlineno
            if frame.f_lineno in loop.lines and not is_outside:
                yield frame, loop


def _location(frame: FrameType, line: int) -> str:
    file = frame.f_code.co_filename
    cell = re.match(r"<ipython-input-(\d+)", file)
    return f"line {line} of " + (f"cell [{cell[1]}]" if cell else file.rpartition("/")[2])


def _stop_message(running: _RunningLoop, seconds: float) -> str:
    return (
        f"Stopped: the loop on {_location(running.frame, running.loop.lines[0])} had not ended "
        f"after {seconds:.0f} seconds.\n\n    {running.loop.header}\n\n"
        "Your variables are kept: print them to see why it went on.\n"
        f"If it only needs more time, write  {SLOW}  at the end of that line."
    )
