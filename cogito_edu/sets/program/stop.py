"""The part `stop`: at the first final position, and nowhere else."""

from collections.abc import Iterator, Sequence

from cogito_edu.marking.findings import Finding
from cogito_edu.marking.scoring import Criterion, Verdict
from cogito_edu.sets.printed.readers import numbers
from cogito_edu.sets.printed.similarity import FINAL, is_valid, position
from cogito_edu.sets.printed.transcript import STUCK
from cogito_edu.sets.program.blame import crash, errors_of, known, shown
from cogito_edu.sets.program.evidence import Play
from cogito_edu.sets.program.facts import ProgramFacts
from cogito_edu.sets.program.guided import GUIDED
from cogito_edu.words import counted

exercise = GUIDED["is_final"]

CRITERIA = (
    ENDS := Criterion(10, "Most games end by themselves, on the final position."),
    NEVER_EARLY := Criterion(7, "No game stops before it."),
    NEVER_LATE := Criterion(8, "No game plays a round after reaching it, in whatever order."),
)

_LONGEST_GAME = 72  # rounds, which a safety limit would allow
_COUNTING = "You cannot know the number of rounds beforehand. Which kind of loop is for that?"
_LESSON = "05-iteration"


def verdicts(facts: ProgramFacts) -> Iterator[Verdict]:
    evidence = facts.evidence
    # A deal that is final already is so rare that whether it is seen would be left to chance.
    plays = [p for p in evidence.plays if is_valid(start := position(p.start)) and start != FINAL]
    fair = [play for play in plays if play.is_by_the_rules]
    won = [p for p in plays if p.game.is_won and not (0 in p.last and evidence.keeps_empty_piles)]
    # A variable is read in the loop's own test, which may rightly see the end twice.
    late = [play for play in won if play.game.repeats > evidence.held]
    early = [play for play in plays if _stopped_early(play)]
    if prints_before_the_step(facts) or facts.hides_the_end:
        early = [play for play in early if play.is_by_the_rules and not play.lacks_only_the_end]

    is_early = early and (fair or len(early) > len(plays) / 2)
    if facts.forced:
        yield from _forced(facts, won)
    elif is_early:
        unmet: Sequence[Criterion] = [NEVER_EARLY] + [ENDS] * (len(won) < len(early))
        unmet = unmet if len(won) > len(early) / 50 else CRITERIA
        yield Verdict(_why_early(early, plays), unmet)
    if len(late) > len(won) / 20 and not facts.forced:
        endless = [play for play in late if play.game.repeats > STUCK and (play.cut or play.error)]
        unmet = CRITERIA if len(endless) > len(late) / 2 or _is_counted(plays) else [NEVER_LATE]
        yield Verdict(_why_late(late, won, endless, plays, facts.stops_if_sorted), unmet)
    elif errors := list(errors_of("stop", facts)):
        run, error, piles = errors[0]
        finding = crash(error, f"After {shown(piles)}, your program", run)
        if error.text == "never-ends":
            message = f"{finding.text} It may only be slow at something it does after the game."
            yield Verdict(Finding("never-ends", message, "doubt", transcript=run.transcript))
        else:
            yield Verdict(finding, [NEVER_EARLY] if len(won) > len(errors) else CRITERIA)
    elif not won and len(fair) == len(evidence.plays) and all(play.cut for play in fair):
        message = "It prints so much that it was cut short before the end of any game was seen."
        yield Verdict(Finding("stop-unclear", message, "doubt", transcript=fair[0].run.transcript))
    elif evidence.rounds and not (won or facts.forced or is_early or prints_before_the_step(facts)):
        yield _never_reached(facts)


def _never_reached(facts: ProgramFacts) -> Verdict:
    """The points are given only if it stops when it is put at the end, and nowhere else."""
    opening = "Because of another fault, no game was seen to reach the final position."
    elsewhere = [play for play in facts.evidence.plays if _ends_of_its_own_accord(play)]
    if facts.hides_the_end:  # then only its variables can tell where a game stopped
        elsewhere = [play for play in elsewhere if play.run.held and not _held_the_end(play)]
    if facts.stops_at_the_end and not elsewhere:
        message = f"{opening} When we put it there the game stopped, so that costs nothing here."
        return Verdict(Finding("end-not-reached", message, "remark"))
    transcript = facts.evidence.runs[0].transcript
    if elsewhere and not facts.stops_at_the_end and _is_counted(facts.evidence.plays):
        message = "Every game has the same number of rounds, whatever its piles."
        finding = Finding("stops-after-a-count", message, hints=(_COUNTING,), transcript=transcript)
        return Verdict(finding, CRITERIA)
    if elsewhere:
        message = f"{opening} The output of one ends at {shown(elsewhere[0].last)}."
    elif facts.stops_at_the_end is None:
        message = f"{opening} So the final check could not be tried."
    else:
        message = f"{opening} When we put it there, the game went on."
    return Verdict(Finding("stop-unclear", message, "doubt", transcript=transcript), CRITERIA)


