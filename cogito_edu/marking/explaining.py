"""Putting a wrong call into words: what was run, what happened, and what should have."""

import ast
import re
from dataclasses import replace

from cogito_edu.marking import dialogue
from cogito_edu.marking.calls import Call, Calls, Difference
from cogito_edu.marking.cases import Case, as_text
from cogito_edu.marking.comparing import ARGUMENTS, DATA, FILES, MESSAGE, PRINTED, RAISED
from cogito_edu.marking.errors import explained
from cogito_edu.marking.exercise import Exercise, Mistake, answer_in
from cogito_edu.marking.findings import MAX_TRANSCRIPT, NOT_STARTED, Finding
from cogito_edu.marking.scoring import Criterion
from cogito_edu.marking.solutions import ALL_OUTPUT
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.marking.traces import Account, account_of, kept_state
from cogito_edu.running.messages import NOT_RECORDED, PROMPT, TYPED, Failure, Observation, is_stop
from cogito_edu.running.serialising import shown
from cogito_edu.words import first_few, listed, ordinal, quotable

WRONG_ANSWER = "wrong-answer"

_MAX_MENTIONED = 6  # typed lines or files
_EARLIER = 3  # calls that are traced for what they left behind. Each trace is a request.
_VERBS = {
    "return": "returned",
    "print": "returned `None`, and printed",
    "argument": "returned `None`, and changed its argument to",
}
_IMPORTS = {"array": "numpy", "Fraction": "fractions", "Decimal": "decimal"}


def fault(
    exercise: Exercise,
    student: StudentCode,
    calls: Calls,
    unmet: Criterion,
    mistake: Mistake | None,
) -> Finding:
    """Describe the simplest failing call, what its trace showed, and the mistake if it has one."""
    call = calls.simplest if calls.wrong else _counterexample(unmet, calls)
    if call is None:
        finding, account = Finding(WRONG_ANSWER, _why_unmet(unmet, calls)), Account("")
    elif untraceable := call.failure and _untraceable(exercise, student, call, call.failure):
        return replace(untraceable, lesson=exercise.lesson)
    else:
        finding, account = _traced(exercise, student, call, calls)
    # A failure's own code says more than a guess at its cause would, but for these two.
    cause = account.code if finding.code in (WRONG_ANSWER, "exception") else ""
    hints = (*(mistake.hints if mistake else ()), *account.hints) or finding.hints
    return replace(
        finding,
        code=mistake.code if mistake else cause or finding.code,
        text=" ".join(filter(None, [finding.text, account.text, mistake and mistake.message])),
        kind=mistake.kind if mistake else finding.kind,
        hints=tuple(dict.fromkeys(hints or (() if call and call.failure else exercise.hints))),
        line=(finding.line if finding.code == "exception" else account.line) or finding.line,
        lesson=(mistake and mistake.lesson) or exercise.lesson,
    )


def not_returned(exercise: Exercise, student: StudentCode, calls: Calls) -> Finding:
    """Describe an answer that was printed, or left in its argument, and not returned."""
    call = next((each for each in calls if each.printed.strip()), calls[0])
    if call.given_by == "print":
        code = "prints-instead-of-returning"
        text = "Printing shows a value to you; only `return` hands it to the code that called."
    else:
        code = "changes-but-does-not-return"
        text = "The answer has to be handed back too, with `return`."
    is_line_by_line = call.given_by == "print" and str(call.value) not in call.printed
    return replace(
        _finding_for(exercise, student, call, code, text),
        got=shown(call.printed.strip() if is_line_by_line else call.value),
        verb=_VERBS[call.given_by],
        line=account_of(_observations(exercise, student, call), None, is_the_answer=True).line,
        watch=_watch_line(exercise, student, call),
    )


def may_print_it(exercise: Exercise, student: StudentCode, call: Call) -> Finding:
    text = "returns nothing, and prints words that may be its answer."
    return replace(_finding_for(exercise, student, call, "may-print-it", text), kind="doubt")


def _counterexample(criterion: Criterion, calls: Calls) -> Call | None:
    """Find the simplest call that fails the criterion by itself, while the solution's passes."""
    needs_many = {call.case.key for call in calls if _why_unmet(criterion, Calls([call.reference]))}
    for call in sorted(calls, key=lambda call: call.case.size):
        if call.case.key not in needs_many and (why := _why_unmet(criterion, Calls([call]))):
            call.failure_message = why
            return call
    return None


