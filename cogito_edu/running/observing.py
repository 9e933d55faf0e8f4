"""What a recorded call shows about the student's lines. Each observation was seen to happen."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from cogito_edu.running.calling import Function
from cogito_edu.running.limits import Limits
from cogito_edu.running.messages import Observation, Trace, is_stop
from cogito_edu.running.plain import restored, shown
from cogito_edu.running.recording import Loop, Recording, covers, names_in, record
from cogito_edu.running.source import line_at
from cogito_edu.words import listed, ordinal

_MANY_TURNS = 100
_MAX_RECORDINGS = 20


def observe(function: Function, limits: Limits, request: Trace) -> list[Observation]:
    """The most telling first."""
    recordings: list[Recording] = []
    limits.reseed(request.seed)
    call = partial(function, *restored(request.arguments))
    _, failure = limits.run(partial(record, call, recordings))
    found: list[Observation] = []
    for recording in recordings[:_MAX_RECORDINGS]:
        found += _changes_while_looping(recording)
        if is_stop(failure, "never-ends", "endless-printing"):
            found += _stands_still(recording)
        elif failure and failure.line and "NoneType" in failure.text and recording.has_failed:
            found += _sets_none(recording)
    if recordings and not failure and recordings[0].has_returned:
        found += _ending(recordings[0])
    return found[:10]


def _changes_while_looping(recording: Recording) -> Iterator[Observation]:
    """A list grows or shrinks inside a `for` over it, or over its places."""
    for loop in (each for each in recording.statements if isinstance(each, ast.For)):
        for name in _lists_walked(loop):
            for visit, following in pairwise(recording.visits):
                before, after = visit.variables.get(name), following.variables.get(name)
                lines = recording.on_line(visit.line)
                if loop not in lines[:-1] or isinstance(lines[-1], ast.Assign):
                    continue
                if type(before) is type(after) is list and len(before) != len(after):
                    kind = "removes" if len(after) < len(before) else "adds"
                    details = {"before": _text(before), "after": _text(after), "name": name}
                    details["loop"] = str(loop.lineno)
                    yield _seen(recording, f"{kind}-while-looping", visit.line, **details)
                    return


def _lists_walked(loop: ast.For) -> list[str]:
    """Going backwards, or through a copy, does no harm."""
    match loop.iter:
        case ast.Name(name) | ast.Call(ast.Name("enumerate"), [ast.Name(name)]):
            return [name]
        case ast.Call(ast.Name("range"), [_] | [_, _]):
            items = (each for each in ast.walk(loop) if isinstance(each, ast.Subscript))
            place = ast.unparse(loop.target)
            return [ast.unparse(each.value) for each in items if ast.unparse(each.slice) == place]
    return []


def _stands_still(recording: Recording) -> Iterator[Observation]:
    """A `while` goes round and round, and variables of its condition keep their values."""
    for loop in (each for each in recording.statements if isinstance(each, ast.While)):
        turns = [recording.visits[place].variables for place in recording.turns(loop)]
        if len(turns) >= _MANY_TURNS or (len(turns) > 10 and not recording.visits[-1].line):
            names = [name for name in names_in(loop.test) if name in turns[0]]
            still = [n for n in names if all(each.get(n) == turns[0][n] for each in turns)]
            if still and (still == names or all(type(turns[0][n]) is int for n in still)):
                values = listed([f"`{name}` stayed `{_text(turns[0][name])}`" for name in still])
                details = {"turns": f"{len(turns):,}", "values": values}
                yield _seen(recording, "stands-still", loop.lineno, **details)


def _sets_none(recording: Recording) -> Iterator[Observation]:
    """A variable of the failing line holds the `None` that a call gave back."""
    *_, last, _ = recording.visits
    used = [name for each in recording.on_line(last.line)[-1:] for name in names_in(each)]
    for visit, following in reversed(list(pairwise(recording.visits[:-1]))):
        for line in recording.on_line(visit.line)[-1:]:
            if isinstance(line, ast.Assign) and isinstance(line.value, ast.Call):
                name = ast.unparse(line.targets[0])
                values = (each.variables.get(name, 0) for each in (following, last))
                if name in used and all(value is None for value in values):
                    details = {"name": name, "call": _source(line.value)}
                    yield _seen(recording, "uses-none", visit.line, **details)
                    return


def _ending(recording: Recording) -> Iterator[Observation]:
    last = recording.visits[-2].line
    around = recording.on_line(last)
    returns = [each for each in around if isinstance(each, ast.Return)]
    one_liners = [each for each in around if isinstance(each, ast.If) and each.lineno == last]
    if returns and one_liners and recording.value is None:
        if not any(recording.outcomes(each) for each in one_liners):
            return  # it may have returned `None`, or not returned at all
        returns = []
    if not returns:
        if around:
            yield from _refusals(recording, "passes-the-return")
            yield _seen(recording, "no-return", last)
        return
    value = _text(recording.value)
    loops = [each for each in around if isinstance(each, Loop) and _is_in_body(each, last)]
    if loops and (turns := recording.turns(loops[0])):
        is_cause = len(turns) == 1 and (
            recording.value is not False or _always_returns(loops[0].body)
        )
        kind = "returns-inside-the-loop" if is_cause else "returns-in-a-turn"
        details = {"turn": ordinal(len(turns)), "when": _when(recording, loops[0], turns[-1])}
        yield _seen(recording, kind, last, value=value, **details)
        return
    yield from _overwritten(recording, returns[0])
    if recording.value is None and isinstance(returns[0].value, ast.Call):
        yield _seen(recording, "returns-none", last, call=_source(returns[0].value))
    yield from _refusals(recording, "condition-false", value=value, last=str(last))
    yield _seen(recording, "returned", last, value=value)


def _overwritten(recording: Recording, result: ast.Return) -> Iterator[Observation]:
    """Each turn of a loop sets a variable of the answer afresh, whatever it held."""
    answer = [n for each in recording.on_line(result.lineno) for n in names_in(_heading(each))]
    for loop in (each for each in recording.statements if isinstance(each, ast.For)):
        turns = recording.turns(loop)
        for before, turn in pairwise(turns):
            for visit, following in pairwise(recording.visits[turn:]):
                if visit.line == loop.lineno:
                    break
                for line in recording.on_line(visit.line)[-1:]:
                    name = ast.unparse(line.targets[0]) if isinstance(line, ast.Assign) else ""
                    old, new = visit.variables.get(name), following.variables.get(name)
                    was_set = (
                        recording.visits[before].variables.get(name) != old or line in loop.body
                    )
                    is_flag = type(old) is type(new) is bool and old != new
                    is_afresh = name not in names_in(getattr(line, "value", None))
                    is_final = new == recording.visits[-1].variables.get(name)
                    if name in answer and is_flag and was_set and is_afresh and is_final:
                        details = {"name": name, "before": str(old), "after": str(new)}
                        details["when"] = _when(recording, loop, before)
                        yield _seen(recording, "overwritten", visit.line, **details)
                        return


def _refusals(recording: Recording, kind: str, **details: str) -> Iterator[Observation]:
    """The only condition in front of a `return` that was asked, if it never held."""
    guards = [
        (each, outcomes)
        for each in recording.statements
        if isinstance(each, ast.If) and any(isinstance(line, ast.Return) for line in each.body)
        if (outcomes := recording.outcomes(each))
    ]
    if len(guards) == 1 and not any(held for _, held in guards[0][1]):
        [(condition, outcomes)] = guards
        loops = [each for each in recording.on_line(condition.lineno) if isinstance(each, ast.For)]
        name = ast.unparse(loops[-1].target) if loops else ""
        seen = [recording.visits[place].variables for place, _ in outcomes]
        when = " every time" * (len(seen) > 1)
        if name in seen[0] and len(seen) < 5:
            when = f" when `{name}` was " + " and when it was ".join(
                f"`{_text(v[name])}`" for v in seen
            )
        yield _seen(recording, kind, condition.lineno, when=when, **details)


def _is_in_body(loop: Loop, line: int) -> bool:
    return any(covers(each, line) for each in loop.body)


def _heading(line: ast.stmt) -> ast.AST | None:
    """What a statement itself evaluates, without the lines under it."""
    return getattr(line, "test", None) or getattr(line, "value", None)


def _always_returns(block: list[ast.stmt]) -> bool:
    return any(
        isinstance(line, ast.Return)
        or (
            isinstance(line, ast.If) and _always_returns(line.body) and _always_returns(line.orelse)
        )
        for line in block
    )


def _when(recording: Recording, loop: Loop, place: int) -> str:
    variables = recording.visits[place].variables
    names = names_in(loop.target) if isinstance(loop, ast.For) else []
    values = [f"`{name}` was `{_text(variables[name])}`" for name in names if name in variables]
    return f", when {listed(values)}" if values else ""


def _seen(recording: Recording, kind: str, line: int, **details: str) -> Observation:
    return Observation(kind, line_at(recording.code.co_filename, line), details)


def _text(data: Any) -> str:
    return shown(restored(data))


def _source(node: ast.AST) -> str:
    return ast.unparse(node)[:80].replace("`", "'")
