"""The faults of an exercise that show without running its solution."""

import dis
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from inspect import isclass, isfunction, signature, unwrap
from types import CodeType, ModuleType
from typing import Any

from cogito_edu.marking.calls import Call
from cogito_edu.marking.cases import Case
from cogito_edu.marking.choosing_cases import MAX_DETAILED
from cogito_edu.marking.comparing import RETURNED
from cogito_edu.marking.exercise import USUAL_CRITERIA, Exercise
from cogito_edu.marking.exercise_files import fault_in
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.marking.solutions import variables_of
from cogito_edu.marking.sources import is_in_a_set
from cogito_edu.running.calling import Function
from cogito_edu.running.serialising import (
    MAX_DEPTH,
    MAX_ITEMS,
    Opaque,
    deserialise,
    opaque_in,
    serialise,
)

_NOTEBOOKS_OWN = ("check", "check_file", "watch")
_MAX_CALLS = 3 * MAX_DETAILED  # room for the handout's cases and two seeds', with their repeats
_CONTAINERS = ("int", "str", "bytes", "list", "tuple", "set", "frozenset", "dict", "ndarray")
_WHAT_DATA_IS = (
    "Use None, booleans, numbers, text and arrays, and lists, tuples, sets and dictionaries of "
    f"those, with up to {MAX_ITEMS:,} items each and {MAX_DEPTH - 1} levels. For other objects, "
    "and for generators, use `Case(steps=[…])`."
)


def check_exercise(exercise: Exercise, found: ExerciseSet) -> None:
    name, function = exercise.name, exercise.solution.function
    assert function
    if name in _NOTEBOOKS_OWN:
        raise fault_in(exercise, f"The students' notebook needs the name `{name}`. Choose another.")
    has_criteria = exercise.rules or exercise.criteria != [*USUAL_CRITERIA]
    if not (exercise.options.aspects or has_criteria):
        text = (
            f"With `compare=None`, nothing judges `{name}`. Add `@{name}.criterion(1)` to a test."
        )
        raise fault_in(exercise, text)
    for parameter in signature(function).parameters.values() if isfunction(function) else ():
        if parameter.default is not parameter.empty and _not_data(parameter.default):
            text = f"The default of `{parameter.name}` cannot go into the stub. {_WHAT_DATA_IS}"
            raise fault_in(exercise, text)
    parts = {part.solution.function: part.name for part in found.exercises.values()}
    for code in _reached_from(function, set(), parts):
        is_the_kits = (
            str(code.__module__).startswith("cogito_edu.") and code.__name__ in found.parts
        )
        called = parts.get(code) or (code.__name__ if is_the_kits else name)
        if called not in (name, *exercise.uses):
            uses = json.dumps([*exercise.uses, called], ensure_ascii=False)
            raise fault_in(exercise, f"`{name}` calls `{called}`. Say so, with `uses={uses}`.")


def check_cases(exercise: Exercise, source: Any, cases: Sequence[Case]) -> None:
    name, function = exercise.name, exercise.solution.function
    assert function
    if not cases:
        cure = "Give it a list of tuples of arguments, such as `[(1,), (2,)]`."
        raise fault_in(source, f"`{name}` has no cases. {cure}")
    needs_detail = exercise.raises or exercise.rules or exercise.repeat > 1
    is_by_value = exercise.options.aspects == (RETURNED,) and not needs_detail
    is_many = exercise.cases.drawn_in_batches and not is_by_value
    if is_many or len(cases) * exercise.repeat > _MAX_CALLS:
        text = f"`{name}` makes over {MAX_DETAILED:,} calls. Give fewer cases or repeats."
        raise fault_in(source, f"{text} More are possible only for tuples, and a returned value.")
    for case in cases:
        about = f"The case `{case.as_call('')}`"
        if exercise.kind == "class" and not case.steps:
            cure = f'Write `Case(steps=["a = {name}(…)", "a.method()"])`.'
            raise fault_in(source, f"{about} has no steps, and `{name}` is a class. {cure}")
        if exercise.is_script and (case.arguments or case.keywords):
            cure = 'Write `Case(typed=["3"])` or `Case(argv=["3"])`.'
            raise fault_in(source, f"{about} has arguments, but a script takes none. {cure}")
        if not takes(function, case):
            text = (
                f"{about} is not a tuple of the arguments of `{name}{signature(function)}`. Write "
                "one argument as `(value,)`, with the comma."
            )
            raise fault_in(source, text)
        if odd := _not_data([*case.arguments, *case.keywords.values()]):
            raise fault_in(
                source, f"{about} holds {odd}, which cannot be sent as data. {_WHAT_DATA_IS}"
            )
        for step in case.steps:
            try:
                compile(step, "<step>", "exec")
            except SyntaxError as error:
                raise fault_in(
                    source, f"Python cannot read the step `{step}`: {error.msg}."
                ) from None


