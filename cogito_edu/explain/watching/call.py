"""One call of a watched function: where it has got to, and what each statement did."""

import ast
import textwrap
from types import FrameType
from typing import NamedTuple

from cogito_edu.explain.watching.listing import Listing, Statement
from cogito_edu.explain.watching.snapshot import Variable, variable

_PLAIN_DATA = (int, float, str, list, tuple, set, dict)
_OUTCOMES: dict[type[ast.AST], tuple[str, str]] = {
    ast.If: ("its block is skipped", "its block runs"),
    ast.While: ("the loop ends", "the loop goes on"),
}
_QUIET_EFFECTS: dict[type[ast.AST], str] = {
    ast.Break: "breaks out of the loop",
    ast.Continue: "skips to the loop's next turn",
    ast.Try: "starts a try block",
    ast.ExceptHandler: "looks at the error",
}


class Loop(NamedTuple):
    began: int  # at which step of the whole run
    turns: int
    walked: object  # the list that a `for` started on, whatever its name has come to mean
    length: int  # and how long it was then


class Call:
    def __init__(self, frame: FrameType, listing: Listing, shown: bool) -> None:
        self.frame, self.listing, self.shown = frame, listing, shown
        self.statement = listing.heading  # the one that is running
        self.loops: dict[Statement, Loop] = {}  # those it is inside, outermost first
        self.error: str | None = None  # the kind of error that the statement raised
        self._last_seen: dict[str, Variable] = {}

    def start(self, statement: Statement, step: int) -> None:
        self.statement, self.error = statement, None
        for loop in [loop for loop in self.loops if loop != statement]:
            if statement.line not in loop.body:
                del self.loops[loop]
        if running := self.loops.get(statement):
            self.loops[statement] = running._replace(turns=running.turns + 1)
        elif statement.is_loop:
            walked = self.values().get(statement.walks)
            self.loops[statement] = Loop(step, 1, walked, _length(walked))

    def outside(self) -> dict[str, object]:
        """The plain data that it uses from outside itself."""
        names = self.frame.f_globals
        used = self.listing.global_names
        return {name: names[name] for name in used if isinstance(names.get(name), _PLAIN_DATA)}

    def values(self) -> dict[str, object]:
        """Its own variables in the order they first appeared, then those from outside."""
        own, code = self.frame.f_locals, self.frame.f_code
        names = [*code.co_varnames[: code.co_argcount], *self._last_seen, *sorted(own)]
        shown = set(own) - self.listing.comprehension_names
        return {name: own[name] for name in names if name in shown} | self.outside()

    def variables(self, following: Statement | None = None) -> tuple[Variable, ...]:
        """How they stand, with those marked that changed since this was last asked."""
        values = self.values()
        cursors = {
            id(walked): turns - 1
            for loop, (_, turns, walked, _) in self.loops.items()
            if following is None or following == loop or following.line in loop.body
        }
        last_seen, self._last_seen = self._last_seen, {}
        first_names: dict[int, str] = {}
        variables = []
        for name, value in values.items():
            if isinstance(value, list) and first_names.setdefault(id(value), name) != name:
                seen = Variable(name, f"the same list as {first_names[id(value)]}")
            else:
                seen = variable(name, value)
            self._last_seen[name] = seen
            changed = seen != last_seen.get(name)
            variables.append(seen._replace(changed=changed, cursor=cursors.get(id(value))))
        return tuple(variables)

    def effects(self, variables: tuple[Variable, ...], following: Statement | None) -> list[str]:
        """What the statement did, in words that go after `Line 3`."""
        statement = self.statement
        if self.error:
            return [f"raises {self.error}"]
        enters = following is not None and following.line in statement.body
        settings = [
            f"{each.name} to {textwrap.shorten(each.text, 60, placeholder=' ...')}"
            for each in variables
            if each.changed or (enters and each.name in statement.targets)
        ]
        sets = [f"sets {' and '.join(settings)}"] if settings else []
        if statement.holds_its_body:
            return sets
        if statement.kind is ast.For:
            return ["takes the next item", *sets] if enters else [*sets, self._end_of_items()]
        if statement.kind in _OUTCOMES:
            return [*sets, f"finds its test {enters}, so {_OUTCOMES[statement.kind][enters]}"]
        return [_QUIET_EFFECTS[statement.kind]] if statement.kind in _QUIET_EFFECTS else sets

    def _end_of_items(self) -> str:
        _, _, walked, length = self.loops[self.statement]
        ends = "finds no next item, so the loop ends"
        if _length(walked) < length:
            return f"{ends}. The list shrank while the loop walked it, which can skip items"
        return ends


def _length(walked: object) -> int:
    return len(walked) if isinstance(walked, list) else 0
