"""Checking the `>>>` examples of a statement against its solution."""

import ast
import doctest
import re
from contextlib import suppress

from cogito_edu.marking.calls import Call
from cogito_edu.marking.cases import Case
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.exercise_files import fault_in
from cogito_edu.running.source import MAX_LINE

_LEEWAY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
_NEEDS_MORE = ("EOFError", "FileNotFoundError")  # than an example can give it


def check(exercise: Exercise) -> None:
    """Raise `FaultySet` for a wrong example. Each is run after the examples before it."""
    text = re.sub(r"(?m)^\s*(```|~~~).*$", "", exercise.statement)
    try:
        examples = [] if exercise.is_script else doctest.DocTestParser().get_examples(text)
    except ValueError as error:
        raise fault_in(exercise, f"An example in the statement cannot be read: {error}") from None
    steps: list[str] = []
    printed = ""
    for example in examples:
        case = Case(steps=[*steps, example.source.strip()])
        [record] = exercise.solution.run(exercise.solution_target._replace(raises=()), [case])
        call = Call(case, record)
        raised = record.failure.kind if record.failure and not example.exc_msg else ""
        is_only_a_sketch = raised == "NameError" and f"{exercise.name}(" in example.source
        if raised in _NEEDS_MORE or is_only_a_sketch:  # such as `total(my_list)`
            return
        got = _as_in_a_doctest(call, call.printed.removeprefix(printed))
        if exercise.options.aspects and not _agrees(exercise, example, call, got):
            shows = example.exc_msg or example.want
            shows, got = (" ".join(each.split())[:MAX_LINE] or "nothing" for each in (shows, got))
            text = f"The statement shows `{shows}` for `{case.steps[-1]}`, but the solution gives"
            raise fault_in(exercise, f"{text} `{got}`. Mend the one that is wrong.")
        if not record.failure:
            steps, printed = case.steps, call.printed


def _as_in_a_doctest(call: Call, printed: str) -> str:
    if failure := call.record.failure:
        return f"{failure.kind}: {failure.text}"
    return printed if call.value[-1] is None else f"{printed}{call.value[-1]!r}\n"


def _agrees(exercise: Exercise, example: doctest.Example, call: Call, got: str) -> bool:
    """Does the example hold by a doctest's rules, or by the exercise's, such as its tolerance?"""
    if failure := call.record.failure:
        return bool(re.search(rf"\b{re.escape(failure.kind)}\b", example.want))
    # Prose often follows an example with no blank line between.
    for wanted in (example.want, example.want.partition("\n")[0] + "\n"):
        if doctest.OutputChecker().check_output(wanted, got, _LEEWAY):
            return True
        with suppress(SyntaxError, TypeError, ValueError):
            literal = re.sub(r"\b(np\.\w+|array)(?=\()", "", wanted)  # an array arrives as a list
            if exercise.comparison.values(ast.literal_eval(literal.strip()), call.value[-1]):
                return True
    return bool(example.want) and exercise.comparison.texts(example.want, got)
