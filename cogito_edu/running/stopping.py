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
        """Raising here makes Python stop tracing and drop `f_trace`, which starts it again."""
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


def stoppable(function: Callable[[], Value]) -> Value:
    """Call `function`, then put back the trace function that was set before."""
    [(value, error)] = _outcome(function)
    if error is not None:
        raise error
    return value


def frames_in_call(innermost: FrameType | None) -> list[FrameType]:
    """The stack from `innermost` out to the `stoppable` call, or nothing if there is none."""
    frames: list[FrameType] = []
    for frame in outwards(innermost):
        if frame.f_code is OUTERMOST:
            return frames
        frames.append(frame)
    return []


def _outcome(function: Callable[[], Value]) -> Iterator[tuple[Value, BaseException | None]]:
    """Raising from a trace function inside an `except` block can leave Python handling that
    exception for ever. A generator has its own record of that, which goes when it does.
    """
    earlier = sys.gettrace()
    outcome: Any
    try:
        outcome = function(), None
    except BaseException as error:
        outcome = None, error
    if sys.gettrace() is not earlier:
        sys.settrace(earlier)
    yield outcome


OUTERMOST = _outcome.__code__  # the frames beyond this one are not part of the call
