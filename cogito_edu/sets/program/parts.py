"""The marks for a whole program: its four parts, or why there was nothing to mark."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cogito_edu.marking.errors import explained
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Part, Verdict, earned
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import STOPPED, Failure
from cogito_edu.sets.program import printing, start, step, stop
from cogito_edu.sets.program.facts import FULL_MARKS, ProgramFacts
from cogito_edu.sets.program.failures import Crash, crashes_in, error_findings
from cogito_edu.sets.program.reruns import rerun
from cogito_edu.sets.program.runs import Runs
from cogito_edu.sets.program.search import search

_MODULES = {"start": start, "step": step, "stop": stop, "print": printing}
_KIT_DOES = {"random_piles": ["start"], "step": ["step"], "is_final": ["stop"]}


def _investigate(student: StudentCode) -> ProgramFacts:
    facts = ProgramFacts(student.cells, student.outline, Runs(student), _score)
    search(facts)
    rerun(facts)
    return facts


def _judge(part: str, student: StudentCode) -> list[Verdict]:
    return _verdicts(part, student.known(_investigate))


def _score(facts: ProgramFacts) -> float:
    return sum(
        earned(part, _verdicts(part.name, facts)) * sum(each.points for each in part.criteria)
        for part in _PARTS
    )


def _verdicts(part: str, facts: ProgramFacts) -> list[Verdict]:
    module, evidence = _MODULES[part], facts.evidence
    if _has_no_game(facts):
        message = "No game was seen, so there was nothing to mark here."
        return [Verdict(Finding("no-game", message), module.CRITERIA)]
    if facts.may_be_canned and part in ("step", "stop"):
        text = "It only ever plays the same few games. Are they worked out, or written into it?"
        return [Verdict(evidence.runs[0].finding("may-be-canned", text, "doubt"), module.CRITERIA)]
    if any(part in _KIT_DOES.get(name, ["step", "stop"]) for name in facts.kit):
        error = Failure(STOPPED, "uses-the-kit")
        return [Verdict(explained(error, "Your program"), module.CRITERIA)]
    if part == "start" or evidence.rounds:
        return list(module.verdicts(facts))
    if any(play.error for play in evidence.plays):
        text = "The program failed before its first round was seen, so this could not be tried."
        finding = Finding("not-seen", text, "doubt")
    else:
        hints = ("If a loop should play the rounds, print what its condition is for the start.",)
        text = "The cards are dealt, but no whole round was seen."
        finding = evidence.runs[0].finding("no-rounds", text, "doubt", hints=hints)
    return [Verdict(finding, [each for each in module.CRITERIA if each is not printing.START])]


def _has_no_game(facts: ProgramFacts) -> bool:
    """Was no game seen? One fixed list with no rounds is not even a deal."""
    is_fixed = facts.fixed_start and not facts.options.run_settings.ignore_seeds
    return not facts.evidence.plays or bool(is_fixed and not facts.evidence.rounds)


def _about_the_whole(student: StudentCode) -> Iterator[Finding]:
    """Yield the findings that come before the parts, with any error first."""
    facts = student.known(_investigate)
    if _has_no_game(facts):
        yield from _why_no_game(facts)
        return
    evidence, halt, run = facts.evidence, facts.runs.halt, facts.evidence.runs[0]
    if (name := facts.options.then_call) and facts.crash_before_playing:
        finding = explained(facts.crash_before_playing, "As it was handed in, your program")
        text = f"{finding.text} It played only when we called `{name}()`."
        yield replace(finding, text=text, kind="doubt")
    crashes = [crash for crash in crashes_in(evidence) if crash.error.kind != STOPPED]
    yield from error_findings(crashes, facts.sample.runs)
    if name and not facts.crash_before_playing:
        text = f"It played only when we called `{name}()`. Add that call at the end."
        # A file of functions alone may be meant so. In any other, the line that starts it is wrong.
        is_a_slip = evidence.error_in(run) or name in facts.outline.named_at_the_top
        yield Finding("never-called", text, "doubt" if is_a_slip else "remark")
    if halt and halt not in facts.left_out:
        yield replace(explained(halt, "On some deals your program"), kind="doubt")
    said = [facts.crash_before_playing, evidence.error_in(run), *(each.error for each in crashes)]
    elsewhere = [error for error in (*facts.left_out, *run.failures) if error not in said]
    is_partial = not evidence.rounds or facts.fixed_start
    if elsewhere and not crashes_in(evidence, "start"):
        subject = "Some other code" if is_partial else "Code that the game does not need"
        yield replace(explained(elsewhere[0], subject), kind="remark")
    is_unreadable = any(s.failure for s in facts.outline.statements) and _score(facts) < FULL_MARKS
    if is_unreadable or (is_partial and elsewhere):
        text = "An error may hide the rest of the program, which could deserve credit."
        yield run.finding("unclear", text, "doubt")


def _why_no_game(facts: ProgramFacts) -> Iterator[Finding]:
    runs, halt, statements = facts.sample.runs, facts.runs.halt, facts.outline.statements
    crashes = [Crash(error, run) for run in runs for error in run.failures]
    if halt and not runs:
        yield explained(halt, "Your program")
    if unread := [crash for crash in crashes if crash.error in (s.failure for s in statements)]:
        yield from error_findings(unread, runs)
        return
    yield from error_findings(crashes, runs)
    if halt or crashes or any(each.defines and each.kind != "stub" for each in statements):
        text = "No game could be found in what it prints or holds, but it may deserve credit."
        if any(run.has_hung for run in runs) and not any(r.rows for r in runs):
            text = "Nothing was printed in the time allowed, but it may deserve credit."
        yield Finding("unclear", text, "doubt", transcript=runs[0].transcript if runs else "")


START, STEP, STOP, PRINT = _PARTS = [
    Part(name, list(module.CRITERIA), partial(_judge, name)) for name, module in _MODULES.items()
]
START.about_the_file = _about_the_whole
