"""What the practice tasks share: small piles, blanks to fill in, and more than one right answer."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.student_code import StudentCode

BLANK = "____"

Decorator = Callable[[Exercise], Exercise]


def some_piles(chance: Random) -> list[tuple[list[int]]]:
    """Every single pile up to 10, and then longer lists."""
    sizes = [2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6]
    longer = [[chance.randint(1, 12) for _ in range(size)] for size in sizes]
    return [(piles,) for piles in [*([size] for size in range(1, 11)), *longer]]


def with_blanks(task: Exercise) -> Exercise:
    """An answer that still holds a blank is not written yet, whatever else it does."""
    own_trial = task.trial

    def trial(student: StudentCode) -> Calls:
        cases = task.cases(student.seed)
        calls = own_trial(student) if own_trial else task.compared(student.call(task.name, cases))
        for call in calls:
            if call.failure and f"'{BLANK}'" in call.failure.text:
                call.failure = call.failure._replace(kind="NotImplementedError")
                return Calls([call])
        return calls

    task.trial = trial
    task.hints = (f"Put code of your own in place of each `{BLANK}`.", *task.hints)
    return task


def judged_by(
    complaint: Callable[[Call], str],
    *,
    tries: int = 1,
    together: Callable[[Calls], str] = lambda _: "",
    prints: bool = False,
) -> Decorator:
    """For a task with many right answers. `complaint` says what is wrong with a call, if anything.

    Each case is tried `tries` times. Answers that are each right can still be wrong `together`.
    """

    def judge_it_so(task: Exercise) -> Exercise:
        def trial(student: StudentCode) -> Calls:
            calls = student.call(task.name, [*task.draw(Random(student.seed))] * tries)
            for call in calls.where(lambda call: not call.failure):
                call.complaint = complaint(call)
            if not calls.wrong:
                # What a call printed is told in a sentence that begins with the call.
                calls[-1].complaint = together(calls).removeprefix("It " * prints)
            return calls

        task.trial, task.returns = trial, not prints
        return task

    return judge_it_so


def always_the_same(calls: Calls) -> str:
    """The complaint about something that should be random. The last case has the most answers."""
    repeats = calls.where(lambda call: call.arguments == calls[-1].arguments)
    if len(repeats) < 20 or len({repr((call.value, call.printed)) for call in repeats}) > 1:
        return ""
    return f"It did the same in all {len(repeats)} calls, so it is not random."


def is_whole_numbers(value: Any) -> bool:
    return isinstance(value, Sequence) and value != "" and all(type(each) is int for each in value)
