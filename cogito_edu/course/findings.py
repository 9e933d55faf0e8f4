"""From the evidence for a part to what the student is told."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from cogito_edu.course import common_mistakes
from cogito_edu.course.errors import explained
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.loading import Statement
from cogito_edu.course.marks import Finding, Line
from cogito_edu.course.runner import Message
from cogito_edu.course.trial import Call, Trial, shown

MAX_TRANSCRIPT = 4_000
NOT_STARTED = "not-started"
NO_ANSWERS = Finding(
    "no-answers",
    "This file has no answers in it. If you have written some, save it and try again.",
    "remark",
)


def why_unmarkable(exercise: Exercise, look: Message, failed: list[Statement]) -> Finding | None:
    """Why there is nothing to try, if so. `failed` are the top-level statements that failed."""
    name = exercise.id
    if "error" in look:
        return explained(look["error"], "Your code")
    is_missing, is_empty = "value" not in look, look.get("empty") or look.get("value") == []
    if is_missing or is_empty:
        for statement in failed:
            if statement.error and name in statement.defines:
                return explained(statement.error, f"The code that defines `{name}`")
        others = look["names"] if is_missing and not exercise.is_function else look["functions"]
        if near := _misspelling(name, others):
            message = f"There is `{near}`, but the marks go to `{name}`. Rename it, exactly."
            return Finding("misspelt-name", message)
    if is_missing:
        message = f"`{name}` is not defined. Write it under that name, and run its cell."
        return Finding("missing", message, hints=exercise.hints)
    if is_empty:
        return Finding(NOT_STARTED, f"`{name}` is not written yet.", hints=exercise.hints)
    if exercise.is_function and not look["callable"]:
        return Finding(
            "not-a-function",
            f"`{name}` should be a function, but it holds `{shown(look['value'])}`. "
            f"Is there a line such as `{name} = …` or `for {name} in …`? Give that variable "
            "another name, and run the function's cell again.",
        )
    return None


def main_finding(exercise: Exercise, trial: Trial) -> Finding:
    """The simplest failing call, and the name of the mistake where we know it."""
    call = trial.simplest
    if _never_entered(call):
        signature = exercise.stub.partition("\n")[0]
        message = f"`{call}` could not be called. Its first line should be `{signature}`"
        return Finding("wrong-parameters", message, lesson="04-lists-and-functions")
    if call.error and call.error["type"] == "NotImplementedError":
        return Finding(NOT_STARTED, f"`{call.name}` is not written yet.", hints=exercise.hints)
    if call.error:
        finding = explained(call.error, f"`{call}`")
    else:
        finding = Finding("wrong-answer", f"`{call}` {call.complaint}")
    finding = replace(
        finding,
        hints=finding.hints if finding.code == "exception" else finding.hints + exercise.hints,
        watch=_watch_line(call),
        lesson=exercise.lesson,
        transcript=call.printed[:MAX_TRANSCRIPT],
    )
    known = [*(common_mistakes.MISTAKES if exercise.is_function else ()), *exercise.mistakes]
    mistake = next((mistake for mistake in known if mistake.shows_in(trial)), None)
    if mistake is None or (call.error and call.error["text"] == "uses-the-kit"):
        return finding
    return replace(
        finding,
        code=mistake.code,
        message=f"{finding.message} {mistake.message}",
        kind="doubt" if mistake.is_doubt else "fault",
        hints=mistake.hints or finding.hints,
        lesson=mistake.lesson,
    )


def remarks(exercise: Exercise, trial: Trial) -> list[Finding]:
    known = (*exercise.remarks, *common_mistakes.REMARKS)
    return [Finding(each.code, each.message, "remark") for each in known if each.shows_in(trial)]


def passed_over(statement: Statement, parts: Iterable[str]) -> Finding | None:
    """A remark on a top-level statement that failed, unless for want of one of the `parts`."""
    told = {"uses-the-kit", *(f"name '{part}' is not defined" for part in parts)}
    if not statement.error or statement.error["text"] in told:
        return None
    text = str(statement.line[2])[:60].replace("`", "'") if statement.line else ""
    is_readable = text and "Syntax" not in statement.error["type"]
    subject = (
        f"Outside your functions, `{text}`" if is_readable else "A line outside your functions"
    )
    finding = explained(statement.error, subject)
    message = f"{finding.message} It was passed over."
    return replace(finding, kind="remark", message=message, hints=())


def name_reused(name: str, statement: Statement) -> Finding:
    message = (
        f"This line makes `{name}` a variable, and Python then forgets your function. "
        "It was marked all the same, but give the variable another name."
    )
    return Finding("name-reused", message, "remark", line=Line(*statement.line))


def _never_entered(call: Call) -> bool:
    error = call.error or {}
    return error.get("type") == "TypeError" and not error["line"] and "argument" in error["text"]


def _misspelling(name: str, others: list[str]) -> str | None:
    spellings = {o.lower().replace("_", ""): o for o in others if o != name and o[:1] != "_"}
    near = get_close_matches(name.replace("_", ""), spellings, n=1, cutoff=0.75)
    return spellings[near[0]] if near else None


def _watch_line(call: Call) -> str:
    if call.arguments is None:
        return ""
    line = f"watch({', '.join([call.name, *map(repr, call.arguments)])})"
    return line if call.arguments else f"import random; random.seed({call.seed}); {line}"
