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
from cogito_edu.running.recording import Loop, Recording, covers, gives_a_value, names_in, record
from cogito_edu.running.source import line_at
from cogito_edu.words import listed, ordinal

_MANY_TURNS = 10
_MAX_RECORDINGS = 20


def observe(function: Function, limits: Limits, request: Trace) -> list[Observation]:
    """The most telling first. Those about how the call ended carry the `value` that it gave."""
    recordings: list[Recording] = []
    limits.reseed(request.seed)
    call = partial(function, *restored(request.arguments))
    _, failure = limits.run(partial(record, call, recordings))
    found: list[Observation] = []
    for recording in recordings[:_MAX_RECORDINGS]:
        found += _changes_while_looping(recording)
        if is_stop(failure, "never-ends", "endless-printing"):
            found += _stands_still(recording)
        elif failure and "NoneType" in failure.text and recording.has_failed:
            found += _sets_none(recording)
    for outermost in recordings[:1]:
        if outermost.has_returned and outermost.code is getattr(function, "__code__", None):
            value = {"value": _text(outermost.value)}
            found += (each._replace(details=value | {**each.details}) for each in _end(outermost))
    return found[:10]


def _changes_while_looping(recording: Recording) -> Iterator[Observation]:
    """A list grows or shrinks inside a `for` over it, or over its places."""
    for _, lines, old, new in recording.steps():
        loops = (each for each in lines[:-1] if isinstance(each, ast.For))
        for loop, name in ((each, walked) for each in loops for walked in _lists_walked(each)):
            before, after = old.get(name), new.get(name)
            is_in_place = type(before) is type(after) is list and _assigned(lines[-1]) != name
            if is_in_place and len(before or ()) != len(after or ()):
                kind = "removes" if len(after or ()) < len(before or ()) else "adds"
                details = {"name": name, "before": _text(before), "after": _text(after)}
                details["loop"] = str(loop.lineno)
                yield _seen(recording, f"{kind}-while-looping", lines[-1].lineno, **details)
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
        lines = [visit.line for visit in recording.visits if visit.line]
        if len(turns) > _MANY_TURNS and covers(loop, lines[-1]):
            names = [name for name in names_in(loop.test) if name in turns[0]]
            still = [n for n in names if all(each.get(n) == turns[0][n] for each in turns)]
            if still and (still == names or all(type(turns[0][n]) is int for n in still)):
                values = listed([f"`{name}` stayed `{_text(turns[0][name])}`" for name in still])
                details = {"turns": f"{len(turns):,}", "values": values}
                yield _seen(recording, "stands-still", loop.lineno, **details)


def _sets_none(recording: Recording) -> Iterator[Observation]:
    """A variable of the failing line holds the `None` that a call gave back."""
    *earlier, (_, failing, variables, _) = [*recording.steps()] or [(0, [], {}, {})]
    used = [name for name in names_in(*failing[-1:]) if variables.get(name, 0) is None]
    for _, (*_, line), _, new in reversed(earlier):
        if (name := _assigned(line)) in used and new.get(name, 0) is None:
            if isinstance(call := getattr(line, "value", None), ast.Call):
                yield _seen(recording, "uses-none", line.lineno, name=name, call=_source(call))
            return


def _end(recording: Recording) -> Iterator[Observation]:
    """How the call came to give what it gave."""
    last = recording.visits[-2].line
    around = recording.on_line(last)
    if recording.value is None and around and not _may_have_returned(recording):
        yield from _refusals(recording, "passes-the-return")
        yield _seen(recording, "no-return", last)
    if not (result := recording.last_return()):
        return
    loops = [each for each in around if isinstance(each, Loop) and _is_in_body(each, last)]
    if loops and (turns := recording.turns(loops[0])):
        # To give up at the first sign of trouble is right, if there is a way to go on.
        gives_up = recording.value is False or recording.value is None
        is_hasty = not gives_up or _always_returns(loops[0].body)
        kind = "returns-inside-the-loop" if len(turns) == 1 and is_hasty else "returns-in-a-turn"
        when = _when(recording, loops[0], turns[-1])
        yield _seen(recording, kind, last, turn=ordinal(len(turns)), when=when)
        return
    yield from _overwritten(recording, result)
    if recording.value is None and isinstance(result.value, ast.Call):
        yield _seen(recording, "returns-none", last, call=_source(result.value))
    yield from _refusals(recording, "condition-false", last=str(last))
    yield _seen(recording, "returned", last)


def _may_have_returned(recording: Recording) -> bool:
    """For a call that gave `None`. A `return` can be followed by a `finally`, or share its line."""
    visited = {visit.line for visit in recording.visits}
    returns = (each for each in recording.statements if isinstance(each, ast.Return))
    return any(
        each.lineno in visited and not (recording.shares_its_line(each) and gives_a_value(each))
        for each in returns
    )


def _overwritten(recording: Recording, result: ast.Return) -> Iterator[Observation]:
    """One turn of a loop sets a flag of the answer, and the next sets it back."""
    headings = (getattr(each, "test", None) for each in recording.on_line(result.lineno))
    answer, final = names_in(result, *headings), recording.visits[-1].variables
    for place, lines, old, new in recording.steps():
        name, loops = _assigned(lines[-1]), [each for each in lines if isinstance(each, ast.For)]
        is_afresh = name in answer and name not in names_in(getattr(lines[-1], "value", None))
        if not (
            is_afresh and loops and {repr(old.get(name)), repr(new.get(name))} == {"True", "False"}
        ):
            continue
        for earlier, turn in list(pairwise(recording.turns(loops[-1], place + 1)))[-1:]:
            first, second = (recording.visits[each].variables.get(name) for each in (earlier, turn))
            if second is old[name] is not first and new[name] is final.get(name):
                details = {"name": name, "before": str(old[name]), "after": str(new[name])}
                details["when"] = _when(recording, loops[-1], earlier)
                yield _seen(recording, "overwritten", lines[-1].lineno, **details)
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
        if name in seen[0] and len(seen) < 3:
            values = dict.fromkeys(f"`{_text(each[name])}`" for each in seen)
            when = f" when `{name}` was {' and when it was '.join(values)}"
        yield _seen(recording, kind, condition.lineno, when=when, **details)


def _assigned(line: ast.stmt) -> str:
    return ast.unparse(line.targets[0]) if isinstance(line, ast.Assign) else ""


def _is_in_body(loop: Loop, line: int) -> bool:
    return any(covers(each, line) for each in loop.body)


def _always_returns(block: list[ast.stmt]) -> bool:
    choices = ((line.body, line.orelse) for line in block if isinstance(line, ast.If))
    in_every_branch = any(all(map(_always_returns, branches)) for branches in choices)
    return in_every_branch or any(isinstance(line, ast.Return) for line in block)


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
