"""From the calls of one exercise to its verdicts: the criteria it missed, and what to say."""

from collections.abc import Iterator
from dataclasses import replace

from cogito_edu.marking.calls import NOTHING, Call, Calls
from cogito_edu.marking.errors import explained
from cogito_edu.marking.exercise import Exercise, Mistake, answer_of
from cogito_edu.marking.findings import NOT_STARTED, Finding
from cogito_edu.marking.scoring import Verdict, earned
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.marking.traces import account_of
from cogito_edu.marking.unreturned import may_print_it_in_words
from cogito_edu.running.plain import Opaque, shown
from cogito_edu.running.prompts import REPLY_STYLES
from cogito_edu.running.swapping import swapped

WITHOUT_RETURNING = 0.8  # of the points, for an answer that is printed or left in its argument

_MAX_TRANSCRIPT = 4_000
_NONE_FOR_FALSE = Finding(
    "none-for-false",
    "Where the answer is `False`, it sometimes gives `None`. An `if` takes that as false, but "
    "`return False` says what you mean.",
    "remark",
)


def judge(exercise: Exercise, student: StudentCode) -> list[Verdict]:
    """The best that any fair reading of the answer earns."""
    calls = _tried(exercise, student)
    for style in range(1, REPLY_STYLES):
        if calls.wrong and any(call.asked for call in calls):
            with swapped(student, conditions=student.conditions._replace(reply_style=style)):
                if not (other := _tried(exercise, student)).wrong:
                    return list(_verdicts(exercise, student, other))
    verdicts = list(_verdicts(exercise, student, calls))
    silent = calls.wrong.where(lambda call: call.value is None and not call.failure)
    if exercise.returns and silent.share(lambda call: call.printed.strip() or call.after):
        kind = list if silent[0].expected is NOTHING else type(silent[0].expected)
        with swapped(student, takes_output=kind):
            others = list(_verdicts(exercise, student, _tried(exercise, student)))
        if earned(exercise, others) > earned(exercise, verdicts):
            return others
        if may_print_it_in_words(calls):
            doubt = "It returns nothing, and prints words that may be its answer."
            verdicts.append(Verdict(_about(silent[0], Finding("may-print-it", doubt, "doubt"))))
    return verdicts


def _tried(exercise: Exercise, student: StudentCode) -> Calls:
    if exercise.trial:
        return exercise.trial(student)
    return exercise.compared(student.call(exercise.name, exercise.cases(student.seed)))


def _verdicts(exercise: Exercise, student: StudentCode, calls: Calls) -> Iterator[Verdict]:
    if calls.wrong:
        unmet = [each for each in exercise.criteria if each.test and not each.test(calls)]
        yield Verdict(_main_finding(exercise, student, calls), unmet)
    if unreturned := calls.where(lambda call: student.takes_output and call.verb != "returned"):
        paid = [each for each in exercise.criteria if each.is_for_returning]
        yield Verdict(_not_returned(student, unreturned[0]), paid, 1 if paid else WITHOUT_RETURNING)
    elif not calls.wrong:
        yield from map(Verdict, _remarks(exercise, student, calls))


def _main_finding(exercise: Exercise, student: StudentCode, calls: Calls) -> Finding:
    """The simplest failing call, what its trace showed, and the mistake's name if it has one."""
    call = calls.simplest
    failure = call.failure
    if failure and failure.kind == "TypeError" and not failure.line and "argument" in failure.text:
        heading = exercise.stub.partition("\n")[0]
        text = f"could not be called. Its first line should be `{heading}`"
        line = student.look(exercise.name).line
        return Finding("wrong-parameters", text, call=str(call), line=line, lesson=exercise.lesson)
    if failure and failure.kind == "NotImplementedError":
        return Finding(NOT_STARTED, f"`{call.name}` is not written yet.", hints=exercise.hints)
    finding = _about(
        call, explained(failure) if failure else Finding("wrong-answer", call.complaint)
    )
    if exercise.returns and not failure:
        expected = "" if call.expected is NOTHING else shown(call.expected)
        finding = replace(finding, got=shown(call.value), expected=expected, verb=call.verb)
    finding = replace(
        finding, leeway=exercise.leeway * bool(finding.expected), lesson=exercise.lesson
    )
    if failure and (failure.halted or failure.text == "uses-the-kit"):
        return finding

    observed = student.trace(call) if call.arguments is not None else []
    is_returned = call.verb == "returned"
    account = account_of(
        observed, call.value if is_returned else None, exercise.returns and is_returned
    )
    mistake = next((m for m in _known_mistakes(exercise) if _fits(m, exercise, calls)), None)
    # A failure's own code says more than a guess at its cause would, but for these two.
    cause = account.code if finding.code in ("wrong-answer", "exception") else ""
    hints = (*account.hints, *(mistake.hints if mistake else ())) or finding.hints
    return replace(
        finding,
        code=mistake.code if mistake else cause or finding.code,
        text=" ".join(filter(None, [finding.text, account.text, mistake and mistake.message])),
        kind=mistake.kind if mistake else finding.kind,
        hints=tuple(dict.fromkeys(hints or (() if failure else exercise.hints))),
        line=(finding.line if finding.code == "exception" else account.line) or finding.line,
        lesson=(mistake and mistake.lesson) or exercise.lesson,
        watch=_watch_line(student, call),
    )


