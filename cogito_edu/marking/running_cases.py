"""Running a student's answer on an exercise's cases, one by one or in batches."""

from collections.abc import Sequence
from functools import lru_cache
from heapq import nsmallest

from cogito_edu.marking.calls import Calls
from cogito_edu.marking.cases import Case
from cogito_edu.marking.choosing_cases import spread
from cogito_edu.marking.comparing import ANY_ORDER
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.solutions import ALL_OUTPUT
from cogito_edu.marking.student_code import LEAST_CALLS, StudentCode
from cogito_edu.running import batches
from cogito_edu.running.console import Console
from cogito_edu.running.messages import Record, RunSettings
from cogito_edu.running.serialising import deserialise, serialise
from cogito_edu.running.wire import Halted

_SOME_OUTPUT = 2_000  # characters of each call, where the output is not the answer
_AT_FIRST = 40  # cases in detail, before all the batches
_MAX_MISSES = 20  # from the batches, that are tried again in detail


def calls_of(exercise: Exercise, student: StudentCode) -> Calls:
    """Run the cases and assess each call. Of very many, only a sample and the wrong are kept."""
    cases, packed = exercise.cases.drawn(student.seed)
    if not packed:
        return _in_detail(exercise, student, cases)
    calls, from_batches = _in_detail(exercise, student, cases[:_AT_FIRST]), Calls()
    if exercise.name in student.slow or any(call.was_stopped for call in calls):
        return calls
    if not calls.wrong:
        try:
            from_batches = _in_batches(exercise, student, calls)
        except Halted as halt:
            return Calls([*calls, exercise.call_of(cases[0], Record(failure=halt.failure))])
        if not from_batches:
            return calls
    return Calls([*calls, *_in_detail(exercise, student, cases[_AT_FIRST:]), *from_batches])


def _in_detail(exercise: Exercise, student: StudentCode, cases: Sequence[Case]) -> Calls:
    """Record all that each case does. Slow code gets the first few, and a spread of the rest."""
    order = spread(range(len(cases)), kept=LEAST_CALLS)
    references = _references(exercise, tuple(cases[n] for n in order))
    target = exercise.target(student.is_live)
    keep = ALL_OUTPUT if exercise.reads_output else _SOME_OUTPUT
    observed = exercise.uses if not exercise.has_a_value and exercise.rules else ()
    records = student.run(target, [each.case for each in references], keep, observed)
    calls = Calls()
    for reference, (record, seed) in zip(references, records, strict=False):
        calls.append(call := exercise.call_of(reference.case, record, seed))
        call.reference = reference
        exercise.assess(call)
    if exercise.repeat > 1:
        return calls
    return Calls(call for _, call in sorted(zip(order, calls, strict=False)))


def _in_batches(exercise: Exercise, student: StudentCode, so_far: Calls) -> Calls:
    """Try every case for its value alone, and then the simplest that went wrong in detail."""
    unsure = _unsure_batches(exercise, student, so_far)
    replies = student.run_batches(exercise.name, unsure, batches.VALUES)
    missed, unanswered, same = [], [], exercise.comparison.values
    for batch, values in zip(unsure, replies, strict=False):
        cases, values = [*batches.unpacked(batch)], values if isinstance(values, list) else []
        answers = zip(cases, map(deserialise, values), _answers(exercise, batch), strict=False)
        missed += [case for case, value, expected in answers if not same(value, expected)]
        unanswered += cases[len(values) :][:1]  # it crashed there, or ran out of time
    simplest = nsmallest(_MAX_MISSES, missed, key=lambda case: len(repr(case))) + unanswered
    again = _in_detail(exercise, student, [Case(*case) for case in simplest])
    if missed and not again.wrong:
        again[0].failure_message = "Another time, the same call went wrong."
    if again.wrong:
        return again
    if unanswered or len(replies) < len(unsure):
        student.slow.add(exercise.name)
    return Calls()


def _unsure_batches(exercise: Exercise, student: StudentCode, so_far: Calls) -> Sequence[str]:
    """Choose the batches whose values must be fetched: those whose digest differs, or all."""
    packed = exercise.cases.drawn(student.seed).batches
    is_identical = all(call.record.value == call.reference.record.value for call in so_far)
    if not is_identical and exercise.options.same != ANY_ORDER:
        return packed
    reply = batches.DIGEST if is_identical else batches.SORTED_DIGEST
    digests = student.run_batches(exercise.name, packed, reply)
    pairs = zip(packed, digests, _digests(exercise, student.seed, reply), strict=False)
    unsure = [batch for batch, got, right in pairs if got is None or got != right]
    if len(digests) < len(packed) and not unsure:
        student.slow.add(exercise.name)
    return [*unsure, *packed[len(digests) :]] if unsure else []


@lru_cache(maxsize=64)
def _references(exercise: Exercise, cases: tuple[Case, ...]) -> Calls:
    return exercise.references(cases)


def _answers(exercise: Exercise, batch: str) -> list[object]:
    with Console(RunSettings()).muted():
        return [deserialise(serialise(value)) for value in batches.answers(exercise, batch)]


@lru_cache(maxsize=8)
def _digests(exercise: Exercise, seed: int, reply: str) -> list[int | None]:
    def compute() -> list[int | None]:
        function = exercise.solution.function
        assert function
        with Console(RunSettings()).muted():
            return [batches.digest(function, b, reply) for b in exercise.cases.drawn(seed).batches]

    return exercise.cases.kept(seed, reply, compute, bool)
