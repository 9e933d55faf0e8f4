"""The marks for a whole program: its four parts, or why there was nothing to mark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cogito_edu.course.errors import explained
from cogito_edu.course.marks import Cell, Finding, Marks, PartMark
from cogito_edu.course.program import printing, start, step, stop
from cogito_edu.course.program.evidence import overshoots
from cogito_edu.course.program.inquiry import Inquiry
from cogito_edu.course.program.probes import probe
from cogito_edu.course.program.runs import Experiment, Runs, is_stop
from cogito_edu.course.program.search import search
from cogito_edu.course.program.verdict import Verdict, crash, marked
from cogito_edu.course.runner import STOPPED, Runner

PARTS = {"start": start, "step": step, "stop": stop, "print": printing}
_KIT_DOES = {"random_piles": ["start"], "step": ["step"], "is_final": ["stop"]}


class WholeProgram:
    """The set, as the grader and `check` see it."""

    name = "program"

    def __init__(self) -> None:
        self.criteria = {part: module.CRITERIA for part, module in PARTS.items()}
        self.points = {part: sum(c.points for c in each) for part, each in self.criteria.items()}

    def mark(self, cells: Sequence[Cell], runner: Runner, seed: int) -> Marks:
        inquiry = Inquiry(cells, Runs(runner, seed), _score, Experiment(cells, watch=True))
        search(inquiry)
        probe(inquiry)
        return Marks(self.name, _parts(inquiry), tuple(_about_the_whole(inquiry)))


PROGRAM = WholeProgram()


def _score(inquiry: Inquiry) -> int:
    return sum(part.score for part in _parts(inquiry))


def _parts(inquiry: Inquiry) -> tuple[PartMark, ...]:
    return tuple(
        marked(part, module.CRITERIA, _verdicts(part, inquiry)) for part, module in PARTS.items()
    )


def _verdicts(part: str, inquiry: Inquiry) -> list[Verdict]:
    module, evidence = PARTS[part], inquiry.evidence
    if _has_no_game(inquiry):
        message = "No game was seen, so there was nothing to mark here."
        return [Verdict(Finding("no-game", message), module.CRITERIA)]
    if inquiry.is_canned:
        message = "The positions are written into the program. It has to deal and work them out."
        return [Verdict(Finding("canned-game", message), module.CRITERIA)]
    if any(part in _KIT_DOES.get(name, ["step", "stop"]) for name in inquiry.kit):
        error = {"type": STOPPED, "text": "uses-the-kit"}
        return [Verdict(explained(error, "Your program"), module.CRITERIA)]
    verdicts: list[Verdict] = list(module.verdicts(inquiry))
    if part == "start" or (evidence.rounds and not evidence.is_erratic):
        return verdicts
    if evidence.is_erratic:
        message = "The same piles lead to different ones each time, so these seem not to be rounds."
        verdicts = []
        finding = Finding("not-rounds", message, "doubt", transcript=evidence.runs[0].transcript)
    elif any(play.error for play in evidence.plays):
        message = "The program failed before its first round was seen, so this could not be tried."
        finding = Finding("not-seen", message)
    else:
        verdicts = verdicts if part == "print" else []
        message = "The cards are dealt, but no round is played."
        hints = ("Write one round first, and print the piles before and after it.",)
        finding = Finding("no-rounds", message, hints=hints, lesson="05-iteration")
    unmet = [each for each in module.CRITERIA if each is not printing.START]
    return [*verdicts, Verdict(finding, unmet)]


def _has_no_game(inquiry: Inquiry) -> bool:
    """Printing one fixed list is not yet a deal."""
    evidence = inquiry.evidence
    only_a_list = not evidence.rounds and inquiry.fixed_start and not inquiry.experiment.unseed
    return not evidence.plays or bool(only_a_list)


def _about_the_whole(inquiry: Inquiry) -> Iterator[Finding]:
    evidence, halt = inquiry.evidence, inquiry.runs.halt
    run = evidence.runs[0] if evidence.runs else None
    errors = [(each, error) for each in evidence.runs[:6] for error in each.errors]
    if _has_no_game(inquiry):
        if halt and not run:
            yield explained(halt, "Your program")
        for each, error in errors[:1]:
            finding = crash(error, "Your program", each)
            is_deal = is_stop(error, "never-ends") and overshoots(each)
            yield start.overshooting(finding) if is_deal else finding
        is_unreadable = all(error["statement"].endswith(":0") for _, error in errors)
        if inquiry.runs.switches or (errors and not is_unreadable) or (halt and not run):
            message = (
                "No game could be found in what it prints or holds, but it may deserve credit."
            )
            yield Finding("unclear", message, "doubt", transcript=run.transcript if run else "")
        return
    assert run
    if inquiry.called:
        message = f"Nothing calls `{inquiry.called}()`, so we did. Add that call at the end."
        yield Finding("never-called", message, "remark")
    if halt and len(inquiry.experiment.cells) >= len(inquiry.cells):
        yield replace(explained(halt, "On some deals your program"), kind="doubt")
    elif halt:
        yield replace(explained(halt, "A cell that we left out"), kind="remark")
    elsewhere = [e for e in run.errors if e["statement"].split(":")[0] not in evidence.cells]
    elsewhere = [*inquiry.left_out, *elsewhere]
    is_partial = not evidence.rounds or inquiry.fixed_start
    if elsewhere and (is_partial or not evidence.failures):
        subject = "Some other code" if is_partial else "Code that the game does not need"
        yield replace(explained(elsewhere[0], subject), kind="remark")
    if (is_partial and elsewhere) or (not evidence.rounds and errors):
        message = "An error may hide the rest of the program, which could deserve credit."
        yield Finding("unclear", message, "doubt", transcript=run.transcript)
