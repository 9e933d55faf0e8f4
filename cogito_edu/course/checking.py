"""`check()`: marking what a notebook holds now, in its own kernel."""

import re
import sys
from dataclasses import replace
from typing import Any

from cogito_edu.course.bench import Bench
from cogito_edu.course.bulgarian import BULGARIAN
from cogito_edu.course.engine import GuidedSet
from cogito_edu.course.further import FURTHER
from cogito_edu.course.history import in_the_light_of
from cogito_edu.course.marks import DEFAULT_SEED, Marks
from cogito_edu.running.frames import running_line

GUIDED_SETS = (BULGARIAN, FURTHER)
_WHOLE_SET: Any = object()


def check(answer: object = _WHOLE_SET, *, set: str | None = None) -> Marks:
    """Mark one answer, as in `check(step)` or `check("step")`; with none, the whole set so far."""
    caller = sys._getframe(1)
    variables = caller.f_globals | dict(caller.f_locals)
    sets = [each for each in GUIDED_SETS if set in (None, each.name)]
    if not sets:
        raise ValueError(
            f"check() marks the sets bulgarian and further, not {set!r}. "
            "A whole program is marked from its file: check_file('program.py', set='program')."
        )
    if answer is _WHOLE_SET:
        chosen = max(sets, key=lambda each: len(each.exercises.keys() & variables.keys()))
        parts, namespace = list(chosen.exercises), caller.f_globals
        answers = {part: variables[part] for part in parts if part in variables}
    else:
        chosen, part = _part_of(answer, sets, variables)
        if isinstance(answer, str) and answer == part:
            answers = {part: variables[part]} if part in variables else {}
        else:
            answers = {part: answer}
        parts, namespace = [part], _home(answers.get(part), caller.f_globals)
    before = {name: namespace[name] for name in answers if name in namespace}
    try:
        namespace.update(answers)
        marks = chosen.mark_live(Bench(namespace), DEFAULT_SEED, parts)
    finally:
        for name in answers:
            namespace.pop(name, None)
        namespace.update(before)
    if history := namespace.get("_ih"):  # IPython's `In`, under a name that nobody reuses
        return replace(marks, parts=tuple(in_the_light_of(history, each) for each in marks.parts))
    return marks


def _part_of(
    answer: object, sets: list[GuidedSet], variables: dict[str, Any]
) -> tuple[GuidedSet, str]:
    """The part that an answer is for: by its name, or by the variable that holds it."""
    homes = {part: each for each in sets for part in each.exercises}
    own_name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
    holders = [part for part in homes if part in variables and variables[part] is answer]
    is_a_result = re.search(rf"check\(\s*({'|'.join(homes)})\(", running_line())
    is_value = isinstance(answer, list | tuple) and not is_a_result
    for part in (own_name, *holders, "by_hand" if is_value else None):
        if part and part in homes:
            return homes[part], part
    raise ValueError(
        f"No exercise is called {own_name or answer!r}. Hand check() the function itself, without "
        f"brackets, under one of these names: {', '.join(homes)}."
    )


def _home(answer: object, default: dict[str, Any]) -> dict[str, Any]:
    """The variables that a function sees, unless it is one of the kit's own."""
    home = getattr(answer, "__globals__", default)
    return default if str(home.get("__name__")).startswith("cogito_edu.") else home