def _why_unmet(criterion: Criterion, calls: Calls) -> str:
    """Say why the criterion is not met, or return "". An `assert` in it can give the words."""
    assert criterion.test
    try:
        if criterion.test(calls):
            return ""
    except Exception as error:
        if isinstance(error, AssertionError) and str(error):
            return str(error)
    over = f"Over {len(calls):,} calls, this" if calls[1:] else "This"
    return f"{over} does not hold: {criterion.text}"


def _untraceable(
    exercise: Exercise, student: StudentCode, call: Call, failure: Failure
) -> Finding | None:
    """Describe a failure that needs no trace or named mistake. Returns `None` for any other."""
    name = student.names.get(exercise.name, exercise.name)
    is_refused = failure.kind == "TypeError" and not failure.line and "argument" in failure.text
    if is_refused and exercise.kind == "function" and not call.case.steps:
        text = f"could not be called. Its first line should be `{exercise.heading}`"
        finding = _finding_for(exercise, student, call, "wrong-parameters", text)
        return replace(finding, line=student.look(exercise.name).line)
    blank = failure.kind == "NameError" and re.search(r"'(_{2,})'", failure.text)
    if blank or failure.kind == "NotImplementedError":
        hints = (f"Put code of your own in place of each `{blank[1]}`.",) if blank else ()
        return Finding(NOT_STARTED, f"`{name}` is not written yet.", hints=hints + exercise.hints)
    if failure.halted:  # so which case did it is not known
        return explained(failure, f"`{name}`")
    if is_stop(failure, NOT_RECORDED):
        return Finding(NOT_RECORDED, "", "doubt")
    if is_stop(failure, "uses-the-kit"):
        return _what_happened(exercise, student, call)
    if is_stop(failure, "forbidden-call") and (forbidden := student.run_settings.forbidden):
        names = first_few([f"`{each.partition(':')[2]}`" for each in forbidden.names])
        return replace(_what_happened(exercise, student, call), hints=(f"Do without {names}.",))
    return None


def _what_happened(exercise: Exercise, student: StudentCode, call: Call) -> Finding:
    finding = _finding_for(exercise, student, call, WRONG_ANSWER, call.failure_message)
    inputs, difference = _inputs_of(call), call.difference
    if call.failure:
        error = explained(call.failure, inputs)
        finding = replace(error, call=finding.call, transcript=finding.transcript)
        text = f"{finding.text} {_instead_of_the_error(exercise, call)}".strip()
        return replace(finding, text=text, is_dialogue=bool(call.case.typed))
    if difference and difference.aspect != "returned":
        return _side_effect(exercise, call, difference, finding)
    if not difference and (raised := call.record.failure) and raised.declared:
        return replace(finding, verb=f"{inputs} raised".strip(), got=raised.said, line=raised.line)
    if not (difference or (exercise.has_a_value and not call.case.steps)):
        text = f"{inputs} went wrong. {call.failure_message}".strip()
        return replace(finding, text=text, is_dialogue=bool(call.case.typed))
    got = shown(difference.got if difference else call.value)
    if exercise.kind == "variable":  # to say what it should be would be to do the exercise
        return replace(
            finding, verb="is", got=got, text=call.failure_message or "That is not right."
        )
    verb = f"{inputs} {'gave' if call.case.steps else _VERBS[call.given_by]}".strip()
    expected = shown(difference.expected) if difference else ""
    if call.failure_message and call.record.after:  # which may be what the rule is about
        pairs = enumerate(zip(call.after, call.reference.after, strict=False))
        changed = (f"It left {_argument(call, n)} `{shown(a)}`." for n, (a, b) in pairs if a != b)
        finding = replace(finding, text=" ".join([*changed, finding.text]))
    leeway = exercise.options.leeway(difference and difference.expected)
    return replace(finding, verb=verb, got=got, expected=expected, leeway=leeway)


