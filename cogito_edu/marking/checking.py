"""`check()`: marking what a notebook holds now, in its own kernel."""

import ast
import builtins
import re
import sys
from collections.abc import Collection, Sequence
from importlib.util import decode_source
from pathlib import Path
from types import FunctionType
from typing import Any

from cogito_edu.marking.engine import Marking
from cogito_edu.marking.finding_the_answer import spelling
from cogito_edu.marking.handout_format import SUFFIX
from cogito_edu.marking.marks import DEFAULT_SEED, Marks
from cogito_edu.marking.sets import ExerciseSet, SetName, exercise_set, public_parts
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.marking.validated_sets import validated_set
from cogito_edu.materials import EXERCISES
from cogito_edu.running.frames import is_students, running_line
from cogito_edu.running.messages import Cell
from cogito_edu.running.patching import patched_dict
from cogito_edu.running.session import StudentSession
from cogito_edu.running.source import notebook_shell

_WHOLE_SET: Any = object()
_FIRST_SCRIPT = 9_000  # a cell number beyond those of a notebook
# How a definition opens, also where `def` is missing or has a capital.
_DEFINES = re.compile(r"^(?:(?:def|Def|class)\s+(\w+)|(\w+)\s*(?:=\s*\[|\(.*\)\s*:))", re.M)


def check(answer: object = _WHOLE_SET, *, set: SetName | None = None) -> Marks:
    """Mark one answer, given as the function or its name; with none, the whole set so far."""
    caller = sys._getframe(1)
    variables = caller.f_globals | dict(caller.f_locals)
    chosen = validated_set(_likeliest_set(answer, variables) if set is None else set)
    if not chosen.exercises:
        raise ValueError(
            f"The {chosen.name} set has no functions to check. A whole file is marked with "
            f"check_file(path, set={chosen.place!r})."
        )
    if answer is _WHOLE_SET:
        parts, namespace = list(chosen.exercises), caller.f_globals
        answers = {part: variables[part] for part in parts if part in variables}
    else:
        part, name = _part_of(answer, chosen, variables, is_only_set=set is not None)
        if isinstance(answer, str) and answer.removesuffix(".py") == part:
            answers = {part: variables[part]} if part in variables else {}
        else:
            answers = {name: answer}
        parts, namespace = [part], _globals_of(answers.get(name), caller.f_globals)
    # IPython's `In` also has this name, which nobody reuses.
    cells = defining_cells(namespace.get("_ih", ()), chosen.exercises)
    cells += _scripts(chosen, parts)
    with patched_dict(namespace, answers):
        student = StudentCode(
            StudentSession(namespace), cells, DEFAULT_SEED, chosen.run_settings, True
        )
        return Marking(chosen, student).marks(parts)


def _scripts(chosen: ExerciseSet, parts: Sequence[str]) -> list[Cell]:
    """Read the parts' programs from the current folder, where `%%writefile` leaves them."""
    paths = [Path(f"{part}.py") for part in parts if chosen.exercises[part].is_script]
    return [
        Cell(_FIRST_SCRIPT + number, decode_source(path.read_bytes()), "module", path.name)
        for number, path in enumerate(paths)
        if path.is_file()
    ]


def _sets_at_hand() -> dict[str, list[str]]:
    """List each set's parts: first the handouts beside the notebook or in the wheel, then ours."""
    handouts = (
        path for folder in (Path(), EXERCISES) for path in sorted(folder.glob(f"*{SUFFIX}"))
    )
    parts = {str(path): list(exercise_set(path).exercises) for path in handouts}
    return {place: names for place, names in parts.items() if names} | public_parts()


def _likeliest_set(answer: object, variables: dict[str, Any]) -> str:
    """Choose the set that has a part of the answer's name, or else the most parts written."""
    written = {spelling(name): _is_theirs(value) for name, value in variables.items()}
    named = [spelling(name) for name in _names_of(answer, variables)]
    sets = _sets_at_hand()

    def likelihood(name: str) -> tuple[bool, int]:
        parts = list(map(spelling, sets[name]))
        counts = (1 if written[part] else -1 for part in parts if part in written)
        is_named = any(part in named for part in parts)
        return is_named, sum(counts) if answer is _WHOLE_SET else 0

    return max(sets, key=likelihood)


def _part_of(
    answer: object, chosen: ExerciseSet, variables: dict[str, Any], is_only_set: bool
) -> tuple[str, str]:
    """Return the part that an answer is for, and the student's name for it."""
    parts = {spelling(part): part for part in chosen.exercises}
    for name in _names_of(answer, variables):
        if part := parts.get(spelling(name)):
            return part, name
    values = [name for name, each in chosen.exercises.items() if each.kind == "variable"]
    is_a_result = re.search(rf"check\(\s*({'|'.join(chosen.exercises)})\(", running_line())
    if isinstance(answer, list | tuple) and len(values) == 1 and not is_a_result:
        return values[0], values[0]
    sets = [list(chosen.exercises)] if is_only_set else _sets_at_hand().values()
    known = dict.fromkeys(part for names in sets for part in names)
    raise ValueError(
        f"No exercise is called {getattr(answer, '__name__', answer)!r}. Hand check() the function "
        f"itself, without brackets, under one of these names: {', '.join(known)}."
    )


def _names_of(answer: object, variables: dict[str, Any]) -> list[str]:
    own = answer.removesuffix(".py") if isinstance(answer, str) else getattr(answer, "__name__", "")
    return [str(own), *(name for name, value in variables.items() if value is answer)]


def _is_theirs(value: object) -> bool:
    return not isinstance(value, FunctionType) or is_students(value.__code__.co_filename)


def _globals_of(answer: object, default: dict[str, Any]) -> dict[str, Any]:
    """Return the global variables of a student's function, or else the default."""
    return getattr(answer, "__globals__", default) if _is_theirs(answer) else default


def defining_cells(history: Sequence[str], parts: Collection[str]) -> list[Cell]:
    """Find the last cell that was run to define each part, even if it failed."""
    latest = {}
    for prompt, source in enumerate(history):
        for function, variable in _DEFINES.findall(source):
            if (function or variable) in parts:
                latest[function or variable] = Cell(prompt, source, name=f"cell [{prompt}]")
    return sorted(set(latest.values()))


class _QuoteUndefinedName(ast.NodeTransformer):
    """Makes a notebook run the cell `check(step)` as `check("step")` if `step` is not defined.

    Python would stop at a bare `NameError` before `check` could say that the cell above failed.
    """

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables

    def visit_Module(self, node: ast.Module) -> ast.Module:
        match node.body:
            case [ast.Expr(ast.Call(ast.Name(called), [ast.Name(name)]) as call)]:
                is_defined = name in self._variables or hasattr(builtins, name)
                if self._variables.get(called) is check and not is_defined:
                    call.args = [ast.copy_location(ast.Constant(name), call.args[0])]
        return node


if _shell := notebook_shell():
    _shell.ast_transformers.append(_QuoteUndefinedName(_shell.user_ns))
