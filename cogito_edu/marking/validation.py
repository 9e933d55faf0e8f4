"""Trying all of an instructor's code, in a process of its own. `validated_sets.py` starts it twice.

It writes lines of JSON: before each piece of work, what to say if that never comes back; and at
the end either the fault or the set's records. The second run compares its own with the first's.
"""

import faulthandler
import json
import linecache
import os
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, TextIO, TypeVar

from cogito_edu.marking import examples, handout_format, static_checks
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.cases import Case, distinct
from cogito_edu.marking.comparing import (
    ARGUMENTS,
    FILES,
    NUMBERS,
    PRINTED,
    RAISED,
    RETURNED,
    STEPS,
    numbers_in,
)
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.exercise_files import fault_in, in_words, last_line, parts_in, place_of
from cogito_edu.marking.judging import fits, passes
from cogito_edu.marking.marks import DEFAULT_SEED
from cogito_edu.marking.sets import ExerciseSet, assembled
from cogito_edu.marking.settings import FaultySet, settings
from cogito_edu.marking.solutions import Solution
from cogito_edu.marking.stand_ins import replies_of
from cogito_edu.running.batches import answers
from cogito_edu.running.calling import Function
from cogito_edu.running.dates import on_the_day
from cogito_edu.running.messages import Failure, RunSettings
from cogito_edu.running.patching import patched
from cogito_edu.running.serialising import opaque_in, shown
from cogito_edu.running.source import MAX_LINE
from cogito_edu.running.stopping import Stopped
from cogito_edu.running.time_budget import CALL_SECONDS
from cogito_edu.running.timer import Timer

PATIENCE = 30.0  # seconds on the clock, for work that the timer cannot stop
MAX_MEGABYTES = 2  # of an exercise's cases and records, which must all fit in one reply

_SETTING_UP = 10 * CALL_SECONDS  # seconds to load a file, to draw the cases or to call a batch
_ANOTHER_SEED = 500_003
_LATER = 400 * 24 * 60 * 60  # seconds, which change the year, the month and the day of the week
_AT_ONCE = 20  # cases, which at a second each still end within the patience
_AS_FOR_A_STUDENT = RunSettings(seconds=CALL_SECONDS, budget=float("inf"))
_WHY_IT_VARIES = (
    "leave nothing from an earlier call (of a counter, take a difference), give each case a "
    "`today=` if it reads the date, and use `sorted` for the order of a set."
)

Value = TypeVar("Value")
Place = tuple[object, int | None]


