"""All that the judge asks of the student's side, and all that it is told.

Each request names its reply in its docstring. Students' values travel as `serialise` makes them.
A location is a line of theirs, "cell:line", or a chain of calls, "cell:line cell:line".
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cogito_edu.running.prompts import Topic
from cogito_edu.words import quotable

STOPPED = "Stopped"  # the kind of `Failure` of code that had to be ended
REFUSED = "Refused"  # and of a stand-in that was given what it cannot take
NOT_RECORDED = "not-recorded"  # why a stand-in stops at a call that it has no answer for
# In place of a location, in the output of a case that has lines to type.
PROMPT, TYPED = "prompt", "typed"
END_OF_STEP = "step"  # likewise, with no text


class Cell(NamedTuple):
    """Some of a student's work. A notebook's cells count from 1, and a script is cell 0."""

    number: int
    source: str
    kind: str = "code"  # or "module", a file that may be imported; "markdown" and "raw" never run
    name: str = ""  # how to find it, if not by its first line


class Line(NamedTuple):
    """A line of the student's code, counted from 1 within its cell."""

    cell: int
    number: int
    text: str
    place: str = ""  # how to find the cell

    def __str__(self) -> str:
        return f"{self.place}, line {self.number}".removeprefix(", ")

    @property
    def quoted(self) -> str:
        return f"`{quotable(self.text)}` ({self})"


class Failure(NamedTuple):
    """An exception. For code that had to be ended, the text is the code of the reason."""

    kind: str
    text: str
    line: Line | None = None
    loop: Line | None = None  # the only `while` that a stop found it in
    statement: str = ""  # the location of the top-level statement
    halted: str = ""  # if it took the process down, the code of how; the text is then in words
    callers: Sequence[Line] = ()  # the student's lines that led to `line`, outermost first
    declared: str = ""  # the name of the exercise's `raises` that it is an instance of

    @property
    def cell(self) -> str:
        return self.statement.partition(":")[0]

    @property
    def said(self) -> str:
        """The error as the last line of a traceback gives it, ready to be quoted."""
        return quotable(f"{self.kind}: {self.text}".removesuffix(": "))

    @property
    def is_costly(self) -> bool:
        """Does this failure take too long to let it happen on every case?"""
        return self.kind in {STOPPED, "MemoryError", "RecursionError"}


def is_stop(failure: Failure | None, *reasons: str) -> bool:
    return failure is not None and failure.kind == STOPPED and failure.text in reasons


class Forbidden(NamedTuple):
    """Functions that would do the student's work, each as "module:name"."""

    names: Sequence[str]
    is_only_noted: bool = False


class StandIn(NamedTuple):
    """Right code to use in place of a wrong part, with the same side effects as the student's."""

    source: str  # its last definition takes the part's place
    works_in_place: bool = False
    prints: bool = False


class RunSettings(NamedTuple):
    """The limits and settings under which a student's code runs."""

    seconds: float = 1.0  # of CPU for each call, statement or cell
    budget: float = 1.0  # for a whole request, after which nothing more is begun
    max_output: int = 500_000  # characters
    forbidden: Forbidden | None = None
    topic: Topic = Topic()
    reply_style: int = 0
    ignore_seeds: bool = False  # also those that are written in the code
    is_deterministic: bool = False  # then all seeds count, and the date is today's
    stand_ins: Mapping[str, StandIn] = {}


class TopStatement(NamedTuple):
    """A top-level statement."""

    location: str
    line: Line
    defines: list[str]
    kind: str = ""  # "definition"; "stub", as in a handout; or "heading", a `def` with no `pass`
    failure: Failure | None = None  # that kept it from compiling


class Outline(NamedTuple):
    """What a student's work holds, as seen without running it."""

    statements: list[TopStatement]
    imports: list[str]
    entries: list[str]  # functions that need no arguments, likeliest to be the program first
    named_at_the_top: list[str]  # the names that code outside its functions and classes uses


class Read(NamedTuple):
    """Take these cells as the work, and run nothing. The reply is an `Outline`."""

    cells: Sequence[Cell]


class Loaded(NamedTuple):
    failures: list[Failure]
    printed: list[tuple[str, str]]
    put_back: list[tuple[str, Line]]  # definitions, and the later line that had taken each name
    prompted: Sequence[str] = ()  # the statements that failed after a made-up reply


class Load(NamedTuple):
    """Run these statements; a crash costs only its own. The reply is `Loaded`."""

    locations: Sequence[str]
    seed: int
    run_settings: RunSettings


