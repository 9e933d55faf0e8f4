"""Stopping a student's code for good, even if it catches every exception."""

import sys
import weakref
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, NoReturn, TypeVar

from cogito_edu.running.frames import is_students, outwards

Value = TypeVar("Value")


class Stopped(BaseException):
    """Ends a `stoppable` call, for the reason that `code` names.

    A bare `except:` would swallow it, so each later line of the student's raises it again.
    """

    def __init__(self, code: str = "never-ends") -> None:
        super().__init__(code)
        self.code = code
        self._reraise_on_next_line(sys._getframe())

    def raise_from_trace(self, frame: FrameType) -> NoReturn:
        """Raise this from a trace function, and go on tracing.

        The error makes Python stop tracing and drop `f_trace`, whose finalizer starts it again.
        """
        frame.f_trace = lambda *_: None
        weakref.finalize(frame.f_trace, self._reraise_on_next_line, frame)
        raise self

    def _reraise_on_next_line(self, innermost: FrameType) -> None:
        for frame in frames_in_call(innermost):
            sys.settrace(lambda *_: None)
            frame.f_trace = self._again if is_students(frame.f_code.co_filename) else None

    def _again(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            self.raise_from_trace(frame)
        return self._again


def stoppable(function: Callable[[], Value], trace: Callable[..., Any] | None = None) -> Value:
    """Call `function`, under `trace` if that is given. Then restore the earlier trace function."""
    [(value, error)] = _outcome(function, trace)
    if error is not None:
        raise error
    return value


def within_steps(
    function: Callable[[], Value], most: int, uncounted: tuple[str, ...] = ()
) -> Value:
    """Call `function`, and stop it after `most` steps, which is the same on every machine.

    Modules whose names begin with an `uncounted` one run freely.
    """
    steps = 0

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps
        if event == "call" and frame.f_globals.get("__name__", "").startswith(uncounted):
            return None
        # `while True: pass` on one line never starts a new line.
        frame.f_trace_opcodes = is_students(frame.f_code.co_filename)
        steps += 1
        if steps > most:
            Stopped().raise_from_trace(frame)
        return count

    return stoppable(function, count)


def frames_in_call(innermost: FrameType | None) -> list[FrameType]:
    """Return the stack from `innermost` out to the `stoppable` call, or nothing outside one."""
    frames: list[FrameType] = []
    for frame in outwards(innermost):
        if frame.f_code is OUTERMOST:
            return frames
        frames.append(frame)
    return []


def _outcome(
    function: Callable[[], Value], trace: Callable[..., Any] | None
) -> Iterator[tuple[Value, BaseException | None]]:
    """Yield the function's value and its error.

    Raising from a trace function inside an `except` block can leave Python handling that exception
    for ever. A generator has its own record of that, which goes when the generator does.
    """
    earlier = sys.gettrace()
    outcome: Any
    try:
        if trace:
            sys.settrace(trace)
        outcome = function(), None
    except BaseException as error:
        outcome = None, error
    if sys.gettrace() is not earlier:
        sys.settrace(earlier)
    yield outcome


OUTERMOST = _outcome.__code__  # the frames beyond this one are not part of the call
