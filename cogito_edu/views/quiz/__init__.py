"""Predictions: questions that answer back at once, and need no kernel to do it.

In questions, options and feedback, `backticks` mark code. Everything else is plain text.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from cogito_edu.views.quiz import about_bulgarian, about_cogito, about_python
from cogito_edu.views.quiz.kinds import Choice, Guess, what_it_prints
from cogito_edu.views.quiz.question import Question

__all__ = ["ask", "choice", "number", "prints"]

QUESTIONS = about_bulgarian.QUESTIONS | about_cogito.QUESTIONS | about_python.QUESTIONS


def ask(name: str) -> Question:
    """Ask one of the lessons' questions. The cell holds only its name, so gives nothing away."""
    if name not in QUESTIONS:
        near = "".join(f" Is it {each!r}?" for each in get_close_matches(str(name), QUESTIONS, 1))
        raise ValueError(f"The lessons have no question called {name!r}.{near}")
    return Question(QUESTIONS[name])


def choice(question: str, options: Mapping[Any, str], answer: object, code: str = "") -> Question:
    """Ask for one of `options`, which maps each to its feedback. `answer` is the right one."""
    return Question(Choice(question, options, answer, code))


def prints(code: str, options: Mapping[Any, str]) -> Question:
    """Ask what this code prints. It is run to find out; its lines are joined by ", then "."""
    return Question(what_it_prints(code, options))


def number(question: str, answer: int, why: str, *, up_to: int, within: int = 0) -> Question:
    """Ask for a number from 0 to `up_to`. A guess `within` of the answer is right."""
    return Question(Guess(question, answer, why, up_to, within))