def _side_effect(exercise: Exercise, call: Call, difference: Difference, base: Finding) -> Finding:
    """Describe a difference in anything but the returned value."""
    aspect, got, expected, where = difference
    base, inputs = replace(base, leeway=exercise.options.leeway(expected)), _inputs_of(call)

    def saying(text: str) -> Finding:
        return replace(base, text=f"{inputs} {text} {base.text}".strip())

    if aspect == RAISED and exercise.is_tests:
        return saying("passed. That version is wrong, so one of your tests should fail.")
    if aspect == RAISED:
        ended = "ended normally" if expected == "SystemExit" else "raised no error"
        gave = f", and gave `{shown(got)}`" if got is not None else ""
        return saying(f"{ended}{gave}; it should {_raising(expected)}.")
    if aspect == MESSAGE:
        verb = f"{inputs} raised `{where.declared}` with the message".strip()
        return replace(base, verb=verb, got=shown(got), expected=shown(expected), line=where.line)
    if aspect in (ARGUMENTS, DATA):
        what = f"in `{where}` the data" if aspect == DATA else _argument(call, where)
        verb = f"{inputs} left {what}".strip()
        return replace(base, verb=verb, got=shown(got), expected=shown(expected))
    if aspect == FILES and (got is None or expected is None):
        return saying(f"left no file `{where}`." if got is None else f"should delete `{where}`.")
    verb = "printed" if aspect == PRINTED else f"left in `{where}`"
    mismatch = dialogue.mismatch(exercise.comparison, got, expected)
    transcript = dialogue.marked(exercise.comparison, call, mismatch) if aspect == PRINTED else ""
    base = replace(base, transcript=transcript, is_dialogue=bool(transcript))
    if unread := _unread_line(call):
        base = replace(base, text=f"It ended without reading `{unread}`.")
    if mismatch.got and mismatch.expected:
        verb = f"{inputs} {verb} {mismatch.what}".strip()
        return replace(base, verb=verb, got=mismatch.got, expected=mismatch.expected)
    if mismatch.got:
        return saying(f"{verb} {mismatch.what} `{mismatch.got}`, which should not be there.")
    return saying(f"{verb} too little: {mismatch.what} `{mismatch.expected}` should come next.")


def _instead_of_the_error(exercise: Exercise, call: Call) -> str:
    """Say what the solution did in that case, if that helps."""
    if exercise.is_tests:
        may_be_wrong = call.was_stopped or call.difference
        return "" if may_be_wrong else "That version is right, so your tests should pass."
    if call.difference:
        return f"It should {_raising(call.difference.expected)}."
    kinds = [kind for kind, _ in call.reference.output]
    if isinstance(call.error, EOFError) and kinds.count(PROMPT) > kinds.count(TYPED):
        return "In this task the input does end like that, so catch the error with `except`."
    return ""


def _raising(error: str) -> str:
    is_exit = error == "SystemExit"
    return 'leave with an error, as `sys.exit("Why")` does' if is_exit else f"raise `{error}`"


def _unread_line(call: Call) -> str:
    """Quote the first typed line that the solution read and the answer did not, if any."""
    got, expected = ([t for kind, t in c.output if kind == TYPED] for c in (call, call.reference))
    return "" if call.was_stopped else quotable("".join(expected[len(got) :][:1]).strip())


def _argument(call: Call, place: int) -> str:
    return f"its {ordinal(place + 1)} argument as" if call.case.arguments[1:] else "its argument as"


def _finding_for(
    exercise: Exercise, student: StudentCode, call: Call, code: str, text: str
) -> Finding:
    name, case = student.names.get(exercise.name, exercise.name), call.case
    is_a_name = exercise.kind == "variable" and not case.steps
    subject = name if is_a_name else case.as_code(name, exercise.is_script, call.steps_needed)
    has_crashed = bool(call.failure) and not call.was_stopped
    transcript = dialogue.indented(call.screen, has_crashed) if case.typed else call.printed
    return Finding(code, text, call=subject, transcript=transcript[:MAX_TRANSCRIPT])


def _inputs_of(call: Call) -> str:
    """Describe what was typed and which files there were, in brackets."""
    typed, files = call.case.typed or [], as_text(call.case.data.get("files", {}))
    facts = [f"`{name}` holding `{shown(files[name])}`" for name in [*files][:_MAX_MENTIONED]]
    if typed:
        lines = [f"`{shown(line)[1:-1]}`" if line.strip() else "Enter" for line in typed]
        more = ["so on"] if lines[_MAX_MENTIONED:] else []
        facts.insert(0, f"{listed(lines[:_MAX_MENTIONED] + more)} typed in")
    if call.case.seed is not None:
        facts.append(f"`random.seed({call.case.seed})`")
    if call.case.today:
        facts.append(f"{call.case.today} as today's date")
    return f"(with {', and '.join(facts)})" if facts else ""