def takes(function: Function, case: Case) -> bool:
    """Can the function be called with the case's arguments?"""
    try:
        if not case.steps:
            signature(function).bind(*case.arguments, **case.keywords)
    except TypeError:
        return False
    return True


def unsendable(call: Call, may_raise: bool) -> str:
    """Describe what in an answer cannot be compared, or return "". A `repr` can be compared."""
    for odd in opaque_in(call.value):
        if odd.kind in _CONTAINERS or (odd.is_blank and not call.case.steps):
            return f"{_in_words(odd)}, which cannot be sent as data. {_WHAT_DATA_IS}"
    last = call.value[-1] if call.case.steps else None
    if isinstance(last, Opaque) and last.is_blank and not may_raise:
        cure = "End with a step that looks inside it, by `list(…)` or an attribute."
        return f"{_in_words(last)} in its last step, and any other would do as well. {cure}"
    return ""


def secret_code(exercises: Iterable[Exercise], in_the_set: Collection[Exercise]) -> set[Function]:
    """Collect the solutions, the set's code that they or the steps use, and the buggy solutions."""
    secret: set[Function] = set()
    for exercise in exercises:
        solution = exercise.solution.function
        assert solution
        names = re.findall(r"\w+", exercise.steps_source if exercise in in_the_set else "")
        used = [solution, *map(variables_of(solution).get, names)]
        secret.update(filter(is_in_a_set, _reached_from(used, set(), ())))
        secret.update(m.buggy.function for m in exercise.mistakes if m.buggy and m.buggy.function)
    return secret


def _reached_from(value: Any, met: set[int], parts: Collection[object]) -> Iterator[Function]:
    """Yield the functions and classes that the value is, holds or names, through the set's own."""
    value = value.solution.function if isinstance(value, Exercise) else value
    value = getattr(value, "__func__", None) or getattr(value, "fget", value)
    value = type(value) if is_in_a_set(type(value)) else value
    if id(value) in met:
        return
    is_first = not met
    met.add(id(value))
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _reached_from(item, met, parts)
    if not callable(value) or not (isclass(value) or isfunction(unwrap(value))):
        return
    yield value
    if is_in_a_set(value) and (is_first or value not in parts):
        function = unwrap(value)
        is_class = isclass(value)
        inside = (
            [*value.__bases__, *vars(value).values()]
            if is_class
            else _named_in(function.__code__, function.__globals__)
        )
        for each in inside:
            yield from _reached_from(each, met, parts)


def _named_in(code: CodeType, variables: dict[str, Any]) -> Iterator[Any]:
    value = None
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield (value := variables.get(instruction.argval))
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            yield (value := getattr(value, instruction.argval, None))
        else:
            value = None
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield from _named_in(inner, variables)


def _not_data(value: Any) -> str:
    """Describe the first thing in the value that cannot be sent as data, or return ""."""
    return next(map(_in_words, opaque_in(deserialise(serialise(value)))), "")


def _in_words(odd: Opaque) -> str:
    return f"a `{odd.kind}` that is too large" if odd.kind in _CONTAINERS else f"a `{odd.kind}`"