def _about(call: Call, finding: Finding) -> Finding:
    subject = str(call) if finding.text[:1].islower() or finding.code == "wrong-answer" else ""
    return replace(finding, call=subject, transcript=call.printed[:_MAX_TRANSCRIPT])


def _known_mistakes(exercise: Exercise) -> list[Mistake]:
    def is_text(calls: Calls) -> bool:
        return calls.whenever_wrong(
            lambda c: c.verb == "returned" and type(c.value) is str and type(c.expected) is not str
        )

    text = "That is text, as its quotes show."
    hint = "Return the value itself. To an `if`, even the text `'False'` counts as true."
    return [Mistake("returns-text", text, (hint,), test=is_text), *exercise.mistakes]


def _fits(mistake: Mistake, exercise: Exercise, calls: Calls) -> bool:
    """An imitation must give the student's answer on every case that was tried."""
    if mistake.test or not (imitation := mistake.imitation):
        return bool(mistake.test and mistake.test(calls))
    same = mistake.same or exercise.same

    def is_alike(call: Call) -> bool:
        if call.arguments is None:
            return False
        try:
            answer = answer_of(imitation, call.arguments)
        except Exception as error:
            return bool(call.failure and call.failure.kind == type(error).__name__)
        if call.value is None and not call.is_right:  # which is not `False`
            return answer is None and not call.failure
        return not call.failure and not isinstance(answer, Opaque) and same(call.value, answer)

    return is_alike(calls.simplest) and all(map(is_alike, calls))


def _not_returned(student: StudentCode, call: Call) -> Finding:
    if call.verb == "printed":
        code, verb = "prints-instead-of-returning", "returned `None`, and printed"
        text = (
            "Printing shows a value to you; only `return` hands it to the code that made the call."
        )
    else:
        code, verb = "changes-but-does-not-return", call.verb
        text = "The answer has to be handed back too, with `return`."
    account = account_of(student.trace(call), None, is_the_answer=True)
    finding = Finding(code, text, call=str(call), got=shown(call.value), verb=verb)
    return replace(
        finding,
        line=account.line,
        watch=_watch_line(student, call),
        transcript=call.printed[:_MAX_TRANSCRIPT],
    )


def _remarks(exercise: Exercise, student: StudentCode, calls: Calls) -> Iterator[Finding]:
    for remark in exercise.remarks:
        if remark.test and remark.test(calls):
            yield Finding(remark.code, remark.message, "remark")
    if any(call.expected is False and call.value is None for call in calls):
        yield _NONE_FOR_FALSE
    if exercise.name in student.slow:
        yield Finding("slow", "It is slow, so it was tried on fewer cases.", "remark")


def _watch_line(student: StudentCode, call: Call) -> str:
    """It must run as pasted, and show the same: so not where stand-ins had a hand in the call."""
    if call.arguments is None or student.conditions.stand_ins:
        return ""
    steps = [f"watch({', '.join([call.name, *map(repr, call.arguments)])})"]
    if not call.arguments:
        steps.insert(0, f"import random; random.seed({call.seed})")
    if student.variables.get("watch") != "":
        steps.insert(0, "from cogito_edu import watch")
    return "; ".join(steps)