def _traced(
    exercise: Exercise, student: StudentCode, call: Call, calls: Calls
) -> tuple[Finding, Account]:
    """Describe what the call did, and what a trace of it shows."""
    observations = _observations(exercise, student, call)
    state = kept_state(observations)
    if (state or exercise.repeat == 1) and (afresh := _run_twice_alone(exercise, student, call)):
        earlier = (kept_state(_observations(exercise, student, each)) for each in calls[:_EARLIER])
        return afresh, state or next(filter(None, earlier), Account(""))
    is_returned = call.given_by == "return"
    is_about_the_value = not call.difference or call.difference.aspect == "returned"
    is_the_answer = exercise.has_a_value and is_returned and is_about_the_value
    value = call.value if is_returned else None
    if call.case.steps and call.difference:
        # A step that only reads an attribute may have the value that an earlier one returned.
        value, step = call.difference.got, call.case.steps[call.steps_needed - 1]
        called = (None, *re.findall(r"(\w+)\(", step))
        observations = [each for each in observations if each.details.get("function") in called]
    finding = _what_happened(exercise, student, call)
    account = account_of(observations, value, is_the_answer, call.was_stopped)
    return replace(finding, watch=_watch_line(exercise, student, call)), account


def _run_twice_alone(exercise: Exercise, student: StudentCode, call: Call) -> Finding | None:
    """Look for state that is kept between calls, by running the case twice with none before it.

    Returns `None` if the calls before it make no difference.
    """
    if call.was_stopped or call.given_by != "return":
        return None
    records = student.run(
        exercise.target(student.is_live), [call.case] * 2, ALL_OUTPUT, exercise.uses
    )
    twice = [exercise.call_of(call.case, record, seed) for record, seed in records]
    for each in twice:
        each.reference = call.reference
        exercise.assess(each)
    first, second = twice[0], twice[-1]
    if first.is_right and not second.is_right:
        shown_call, watch = second, _watch_line(exercise, student, second, after=first)
        note = "That was the second time that it ran. The first time, it was right."
    elif exercise.repeat > 1 or answer_in(first) == answer_in(second) == answer_in(call):
        return None
    elif first.is_right:
        shown_call, watch, note = call, "", "That was after other calls. By itself, it is right."
    else:
        shown_call, watch, note = first, _watch_line(exercise, student, first), ""
    finding = _what_happened(exercise, student, shown_call)
    return replace(finding, text=f"{finding.text} {note}".strip(), watch=watch)


def _observations(exercise: Exercise, student: StudentCode, call: Call) -> list[Observation]:
    if exercise.kind == "variable":
        return []
    case = call.case
    if case.steps:
        case = Case.from_data(case.data | {"steps": case.steps[: call.steps_needed]})
    return student.trace(exercise.target(student.is_live), case, call.seed)


def _watch_line(
    exercise: Exercise, student: StudentCode, call: Call, after: Call | None = None
) -> str:
    """Write a `watch(…)` that repeats the call when pasted, or "". It runs `after` first."""
    name, case = student.names.get(exercise.name, exercise.name), call.case
    steps = case.steps[: call.steps_needed]
    raises_on_the_way = any(step.failure for step in call.record.steps[: len(steps) - 1])
    needs_more = case.files or student.run_settings.stand_ins or (after and case.typed is not None)
    needs_more = needs_more or exercise.is_tests
    needs_imports = case.today or exercise.imports or (steps and exercise.is_script)
    if exercise.kind == "variable" or raises_on_the_way or needs_more or needs_imports:
        return ""
    given = [
        *map(repr, case.arguments),
        *(f"{key}={each!r}" for key, each in case.keywords.items()),
    ]
    has_a_seed = exercise.repeat > 1 or case.seed is not None
    is_random = has_a_seed or (exercise.is_function and not case.data)
    parts = [] if student.variables.get("watch") == "" else ["from cogito_edu import watch"]
    parts += [f"from {home} import {n}" for n, home in _IMPORTS.items() if f"{n}(" in str(given)]
    parts += ["import random"] if is_random else []
    if after:
        parts += [f"random.seed({after.seed})"] if is_random else []
        parts += steps or [f"{name}({', '.join(given)})"]
    parts += [f"random.seed({call.seed})"] if is_random else []
    if case.typed is not None:
        given.append(f"typed={case.typed if exercise.is_script else [*case.typed, None]}")
    if exercise.is_script:
        name = repr(f"{name}.py")
        given += [f"argv={case.argv}"] if case.argv else []
    try:
        watched = f"lambda: {ast.unparse(ast.parse(steps[-1], mode='eval'))}" if steps else name
        line = "; ".join([*parts, *steps[:-1], f"watch({', '.join([watched, *given])})"])
        ast.parse(line)
    except SyntaxError:  # a step is a statement, which a `lambda` cannot hold
        return ""
    return " ".join(line.split("\n"))
