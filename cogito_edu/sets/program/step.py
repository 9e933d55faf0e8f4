"""The part `step`: a card from every pile, into a new pile."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, starmap

from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.sets.bulgarian.step import MOSTLY, has_the_new_pile, has_the_old_piles
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program import guided
from cogito_edu.sets.program.evidence import Evidence
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.failures import crashes_in, in_a_game
from cogito_edu.sets.program.rules import Round, after, is_valid, shown

CRITERIA = (
    TAKES := Criterion(10, "When no pile runs out, each pile loses one card."),
    MAKES := Criterion(10, "When no pile runs out, those cards form one new pile."),
    ALWAYS := Criterion(15, "Every round comes out right, and empty piles are gone by the next."),
)

_REMOVES = "removes-while-looping"
_REMOVES_HINTS = (
    "Is an item removed from a list while a loop goes through it? The rest then move a place.",
    "Build a second list, and put into it only the piles that still have cards.",
)


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    rounds, keeps = _fair_rounds(evidence), evidence.keeps_empty_piles
    wrong = [(a, b) for a, b in rounds if after(a) != position(b) or (keeps and 0 in b)]
    if wrong:
        yield Verdict(_named(wrong, rounds, evidence), _unmet(rounds))
    elif crashes := crashes_in(evidence, "step"):
        yield Verdict(in_a_game(crashes), [ALWAYS])
    elif unclear := [play for play in evidence.fair_plays if play.is_unclear]:
        text = f"A game could be followed as far as {shown(unclear[0].last)}, and no further."
        unmet = [ALWAYS] if evidence.location else CRITERIA
        yield Verdict(unclear[0].run.finding("not-rounds", text, "doubt"), unmet)


def _fair_rounds(evidence: Evidence) -> list[Round]:
    """List the rounds of each game until it has lost or gained a card."""
    rounds: dict[Round, None] = {}
    for play in evidence.fair_plays:
        for before, piles in play.rounds:
            if not before or sum(before) != sum(play.start) or min(before) < 0:
                break
            rounds[before, piles] = None
    return list(rounds)


def _unmet(rounds: list[Round]) -> list[Criterion]:
    plain = [(b, [*(size - 1 for size in a), len(a)]) for a, b in rounds if min(a) > 1]
    tests = {TAKES: has_the_old_piles, MAKES: has_the_new_pile}
    counts = {each: sum(starmap(holds, plain)) for each, holds in tests.items()}
    return [ALWAYS, *(each for each, count in counts.items() if count < MOSTLY * len(plain))]


def _named(wrong: list[Round], rounds: list[Round], evidence: Evidence) -> Finding:
    before, piles = min(wrong, key=lambda pair: (not is_valid(pair[0]), len(pair[0]), pair))
    run = evidence.rounds[before, piles].run
    right = (*(size - 1 for size in before if size > 1), len(position(before)))
    seen = f"After {shown(before)} came {shown(piles)}; it should be {shown(right)}, in any order."
    if all(position(a) == position(b) for a, b in rounds):
        seen = f"After {shown(before)} came the same piles again; it should be {shown(right)}."
        hints = ("Are the new piles worked out, but not kept for the next round?",)
        finding = run.finding("changes-nothing", seen, hints=hints)
    elif (code := _mistake([pair for pair in rounds if 0 not in pair[0]], wrong)) == _REMOVES:
        text = f"{seen} It goes wrong only when a pile runs out."
        finding = run.finding(code, text, hints=_REMOVES_HINTS)
    elif code:
        finding = guided.known("step", code, seen, run)
    else:
        finding = run.finding("wrong-step", seen, hints=guided.EXERCISES["step"].hints)
    board = f"from cogito_edu import BulgarianBoard; BulgarianBoard({list(before)})"
    return replace(finding, watch=board if is_valid(before) else "")


def _mistake(rounds: list[Round], wrong: list[Round]) -> str:
    """Return the code of the known mistake that explains these rounds."""
    if not rounds:
        return ""
    for code, buggy in guided.buggy_solutions("step").items():
        if all(sorted(buggy(list(a))) == sorted(b) for a, b in rounds):
            return code
    skips = (x == 1 and y in b and y + 1 not in a for a, b in wrong for x, y in pairwise(a))
    only_zeros = all(after(a) == position(b) for a, b in rounds)
    if only_zeros or (all(1 in a for a, _ in wrong) and any(skips)):
        return _REMOVES
    keeps_the_cards = all(sum(a) == sum(b) for a, b in rounds)
    return "different-game" if keeps_the_cards and len(wrong) > len(rounds) / 2 else ""
