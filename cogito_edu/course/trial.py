"""The evidence for one part: calls of the student's function, and what was wrong with each."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from cogito_edu.course.runner import ENDS_A_TRIAL, Message

Same = Callable[[Any, Any], bool]

MAX_SHOWN = 240


@dataclass
class Call:
    name: str
    arguments: list[Any] | None  # None for a variable, or where the very call is not known
    value: Any = None
    error: Message | None = None
    after: list[Any] = field(default_factory=list)  # the arguments afterwards, if it changed them
    printed: str = ""
    inner: list[Message] = field(default_factory=list)  # its calls of observed functions
    seed: int = 0
    size: int | None = None  # how hard it is to follow, where its argument's length does not say
    expected: Any = None
    complaint: str = ""  # what was wrong, to follow the call in a sentence

    def __str__(self) -> str:
        if self.arguments is None:
            return self.name
        return f"{self.name}({', '.join(map(shown, self.arguments))})"

    @property
    def given(self) -> Any:
        """The first argument."""
        return self.arguments[0] if self.arguments else []

    @property
    def is_right(self) -> bool:
        return not self.error and not self.complaint

    @property
    def changed_its_argument(self) -> bool:
        return bool(self.after)


class Trial(list[Call]):
    """Calls, in the order they were made."""

    @property
    def wrong(self) -> list[Call]:
        return [call for call in self if not call.is_right]

    @property
    def simplest(self) -> Call:
        """The wrong call with the shortest argument; of several, the first."""
        return min(self.wrong, key=lambda call: call.size or len(call.given))

    @property
    def was_cut_short(self) -> bool:
        return any(call.error and call.error["type"] in ENDS_A_TRIAL for call in self)

    def where(self, condition: Callable[[Call], object]) -> "Trial":
        return Trial(filter(condition, self))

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

    def expect(
        self, answer: Callable[..., Any], same: Same = operator.eq, how: str = ""
    ) -> "Trial":
        """Complain of each call that returned something other than `answer` does."""
        for call in self.where(lambda call: call.arguments is not None):
            call.expected = answer(*(call.arguments or []))
            if not same(call.value, call.expected):
                call.complaint = (
                    f"returned `{shown(call.value)}`; it should be `{shown(call.expected)}`{how}."
                )
        return self


def shown(value: object) -> str:
    """Plain data as the student would write it."""
    if isinstance(value, dict):
        text = str(value.get("shown"))
    elif isinstance(value, list | tuple):
        text = f"[{', '.join(map(shown, value))}]"
    else:
        text = repr(value)
    return text.replace("`", "'") if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"


def is_numbers(value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= {int, float}


def same_piles(value: Any, piles: Iterable[int]) -> bool:
    return is_numbers(value) and sorted(value) == sorted(piles)


def same_number(value: object, number: int) -> bool:
    return type(value) in (int, float) and value == number


def same_truth(value: object, truth: bool) -> bool:
    """`1` and `None` will do, as they would in an `if`. Text and strange objects will not."""
    return not isinstance(value, dict | str) and bool(value) == truth
