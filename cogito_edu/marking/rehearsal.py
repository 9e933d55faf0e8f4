"""Trying all of an instructor's code, in a process of its own. `vetting.py` starts it.

It writes lines of JSON: before each call, what to say if that never comes back; and at the end
either the fault or all that it found.
"""

import dis
import faulthandler
import json
import os
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from inspect import signature, unwrap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TextIO

from cogito_edu.marking.comparing import in_any_order, same_value
from cogito_edu.marking.exercise import Case, Exercise, Function, answer_of
from cogito_edu.marking.marks import DEFAULT_SEED
from cogito_edu.marking.own_code import fault_in, in_words, is_own, last_line, parts_in, place_of
from cogito_edu.marking.recorded import Outcome, record_of
from cogito_edu.marking.sets import ExerciseSet, assembled
from cogito_edu.marking.settings import FaultySet, settings
from cogito_edu.running.allowance import CALL
from cogito_edu.running.plain import MAX_DEPTH, MAX_ITEMS, Opaque, plain, restored, shown
from cogito_edu.running.stopping import Stopped
from cogito_edu.running.swapping import swapped
from cogito_edu.running.timer import Timer

PATIENCE = 30.0  # seconds on the clock, for a call that the timer cannot stop
MAX_CASES = 5_000
MAX_MEGABYTES = 2  # of an exercise's cases and answers, which must all fit in one reply

_SETTING_UP = 3 * CALL  # seconds to load a file, or to draw the cases
_DATA = (type(None), bool, int, float, str, list, tuple, set, frozenset, dict)
_WHAT_DATA_IS = (
    "Use None, booleans, numbers and text, and lists, tuples, sets and dictionaries of those, "
    f"with up to {MAX_ITEMS:,} items each and {MAX_DEPTH - 1} levels."
)
_NOTEBOOKS_OWN = ("check", "check_file", "watch")

Place = tuple[object, int | None]


class Rehearsal:
    def __init__(self, folder: Path, report: TextIO, timer: Timer) -> None:
        self._folder, self._report, self._timer = folder, report, timer
        self._files = [folder / name for name in settings(folder).exercises]

    def of_the_set(self, seed: int, is_backwards: bool) -> Iterator[dict[str, Any]]:
        found = ExerciseSet("", "", self._folder, "", settings(self._folder))
        own = parts_in(found.settings, lambda path, load: self._set_up((path, 1), "The file", load))
        for exercise in filter(is_own, assembled(found, own).exercises.values()):
            _check_form(exercise, found)
            yield self._of(exercise, seed, is_backwards)

    def _of(self, exercise: Exercise, seed: int, is_backwards: bool) -> dict[str, Any]:
        cases = self._cases(exercise, seed)

        def outcomes(function: Function) -> list[Outcome]:
            order = -1 if is_backwards else 1
            return [self._outcome(exercise, function, case) for case in cases[::order]][::order]

        answers = outcomes(exercise.solution)
        if all(answer["returns"] is None for answer in answers):
            text = f"`{exercise.name}` returns `None` for every case. Make it return its answer."
            raise fault_in(exercise, text)
        data = [plain(list(case)) for case in cases]
        if len(json.dumps([data, answers])) > MAX_MEGABYTES * 10**6:
            text = f"The cases and answers of `{exercise.name}` are over {MAX_MEGABYTES} MB."
            raise fault_in(exercise.draw, f"{text} Give fewer or smaller ones.")
        mistaken = []
        for function in filter(None, (mistake.imitation for mistake in exercise.mistakes)):
            mistaken.append(outcomes(function))
            if all(map(_is_right(exercise), mistaken[-1], answers)):
                text = (
                    f"The mistake `{function.__name__}` gives the right answer for every case. Add "
                    f"a case that tells it from `{exercise.name}`, or remove it."
                )
                raise fault_in(function, text)
        return {
            "record": record_of(exercise, answers, mistaken),
            "cases": data,
            "answers": [answer["returns"] for answer in answers],
            "solution": place_of(exercise),
            "draw": place_of(exercise.draw),
        }

    def _cases(self, exercise: Exercise, seed: int) -> list[Case]:
        """Those of the handout, then the rest that students' checks and this run will try."""
        draw, subject = exercise.draw, f"Drawing the cases of `{exercise.name}`"

        def checked(chance: random.Random) -> list[Case]:
            if (drawn := draw(chance)) is None:
                raise fault_in(draw, f"`{exercise.name}` has no cases. Return a list of them.")
            cases = [case for _, case in zip(range(MAX_CASES + 1), drawn, strict=False)]
            for case in cases:
                _check_case(exercise, draw, case)
            return cases

        with swapped(exercise, draw=checked):
            cases: list[Case] = self._set_up(
                place_of(draw), subject, lambda: exercise.cases(DEFAULT_SEED) + exercise.cases(seed)
            )
        if not cases:
            cure = "Return a list of tuples of arguments, such as `[(1,), (2,)]`."
            raise fault_in(draw, f"`{exercise.name}` has no cases. {cure}")
        if len(exercise.cases(seed)) > MAX_CASES:
            text = f"`{exercise.name}` has over {MAX_CASES:,} cases in all its draws. Give fewer."
            raise fault_in(draw, text)
        return list({repr(case): case for case in exercise.recorded_cases + cases}.values())

    def _outcome(self, exercise: Exercise, function: Function, case: Case) -> Outcome:
        call = f"`{function.__name__}({', '.join(map(shown, case))})`"
        is_solution = function is exercise.solution
        if not is_solution and not _takes(function, case):
            cure = f"Give it the parameters of `{exercise.name}`."
            raise fault_in(function, f"{call} cannot be called. {cure}")

        def outcome() -> Outcome:
            try:
                answer = answer_of(function, case)
            except Exception as error:
                if is_solution:
                    raise
                return {"raises": type(error).__name__}
            if is_solution and (odd := _not_data(answer)):
                text = f"{call} returns {odd}, which cannot be sent as data. {_WHAT_DATA_IS}"
                raise fault_in(function, text)
            return {"returns": plain(answer)}

        found: Outcome = self._run(place_of(function), call, outcome)
        return found

    def _set_up(self, place: Place, subject: str, function: Callable[[], object]) -> Any:
        with swapped(self._timer, seconds=_SETTING_UP):
            return self._run(place, subject, function)

    def _run(self, place: Place, subject: str, function: Callable[[], object]) -> Any:
        endless = (
            f"{subject} never ends, or is too slow: a student's call gets {CALL:g} second. "
            "Mend the loop, or give it smaller cases."
        )
        lost = f"{subject} never ends, or ends Python. Make it return, with nothing to wait for."
        print(json.dumps({"fault": str(FaultySet(*place, lost))}), file=self._report, flush=True)
        faulthandler.dump_traceback_later(PATIENCE, exit=True)
        try:
            return self._timer.call(function)
        except FaultySet:
            raise
        except Stopped:
            raise FaultySet(*place, endless) from None
        except (Exception, SystemExit) as error:
            place = last_line(error, self._files) or place
            raise FaultySet(*place, f"{subject} raised {in_words(error)}") from None