class Validation:
    def __init__(self, folder: Path, seed: int, report: TextIO) -> None:
        self._seed, self._report = seed, report
        found = ExerciseSet("", "", folder, "", settings(folder))
        self._files = [folder / name for name in found.settings.exercises]
        own = parts_in(found.settings, lambda path, load: self._timed((path, 1), "The file", load))
        self._set = assembled(found, own)
        self._exercises = [each for each in self._set.exercises.values() if not each.is_public]
        self._own = [part for part in own.values() if isinstance(part, Exercise)]

    def first_run(self) -> list[dict[str, Any]]:
        """Check each exercise. Return its handout's record, its complete one, and any advice."""
        advice = []
        for exercise in self._exercises:
            static_checks.check_exercise(exercise, self._set)
            cases = self._cases(exercise, order=1)
            self._check_answers(exercise, calls := self._run(exercise, exercise.solution, cases))
            self._check_mistakes(exercise, cases)
            self._check_starter(exercise, cases)
            self._check_batches(exercise)
            self._timed(place_of(exercise), "An example", partial(examples.check, exercise))
            advice.append([str(fault_in(exercise, text)) for text in _advice(exercise, calls)])
            if len(json.dumps([[c.case.data, c.record] for c in calls])) > MAX_MEGABYTES * 10**6:
                text = f"The cases and answers of `{exercise.name}` are over {MAX_MEGABYTES} MB."
                raise fault_in(_source_of_cases(exercise), f"{text} Give fewer or smaller ones.")
        secret = static_checks.secret_code(self._own, self._exercises)
        return [
            {
                "shown": self._record(each, secret),
                "whole": self._record(each, None),
                "advice": texts,
            }
            for each, texts in zip(self._exercises, advice, strict=True)
        ]

    def second_run(self, first: list[dict[str, Any]]) -> None:
        """Check that other seeds, another date and the opposite order change no answer."""
        for exercise, record in zip(self._exercises, first, strict=True):
            exercise.solution.first_seed = _ANOTHER_SEED
            self._cases(exercise, order=-1)
            earlier = handout_format.exercise_from(record["whole"])
            cases = exercise.cases.drawn(self._seed).cases
            calls = self._run(exercise, exercise.solution, cases[::-1])[: len(cases)][::-1]
            for call, before in zip(calls, earlier.references(earlier.cases.first), strict=False):
                _compare(exercise, call, before)

    def _cases(self, exercise: Exercise, order: int) -> list[Case]:
        """Draw and check every case that the students' checks or this run will try."""
        source, subject = _source_of_cases(exercise), f"Drawing the cases of `{exercise.name}`"
        drawn = self._timed(
            place_of(source), subject, lambda: exercise.cases.candidates(self._seed)
        )
        static_checks.check_cases(exercise, source, drawn)
        self._run(exercise, exercise.solution, drawn[::order])
        cases = distinct(
            c for seed in (self._seed, DEFAULT_SEED) for c in exercise.cases.drawn(seed).cases
        )
        is_drawn_and_compared = exercise.cases.is_random and exercise.options.aspects
        if len(cases) == 1 and cases[0].data and is_drawn_and_compared:
            text = f"`{exercise.name}` has one case, and the handout gives away its answer."
            raise fault_in(source, f"{text} Add more cases.")
        return cases

    def _run(self, exercise: Exercise, code: Solution, cases: Sequence[Case]) -> Calls:
        """Run the cases. Refuses code that has to be stopped, and a solution that fails."""
        assert code.function
        code.run_settings, name = _AS_FOR_A_STUDENT, code.function.__name__
        for start in range(0, len(cases), _AT_ONCE):
            self._announce(place_of(code.function), f"`{name}`")
            for call in exercise.references(cases[start : start + _AT_ONCE], of=code):
                subject = _described(exercise, call, name)
                if call.was_stopped:
                    raise _endless(place_of(code.function), subject)
                for _, failure in call.outcomes if code is exercise.solution else ():
                    if failure and not failure.declared:
                        raise self._crash(exercise, subject, failure)
        return exercise.references(cases, of=code)

    def _crash(self, exercise: Exercise, subject: str, failure: Failure) -> FaultySet:
        cure = f"If students' code should too, add `raises={failure.kind}`. Or else mend that line."
        if failure.kind == "EOFError":
            cure = 'Give the case a line for each `input()`, as in `Case(typed=["3", "4"])`.'
            cure += " If chance decides how many that is, give it a `seed=` too."
        elif failure.kind in ("FileNotFoundError", "ModuleNotFoundError"):
            cure = f'List the file in set.toml, as in `files = ["a.txt"]`. {cure}'
        text = f"{subject} raised {failure.kind}: {failure.text.rstrip('.')}. {cure}"
        for file in self._files if (line := failure.line) else ():
            if line and linecache.getline(str(file), line.number).strip()[:MAX_LINE] == line.text:
                return FaultySet(file, line.number, text)
        return fault_in(exercise, text)

    def _check_answers(self, exercise: Exercise, calls: Calls) -> None:
        """Check that the solution gives answers that can be sent, and that meet the criteria."""
        name, aspects = exercise.name, exercise.options.aspects
        done = _what_it_does(calls)
        prints_in_steps = done[PRINTED] and any(call.case.steps for call in calls)
        has_steps = STEPS in aspects and done[RETURNED]
        if aspects and not (any(map(done.get, aspects)) or prints_in_steps or has_steps):
            cure = "Make it return its answer" if RETURNED in aspects else "Make it give one"
            cure += "".join(f', or add `compare="{each}"`' for each in done if done[each])
            raise fault_in(exercise, f"`{name}` gives no answer to compare in any case. {cure}.")
        is_by_numbers = exercise.options.same == NUMBERS and aspects[:1] == (PRINTED,)
        if is_by_numbers and not any(numbers_in(call.printed) for call in calls):
            raise fault_in(exercise, f'`{name}` prints no numbers. Leave out `same="numbers"`.')
        if exercise.is_tests and all(call.error for call in calls):
            text = f"`{name}` fails in every case, first with `{calls[0].error!r}`."
            raise fault_in(exercise, f"{text} Give it a case whose module passes the tests.")
        for call in calls:
            subject = _described(exercise, call, name)
            if RETURNED in aspects and (
                odd := static_checks.unsendable(call, bool(exercise.raises))
            ):
                raise fault_in(exercise, f"{subject} returns {odd}")
            exercise.assess(call)
            if not call.is_right:
                why = call.failure_message or "`same` does not call its answer the same as itself."
                raise fault_in(exercise, f"The solution's own {subject} is marked wrong. {why}")
        for criterion in exercise.criteria:
            assert criterion.test
            about = f"On the solution's own calls, the criterion “{criterion.text}”"
            if not self._timed(place_of(criterion.test), about, partial(criterion.test, calls)):
                raise fault_in(criterion.test, f"{about} is not met. Mend the one that is wrong.")

    def _check_starter(self, exercise: Exercise, cases: Sequence[Case]) -> None:
        """Refuse starter code that is right as it is, unless the task is to restyle it."""
        is_about_style = any(exercise.style) or exercise.run_settings.forbidden
        if not exercise.starter or is_about_style or exercise.cases.drawn_in_batches:
            return
        calls, references = (exercise.references(cases, of) for of in (exercise.starter, None))
        for call, reference in zip(calls, references, strict=False):
            call.reference = reference
            exercise.assess(call)
        if not calls.wrong and all(passes(each.test, calls) for each in exercise.criteria):
            text = f"The starter code of `{exercise.name}` would earn full marks as it is."
            raise fault_in(exercise, f"{text} Add a case that it gets wrong.")

    def _check_mistakes(self, exercise: Exercise, cases: Sequence[Case]) -> None:
        for mistake in exercise.mistakes:
            if not (mistake.buggy and (function := mistake.buggy.function)):
                continue
            if not all(static_checks.takes(function, case) for case in cases):
                text = f"`{function.__name__}{signature(function)}` cannot be called on the cases."
                raise fault_in(function, f"{text} Give it the parameters of `{exercise.name}`.")
            self._run(exercise, mistake.buggy, cases)
            if fits(exercise, mistake._replace(same=None), exercise.references(cases)):
                text = (
                    f"The mistake `{function.__name__}` gives the right answer for every case. Add "
                    f"a case that tells it from `{exercise.name}`, or remove it."
                )
                raise fault_in(function, text)

    def _check_batches(self, exercise: Exercise) -> None:
        assert exercise.solution.function
        for batch in exercise.cases.drawn(self._seed).batches:
            run = partial(list[Any], answers(exercise.solution.function, batch))
            self._timed(place_of(exercise), f"`{exercise.name}`", run)

    def _record(self, exercise: Exercise, secret: set[Function] | None) -> dict[str, Any]:
        """Record the exercise for students, without the `secret` code; or with `None`, whole."""

        def cases_of(part: Exercise) -> list[Case]:
            return part.cases.drawn(self._seed).cases if secret is None else part.cases.shown

        self._announce(place_of(exercise), f"`{exercise.name}`")
        record = handout_format.record_of(exercise, cases_of(exercise), secret or ())
        for part in (each for each in self._exercises if each.name in exercise.uses):
            if part.kind == "function":
                record["replies"][part.name] = replies_of(
                    part, exercise, cases_of(part), cases_of(exercise)
                )
        return record

    def _announce(self, place: Place, subject: str) -> None:
        lost = f"{subject} never ends, or ends Python. Make it return, with nothing to wait for."
        print(json.dumps({"fault": str(FaultySet(*place, lost))}), file=self._report, flush=True)
        faulthandler.dump_traceback_later(PATIENCE, exit=True)

    def _timed(self, place: Place, subject: str, function: Callable[[], Value]) -> Value:
        self._announce(place, subject)
        try:
            with Timer(_SETTING_UP) as timer:
                return timer.call(function)  # type: ignore[return-value]
        except FaultySet:
            raise
        except Stopped:
            raise _endless(place, subject) from None
        except (Exception, SystemExit) as error:
            place = last_line(error, self._files) or place
            raise FaultySet(*place, f"{subject} raised {in_words(error)}") from None


