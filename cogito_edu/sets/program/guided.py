"""The guided set's known mistakes, so that each has the same words in both sets."""

from collections.abc import Callable
from typing import Any

from cogito_edu.marking.findings import Finding
from cogito_edu.marking.sets import exercise_set
from cogito_edu.sets.program.runs import Run

_GUIDED = exercise_set("bulgarian").exercises
EXERCISES = {"start": _GUIDED["random_piles"], "step": _GUIDED["step"], "stop": _GUIDED["is_final"]}


def known(part: str, code: str, seen: str, run: Run) -> Finding:
    """Say what was `seen`, and then the guided set's words and hints for that mistake."""
    mistake = EXERCISES[part].known(code)
    text, lesson = f"{seen} {mistake.message}".strip(), mistake.lesson or EXERCISES[part].lesson
    return Finding(code, text, hints=mistake.hints, lesson=lesson, transcript=run.transcript)


def buggy_solutions(part: str) -> dict[str, Callable[[list[int]], Any]]:
    """Map the code of each known mistake to a function that makes it."""
    buggy = {each.code: each.buggy for each in EXERCISES[part].mistakes if each.buggy}
    return {code: solution.function for code, solution in buggy.items() if solution.function}
