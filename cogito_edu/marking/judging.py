"""From the calls of one exercise to its verdicts: the criteria that it missed, and why."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from operator import eq

from cogito_edu.marking import explaining
from cogito_edu.marking.calls import Call, Calls
from cogito_edu.marking.common_mistakes import COMMON_MISTAKES
from cogito_edu.marking.comparing import PRINTED, RETURNED
from cogito_edu.marking.dialogue import may_print_its_prompts
from cogito_edu.marking.exercise import USUAL_CRITERIA, Exercise, Mistake, Test
from cogito_edu.marking.findings import NOT_TRIED, Finding
from cogito_edu.marking.running_cases import calls_of
from cogito_edu.marking.scoring import Verdict, earned
from cogito_edu.marking.solutions import Solution
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.marking.unreturned import may_print_it_in_words, with_other_answers
from cogito_edu.running.patching import patched
from cogito_edu.running.prompts import REPLY_STYLES

WITHOUT_RETURNING = 0.8  # of the points, for an answer that is printed or left in its argument
WITH_A_SEED = 0.5  # of the points, for an answer that would be random but for its own seed

_NONE_FOR_FALSE = Finding(
    "none-for-false",
    "Where the answer is `False`, it sometimes gives `None`. An `if` takes that as false, but "
    "`return False` says what you mean.",
    "remark",
)
_SETS_THE_SEED = Finding(
    "sets-the-seed",
    "It would be random, but its seed starts the random numbers from the same place each time.",
    hints=("A seed restarts the same random numbers. Set it once, outside, or not at all.",),
)
_IS_THE_STARTER = Finding(
    "starter-code", "It still does just what the starter code does.", "remark"
)
_MAY_BE_PROMPTS = Finding(
    "may-be-prompts",
    "It prints the right lines, and more. If those are prompts, put them inside `input(…)`.",
    "doubt",
)
_NEVER_VARIES = Finding(
    "never-varies", "The same call always gave the same answer. Should it be random?", "doubt"
)


def judge(exercise: Exercise, student: StudentCode) -> list[Verdict]:
    """Try the answer, and return the verdicts of the fair reading of it that earns most."""
    calls = _with_the_best_replies(exercise, student)
    as_written = list(_verdicts(exercise, student, calls))
    if any(each.finding is _NEVER_VARIES for each in as_written):
        return _without_its_seed(exercise, student, calls) or as_written
    if earned(exercise, as_written) == 1 or not exercise.tried_share:
        return as_written
    if exercise.has_a_value and (call := may_print_it_in_words(calls)):
        as_written.append(Verdict(explaining.may_print_it(exercise, student, call)))
    if calls.wrong.share(partial(may_print_its_prompts, exercise.comparison)) == 1:
        as_written.append(Verdict(_MAY_BE_PROMPTS))
    readings = [
        _without_its_seed(exercise, student, calls),
        as_written,
        _as_if_returned(exercise, student, calls),
    ]
    return max(filter(None, readings), key=partial(earned, exercise))


def _as_if_returned(exercise: Exercise, student: StudentCode, calls: Calls) -> list[Verdict]:
    """Judge what was printed, or left in the argument, as if it had been returned."""
    silent = calls.wrong.where(lambda call: call.value is None and not call.failure)
    if exercise.has_a_value and any(call.printed.strip() or call.record.after for call in silent):
        return list(_verdicts(exercise, student, with_other_answers(exercise, calls)))
    return []


def _without_its_seed(exercise: Exercise, student: StudentCode, calls: Calls) -> list[Verdict]:
    """If a random answer never varies, judge it again with its own seeds ignored."""
    count = len(exercise.cases.first)
    if exercise.repeat > 1 and not any(c.failure for c in calls) and _variety(calls) <= count:
        with patched(student, run_settings=student.run_settings._replace(ignore_seeds=True)):
            unseeded = calls_of(exercise, student)
        if _variety(unseeded) > count:
            cost = Verdict(_SETS_THE_SEED, (), WITH_A_SEED)
            return [*_verdicts(exercise, student, unseeded), cost]
    return []


def passes(test: Test | None, calls: Calls) -> bool:
    """Run a test of the calls. One that raises on a student's value is not passed."""
    with suppress(Exception):
        return bool(test and test(Calls(calls)))
    return False


