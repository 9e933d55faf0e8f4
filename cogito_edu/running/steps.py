"""Stopping code by counting its steps, so that it ends the same way on every machine."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.stopping import Stopped, Value, stoppable


def within_steps(
    function: Callable[[], Value], most: int, uncounted: tuple[str, ...] = ()
) -> Value:
    """Call it, or raise `Stopped`. Modules whose names begin with an `uncounted` one run freely."""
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

    def traced() -> Value:
        sys.settrace(count)
        return function()

    return stoppable(traced)
