"""The marks for a whole program: its four parts, or why there was nothing to mark."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cogito_edu.bulgarian.rules import CARDS
from cogito_edu.marking.errors import explained
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Part, Verdict, earned
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import STOPPED, Failure, is_stop
from cogito_edu.sets.printed.readers import numbers
from cogito_edu.sets.program import printing, start, step, stop
from cogito_edu.sets.program.blame import crash
from cogito_edu.sets.program.evidence import Play, overshoots
from cogito_edu.sets.program.facts import ProgramFacts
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
    if facts.is_canned:
        message = "The positions are written into the program. It has to deal and work them out."
        return [Verdict(Finding("canned-game", message), module.CRITERIA)]
    if any(part in _KIT_DOES.get(name, ["step", "stop"]) for name in facts.kit):
        error = Failure(STOPPED, "uses-the-kit")
        return [Verdict(explained(error, "Your program"), module.CRITERIA)]
    verdicts: list[Verdict] = list(module.verdicts(facts))
    if part == "start" or (evidence.rounds and not evidence.is_erratic):
        return verdicts
    if evidence.is_erratic:
        message = "The same piles lead to different ones each time, so these seem not to be rounds."
        verdicts = []
        finding = Finding("not-rounds", message, "doubt", transcript=evidence.runs[0].transcript)
    elif any(map(_shows_more, evidence.plays)):
        message = "It prints many lists after its deal, but they could not be read as rounds."
        verdicts = []
        finding = Finding("not-rounds", message, "doubt", transcript=evidence.runs[0].transcript)
    elif any(play.error for play in evidence.plays):
        message = "The program failed before its first round was seen, so this could not be tried."
        finding = Finding("not-seen", message)
    else:
        verdicts = verdicts if part == "print" else []
        message = "The cards are dealt, but no round was seen."
        hints = ("Write one round first, and print the piles before and after it.",)
        finding = Finding("no-rounds", message, hints=hints, lesson="05-iteration")
    unmet = [each for each in module.CRITERIA if each is not printing.START]
    return [*verdicts, Verdict(finding, unmet)]


def _shows_more(play: Play) -> bool:
    lists = {numbers(row.text) for row in play.run.rows}
    return sum(len(each) > 2 and sum(each) >= CARDS for each in lists) > 10


def _has_no_game(facts: ProgramFacts) -> bool:
    """Printing one fixed list is not yet a deal."""
    evidence = facts.evidence
    only_a_list = (
        not evidence.rounds and facts.fixed_start and not facts.options.conditions.ignore_seeds
    )
    return not evidence.plays or bool(only_a_list) or evidence.has_spare_places


def _about_the_whole(student: StudentCode) -> Iterator[Finding]:
    facts = student.known(_investigate)
    evidence, halt = facts.evidence, facts.runs.halt
    run = evidence.runs[0] if evidence.runs else None
    errors = [(each, error) for each in evidence.runs[:6] for error in each.failures]
    if _has_no_game(facts):
        if halt and not run:
            yield explained(halt, "Your program")
        for each, error in sorted(errors, key=lambda pair: "Syntax" not in pair[1].kind)[:1]:
            finding = crash(error, "Your program", each)
            is_deal = is_stop(error, "never-ends") and overshoots(each)
            yield start.overshooting(finding) if is_deal else finding
        is_unreadable = any(statement.failure for statement in facts.outline.statements)
        if not is_unreadable and (facts.outline.switches or errors or (halt and not run)):
            message = (
                "No game could be found in what it prints or holds, but it may deserve credit."
            )
            yield Finding("unclear", message, "doubt", transcript=run.transcript if run else "")
        return
    assert run
    if (name := facts.options.then_call) and facts.crash_before_playing:
        finding = explained(facts.crash_before_playing, "As it was handed in, your program")
        text = f"{finding.text} It played only when we called `{name}()`."
        yield replace(finding, text=text, kind="doubt")
    elif name:
        message = f"It played only when we called `{name}()`. Add that call at the end."
        yield Finding("never-called", message, "remark")
    if halt and halt not in facts.left_out:
        yield replace(explained(halt, "On some deals your program"), kind="doubt")
    elsewhere = [e for e in run.failures if e.cell not in evidence.cells]
    elsewhere = [e for e in (*facts.left_out, *elsewhere) if e != facts.crash_before_playing]
    is_partial = not evidence.rounds or facts.fixed_start
    if elsewhere and (is_partial or not evidence.failures):
        subject = "Some other code" if is_partial else "Code that the game does not need"
        yield replace(explained(elsewhere[0], subject), kind="remark")
    is_unreadable = any(s.failure for s in facts.outline.statements) and _score(facts) < 100
    if is_unreadable or (is_partial and elsewhere) or (not evidence.rounds and errors):
        message = "An error may hide the rest of the program, which could deserve credit."
        yield Finding("unclear", message, "doubt", transcript=run.transcript)


START, STEP, STOP, PRINT = _PARTS = [
    Part(name, list(module.CRITERIA), partial(_judge, name)) for name, module in _MODULES.items()
]
START.about_the_file = _about_the_whole