class Found(NamedTuple):
    is_defined: bool
    value: Any = None
    is_callable: bool = False
    is_empty: bool = False  # a function with nothing in it, or `[]`
    reaches: Sequence[str] = ()  # the names that its code relies on, also through other functions
    hidden_builtins: Sequence[str] = ()  # of those, the ones that a variable has taken
    line: Line | None = None


class Look(NamedTuple):
    """What does a name hold? The reply is `Found`."""

    name: str


class ListNames(NamedTuple):
    """List the variables. The reply has "function" for a function of their own, and else ""."""


class InnerCall(NamedTuple):
    """A call that the student's code made to one of the observed functions."""

    name: str
    given: list[Any]
    value: Any  # only of a call without arguments
    inside: str  # the observed function that made the call, if any


class Outcome(NamedTuple):
    """How a call, or one step of a case, ended."""

    value: Any = None
    failure: Failure | None = None


class Record(NamedTuple):
    """All that happened when one case was run."""

    value: Any = None
    failure: Failure | None = None
    printed: Sequence[tuple[str, str]] = ()  # pairs of location and text
    asked: bool = False  # for input
    after: Any = None  # the arguments afterwards, if it changed them
    files: Any = None  # the text or bytes of each file that it changed; `None` if it deleted one
    steps: Sequence[Outcome] = ()
    inner: Sequence[InnerCall] = ()

    @property
    def was_ended(self) -> bool:
        """Did the case fail in a way that takes too long to try the next one?"""
        return bool(self.failure and self.failure.is_costly)


class Target(NamedTuple):
    """What the cases are run on."""

    name: str
    kind: str = "function"  # or "class", "script" or "variable"
    raises: Sequence[str] = ()  # the names of the errors that are among its answers
    files: Any = None  # if each case gets a folder of its own, what always lies in it
    imports: Mapping[str, str] = {}  # for a name that steps may use, its "module:attribute"
    is_tests: bool = False  # it is a script of tests


class ListConstructs(NamedTuple):
    """What is the answer written with? The reply gives a `Line` for each construct."""

    target: Target
    without: Sequence[str]  # other parts, which it may call however they are written


class RunCases(NamedTuple):
    """Run each case, as `Case.data` gives it. The reply is a list of `Record`."""

    target: Target
    cases: Sequence[Any]
    seed: int  # of the first case; the later ones count on from it
    run_settings: RunSettings
    keep: int = 400  # characters of each case's output
    observe: Sequence[str] = ()  # functions whose calls are noted


class RunBatches(NamedTuple):
    """Call a function on packed batches of arguments. The reply has an entry for each batch."""

    name: str
    batches: Sequence[str]
    reply: str  # "values", "digest" or "sorted digest"
    seed: int
    run_settings: RunSettings


class Observation(NamedTuple):
    """Something that a trace saw happen at a line, which may explain a wrong answer."""

    kind: str
    line: Line
    details: Mapping[str, str]


class Trace(NamedTuple):
    """Follow one case line by line. The reply is a list of `Observation`."""

    target: Target
    case: Any
    seed: int
    run_settings: RunSettings


class RunOptions(NamedTuple):
    """How a whole program is to be run. By default, just as it was written."""

    run_settings: RunSettings
    watch: bool = False  # also note what its variables hold
    watch_only: Sequence[str] = ()  # the places to look from, if not all
    max_turns: int = 0  # of a watched loop, after which the run is stopped
    skip: Sequence[str] = ()  # the locations of top-level statements to leave out
    replace: Any = ()  # for each run, a list of numbers and the one to put in its place
    then_call: str = ""  # one of the outline's `entries`


class Loop(NamedTuple):
    """The first time that a watched loop ran."""

    location: str
    within: list[str]  # the locations of the loops that were running around it
    first_snapshots: list[tuple[str, list[int]]]  # as its first turn began
    has_ended: bool  # by itself, and not by an error


class ProgramRun(NamedTuple):
    """All that happened in one run of a whole program."""

    printed: list[tuple[str, str]]
    snapshots: list[tuple[str, list[int]]]
    loops: list[Loop]
    stored_none: Line | None  # the latest line to keep the `None` that a call returned
    failures: list[Failure]
    asked: bool
    forbidden_calls: list[str]
    slow: list[str]  # the locations of top-level statements
    seconds: float


class RunProgram(NamedTuple):
    """Run it all for each seed; a crash costs its cell. The reply is a list of `ProgramRun`."""

    seeds: Sequence[int]
    options: RunOptions


Request = (
    Read | Load | Look | ListNames | ListConstructs | RunCases | RunBatches | Trace | RunProgram
)
