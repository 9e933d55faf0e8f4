"""One call, recorded line by line, and laid beside the syntax of the function that made it."""

import ast
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any, NamedTuple

from cogito_edu.running.frames import is_students
from cogito_edu.running.plain import plain
from cogito_edu.running.source import nodes_in
from cogito_edu.running.stopping import Stopped

MAX_VISITS = 4_000

Loop = ast.For | ast.While


class Visit(NamedTuple):
    """A line that is about to run, and the variables as plain data."""

    line: int
    variables: dict[str, Any]


@dataclass
class Recording:
    """One call of one function. If it ended, its last visit is to line 0."""

    code: CodeType
    visits: list[Visit] = field(default_factory=list)
    value: Any = None
    has_failed: bool = False

    @property
    def has_returned(self) -> bool:
        return len(self.visits) > 1 and self.visits[-1].line == 0 and not self.has_failed

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Those of the function itself, outermost first. None, if its source cannot be had."""
        for node in nodes_in(self.code.co_filename):
            if isinstance(node, ast.FunctionDef) and node.name == self.code.co_name:
                first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                if first == self.code.co_firstlineno:
                    return list(_within(node))
        return []

    def on_line(self, line: int) -> list[ast.stmt]:
        """The statements that the line is part of, outermost first."""
        return [each for each in self.statements if covers(each, line)]

    def steps(self) -> Iterator[tuple[int, list[ast.stmt], dict[str, Any], dict[str, Any]]]:
        """Each visit's place and statements, with the variables before and after it."""
        for place, (visit, following) in enumerate(pairwise(self.visits)):
            if lines := self.on_line(visit.line):
                yield place, lines, visit.variables, following.variables

    def shares_its_line(self, statement: ast.stmt) -> bool:
        """As in `if done: return`, where a visit to the line does not show that it ran."""
        return sum(each.lineno == statement.lineno for each in self.statements) > 1

    def last_return(self) -> ast.Return | None:
        """The `return` that ended the call, if it is certain which did."""
        found = [
            each for each in self.on_line(self.visits[-2].line) if isinstance(each, ast.Return)
        ]
        is_sure = len(found) == 1 and (self.value is not None or not self.shares_its_line(found[0]))
        return found[0] if is_sure else None

    def turns(self, loop: Loop, until: int | None = None) -> list[int]:
        """Where each turn of the loop's latest run began, as places among the visits."""
        body, starts = loop.body[0].lineno, list[int]()
        for place, (before, visit) in enumerate(pairwise(self.visits[:until]), 1):
            if visit.line == loop.lineno and not covers(loop, before.line):
                starts = []
            elif loop.lineno <= before.line < body <= visit.line <= (loop.body[-1].end_lineno or 0):
                starts.append(place)
        return starts

    def outcomes(self, condition: ast.If) -> list[tuple[int, bool]]:
        """Each time that it was asked, and whether it held. Nothing, if lines cannot tell."""
        body = condition.body[0].lineno
        is_one_line = body <= (condition.test.end_lineno or 0)
        if is_one_line and not isinstance(condition.body[-1], ast.Return):
            return []
        found = []
        for place, (visit, following) in enumerate(pairwise(self.visits)):
            lines = range(condition.lineno, body + is_one_line)
            if visit.line in lines and following.line not in lines:
                if not is_one_line:
                    found.append((place, any(covers(s, following.line) for s in condition.body)))
                elif following.line or self.value is not None or gives_a_value(condition.body[-1]):
                    found.append((place, not following.line and self.value is not None))
        return found


def record(call: Callable[[], object], recordings: list[Recording]) -> None:
    """Make the call, adding a recording for each of the student's functions that it enters."""
    room = MAX_VISITS

    def on_call(frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        if not is_students(code.co_filename) or code.co_flags & 0x20 or code.co_name[0] == "<":
            return None  # 0x20 marks a generator
        recordings.append(recording := Recording(code))

        def on_event(frame: FrameType, event: str, value: object) -> Any:
            nonlocal room
            if (room := room - 1) < 0:
                Stopped().raise_from_trace(frame)
            if event == "exception":
                recording.has_failed = True
                return on_event
            if event == "return":
                recording.value = plain(value)
            else:
                recording.has_failed = False
            variables = {name: plain(each, 3) for name, each in frame.f_locals.items()}
            recording.visits.append(Visit(frame.f_lineno if event == "line" else 0, variables))
            return on_event

        return on_event

    sys.settrace(on_call)
    call()


def covers(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def names_in(*nodes: ast.AST | None) -> list[str]:
    inside = (each for node in nodes if node for each in ast.walk(node))
    return list(dict.fromkeys(each.id for each in inside if isinstance(each, ast.Name)))


def gives_a_value(line: ast.stmt) -> bool:
    """Is it a `return` of something that cannot be `None`?"""
    value = getattr(line, "value", None)
    is_constant = isinstance(value, ast.Constant) and value.value is not None
    return is_constant or isinstance(value, ast.Compare | ast.List | ast.ListComp | ast.BinOp)


def _within(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.expr):
            if isinstance(child, ast.stmt):
                yield child
            yield from _within(child)
