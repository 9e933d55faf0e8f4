"""The part `step`: a card from every pile, into a new pile."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from cogito_edu import bulgarian
from cogito_edu.bulgarian.rules import Piles
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.running.messages import is_stop
from cogito_edu.sets.bulgarian.step import has_the_new_pile, has_the_old_piles
from cogito_edu.sets.printed.similarity import after, is_valid, position, shrank
from cogito_edu.sets.program.blame import crash, errors_of, known, shown
from cogito_edu.sets.program.evidence import Evidence
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.guided import GUIDED

exercise = GUIDED["step"]

CRITERIA = (
    TAKES := Criterion(10, "When no pile runs out, each pile loses one card."),
    MAKES := Criterion(10, "When no pile runs out, those cards form one new pile."),
    ALWAYS := Criterion(15, "Every round comes out right, and empty piles are gone by the next."),
)

Round = tuple[Piles, Piles]

_REMOVES = "removes-while-looping"
_REMOVES_HINTS = (
    "Is an item removed from a list while a loop goes through it? The rest then move a place.",
    "Build a second list, and put into it only the piles that still have cards.",
)


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    rounds = _fair_rounds(evidence)
    keeps = evidence.keeps_empty_piles
    wrong = [(a, b) for a, b in rounds if after(a) != position(b) or (keeps and 0 in b)]
    errors = list(errors_of("step", facts))
    if facts.may_be_canned:
        message = (
            "It always plays the same game, and we could not get it to play another. Is that "
            "game worked out, or written into the program?"
        )
        transcript = evidence.runs[0].transcript
        yield Verdict(Finding("may-be-canned", message, "doubt", transcript=transcript), CRITERIA)
    elif wrong:
        yield Verdict(_named(wrong, rounds, evidence), _unmet(rounds))
    elif errors:
        run, error, piles = min(errors, key=lambda each: len(each[2]))
        finding = crash(error, f"After {shown(piles)}, your program", run)
        if error.kind == "IndexError" and all(1 in each[2] for each in errors):
            text = f"{finding.text} It fails only when a pile runs out."
            finding = replace(finding, code=_REMOVES, text=text, hints=_REMOVES_HINTS)
        elif is_stop(error, "never-ends") and not rounds:
            finding = replace(finding, kind="doubt")
        yield Verdict(finding, _unmet(rounds))


def _fair_rounds(evidence: Evidence) -> list[Round]:
    """The step answers for proper deals, if there are any, and only until it loses a card."""
    plays = [play for play in evidence.plays if is_valid(play.start) and play.rounds]
    plays = plays or [play for play in evidence.plays if min(play.start) > 0] or evidence.plays
    rounds: dict[Round, None] = {}
    for play in plays:
        for before, piles in play.rounds:
            if sum(before) != sum(play.start) or min(before) < 0:
                break
            rounds[before, piles] = None
    return list(rounds)


def _unmet(rounds: list[Round]) -> list[Criterion]:
    plain = [(a, b) for a, b in rounds if min(a) > 1]
    takes = sum(
        has_the_old_piles(b, [*(size - 1 for size in a), len(a)]) for a, b in plain
    ) > 0.9 * len(plain)
    makes = sum(has_the_new_pile(b, [*a, len(a)]) for a, b in plain) > 0.9 * len(plain)
    if not plain and rounds:  # its starts all have a pile of 1
        takes = makes = sum(shrank(a, b) for a, b in rounds) > 0.9 * len(rounds)
    return [ALWAYS] + [TAKES] * (not takes) + [MAKES] * (not makes)


def _named(wrong: list[Round], rounds: list[Round], evidence: Evidence) -> Finding:
    before, piles = min(wrong, key=lambda pair: (not is_valid(pair[0]), len(pair[0]), pair))
    run = evidence.rounds[before, piles].run
    right = bulgarian.step(size for size in before if size) if sum(before) < 1000 else after(before)
    seen = f"After {shown(before)} came {shown(piles)}; it should be {shown(right)}, in any order."
    board = f"from cogito_edu import BulgarianBoard; BulgarianBoard({list(before)})"
    watch = board if is_valid(before) else ""
    more: Any = {"watch": watch, "transcript": run.transcript, "lesson": exercise.lesson}
    if all(position(a) == position(b) for a, b in wrong):
        seen = f"After {shown(before)} came the same piles again; it should be {shown(right)}."
        hints = ("Are the new piles worked out, but not kept for the next round?",)
        return Finding("changes-nothing", seen, hints=hints, **more)
    code = _mistake([pair for pair in rounds if 0 not in pair[0]], wrong)
    if code == _REMOVES:
        text = f"{seen} It goes wrong only when a pile runs out."
        return Finding(code, text, hints=_REMOVES_HINTS, **more)
    if code:
        return known(exercise, code, seen, run, watch=watch)
    return Finding("wrong-step", seen, hints=exercise.hints, **more)


def _mistake(rounds: list[Round], wrong: list[Round]) -> str:
    """The code of the known mistake that explains these rounds."""
    if not rounds:
        return ""
    if all(after(a) == position(b) for a, b in rounds) and any(0 in b for _, b in rounds):
        return _way_of_keeping_empty_piles(rounds)
    for mistake in exercise.mistakes:
        imitate = mistake.buggy and mistake.buggy.function
        if imitate and all(position(tuple(imitate(list(a)))) == position(b) for a, b in rounds):
            return mistake.code
    skips = sum(_skips_after_a_one(*pair) for pair in wrong)
    if all(1 in a for a, _ in wrong) and skips > len(wrong) / 3:
        return _REMOVES
    if all(sum(a) == sum(b) for a, b in rounds) and len(wrong) > len(rounds) / 2:
        return "different-game"
    return ""


def _way_of_keeping_empty_piles(rounds: list[Round]) -> str:
    if all(0 in b for a, b in rounds if a.count(1) == 1):
        return "keeps-empty-piles"
    apart = [b for a, b in rounds if a.count(1) > 1 and (1, 1) not in pairwise(a)]
    return "removes-only-one-empty-pile" if any(0 in b for b in apart) else _REMOVES


def _skips_after_a_one(before: Piles, piles: Piles) -> bool:
    return any(a == 1 and b in piles and b + 1 not in before for a, b in pairwise(before))
