"""The frames of a watched run: a caption and a snapshot for each thing that happens."""

import ast
from types import CodeType, FrameType

from cogito_edu.explain.frames import Frame
from cogito_edu.explain.watching.call import WatchedCall
from cogito_edu.explain.watching.console import NarratingConsole
from cogito_edu.explain.watching.snapshot import Snapshot, Variable, printable, short_repr, variable
from cogito_edu.running.listing import Listing, Statement
from cogito_edu.running.tracer import Tracer

FRAMES_IN_FULL = 200  # after these, a function that has been shown before runs in one step
MAX_FRAMES = 1000  # the browser is sent them all at once
FEW_TURNS = 10  # a loop with no more is not blamed for a run that did not end


class Narrator(Tracer[WatchedCall]):
    """Turns each step that the tracer reports into a frame."""

    def __init__(self, watched: CodeType | None, console: NarratingConsole) -> None:
        super().__init__(watched)
        self.console = console
        self.frames: list[Frame] = []
        self.is_cut_short = False
        self.last_return: tuple[object, Frame] | None = None
        self.last_error: tuple[BaseException, Snapshot] | None = None
        self.stop: Frame | None = None
        self.outcome = "did not finish"  # if it was stopped
        self.copied: list[str] = []  # the types of the arguments that it has only a copy of
        self._shown: dict[Listing, dict[int, str]] = {}  # with the code as it is drawn

    def first_met(self, frame: FrameType) -> None:
        self.console.connect_names(frame.f_globals)

    def enter(self, frame: FrameType, listing: Listing) -> None:
        caller = self.calls[-1] if self.calls else None
        recursive = caller is not None and caller.listing is listing and caller.shown
        in_full = len(self.frames) < FRAMES_IN_FULL and (caller is None or caller.shown)
        call = WatchedCall(frame, listing, in_full or recursive or listing not in self._shown)
        if call.reaches_outside():
            for each in self.calls:
                each.is_seen_in_full = False
        self.calls.append(call)
        if listing not in self._shown:
            self._shown[listing] = _unindented(listing.text)
        if not self._is_recording():
            return
        variables = call.variables()
        parameters = [each for each in variables if each.name in frame.f_locals]
        given = " and ".join(f"{each.name} = {each.text}" for each in parameters)
        if caller:
            did = ", and ".join([*self.console.take_events(), f"calls {listing.name}"])
            opening, copies = f"Line {caller.statement.line} {did}", ""
        else:
            opening = f"{listing.name} starts"
            copies = "".join(f" It has a copy of the {kind}, not yours." for kind in self.copied)
        self._add((f"{opening}, with {given}." if given else f"{opening}.") + copies, variables)

    def finished_statement(self, following: Statement | None) -> None:
        call = self.calls[-1]
        if call.statement is call.listing.heading or not self._is_recording():
            return
        variables = call.variables(following or call.listing.heading)
        effects = self.console.take_events() + call.effects(variables, following)
        if not effects and call.statement.is_loop:
            return  # Pythons disagree on how often a loop on a single line is entered
        is_sure = call.listing.text and call.is_seen_in_full
        did = ", and ".join(effects) or ("changes no variable" if is_sure else "runs")
        self._add(f"Line {call.statement.line} {did}.", variables)

    def returned(self, value: object) -> None:
        call = self.calls[-1]
        # Without its source, a statement's kind is unknown.
        is_return = isinstance(call.statement.last, ast.Return) or not call.listing.statements
        explicit = is_return or value is not None
        if not explicit:
            self.finished_statement(None)
            call.loops.clear()
        elif self._is_recording() and (events := self.console.take_events()):
            self._add(f"Line {call.statement.line} {', and '.join(events)}.", call.variables())
        if (recording := self._is_recording()) or len(self.calls) == 1:
            variables = call.variables()
            if call.listing.is_script:
                ending = "ends"
            else:
                variables += (variable("returned", value)._replace(changed=True),)
                without = "ends without a return, so it gives None"
                ending = f"returns {short_repr(value)}" if explicit else without
            frame = Frame(f"{call.listing.name} {ending}.", self._snapshot(variables))
            self.last_return = value, frame
            if recording:
                self.frames.append(frame)

    def raised(self, error: BaseException) -> None:
        """Keep the place where an error began. It is reported again by each caller in turn."""
        call = self.calls[-1]
        call.error = with_article(type(error).__name__)
        if self.last_error is None or self.last_error[0] is not error:
            self.last_error = error, self._snapshot(call.variables(), failed=True)

    def stopped(self, why: str, steps: int) -> None:
        """Make the last frame. Of the long-running loops, it names an endless or the innermost."""
        if self.stop:
            return
        caption = f"It {why}, so watch stopped it."
        suspects = [
            (call.may_be_endless(statement), depth, loop.began, statement)
            for depth, call in enumerate(self.calls, 1)
            for statement, loop in call.loops.items()
            if loop.began < steps / 2 and loop.turns > FEW_TURNS
        ]
        if suspects:
            may_be_endless, depth, _, statement = max(suspects, key=lambda each: each[:3])
            del self.calls[depth:]
            self.calls[-1].statement = statement
            verdict = "may be endless" if may_be_endless else "is too long to follow"
            caption += f" It kept going round the loop on line {statement.line}, which {verdict}."
            if not may_be_endless:
                self.outcome = verdict
        seen = self.calls[-1].variables() if self.calls else ()
        variables = tuple(each._replace(changed=False) for each in seen)
        self.stop = Frame(caption, self._snapshot(variables, failed=True))

    def keep_only(self, count: int) -> None:
        self.is_cut_short |= len(self.frames) > count
        del self.frames[count:]

    def blank(self) -> Snapshot:
        """Return the scene for when no line of Python has run."""
        return Snapshot((), {}, range(0), (), self.console.printed())

    def _is_recording(self) -> bool:
        if len(self.frames) >= MAX_FRAMES - 2:  # a note of the cut and the last frame follow
            self.is_cut_short = True
        return self.calls[-1].shown and not self.is_cut_short

    def _add(self, caption: str, variables: tuple[Variable, ...]) -> None:
        self.frames.append(Frame(caption, self._snapshot(variables)))

    def _snapshot(self, variables: tuple[Variable, ...], failed: bool = False) -> Snapshot:
        if not self.calls:
            return self.blank()
        call = self.calls[-1]
        names = tuple(each.listing.name for each in self.calls)
        printed = self.console.printed()
        code = self._shown[call.listing]
        return Snapshot(names, code, call.statement.lines, variables, printed, failed)


def _unindented(text: dict[int, str]) -> dict[int, str]:
    lines = {number: printable(line.rstrip().expandtabs(4)) for number, line in text.items()}
    first = next(iter(lines.values()), "")
    margin = " " * (len(first) - len(first.lstrip()))
    return {number: line.removeprefix(margin) for number, line in lines.items()}


def with_article(error: str) -> str:
    return f"{'an' if error[0] in 'AEIO' or error.startswith('Un') else 'a'} {error}"
