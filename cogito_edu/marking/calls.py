"""`Call` and `Calls`: what an answer did in each case, and which of those went wrong."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from cogito_edu.marking.cases import Case, as_characters, as_text
from cogito_edu.running.messages import PROMPT, STOPPED, TYPED, Failure, InnerCall, Outcome, Record
from cogito_edu.running.serialising import deserialise
from cogito_edu.running.stand_ins import error_like


class Difference(NamedTuple):
    """The first way in which a call differs from the solution's."""

    aspect: str  # "returned", "raised", "message", "printed", "arguments", "files" or "data"
    got: Any
    expected: Any
    where: Any = None  # which argument, file or error


class Call:
    """One run of one case. Criteria and rules get these; the manual lists what they may read."""

    def __init__(
        self, case: Case, record: Record, seed: int = 0, set_files: Mapping[str, bytes] = {}
    ) -> None:
        self.case, self.record, self._set_files = case, record, set_files
        self.seed = seed if case.seed is None else case.seed
        self.value: Any = _value_in(record, case)
        self.output = record.printed
        # The rest is for the judge to fill in.
        self.reference = self  # the solution's run of the same case
        self.failure: Failure | None = record.failure  # unless it is the right answer
        self.difference: Difference | None = None
        self.failure_message = ""  # from a rule
        self.steps_needed = len(case.steps)  # to show what is wrong
        self.given_by = "return"  # or "print" or "argument", where its value was found instead

    @property
    def is_right(self) -> bool:
        return not (self.failure or self.difference or self.failure_message)

    @property
    def expected(self) -> Any:
        """The solution's value. It is a fresh copy, since all students share the reference."""
        return _value_in(self.reference.record, self.case)

    @cached_property
    def arguments(self) -> tuple[Any, ...]:
        return tuple(deserialise(self.case.data.get("arguments", []), keeps_arrays=True))

    @cached_property
    def after(self) -> tuple[Any, ...]:
        """The arguments after the call."""
        if isinstance(self.record.after, list):
            return tuple(deserialise(self.record.after))
        return tuple(each.tolist() if hasattr(each, "dtype") else each for each in self.arguments)

    @cached_property
    def error(self) -> BaseException | None:
        """What it raised. Of steps that raise errors, the last such step's."""
        failure = next((each for _, each in reversed(self.outcomes) if each), None)
        return error_like(failure.kind, failure.text, failure.declared) if failure else None

    @property
    def was_stopped(self) -> bool:
        return bool(self.record.failure and self.record.failure.kind == STOPPED)

    @cached_property
    def printed(self) -> str:
        """The output, without the prompts and the lines that were typed."""
        return "".join(text for location, text in self.output if location not in (PROMPT, TYPED))

    @property
    def screen(self) -> str:
        """The output as a person at the keyboard would have seen it, with prompts and replies."""
        return "".join(text for _, text in self.output)

    @cached_property
    def files(self) -> dict[str, str]:
        """The text of the set's and the case's files afterwards, and of those that it wrote."""
        changes = self.record.files if isinstance(self.record.files, dict) else {}
        files = as_characters(self._set_files) | self.case.data.get("files", {}) | changes
        return as_text({name: text for name, text in files.items() if type(text) is str})

    @cached_property
    def inner(self) -> list[InnerCall]:
        """The calls that the answer made to the parts in `uses`."""
        return [
            InnerCall(name, deserialise(given), deserialise(value), inside)
            for name, given, value, inside in self.record.inner
        ]

    @property
    def outcomes(self) -> list[Outcome]:
        """How each step ended. A plain call is one step."""
        last = Outcome(self.record.value, self.record.failure)
        is_finished = self.case.steps and not last.failure
        return [*self.record.steps] if is_finished else [*self.record.steps, last]


def _value_in(record: Record, case: Case) -> Any:
    if case.steps:
        return [deserialise(step.value) for step in record.steps]
    return deserialise(record.value)


class Calls(list[Call]):
    """An answer's calls, in the order of the cases. With `repeat`, in the order they were made."""

    @property
    def wrong(self) -> "Calls":
        return Calls([call for call in self if not call.is_right])

    @property
    def simplest(self) -> Call:
        """The wrong call that is easiest to follow. A call that raised comes before any other."""

        def difficulty(call: Call) -> tuple[bool, int, int]:
            return not call.failure or call.was_stopped, call.steps_needed, call.case.size

        return min(self.wrong or self, key=difficulty)

    def where(self, condition: Callable[[Call], object]) -> "Calls":
        return Calls(filter(condition, self))

    def share(self, condition: Callable[[Call], object] = lambda call: call.is_right) -> float:
        """The fraction of the calls that meet the condition, or are right; 0 if there are none."""
        return len(self.where(condition)) / len(self) if self else 0
