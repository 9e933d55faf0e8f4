"""The part `start`: 45 cards, split at random."""

from collections.abc import Iterator
from dataclasses import replace

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.marking.errors import explained
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.running.messages import is_stop
from cogito_edu.sets.printed.readers import USUAL, position, shown_in
from cogito_edu.sets.program import guided
from cogito_edu.sets.program.evidence import Evidence, Play
from cogito_edu.sets.program.facts import MANY_DEALS, ProgramFacts
from cogito_edu.sets.program.failures import Crash, crashes_in
from cogito_edu.sets.program.rules import shown
from cogito_edu.sets.program.runs import AS_WRITTEN

CRITERIA = (
    VARIES := Criterion(10, "The piles change from run to run."),
    TOTALS := Criterion(5, "They always total 45."),
    WHOLE := Criterion(5, "Every pile holds a card."),
    ALWAYS := Criterion(5, "All of that holds on every run, and no deal fails."),
)

_OPENING = 10  # rows, in which a start is usually printed
_TYPED = tuple(AS_WRITTEN.run_settings.topic.sample)


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence, fixed = facts.evidence, facts.fixed_start
    plays = [fixed] if fixed and facts.options.replace else evidence.plays
    if wrong := {play: play.start for play in plays if sum(play.start) != CARDS}:
        yield Verdict(_wrong_deal("total-not-45", wrong, plays), [TOTALS, ALWAYS])
    if wrong := _with_empty_piles(plays, evidence):
        yield Verdict(_wrong_deal("deals-empty-piles", wrong, plays), [WHOLE, ALWAYS])
    if fixed or facts.may_be_canned:
        yield Verdict(_not_random(facts, fixed or plays[0]), [VARIES, ALWAYS])
    elif len(plays) >= MANY_DEALS and len({len(position(play.start)) for play in plays}) == 1:
        remark = guided.EXERCISES["start"].known("fixed-number-of-piles")
        yield Verdict(Finding(remark.code, remark.message, "remark"))
    if crashes := crashes_in(evidence, "start"):
        yield from _failed_deal(crashes, facts)


def _with_empty_piles(plays: list[Play], evidence: Evidence) -> dict[Play, Piles]:
    """Find the starts with an empty pile. Zeros that stay in a list on purpose are no piles."""
    stay = any(b.count(0) > a.count(1) for a, b in evidence.rounds)
    least = 0 if stay and not evidence.shown_with_zeros else 1
    wrong = {play: play.start for play in plays if min(play.start, default=1) < least}
    for play in plays:
        printed = shown_in(play.run.rows[:_OPENING], USUAL).get(position(play.start), [])
        if printed and all(0 in seen.piles[1:] for seen in printed):  # a first 0 may be a counter
            wrong.setdefault(play, printed[-1].piles)
    is_padded = len(wrong) == len(plays) and evidence.shown_with_zeros
    return {} if is_padded else wrong


def _wrong_deal(code: str, wrong: dict[Play, Piles], plays: list[Play]) -> Finding:
    play, piles = min(wrong.items(), key=lambda each: (not each[1], len(each[1]), each[1]))
    games = "Every game" if len(wrong) == len(plays) else f"{len(wrong)} of {len(plays)} games"
    seen = f"{games} started from piles such as {shown(piles)}."
    if code == "total-not-45":
        seen = f"{games} had the wrong number of cards, as in {shown(piles)}, with {sum(piles)}."
    return guided.known("start", code, seen, play.run)


def _not_random(facts: ProgramFacts, play: Play) -> Finding:
    seen = f"Every run started from {shown(play.start)}"
    if facts.options.run_settings.ignore_seeds:
        seen += ", because the program sets the seed of its random numbers"
    elif not facts.fixed_start:
        seen += " or from one of a few others"
    elif play.run.seen.asked and position(play.start) == position(_TYPED):
        seen += ", which we typed in at its prompt"
    return guided.known("start", "start-not-random", f"{seen}.", play.run)


def _failed_deal(crashes: list[Crash], facts: ProgramFacts) -> Iterator[Verdict]:
    """Judge the runs that failed before their game began, although other deals led to one."""
    if crashed := [each for each in crashes if not is_stop(each.error, "never-ends")]:
        (error, run, _), runs = crashed[0], len(facts.evidence.runs)
        seen = f"In {len(crashed)} of {runs} runs, the `{error.kind}` came before the game began."
        finding = guided.known("start", "deal-sometimes-crashes", seen, run)
        text = finding.text if len(crashed) < runs / 2 else seen
        is_sure = facts.evidence.location  # output alone cannot show that no round had begun
        kind = explained(error).kind if is_sure else "doubt"
        yield Verdict(replace(finding, text=text, line=error.line, kind=kind), [ALWAYS])
    elif not facts.is_slow:
        finding = explained(crashes[0].error, "On some runs the deal")
        hints = ("Can the deal jump past 45 cards, and then never come to exactly 45?",)
        yield Verdict(replace(finding, code="deal-never-ends", kind="doubt", hints=hints), [ALWAYS])