def _what_it_does(calls: Calls) -> dict[str, bool]:
    """Say for each aspect whether any of the calls has something of that kind to compare."""
    return {
        RETURNED: any(o.value is not None or o.failure for call in calls for o in call.outcomes),
        PRINTED: any(call.printed for call in calls),
        ARGUMENTS: any(call.record.after for call in calls),
        FILES: any(call.record.files for call in calls),
        RAISED: any(call.error for call in calls),
    }


def _advice(exercise: Exercise, calls: Calls) -> Iterator[str]:
    """Say what the solution does that is not compared. Its author may mean it so."""
    more = [*filter(_what_it_does(calls).get, (PRINTED, FILES))]
    if more and exercise.is_compared_by_default and not any(c.case.steps for c in calls):
        yield (
            f"Only what `{exercise.name}` returns is compared. If students' code must do the rest "
            f'too, add `compare={(RETURNED, *more)}`. If not, add `compare="returned"`.'
        )
    steps = (
        pair for c in calls if c.case.steps for pair in zip(c.case.steps, c.value, strict=False)
    )
    blank = (step for step, value in steps if any(each.is_blank for each in opaque_in(value)))
    if step := next(blank, ""):
        yield (
            f"The step `{step}` gives an object with no `__repr__`, so only its class is compared. "
            "Look at its attributes, or begin the step with `_ = `."
        )


