"""One call of a watched function: where it has got to, and what each statement did."""

import ast
import re
from types import FrameType
from typing import NamedTuple

from cogito_edu.explain.watching.fingerprint import fingerprint
from cogito_edu.explain.watching.snapshot import Variable, variable
from cogito_edu.running.listing import Listing, Statement
from cogito_edu.running.tracer import TracedCall

LONGEST_IN_CAPTION = 60  # characters of a value; the picture has room for more

_OUTCOMES: dict[type[ast.AST], dict[bool, str]] = {
    ast.If: {True: "its block runs", False: "its block is skipped"},
    ast.While: {True: "the loop goes on", False: "the loop ends"},
}
_FIXED_EFFECTS: dict[type[ast.AST], str] = {
    ast.Break: "breaks out of the loop",
    ast.Continue: "skips to the loop's next turn",
    ast.Try: "starts a try block",
    ast.ExceptHandler: "looks at the error",
    ast.FunctionDef: "defines a function",
    ast.ClassDef: "defines a class",
    ast.Import: "imports a module",
    ast.ImportFrom: "imports from a module",
}


class VariableState(NamedTuple):
    text: str
    fingerprint: bytes | None
    list_id: int | None


class WatchedCall(TracedCall):
    def __init__(self, frame: FrameType, listing: Listing, shown: bool) -> None:
        super().__init__(frame, listing)
        self.shown = shown
        self.error: str | None = None  # the kind of error that the statement raised
        self.is_seen_in_full = True  # whatever the statement changed shows in the variables
        self._last_seen: dict[str, VariableState] = {}
        self._seen_before = self._last_seen

    def start(self, statement: Statement, step: int) -> None:
        super().start(statement, step)
        self.error, self.is_seen_in_full = None, True

    def reaches_outside(self) -> bool:
        """Whether it may change something that its callers' variables do not show."""
        return self.listing.may_change_others or bool(self.outside())

    def values(self) -> dict[str, object]:
        """Return its own variables in the order they first appeared, then those from outside."""
        own, code = self.own(), self.frame.f_code
        names = [*code.co_varnames[: code.co_argcount], *self._last_seen, *sorted(own)]
        return {name: own[name] for name in names if name in own} | self.outside()

    def variables(self, following: Statement | None = None) -> tuple[Variable, ...]:
        """Return the variables to show, marking those that changed since the last call of this."""
        values = self.values()
        cursors = {
            id(walked): turns - 1
            for loop, (_, turns, walked, _) in self.loops.items()
            if following is None or following == loop or following.line in loop.body
        }
        self._seen_before, self._last_seen = self._last_seen, {}
        first_names: dict[int, str] = {}
        variables = []
        for name, value in values.items():
            shown, is_list = variable(name, value), isinstance(value, list)
            now = VariableState(shown.text, fingerprint(value), id(value) if is_list else None)
            self._last_seen[name] = now
            before = self._seen_before.get(name)
            changed = now != before
            if is_list and first_names.setdefault(id(value), name) != name:
                shown = Variable(name, f"the same list as {first_names[id(value)]}")
                changed = before is None or now.list_id != before.list_id
            variables.append(shown._replace(changed=changed, cursor=cursors.get(id(value))))
        if any(seen.fingerprint is None for seen in self._last_seen.values()):
            self.is_seen_in_full = False
        if not values.keys() >= _stores_in(self.statement):
            self.is_seen_in_full = False
        return tuple(variables)

    def effects(self, variables: tuple[Variable, ...], following: Statement | None) -> list[str]:
        """Describe what the statement did, in phrases that can follow `Line 3`."""
        statement = self.statement
        if self.error:
            return [f"raises {self.error}"]
        enters = following is not None and following.line in statement.body
        sets = self._changes(variables, statement.targets if enters else [])
        if statement.holds_its_body and not isinstance(statement.node, ast.FunctionDef):
            return sets + self._jump(following) if statement.kind is ast.If else sets
        if statement.kind is ast.For:
            return ["takes the next item", *sets] if enters else [*sets, self._end_of_items()]
        if statement.kind in _OUTCOMES:
            return [*sets, f"finds its test {enters}, so {_OUTCOMES[statement.kind][enters]}"]
        return [_FIXED_EFFECTS[statement.kind]] if statement.kind in _FIXED_EFFECTS else sets

    def may_be_endless(self, statement: Statement) -> bool:
        """Whether this loop is a `while`, or a `for` over a list that has grown."""
        return statement.kind is ast.While or self.loops[statement].growth > 0

    def _changes(self, variables: tuple[Variable, ...], targets: list[str]) -> list[str]:
        settings, unshown = [], []
        for name, text, _, changed, _ in variables:
            before, now = self._seen_before.get(name), self._last_seen[name]
            looks_the_same = before and _short(before.text) == _short(text)
            if before and looks_the_same and before.fingerprint != now.fingerprint:
                unshown.append(name)
            elif changed or name in targets:
                settings.append(f"{name} to {_short(text)}")
        gone = [name for name in self._seen_before if name not in self._last_seen]
        deleted = gone if isinstance(self.statement.last, ast.Delete) else []
        verbs = {"sets": settings, "changes": unshown, "deletes": deleted}
        return [f"{verb} {' and '.join(names)}" for verb, names in verbs.items() if names]

    def _jump(self, following: Statement | None) -> list[str]:
        """Describe what a line like `if test: continue` did, judging by the line that follows."""
        last = type(self.statement.last)
        if last is ast.Continue and following and following.line <= self.statement.line:
            return ["goes on to the loop's next turn"]
        if last is ast.Break and (loop := next(reversed(self.loops), None)):
            stays = following and (following == loop or following.line in loop.body)
            if not stays:
                return [_FIXED_EFFECTS[ast.Break]]
        jumps = last in (ast.Continue, ast.Break, ast.Return, ast.Raise)
        return ["finds its test False, so the rest of it is skipped"] if jumps else []

    def _end_of_items(self) -> str:
        ends = "finds no next item, so the loop ends"
        if self.loops[self.statement].growth < 0:
            return f"{ends}. The list shrank while the loop walked it, which can skip items"
        return ends


def _stores_in(statement: Statement) -> set[str]:
    """Find the names whose items or attributes are assigned: `table` in `table[0].size = 4`."""
    is_whole = statement.holds_its_body or not statement.body
    return {
        re.split(r"\W", ast.unparse(part))[0]
        for part in (ast.walk(statement.node) if is_whole else ())
        if isinstance(part, ast.Attribute | ast.Subscript) and not isinstance(part.ctx, ast.Load)
    }


def _short(text: str) -> str:
    start = text[: LONGEST_IN_CAPTION - len(" ...")]
    return text if len(text) <= LONGEST_IN_CAPTION else f"{start.rpartition(' ')[0] or start} ..."
