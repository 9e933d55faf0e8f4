"""One call of a watched function: where it has got to, and what each statement did."""

import ast
from types import FrameType
from typing import NamedTuple

from cogito_edu.explain.watching.listing import Listing, Statement
from cogito_edu.explain.watching.snapshot import Variable, variable

_PLAIN_DATA = (int, float, str, list, tuple, set, dict)
_QUIET_EFFECTS: dict[type[ast.AST], str] = {
    ast.Break: "breaks out of the loop",
    ast.Continue: "skips to the loop's next turn",
    ast.Try: "starts a try block",
    ast.ExceptHandler: "looks at the error",
}


class Loop(NamedTuple):
    turns: int
    walked: object  # the list that a `for` started on, whatever its name has come to mean


class Call:
    def __init__(self, frame: FrameType, listing: Listing, shown: bool) -> None:
        self.frame, self.listing, self.shown = frame, listing, shown
        self.statement = listing.heading  # the one that is running
        self.loops: dict[Statement, Loop] = {}  # those it is inside, outermost first
        self.error: str | None = None  # the kind of error that the statement raised
        self._last_seen: dict[str, Variable] = {}

    def start(self, statement: Statement) -> None:
        self.statement, self.error = statement, None
        for loop in [loop for loop in self.loops if loop != statement]:
            if statement.line not in loop.body:
                del self.loops[loop]
        if statement.is_loop:
            turns, walked = self.loops.get(statement) or (0, self.values().get(statement.walks))
            self.loops[statement] = Loop(turns + 1, walked)

    def outside(self) -> dict[str, object]:
        """The plain data that it uses from outside itself."""
        names = self.frame.f_globals
        used = self.listing.global_names
        return {name: names[name] for name in used if isinstance(names.get(name), _PLAIN_DATA)}

    def values(self) -> dict[str, object]:
        """Its own variables in the order they first appeared, then those from outside."""
        own, code = self.frame.f_locals, self.frame.f_code
        names = [*code.co_varnames[: code.co_argcount], *self._last_seen, *sorted(own)]
        return {name: own[name] for name in names if name in own} | self.outside()

    def variables(self, following: Statement | None = None) -> tuple[Variable, ...]:
        """How they stand, with those marked that changed since this was last asked."""
        cursors = {
            id(walked): turns - 1
            for loop, (turns, walked) in self.loops.items()
            if following is None or following == loop or following.line in loop.body
        }
        variables: list[Variable] = []
        lists: dict[int, str] = {}
        last_seen, values = self._last_seen, self.values()
        self._last_seen = {name: variable(name, value) for name, value in values.items()}
        for name, value in values.items():
            seen = self._last_seen[name]
            seen = seen._replace(changed=seen != last_seen.get(name), cursor=cursors.get(id(value)))
            if isinstance(value, list) and lists.setdefault(id(value), name) != name:
                seen = Variable(name, f"the same list as {lists[id(value)]}", None, seen.changed)
            variables.append(seen)
        return tuple(variables)

    def effects(self, variables: tuple[Variable, ...], following: Statement | None) -> list[str]:
        """What the statement did, in words that go after `Line 3`."""
        statement = self.statement
        if self.error:
            return [f"raises {self.error}"]
        changes = [
            f"sets {each.name} to {_shortened(each.text)}"
            for each in variables
            if each.changed and each.name not in statement.targets
        ]
        if not statement.body or statement.body[0] in statement.lines:
            return changes or [*filter(None, [_QUIET_EFFECTS.get(statement.kind)])]
        enters = following is not None and following.line in statement.body
        if statement.kind is ast.For and enters:
            items = (
                f"{v.name} is {_shortened(v.text)}"
                for v in variables
                if v.name in statement.targets
            )
            return [f"takes the next item: {' and '.join(items)}", *changes]
        if statement.kind is ast.For:
            return [*changes, "finds no next item, so the loop ends"]
        if statement.kind is ast.While:
            return [
                *changes,
                f"finds its test {enters}, so the loop {'goes on' if enters else 'ends'}",
            ]
        if statement.kind is ast.If:
            return [
                *changes,
                f"finds its test {enters}, so its block {'runs' if enters else 'is skipped'}",
            ]
        return changes or [*filter(None, [_QUIET_EFFECTS.get(statement.kind)])]


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."
