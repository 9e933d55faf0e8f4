"""Following a learner's code as it runs, and stopping it if it will not stop itself."""

from __future__ import annotations

import dis
import inspect
import sys
import time
from collections.abc import Callable
from traceback import walk_tb
from types import CodeType, FrameType
from typing import Any, NoReturn

from cogito_edu.explain.watching.call import WatchedCall
from cogito_edu.explain.watching.listing import Listing, Statement
from cogito_edu.explain.watching.story import Story
from cogito_edu.running.frames import is_students
from cogito_edu.running.stopping import Stopped, stoppable

MOST_STEPS = 50_000
MOST_HIDDEN_LINES = 1_000_000
MOST_SECONDS = 10
MOST_CALLS = 400
MOST_ITEMS = 1_000_000

_TOO_LONG = f"was still running after more than {MOST_STEPS:,} steps"
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Tracer:
    """Tells `story` what the learner's functions do, and `watched` even if it is a library's."""

    def __init__(self, story: Story, watched: CodeType | None) -> None:
        self._story, self._calls, self._watched = story, story.calls, watched
        self._listings: dict[CodeType, Listing] = {}
        self._steps = self._hidden_lines = 0
        self._deadline = time.monotonic() + MOST_SECONDS

    def run(self, function: Callable[[], object]) -> object:
        def traced() -> object:
            sys.settrace(self._on_call)
            return function()

        return stoppable(traced)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code is not self._watched and not is_students(code.co_filename):
            if self._calls:
                self._keep_time(frame)
            return None
        if code not in self._listings:
            self._listings[code] = Listing(code)
            self._story.console.serve(frame.f_globals)
        listing = self._listings[code]
        frame.f_trace_opcodes = bool(listing.spins)
        if not self._has_steps(code):
            return self._on_hidden_event
        if len(self._calls) == MOST_CALLS:
            self._stop(
                frame, f"was {MOST_CALLS} calls deep and still going deeper", blame_loop=False
            )
        self._story.enter(frame, listing)
        return self._on_event

    def _has_steps(self, code: CodeType) -> bool:
        """Generators, comprehensions and lambdas count as part of the line that uses them."""
        if code.co_flags & _RESUMABLE:
            return False
        if code is self._watched:
            return True
        # A callee that alone has no source was written by Python, as a dataclass's methods are.
        generated = self._calls and self._calls[0].listing.text and not self._listings[code].text
        return not (generated or code.co_name.startswith("<"))

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        call = self._calls[-1]
        if event == "line" or (event == "opcode" and frame.f_lasti in call.listing.spins):
            statement = call.listing.statement(frame.f_lineno)
            if statement == call.statement and not (statement.is_loop and statement.holds_its_body):
                self._on_hidden_event(frame, event, argument)
            else:
                self._step(call, statement)
        elif event == "exception":
            # A `for` hears of a generator's end as a StopIteration.
            if not (argument[0] is StopIteration and "FOR" in _operation(frame).split("_")):
                self._story.raised(argument[1])
        elif event == "return":
            # Python also reports a function that an error is leaving as a return.
            if _operation(frame).startswith("RETURN_"):
                self._story.returned(argument)
            else:
                self._calls.pop()
        return self._on_event

    def _on_hidden_event(self, frame: FrameType, event: str, argument: object) -> Any:
        """A line that is no step of its own still counts towards the limits."""
        if event in ("line", "opcode"):
            self._hidden_lines += 1
            if self._hidden_lines > MOST_HIDDEN_LINES:
                self._stop(frame, _TOO_LONG)
            self._keep_time(frame)
        return self._on_hidden_event

    def _step(self, call: WatchedCall, statement: Statement) -> None:
        self._story.finished_statement(statement)
        call.start(statement, self._steps)
        self._steps += 1
        if self._steps > MOST_STEPS:
            self._stop(call.frame, _TOO_LONG)
        # Something that doubles would fill the memory long before the steps ran out.
        for name, value in {**call.outside(), **call.frame.f_locals}.items():
            if _size(value) > MOST_ITEMS:
                self._stop(call.frame, f"had let {name} grow too large")
        self._keep_time(call.frame)

    def _keep_time(self, frame: FrameType) -> None:
        if time.monotonic() > self._deadline:
            self._stop(frame, f"was still running after {MOST_SECONDS} seconds")

    def _stop(self, frame: FrameType, why: str, blame_loop: bool = True) -> NoReturn:
        if not self._story.stop:
            self._story.stopped(why, self._steps if blame_loop else 0)
        Stopped().raise_from_trace(frame)


def is_fault_of_tracing(error: BaseException) -> bool:
    """Such an error surfaces in the learner's code, but must not be shown as theirs."""
    passed = (frame.f_code for frame, _ in walk_tb(error.__traceback__))
    tracing = Tracer._on_call.__code__, Tracer._on_event.__code__
    return any(code in tracing for code in passed) and not isinstance(
        error, RecursionError | MemoryError
    )


def _operation(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (list, tuple, str, dict, set) else 0