def fits(exercise: Exercise, mistake: Mistake, calls: Calls) -> bool:
    """Does the mistake explain the calls? A buggy solution must match every one of them."""
    if not mistake.buggy:
        return passes(mistake.test, calls)
    usual = exercise.comparison
    aspects = usual.aspects or (RETURNED, PRINTED)
    comparison = replace(usual, aspects=aspects, same=mistake.same or usual.same)

    def is_alike(call: Call, buggy: Call) -> bool:
        errors = [[error and error.kind for _, error in c.outcomes] for c in (call, buggy)]
        if call.record.failure or errors[0] != errors[1]:
            return errors[0] == errors[1]
        if call.value is None and call.difference and buggy.value is not None:  # nor is it `False`
            return False
        twin = copy(call)
        twin.reference = buggy
        comparison.judge(twin)
        return not twin.difference

    for some in (Calls([calls.simplest]), calls):
        buggy = exercise.references([call.case for call in some], of=mistake.buggy)
        if not (len(buggy) == len(some) and all(map(is_alike, some, buggy))):
            return False
    return True


def _with_the_best_replies(exercise: Exercise, student: StudentCode) -> Calls:
    """Run the cases. If one goes wrong after the kit answered a prompt, try other replies."""
    calls = calls_of(exercise, student)
    is_asked = any(call.record.asked and call.case.typed is None for call in calls)
    if exercise.is_script or not (calls.wrong and is_asked):
        return calls
    for style in range(1, REPLY_STYLES):
        with patched(student, run_settings=student.run_settings._replace(reply_style=style)):
            if not (other := calls_of(exercise, student)).wrong:
                return other
    return calls


def _verdicts(exercise: Exercise, student: StudentCode, calls: Calls) -> Iterator[Verdict]:
    unmet = [each for each in exercise.criteria if not passes(each.test, calls)]
    if not calls.wrong:
        # Some criteria need more calls than were made, as the solution's calls then show too.
        references = Calls(call.reference for call in calls)
        unmet = [each for each in unmet if passes(each.test, references)]
    if unmet:
        known = (
            (*COMMON_MISTAKES, *exercise.mistakes) if exercise.is_function else exercise.mistakes
        )
        mistake = next((each for each in known if fits(exercise, each, calls)), None)
        yield Verdict(explaining.fault(exercise, student, calls, unmet[0], mistake), unmet)
        if _is_the_starter(exercise, exercise.starter, calls):
            yield Verdict(_IS_THE_STARTER, exercise.criteria)
    elif calls.wrong:  # in a way that no criterion is about
        finding = explaining.fault(exercise, student, calls, exercise.criteria[0], None)
        yield Verdict(replace(finding, kind="doubt"))
    if unreturned := calls.where(lambda call: call.given_by != "return"):
        yield Verdict(explaining.not_returned(exercise, student, unreturned), (), WITHOUT_RETURNING)
    elif not unmet:
        yield from map(Verdict, _remarks(exercise, student, calls))
    if exercise.untried:
        text = f"Only the grader can try this, so it was not tried: {' '.join(exercise.untried)}"
        yield Verdict(Finding(NOT_TRIED, text, "remark"))


def _is_the_starter(exercise: Exercise, starter: Solution | None, calls: Calls) -> bool:
    """Does it behave just as the starter code does? That may be right for most cases."""
    has_right_answers = calls.share(lambda call: call.is_right and call.value is not None)
    if not (starter and (has_right_answers or (calls.share() and not exercise.has_a_value))):
        return False
    return fits(exercise, Mistake("", "", buggy=starter, same=eq), calls)


def _remarks(exercise: Exercise, student: StudentCode, calls: Calls) -> Iterator[Finding]:
    for remark in exercise.remarks:
        if passes(remark.test, calls):
            yield Finding(remark.code, remark.message, "remark")
    if exercise.options.aspects and any(c.value is None and c.expected is False for c in calls):
        yield _NONE_FOR_FALSE
    if exercise.repeat > 1 and exercise.criteria == [*USUAL_CRITERIA]:  # none of which sees that
        references = Calls(call.reference for call in calls)
        if _variety(calls) <= len({call.case.key for call in calls}) < _variety(references):
            yield _NEVER_VARIES
    if exercise.name in student.slow:
        yield Finding("slow", "It is slow, so it was tried on fewer cases.", "remark")


def _variety(calls: Calls) -> int:
    """Count the different answers among the calls."""
    return len({repr((call.case.key, call.value, call.printed)) for call in calls})
