"""Tracing a call, to find the lines that explain its answer. Only what happened is reported."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sized
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any

from cogito_edu.running.limits import Limits
from cogito_edu.running.listing import Listing, Statement
from cogito_edu.running.messages import Observation, is_stop
from cogito_edu.running.serialising import deserialise, serialise, shown
from cogito_edu.running.source import line_at
from cogito_edu.running.tracer import RunningLoop, TracedCall, Tracer
from cogito_edu.words import listed, ordinal, quotable

_MAX_STEPS = 4_000  # each copies the variables, and this many fit in the time that a trace has
_MAX_CALLS = 20  # that are searched for a cause; later ones mostly repeat these
_MAX_OBSERVATIONS = 10  # feedback uses only the most telling
_COPY_DEPTH = 3  # lists within lists that are copied at each step, which must be cheap
_MAX_SOURCE = 80  # characters of a call that fit in a sentence
_MANY_TURNS = 10  # fewer do not show that a loop stands still


def observe(
    call: Callable[[], object], limits: Limits, shared: Mapping[str, Sized]
) -> list[Observation]:
    """Make the call, and return what it shows, the most telling first.

    The observations about how it ended carry its `value`, and the `function` that gave that.
    `shared` are the containers that outlive it.
    """
    recorder = _Recorder(shared)
    value, failure = limits.run(partial(recorder.run, call))
    found: list[Observation] = []
    for recording in recorder.recordings[:_MAX_CALLS]:
        found += _changes_while_looping(recording)
        if recording.has_returned or not (failure and recording.steps):
            continue
        if is_stop(failure, "never-ends", "endless-printing"):
            found += _stands_still(recording)
        elif "NoneType" in failure.text:
            found += _sets_none(recording)
    last = recorder.last_returned
    if last and not failure and last.value is value and last.steps and last.listing.statements:
        given = {"value": _text(serialise(value)), "function": last.listing.name}
        found += (each._replace(details=given | {**each.details}) for each in _end(last))
    return [*found[:_MAX_OBSERVATIONS], *recorder.lasting_changes]


@dataclass
class _RecordedStep:
    """One run of a statement, with copies of the variables before and after it."""

    statement: Statement
    loops: dict[Statement, RunningLoop]  # those around it, outermost first
    before: dict[str, Any]
    after: dict[str, Any]


class _Recording(TracedCall):
    def __init__(self, frame: FrameType, listing: Listing) -> None:
        super().__init__(frame, listing)
        self.steps: list[_RecordedStep] = []
        self.has_returned = False
        self.value: object = None
        self._headings: dict[int, list[_RecordedStep]] = defaultdict(list)

    def start(self, statement: Statement, step: int) -> None:
        super().start(statement, step)
        variables = self.note_variables()
        self.steps.append(_RecordedStep(statement, dict(self.loops), variables, variables))
        if statement.is_loop and not statement.holds_its_body:
            self._headings[self.loops[statement].began].append(self.steps[-1])

    def note_variables(self) -> dict[str, Any]:
        variables = {name: serialise(value, _COPY_DEPTH) for name, value in self.own().items()}
        if self.steps:
            self.steps[-1].after = variables
        return variables

    def turns(self, loop: RunningLoop) -> list[_RecordedStep]:
        """Return the step that began each turn so far. A loop on a single line has none."""
        return self._headings[loop.began][: loop.turns]

    def seen(self, kind: str, statement: Statement, **details: str) -> Observation:
        return Observation(kind, line_at(self.listing.filename, statement.line), details)


class _Recorder(Tracer[_Recording]):
    def __init__(self, shared: Mapping[str, Sized]) -> None:
        super().__init__(max_steps=_MAX_STEPS)
        self.recordings: list[_Recording] = []
        self.last_returned: _Recording | None = None  # of the functions that ran, not the scripts
        self.lasting_changes: list[Observation] = []  # only the first
        self._shared, self._state = shared, dict[tuple[str, str], int]()

    def enter(self, frame: FrameType, listing: Listing) -> None:
        self.calls.append(recording := _Recording(frame, listing))
        self.recordings.append(recording)

    def finished_statement(self, following: Statement | None) -> None:
        """Note the first change to something that outlives the call."""
        recording = self.calls[-1]
        if self.lasting_changes or self.calls[0].listing.is_script:
            return
        state = {(name, "is"): id(each) for name, each in recording.outside().items()}
        state |= {(name, "length"): len(each) for name, each in self._shared.items()}
        for (name, aspect), now in state.items():
            if self._state.setdefault((name, aspect), now) != now and recording.steps:
                self.lasting_changes = [
                    recording.seen("keeps-state", recording.statement, name=name)
                ]

    def returned(self, value: object) -> None:
        self.finished_statement(None)
        recording = self.calls[-1]
        recording.note_variables()
        recording.has_returned, recording.value = True, value
        self.last_returned = None if recording.listing.is_script else recording


def _changes_while_looping(recording: _Recording) -> Iterator[Observation]:
    """Find a list that grows or shrinks inside a `for` over it, or over its indices."""
    walked = {each: _lists_walked(each) for each in recording.listing.statements}
    for step in recording.steps:
        for loop, name in ((each, name) for each in step.loops for name in walked[each]):
            before, after = step.before.get(name), step.after.get(name)
            if type(before) is not list or type(after) is not list:
                continue
            if len(before) != len(after) and _assigned(step) != name:
                kind = "removes" if len(after) < len(before) else "adds"
                details = {"name": name, "before": _text(before), "after": _text(after)}
                details["loop"] = str(loop.line)
                yield recording.seen(f"{kind}-while-looping", step.statement, **details)
                return


def _lists_walked(loop: Statement) -> list[str]:
    """Name the lists that a `for` goes forwards through. Backwards, or a copy, does no harm."""
    match loop.node:
        case ast.For(target, ast.Call(ast.Name("range"), [_] | [_, _])):
            items = (each for each in ast.walk(loop.node) if isinstance(each, ast.Subscript))
            place = ast.unparse(target)
            return [ast.unparse(each.value) for each in items if ast.unparse(each.slice) == place]
    return [loop.walks]


def _stands_still(recording: _Recording) -> Iterator[Observation]:
    """Find a `while` that keeps turning while variables of its condition keep their values."""
    for loop, running in recording.loops.items():
        turns = [step.before for step in recording.turns(running)]
        if isinstance(loop.node, ast.While) and len(turns) > _MANY_TURNS:
            names = [name for name in _names_in(loop.node.test) if name in turns[0]]
            still = [n for n in names if all(each.get(n) == turns[0][n] for each in turns)]
            if still and (still == names or all(type(turns[0][n]) is int for n in still)):
                values = listed([f"`{name}` stayed `{_text(turns[0][name])}`" for name in still])
                yield recording.seen("stands-still", loop, values=values)


def _sets_none(recording: _Recording) -> Iterator[Observation]:
    """Find the line that stored a call's `None` in a variable which the failing line uses."""
    *earlier, failing = recording.steps
    used = [n for n in _names_in(failing.statement.node) if failing.before.get(n, 0) is None]
    for step in reversed(earlier):
        if (name := _assigned(step)) in used and step.after.get(name, 0) is None:
            if isinstance(call := getattr(step.statement.last, "value", None), ast.Call):
                yield recording.seen("uses-none", step.statement, name=name, call=_source(call))
            return


