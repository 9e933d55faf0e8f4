"""Following a student's code statement by statement, and stopping it if it will not stop itself.

`watch` and the marker's feedback both subclass `Tracer`, so they see the same steps.
"""

import dis
import inspect
import time
from collections.abc import Callable
from traceback import walk_tb
from types import CodeType, FrameType, ModuleType
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from cogito_edu.running.frames import is_students
from cogito_edu.running.listing import Listing, Statement
from cogito_edu.running.stopping import Stopped, stoppable

MAX_STEPS = 50_000  # far more than anyone steps through, and few enough to trace in seconds
MAX_HIDDEN_LINES = 1_000_000  # which are not recorded, and so cost far less
MAX_SECONDS = 10  # for code whose few steps are each slow
MAX_DEPTH = 400  # which leaves the tracer room below Python's own limit on recursion
MAX_ITEMS = 1_000_000  # in one variable, which is well short of filling the memory

_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class RunningLoop(NamedTuple):
    began: int  # at which step of the whole run
    turns: int
    walked: object  # the list that a `for` started on, whatever its name has come to mean
    length: int  # and how long it was then

    @property
    def growth(self) -> int:
        return _size(self.walked) - self.length if isinstance(self.walked, list) else 0


class TracedCall:
    """One call of one function, or the run of a script, and where it has got to."""

    def __init__(self, frame: FrameType, listing: Listing) -> None:
        self.frame, self.listing = frame, listing
        self.statement = listing.heading  # the one that is running
        self.loops: dict[Statement, RunningLoop] = {}  # those it is inside, outermost first

    def start(self, statement: Statement, step: int) -> None:
        self.statement = statement
        for loop in [loop for loop in self.loops if loop != statement]:
            if statement.line not in loop.body:
                del self.loops[loop]
        if running := self.loops.get(statement):
            self.loops[statement] = running._replace(turns=running.turns + 1)
        elif statement.is_loop:
            walked = (self.outside() | self.own()).get(statement.walks)
            self.loops[statement] = RunningLoop(step, 1, walked, _size(walked))

    def own(self) -> dict[str, object]:
        """Return the call's own variables, leaving out a script's functions and imports."""
        hidden, is_script = self.listing.comprehension_names, self.listing.is_script
        return {
            name: value
            for name, value in self.frame.f_locals.items()
            if name not in hidden and (not is_script or (name[:2] != "__" and _is_data(value)))
        }

    def outside(self) -> dict[str, object]:
        """Return the global variables that the call uses, leaving out functions and modules."""
        names = self.frame.f_globals
        used = (name for name in self.listing.global_names if name in names)
        return {name: names[name] for name in used if _is_data(names[name])}


Traced = TypeVar("Traced", bound=TracedCall)