def _check_form(exercise: Exercise, found: ExerciseSet) -> None:
    name, mistakes = exercise.name, exercise.mistakes
    if name in _NOTEBOOKS_OWN:
        raise fault_in(exercise, f"The students' notebook needs the name `{name}`. Choose another.")
    is_recordable = exercise.same in (same_value, in_any_order) and not exercise.trial
    if not is_recordable or exercise.remarks or any(m.same or m.test for m in mistakes):
        text = (
            f"`{name}` is judged by a function of yours, which a handout cannot hold. Keep to "
            'cases, mistakes and `same="any order"`.'
        )
        raise fault_in(exercise, text)
    for parameter in signature(exercise.solution).parameters.values():
        if parameter.default is not parameter.empty and _not_data(parameter.default):
            text = f"The default of `{parameter.name}` cannot go into the stub. {_WHAT_DATA_IS}"
            raise fault_in(exercise, text)
    for called in _parts_called(exercise.solution, found.exercises, set()):
        if called not in (name, *exercise.uses):
            uses = json.dumps([*exercise.uses, called], ensure_ascii=False)
            raise fault_in(exercise, f"`{name}` calls `{called}`. Say so, with `uses={uses}`.")


def _parts_called(function: Function, parts: Collection[str], met: set[Any]) -> Iterator[str]:
    """The exercises, and the kit's functions for the set's parts, that it or its helpers name."""
    function = unwrap(function)
    if function in met or not isinstance(function, FunctionType):
        return
    met.add(function)
    for value in _named_in(function.__code__, function.__globals__):
        home = str(getattr(value, "__module__", "")).partition(".")[0]
        if isinstance(value, Exercise):
            yield value.name
        elif home == "cogito_edu" and getattr(value, "__name__", "") in parts:
            yield value.__name__
        elif home.startswith("cogito_edu_set_") and callable(value):
            yield from _parts_called(value, parts, met)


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


def _check_case(exercise: Exercise, draw: Function, case: Any) -> None:
    about = f"The case `{shown(case)}`"
    if not (isinstance(case, tuple | list) and _takes(exercise.solution, case)):
        text = (
            f"{about} is not a tuple of the arguments of `{exercise.name}"
            f"{signature(exercise.solution)}`. Write one argument as `(value,)`, with the comma."
        )
        raise fault_in(draw, text)
    if odd := _not_data(list(case)) or _not_data(restored(plain(list(case)))):
        raise fault_in(draw, f"{about} holds {odd}, which cannot be sent as data. {_WHAT_DATA_IS}")


def _takes(function: Function, case: Sequence[Any]) -> bool:
    try:
        signature(function).bind(*case)
    except TypeError:
        return False
    return True


def _not_data(value: Any, depth: int = MAX_DEPTH + 1) -> str:
    """Words for the first thing in it that is not plain data, if there is one."""
    if type(value) not in _DATA or not depth:
        kind = value.kind if isinstance(value, Opaque) else type(value).__name__
        return f"a `{kind}`" + " that is too large" * any(kind == each.__name__ for each in _DATA)
    inside = [*value, *value.values()] if isinstance(value, dict) else value
    items = inside if isinstance(inside, list | tuple | set | frozenset) else ()
    return next(filter(None, (_not_data(item, depth - 1) for item in items)), "")


def _is_right(exercise: Exercise) -> Callable[[Outcome, Outcome], bool]:
    return lambda outcome, answer: (
        "returns" in outcome
        and exercise.same(restored(outcome["returns"]), restored(answer["returns"]))
    )


def rehearse(folder: str, seed: int, is_backwards: bool) -> None:
    with os.fdopen(os.dup(1), "w") as report, Timer(CALL) as timer:
        os.dup2(2, 1)  # what their code prints must not get into the report
        try:
            rehearsal = Rehearsal(Path(folder), report, timer)
            ending: dict[str, Any] = {"found": list(rehearsal.of_the_set(seed, is_backwards))}
        except FaultySet as fault:
            ending = {"fault": str(fault)}
        print(json.dumps(ending), file=report)
    os._exit(0)  # their code may have left a thread
