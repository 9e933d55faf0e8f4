"""The part `stop`: at the first final position, and nowhere else."""

from collections.abc import Iterator

from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.running.variables import SEEN_ENOUGH
from cogito_edu.sets.printed.following import late_rounds
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program import guided
from cogito_edu.sets.program.evidence import Play
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.failures import crashes_in, in_a_game
from cogito_edu.sets.program.rules import FINAL, HANDFUL, is_valid, shown

CRITERIA = (
    ENDS := Criterion(10, "Most games end by themselves, on the final position."),
    NEVER_EARLY := Criterion(7, "No game stops before it."),
    NEVER_LATE := Criterion(8, "No game plays a round after reaching it, in whatever order."),
)

_LONGEST_GAME = 72  # rounds, which a safety limit would allow
_BY_LUCK = 0.02  # of games end on the final position, if they just stop after a few rounds
_SUSPECTS = 8  # games that stay at the final position, whose output is then searched
_SAME_BY_CHANCE = 4  # games from different starts that may happen to be of one length
_TESTED = 2  # times that a loop's own test may rightly see the final position
_COUNTING = "You cannot know the number of rounds beforehand. Which kind of loop is for that?"
_DECIDING = "Which line should end the game? Print what it works out for those piles."


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    # A deal that is final already is so rare that whether it is seen would be left to chance.
    plays = [p for p in evidence.plays if is_valid(start := position(p.start)) and start != FINAL]
    won = [p for p in plays if p.is_won and not (0 in p.last and evidence.keeps_empty_piles)]
    early = [play for play in plays if play.has_ended and play.steps_rightly and not play.is_won]
    suspects = [*evidence.longest, *[play for play in won if play.at_the_end[1:]][:_SUSPECTS]]
    late = [play for play in suspects if play in won and _plays_on(play)]
    if early:
        unmet = [NEVER_EARLY, ENDS] if len(won) < len(early) else [NEVER_EARLY]
        is_luck = len(won) <= len(early) * _BY_LUCK
        yield Verdict(_why_early(early, plays), CRITERIA if is_luck else unmet)
    if late:
        never_stops = all(p.is_stuck and not p.has_ended for p in late) or _is_counted(plays)
        yield Verdict(_why_late(late, plays), CRITERIA if never_stops else [NEVER_LATE])
    elif crashes := crashes_in(evidence, "stop"):
        yield Verdict(in_a_game(crashes), [ENDS] if len(won) > len(crashes) else CRITERIA)
    elif not won and all(play.is_cut and play.is_by_the_rules for play in evidence.plays):
        text = "It prints so much that it was cut short before the end of any game was seen."
        yield Verdict(evidence.runs[0].finding("stop-unclear", text, "doubt"))
    elif not won and not early:
        yield _never_reached(facts)


def _is_endless(play: Play) -> bool:
    is_stopped = bool(play.run.failures) and not play.run.was_stopped(SEEN_ENOUGH)
    return play.is_stuck and not play.has_ended and is_stopped


def _plays_on(play: Play) -> bool:
    """Does it play a round after the final position? A counted loop that idles there does not."""
    is_reordered = len(set(play.at_the_end)) > _TESTED
    return _is_endless(play) or is_reordered or bool(late_rounds(play.followed, play.run.rows))


def _never_reached(facts: ProgramFacts) -> Verdict:
    """Judge games that never get to the end: they must stop when put there, and nowhere else."""
    plays, run = facts.evidence.plays, facts.evidence.runs[0]
    text = "Because of another fault, no game was seen to reach the final position."
    stops_elsewhere = any(map(_ends_of_its_own_accord, plays))
    if facts.stops_at_the_end and not stops_elsewhere:
        text += " When we put it there the game stopped, so that costs nothing here."
        return Verdict(Finding("end-not-reached", text, "remark"))
    if not facts.stops_at_the_end and _is_counted(plays):
        text = "Every game has the same number of rounds, whatever its piles."
        return Verdict(run.finding("stops-after-a-count", text, hints=(_COUNTING,)), CRITERIA)
    text += " Some stop elsewhere." if stops_elsewhere else " It was not seen to stop there."
    return Verdict(run.finding("stop-unclear", text, "doubt"), CRITERIA)


def _ends_of_its_own_accord(play: Play) -> bool:
    """Does it end early? A right check may end at a repeat, a safety limit or an empty table."""
    is_short = len(set(map(position, play.turns))) == len(play.turns) <= _LONGEST_GAME
    return play.has_ended and is_short and not play.is_won and sum(play.last) > HANDFUL


def _is_counted(plays: list[Play]) -> bool:
    """Do all the games that end have the same number of rounds?"""
    ended = [play for play in plays if play.has_ended]
    starts, lengths = {play.start for play in ended}, {len(play.turns) for play in ended}
    return len(starts) > _SAME_BY_CHANCE and len(lengths) == 1


def _why_early(early: list[Play], plays: list[Play]) -> Finding:
    first = min(early, key=lambda play: (len(play.rounds), len(play.last), play.last))
    seen = f"A game stopped at {shown(first.last)}, which is not the final position."
    passed = {piles for play in plays for piles in play.positions[1:-1]}
    for code, buggy in guided.buggy_solutions("stop").items() if passed else ():
        stops = all(buggy(list(play.last)) for play in early)
        if stops and not any(buggy(list(piles)) for piles in passed if piles):
            return guided.known("stop", code, seen, first.run)
    if _is_counted(early):
        seen += " All that stop early do so after the same number of rounds."
        hint = "Which line ends the game so soon?" if len(first.rounds) < 2 else _COUNTING
        return first.run.finding("stops-after-a-count", seen, hints=(hint,))
    return first.run.finding("stops-early", seen, hints=(_DECIDING,))


def _why_late(late: list[Play], plays: list[Play]) -> Finding:
    endless = list(filter(_is_endless, late))
    first = min(endless or late, key=lambda play: (len(play.rounds), play.start))
    seen = f"A game reached {shown(first.last)}, which is final, and then played on"
    seen += " until it was stopped." if endless else "."
    if _is_counted(plays):
        seen += " Every game has the same number of rounds."
        return first.run.finding("stops-after-a-count", seen, hints=(_COUNTING,))
    if any(map(_waits_for_an_order, late)):
        return guided.known("stop", "depends-on-order", seen, first.run)
    if endless:
        hints = (_DECIDING, "Would it know the final piles in any order?")
        return first.run.finding("never-stops", seen, hints=hints)
    hint = "You can tell the final position by looking at it, before playing another round."
    return first.run.finding("stops-late", seen, hints=(_DECIDING, hint))


def _waits_for_an_order(play: Play) -> bool:
    """Did it pass the final position in several orders, and then stop at a new one?"""
    orders, printed = play.at_the_end, late_rounds(play.followed, play.run.rows)
    return play.has_ended and len(set(orders)) == len(orders) == len(printed) > _TESTED