class Tracer(Generic[Traced]):
    """Follows the student's functions, and `watched` even if it is a library's.

    A subclass is told what happens through the methods from `enter` to `stopped`.
    """

    def __init__(self, watched: CodeType | None = None, max_steps: int | None = None) -> None:
        self.calls: list[Traced] = []  # those that are running, outermost first
        self._watched, self._max_steps = watched, max_steps or MAX_STEPS
        self._too_long = f"was still running after more than {self._max_steps:,} steps"
        self._listings: dict[CodeType, Listing] = {}
        self._steps = self._hidden_lines = 0
        self._deadline = time.monotonic() + MAX_SECONDS

    def run(self, function: Callable[[], object]) -> object:
        """Call `function` and follow it. Past a limit, this raises `Stopped`."""
        return stoppable(function, self._on_call)

    def enter(self, frame: FrameType, listing: Listing) -> None:
        """Add a call to `calls`."""
        raise NotImplementedError

    def first_met(self, frame: FrameType) -> None:
        """This code is about to run for the first time, whether or not it has steps."""

    def finished_statement(self, following: Statement | None) -> None:
        """The innermost call is about to go on to `following`."""

    def returned(self, value: object) -> None:
        """The innermost call is returning."""

    def raised(self, error: BaseException) -> None:
        """The innermost call's statement raised this, or a call that it made did."""

    def stopped(self, why: str, steps: int) -> None:
        """A limit was reached. `steps` is 0 if no loop is to blame."""

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code is not self._watched and not is_students(code.co_filename):
            if self.calls:
                self._keep_time(frame)
            return None
        if code not in self._listings:
            self._listings[code] = Listing(code)
            self.first_met(frame)
        listing = self._listings[code]
        frame.f_trace_opcodes = bool(listing.spins)
        if not self._has_steps(code):
            return self._on_hidden_event
        if len(self.calls) == MAX_DEPTH:
            self._stop(frame, f"was {MAX_DEPTH} calls deep and still going deeper", False)
        self.enter(frame, listing)
        return self._on_event

    def _has_steps(self, code: CodeType) -> bool:
        """Is the code stepped through? Generators, lambdas, class bodies and imports are not."""
        if code.co_flags & _RESUMABLE:
            return False
        is_script = code.co_name == "<module>" and code.co_filename != "<string>"
        if code is self._watched or (is_script and not self.calls):
            return True
        # A callee that alone has no source was written by Python, as a dataclass's methods are.
        generated = self.calls and self.calls[0].listing.text and not self._listings[code].text
        is_function = bool(code.co_flags & inspect.CO_OPTIMIZED)
        return is_function and not (generated or code.co_name.startswith("<"))

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        call = self.calls[-1]
        if event == "line" or (event == "opcode" and frame.f_lasti in call.listing.spins):
            statement = call.listing.statement(frame.f_lineno)
            if statement == call.statement and not (statement.is_loop and statement.holds_its_body):
                self._on_hidden_event(frame, event, argument)
            else:
                self._step(call, statement)
        elif event == "exception":
            # A `for` hears of a generator's end as a StopIteration.
            if not (argument[0] is StopIteration and "FOR" in _operation(frame).split("_")):
                self.raised(argument[1])
        elif event == "return":
            # Python also reports a function that an error is leaving as a return.
            if _operation(frame).startswith("RETURN_"):
                self.returned(argument)
            self.calls.pop()
        return self._on_event

    def _on_hidden_event(self, frame: FrameType, event: str, argument: object) -> Any:
        """Count a line that is no step of its own towards the limits."""
        if event in ("line", "opcode"):
            self._hidden_lines += 1
            if self._hidden_lines > MAX_HIDDEN_LINES:
                self._stop(frame, self._too_long)
            self._keep_time(frame)
        return self._on_hidden_event

    def _step(self, call: Traced, statement: Statement) -> None:
        self.finished_statement(statement)
        call.start(statement, self._steps)
        self._steps += 1
        if self._steps > self._max_steps:
            self._stop(call.frame, self._too_long)
        # Something that doubles would fill the memory long before the steps ran out.
        for name, value in {**call.outside(), **call.frame.f_locals}.items():
            if _size(value) > MAX_ITEMS:
                self._stop(call.frame, f"had let {name} grow too large")
        self._keep_time(call.frame)

    def _keep_time(self, frame: FrameType) -> None:
        if time.monotonic() > self._deadline:
            self._stop(frame, f"was still running after {MAX_SECONDS} seconds")

    def _stop(self, frame: FrameType, why: str, blames_a_loop: bool = True) -> NoReturn:
        self.stopped(why, self._steps if blames_a_loop else 0)
        Stopped().raise_from_trace(frame)


def is_fault_of_tracing(error: BaseException) -> bool:
    """Did the tracer raise this? It surfaces in the student's code, but is not their error."""
    passed = (frame.f_code for frame, _ in walk_tb(error.__traceback__))
    tracing = Tracer._on_call.__code__, Tracer._on_event.__code__
    is_theirs = isinstance(error, RecursionError | MemoryError)
    return not is_theirs and any(code in tracing for code in passed)


def _operation(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]


def _is_data(value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (list, tuple, str, dict, set) else 0
