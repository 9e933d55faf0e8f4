"""The evidence for one part: calls of the student's function, and which of them were wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cogito_edu.running.messages import Failure, InnerCall
from cogito_edu.running.plain import shown

NOTHING: Any = ...  # in place of an expected answer, where there is more than one right one


@dataclass(slots=True)
class Call:
    name: str
    arguments: Sequence[Any] | None  # None for a variable, or where the very call is not known
    value: Any = None
    failure: Failure | None = None
    after: Sequence[Any] = ()  # the arguments afterwards, if it changed them
    output: Sequence[tuple[str, str]] = ()
    asked: bool = False  # for input
    inner: Sequence[InnerCall] = ()
    held: Sequence[tuple[str, str]] = ()
    seed: int = 0
    verb: str = "returned"  # how it gave its value
    # The rest is for the judge to fill in.
    expected: Any = NOTHING
    is_wrong: bool = False
    complaint: str = ""  # what was wrong, where an expected answer does not say
    size: int | None = None  # how hard it is to follow, where its arguments do not say
    is_recorded: bool = False  # in the handout, with its answer
    notes: Any = None  # the exercise's own

    def __str__(self) -> str:
        if self.arguments is None:
            return self.name
        return f"{self.name}({', '.join(map(shown, self.arguments))})"

    @property
    def given(self) -> Any:
        """The first argument."""
        return self.arguments[0] if self.arguments else []

    @property
    def printed(self) -> str:
        return "".join(text for _, text in self.output)

    @property
    def is_right(self) -> bool:
        return not (self.failure or self.is_wrong or self.complaint)


class Calls(list[Call]):
    """In the order they were made."""

    @property
    def wrong(self) -> "Calls":
        return Calls([call for call in self if not call.is_right])

    @property
    def simplest(self) -> Call:
        """The wrong call with the shortest arguments; of several, the first."""
        return min(self.wrong, key=lambda call: call.size or sum(map(_size, call.arguments or ())))

    @property
    def was_cut_short(self) -> bool:
        return any(call.failure and call.failure.is_costly for call in self)

    def where(self, condition: Callable[[Call], object]) -> "Calls":
        return Calls(filter(condition, self))

    def share(self, condition: Callable[[Call], object]) -> float:
        """The fraction of the calls that meet the condition; 0 if there are none."""
        return len(self.where(condition)) / len(self) if self else 0

    @property
    def share_right(self) -> float:
        return self.share(lambda call: call.is_right)

    @property
    def tells_apart(self) -> bool:
        """Is it mostly right both where the answer is `True` and where it is `False`?"""
        kinds = (self.where(lambda call: call.expected), self.where(lambda call: not call.expected))
        return all(kind.share_right > 0.6 for kind in kinds)

    def whenever_wrong(self, condition: Callable[[Call], object]) -> bool:
        return all(map(condition, self.wrong))


def _size(value: object) -> int:
    return len(value) if isinstance(value, list | tuple | set | dict | str) else 0