def _end(recording: _Recording) -> Iterator[Observation]:
    """Describe how the call came to return its value."""
    last, value = recording.steps[-1], recording.value
    result = last.statement.last
    if value is None and not any(_may_return_none(step.statement) for step in recording.steps):
        yield _runs_off_the_end(recording)
        return
    # A visit to `if done: return` does not show that the `return` ran, but a value does.
    if not isinstance(result, ast.Return) or (value is None and last.statement.holds_its_body):
        return
    loop, running = next(iter(last.loops.items()), (None, None))
    if loop and running and (turns := recording.turns(running)):
        # To give up, or to hand back a find, is right in any turn, if there is a way to go on.
        is_hasty = value is True or _always_returns(getattr(loop.node, "body", []))
        kind = "returns-inside-the-loop" if len(turns) == 1 and is_hasty else "returns-in-a-turn"
        yield recording.seen(kind, last.statement, turn=ordinal(len(turns)), when=_when(turns[-1]))
        return
    yield from _overwritten(recording, result)
    if value is None and isinstance(result.value, ast.Call):
        yield recording.seen("returns-none", last.statement, call=_source(result.value))
    yield recording.seen("returned", last.statement)


def _may_return_none(statement: Statement) -> bool:
    """Could a run of it have been the `return` that gave `None`? A `finally` may follow one."""
    if not isinstance(statement.last, ast.Return):
        return False
    value = statement.last.value
    is_constant = isinstance(value, ast.Constant) and value.value is not None
    return not (is_constant or isinstance(value, ast.Compare | ast.List | ast.ListComp | ast.BinOp))