def _ends_of_its_own_accord(play: Play) -> bool:
    """And not at a repeat or at a safety limit, which a right final check may have beside it."""
    seen = [position(piles) for piles in play.game.piles]
    is_short = len(set(seen)) == len(seen) <= _LONGEST_GAME and not play.game.repeats
    return play.ends_early and is_short and sum(play.last) > len(FINAL)


def prints_before_the_step(facts: ProgramFacts) -> bool:
    """Does the output end one round short whenever a game gets that far?"""
    plays = [play for play in facts.evidence.plays if play.is_by_the_rules and not play.error]
    short = sum(play.lacks_only_the_end for play in plays)
    if sum(play.ends_early for play in plays) > short + len(plays) / 20:  # those may be early too
        return any(_held_the_end(play) for play in facts.sample.plays if play.lacks_only_the_end)
    on_time = sum(play.game.is_won and not play.game.repeats for play in plays)
    return short > on_time / 4 and short > len(plays) / 20


def _held_the_end(play: Play) -> bool:
    return any(position(numbers(row.text)) == FINAL for row in play.run.held)


def _stopped_early(play: Play) -> bool:
    """After a wrong step, a stop at a repeat or at a safety limit is not the check's fault."""
    is_own_choice = is_valid(play.last) and _ends_of_its_own_accord(play)
    return play.ends_early and (play.is_by_the_rules or is_own_choice)


def _length(play: Play) -> int:
    return len(play.game.rounds) + play.game.repeats


def _is_counted(plays: list[Play]) -> bool:
    lengths = [_length(play) for play in plays if not play.cut and not play.error]
    return len(lengths) > 4 and len(set(lengths)) == 1


def _forced(facts: ProgramFacts, won: list[Play]) -> Iterator[Verdict]:
    run, line = facts.evidence.runs[0], facts.forced
    if won and not any(play.game.repeats for play in won):
        message = "The game is played only when we force this condition."
        yield Verdict(
            Finding("never-starts", message, "doubt", line=line, transcript=run.transcript)
        )
        return
    message = "No round is played, unless we force this condition to come out the other way."
    hints = ("Print the condition's value for the start. What should it be?",)
    yield Verdict(
        Finding("stops-at-once", message, hints=hints, line=line, lesson=_LESSON), CRITERIA
    )


def _why_early(early: list[Play], plays: list[Play]) -> Finding:
    first = min(early, key=lambda play: (len(play.game.piles), len(play.last), play.last))
    seen = f"A game stopped at {shown(first.last)}, which is not the final position."
    passed = {piles for play in plays for piles in play.game.piles[1:-1]}
    for mistake in exercise.mistakes:
        imitate = mistake.buggy and mistake.buggy.function
        if not imitate or not passed or any(imitate(list(piles)) for piles in passed):
            continue
        if all(imitate(list(play.last)) for play in early):
            return known(exercise, mistake.code, seen, first.run)
    code, hints = "stops-early", exercise.hints
    if len({_length(play) for play in early}) == 1 < len(early):
        code, count = "stops-after-a-count", _length(first)
        seen += " All that stop early do so after the same number of rounds."
        hints = ("Which line ends the game so soon?" if count < 2 else _COUNTING,)
    return Finding(code, seen, hints=hints, transcript=first.run.transcript, lesson=_LESSON)


def _why_late(
    late: list[Play], won: list[Play], endless: list[Play], plays: list[Play], stops_if_sorted: bool
) -> Finding:
    first = min(endless or late, key=lambda play: (len(play.game.piles), play.start))
    extra, ends = first.game.repeats, [play.game.showings[-1] for play in late if not play.cut]
    seen = f"A game reached {shown(first.last)}, which is final, and then "
    seen += "never stopped." if endless else f"played at least {counted(extra, 'more round')}."
    on_time = any(not play.game.repeats and not play.cut for play in won)
    always_late = not on_time and not endless
    if _is_counted(plays):
        code, why = "stops-after-a-count", "Every game has the same number of rounds."
        hint = _COUNTING
    elif endless and not on_time and not stops_if_sorted:
        code, why = "never-stops", "Nor did any other."
        hint = "Which line should end the game? Print what it works out for those piles."
    elif always_late and all(end[-1] == end[-2] and len(set(end)) == len(end) - 1 for end in ends):
        code, why = "waits-for-no-change", "It stops only once a round has changed nothing."
        hint = "You can tell the final position by looking at it, before playing another round."
    elif always_late and {play.game.repeats for play in late} == {1}:
        code, why = "stops-late", "So did every other."
        hint = "Which piles decide whether to stop: those before the round, or those after it?"
    else:
        return known(exercise, "depends-on-order", seen, first.run)
    transcript = first.run.transcript
    return Finding(code, f"{seen} {why}", hints=(hint,), transcript=transcript, lesson=_LESSON)
