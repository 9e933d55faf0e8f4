"""The guided set's known mistakes, so that each has the same words in both sets."""

from collections.abc import Callable
from typing import Any

from cogito_edu.marking.findings import Finding
from cogito_edu.marking.sets import exercise_set
from cogito_edu.sets.program.runs import Run

_GUIDED = exercise_set("bulgarian").exercises
EXERCISES = {"start": _GUIDED["random_piles"], "step": _GUIDED["step"], "stop": _GUIDED["is_final"]}


def known(part: str, code: str, seen: str, run: Run) -> Finding:
    """What was `seen`, followed by the guided set's words and hints for that mistake."""
    mistake = EXERCISES[part].known(code)
    text, lesson = f"{seen} {mistake.message}".strip(), mistake.lesson or EXERCISES[part].lesson
    return Finding(code, text, hints=mistake.hints, lesson=lesson, transcript=run.transcript)


def buggy_solutions(part: str) -> dict[str, Callable[[list[int]], Any]]:
    """For the code of each known mistake, a function that makes it."""
    mistakes = (
        (each.code, each.buggy and each.buggy.function) for each in EXERCISES[part].mistakes
    )
    return {code: function for code, function in mistakes if function}