def _runs_off_the_end(recording: _Recording) -> Observation:
    """Describe a call that met no `return`. No line did that, so the heading is blamed."""
    statements = recording.listing.statements
    returns = [each.line for each in statements if each.kind is ast.Return]
    loops = [each for each in statements if each.is_loop]
    if not returns:
        kind = "no-return"
    elif all(any(line in loop.body for loop in loops) for line in returns):
        kind = "no-return-after-the-loop"
    else:
        kind = "passes-the-return"
    return recording.seen(kind, recording.listing.heading)


def _overwritten(recording: _Recording, result: ast.Return) -> Iterator[Observation]:
    """Find a flag of the answer that one turn of a loop sets, and the next sets back."""
    choices = (each.node for each in recording.listing.statements if isinstance(each.node, ast.If))
    around = (each.test for each in choices if result in ast.walk(each))
    answer, final = _names_in(result, *around), recording.steps[-1].after
    for step in recording.steps:
        name, loops = _assigned(step), [r for loop, r in step.loops.items() if loop.kind is ast.For]
        if name not in answer or name in _names_in(getattr(step.statement.last, "value", None)):
            continue
        old, new = step.before.get(name), step.after.get(name)
        turns = recording.turns(loops[-1]) if loops else []
        if {repr(old), repr(new)} == {"True", "False"} and new is final.get(name) and turns[1:]:
            first, second = (turn.after.get(name) for turn in turns[-2:])
            if second is old is not first:
                details = {"name": name, "before": str(old), "after": str(new)}
                yield recording.seen(
                    "overwritten", step.statement, when=_when(turns[-2]), **details
                )
                return


def _assigned(step: _RecordedStep) -> str:
    last = step.statement.last
    return ast.unparse(last.targets[0]) if isinstance(last, ast.Assign) else ""


def _always_returns(block: list[ast.stmt]) -> bool:
    choices = ((line.body, line.orelse) for line in block if isinstance(line, ast.If))
    in_every_branch = any(all(map(_always_returns, branches)) for branches in choices)
    return in_every_branch or any(isinstance(line, ast.Return) for line in block)


def _when(turn: _RecordedStep) -> str:
    names = (name for name in turn.statement.targets if name in turn.after)
    values = [f"`{name}` was `{_text(turn.after[name])}`" for name in names]
    return f", when {listed(values)}" if values else ""


def _names_in(*nodes: ast.AST | None) -> list[str]:
    inside = (each for node in nodes if node for each in ast.walk(node))
    return list(dict.fromkeys(each.id for each in inside if isinstance(each, ast.Name)))


def _text(data: Any) -> str:
    return shown(deserialise(data))


def _source(node: ast.AST) -> str:
    return quotable(ast.unparse(node), _MAX_SOURCE)