def _compare(exercise: Exercise, call: Call, before: Call) -> None:
    if call.case.canonical != before.case.canonical:
        text = f"The cases of `{exercise.name}` vary from run to run. Use the `random.Random` that"
        raise fault_in(
            _source_of_cases(exercise), f"{text} the function is given, {_WHY_IT_VARIES}"
        )
    call.reference = before
    exercise.comparison.judge(call, errors_must_match=exercise.repeat == 1)
    if call.difference or call.failure:
        got, again = (
            shown(c.value if c.value is not None else c.printed or c.after) for c in (before, call)
        )
        text = (
            f"The answer varies: {_described(exercise, call, exercise.name)} gave `{got}` and then "
            f"`{again}`. For a random answer, use `compare=None` with `repeat=` and criteria, "
            "or give each case a `seed=`. "
            f"Otherwise {_WHY_IT_VARIES}"
        )
        raise fault_in(exercise, text)


def _described(exercise: Exercise, call: Call, name: str) -> str:
    case = call.case
    typed = f" with `typed={case.typed}`" if case.typed else ""
    return f"`{case.as_code(name, exercise.is_script)}`{typed}"


def _endless(place: Place, subject: str) -> FaultySet:
    text = f"{subject} never ends, or is too slow: a student's call gets {CALL_SECONDS:g} second."
    return FaultySet(*place, f"{text} Mend the loop, or give it smaller cases.")


def _source_of_cases(exercise: Exercise) -> Any:
    return exercise.cases.source if exercise.cases.is_random else exercise


def validate(folder: str, seed: int) -> None:
    """Make one run of the validation. The second gets the first's records on standard input."""
    first = json.loads(os.fdopen(0, "rb").read() or "null")
    with os.fdopen(os.dup(1), "w") as report:
        os.dup2(2, 1)  # what their code prints must not get into the report
        ending: dict[str, Any] = {"found": []}
        try:
            if first is None:
                ending["found"] = Validation(Path(folder), seed, report).first_run()
            else:
                with (
                    on_the_day(str(datetime.fromtimestamp(time.time() + _LATER)), {}),
                    patched(time, time=lambda now=time.time: now() + _LATER),
                ):
                    Validation(Path(folder), seed, report).second_run(first)
        except FaultySet as fault:
            ending = {"fault": str(fault)}
        print(json.dumps(ending), file=report)
    os._exit(0)  # their code may have left a thread
