"""The two kinds of question, as plain data. Each checks that its answer is on offer."""

from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from inspect import cleandoc
from io import StringIO
from typing import Any


@dataclass(frozen=True)
class Choice:
    question: str
    options: Mapping[Any, str]  # each with the feedback that it earns
    answer: object
    code: str = ""  # shown, not run

    def __post_init__(self) -> None:
        if not any(map(self.is_right, self.options)):
            offered = list(map(str, self.options))
            raise ValueError(
                f"The answer, {str(self.answer)!r}, is not among the options: {offered}."
            )

    def is_right(self, option: object) -> bool:
        return str(option) == str(self.answer)


@dataclass(frozen=True)
class Guess:
    question: str
    answer: int
    why: str
    up_to: int
    within: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.answer <= self.up_to:
            raise ValueError(
                f"The answer, {self.answer}, is not on a slider from 0 to {self.up_to}."
            )


def what_it_prints(code: str, options: Mapping[Any, str]) -> Choice:
    with redirect_stdout(StringIO()) as printed:
        exec(cleandoc(code), {})
    answer = ", then ".join(printed.getvalue().splitlines()) or "nothing"
    return Choice("What does this print?", options, answer, code)
