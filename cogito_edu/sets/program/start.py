"""The part `start`: 45 cards, split at random."""

from collections.abc import Iterator
from dataclasses import replace

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.running.messages import is_stop
from cogito_edu.sets.printed.readers import numbers
from cogito_edu.sets.printed.similarity import position
from cogito_edu.sets.program.blame import crash, errors_of, known, shown
from cogito_edu.sets.program.evidence import Play, overshoots
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.guided import GUIDED

exercise = GUIDED["random_piles"]

CRITERIA = (
    VARIES := Criterion(10, "The piles change from run to run."),
    TOTALS := Criterion(5, "They always total 45."),
    WHOLE := Criterion(5, "Every pile holds a card."),
    ALWAYS := Criterion(5, "All of that holds on every run, and no deal fails."),
)

# Card by card onto two piles, the least varied fair deal, has seven positions that each come up
# over 3% of the time. In 600 deals, two of them are missed with a chance below 1e-14.
_VARIED, _MANY_DEALS = 6, 600
_TYPED = (20, 5, 1, 9, 10)


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    plays, runs = evidence.plays, len(evidence.runs)
    if facts.options.replace and facts.fixed_start:
        starts = {facts.fixed_start: plays[0].run}
    else:
        starts = {play.start: play.run for play in plays}
    simplest = sorted(starts, key=lambda piles: (len(piles), piles))

    hidden = facts.sample.hidden_starts  # then what is read first is a round, and no deal
    if any(sum(play.start) != sum(start) for play, start in hidden):  # nor has it the deal's total
        starts = {start: play.run for play, start in hidden}
        simplest = sorted(starts, key=len)
    # A deal of no piles cannot be read, so a start of no cards may be the round after one.
    if wrong := sorted((p for p in simplest if sum(p) != CARDS), key=lambda piles: not any(piles)):
        example = f", as in {shown(wrong[0])}, which has {sum(wrong[0])}" * any(wrong[0])
        seen = f"{_how_often(wrong, facts)} had the wrong number of cards{example}."
        yield Verdict(known(exercise, "total-not-45", seen, starts[wrong[0]]), [TOTALS, ALWAYS])
    if hidden:
        starts = {_as_dealt(play, start): play.run for play, start in hidden}
        is_padded = all(0 in piles for piles in starts)
        simplest = [] if is_padded else sorted(starts, key=len)
    if wrong := [piles for piles in simplest if min(piles) < 1 and any(piles)]:
        seen = f"{'Some games' if hidden else _how_often(wrong, facts)} started from piles such as "
        seen += f"{shown(wrong[0])}."
        yield Verdict(known(exercise, "deals-empty-piles", seen, starts[wrong[0]]), [WHOLE, ALWAYS])

    few = len(evidence.starts) < (
        _VARIED if len(plays) >= _MANY_DEALS else 2 if len(plays) >= 12 else 0
    )
    if few or facts.fixed_start:
        seen = f"Every run started from {shown(facts.fixed_start or plays[0].start)}"
        if facts.options.conditions.ignore_seeds:
            seen += ", because the program sets the seed of its random numbers"
        elif plays[0].run.seen.asked and position(facts.fixed_start or ()) == position(_TYPED):
            seen += ", which we typed in at its prompt"
        elif not facts.fixed_start and len(evidence.starts) > 1:
            seen += f" or one of {len(evidence.starts) - 1} others"
        finding = known(exercise, "start-not-random", seen + ".", plays[0].run)
        yield Verdict(finding, [VARIES, ALWAYS])
    elif runs >= 100 and len({len(play.start) for play in plays}) == 1 and not hidden:
        remark = exercise.known("fixed-number-of-piles")
        yield Verdict(Finding(remark.code, remark.message, "remark"))

    failed = list(errors_of("start", facts))
    if crashed := [each for each in failed if not is_stop(each[1], "never-ends")]:
        run, error, _ = crashed[0]
        finding = crash(error, f"In {len(crashed)} of {runs} runs, the deal", run)
        finding = known(exercise, "deal-sometimes-crashes", finding.text, run, line=finding.line)
        yield Verdict(finding, [ALWAYS])
    elif failed:
        run, error, _ = failed[0]
        finding = crash(error, "On some runs the deal", run)
        if any(overshoots(each) for each, _, _ in failed):
            yield Verdict(overshooting(finding), [ALWAYS])
        else:
            message = f"{finding.text} Or the deal may only be very slow."
            yield Verdict(replace(finding, text=message, kind="doubt"))


def _as_dealt(play: Play, start: Piles) -> Piles:
    """The last form that its variables held the start in."""
    held = (numbers(row.text) for row in reversed(play.run.held))
    return next(piles for piles in held if position(piles) == position(start))


def _how_often(starts: list[Piles], facts: ProgramFacts) -> str:
    plays, wrong = facts.evidence.plays, set(starts)
    count = sum(play.start in wrong for play in plays)
    return "Every game" if count in (0, len(plays)) else f"{count} of {len(plays)} games"


def overshooting(finding: Finding) -> Finding:
    message = "The deal jumped past 45 cards, and was still adding piles when it was stopped."
    hints = exercise.known("total-not-45").hints
    return replace(finding, code="deal-never-ends", text=message, hints=hints)
