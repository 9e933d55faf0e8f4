"""The part `stop`: at the first final position, and nowhere else."""

from collections.abc import Iterator, Sequence

from cogito_edu.course.bulgarian.is_final import exercise
from cogito_edu.course.exercise import Criterion
from cogito_edu.course.marks import Finding
from cogito_edu.course.program.evidence import Play
from cogito_edu.course.program.inquiry import Inquiry
from cogito_edu.course.program.links import FINAL, is_valid, position
from cogito_edu.course.program.transcript import STUCK
from cogito_edu.course.program.verdict import Verdict, crash, errors_of, known, shown
from cogito_edu.words import counted

CRITERIA = (
    ENDS := Criterion(10, "Most games end by themselves, on the final position."),
    NEVER_EARLY := Criterion(7, "No game stops before it."),
    NEVER_LATE := Criterion(8, "No game plays a round after reaching it, in whatever order."),
)

_SHORT_GAME = 36  # rounds; a safety limit would allow the longest game, which takes 72
_LESSON = "05-iteration"


def verdicts(inquiry: Inquiry) -> Iterator[Verdict]:
    evidence = inquiry.evidence
    # A deal that is final already is so rare that whether it is seen would be left to chance.
    plays = [p for p in evidence.plays if is_valid(p.start) and position(p.start) != FINAL]
    fair = [play for play in plays if play.is_by_the_rules]
    won = [p for p in plays if p.game.is_won and not (0 in p.last and evidence.keeps_empty_piles)]
    # A variable is read in the loop's own test, which may rightly see the end twice.
    late = [play for play in won if play.game.repeats > evidence.held]
    early = [play for play in plays if _stopped_early(play)]
    if prints_before_the_step(inquiry):
        early = [play for play in early if not play.lacks_only_the_end]

    if inquiry.forced:
        yield from _forced(inquiry, won)
    elif early and (fair or len(early) > len(plays) / 2):
        unmet: Sequence[Criterion] = [NEVER_EARLY] + [ENDS] * (len(won) < len(early))
        unmet = unmet if len(won) > len(early) / 9 else CRITERIA
        yield Verdict(_why_early(early, plays), unmet)
    if len(late) > len(won) / 20 and not inquiry.forced:
        endless = [play for play in late if play.game.repeats > STUCK and (play.cut or play.error)]
        unmet = CRITERIA if len(endless) > len(late) / 2 or _is_counted(plays) else [NEVER_LATE]
        yield Verdict(_why_late(late, won, endless, plays, inquiry.stops_if_sorted), unmet)
    elif errors := list(errors_of("stop", inquiry)):
        run, error, piles = errors[0]
        finding = crash(error, f"After {shown(piles)}, your program", run)
        if error["text"] == "never-ends":
            message = f"{finding.message} It may only be slow at something it does after the game."
            yield Verdict(Finding("never-ends", message, "doubt", transcript=run.transcript))
        else:
            yield Verdict(finding, [NEVER_EARLY] if len(won) > len(errors) else CRITERIA)
    elif inquiry.passes_the_end and not won:
        message = (
            "Because of another fault, no game reaches the final position. When we put it there, "
            "the game went on, so the final check may be wrong too."
        )
        transcript = evidence.runs[0].transcript
        yield Verdict(Finding("stop-unclear", message, "doubt", transcript=transcript))
    elif not won and len(fair) == len(evidence.plays) and all(play.cut for play in fair):
        message = "It prints so much that it was cut short before the end of any game was seen."
        yield Verdict(Finding("stop-unclear", message, "doubt", transcript=fair[0].run.transcript))
    elif not won and not fair:
        message = "Because of another fault no game reaches the end. That costs nothing here."
        yield Verdict(Finding("end-not-reached", message, "remark"))


def prints_before_the_step(inquiry: Inquiry) -> bool:
    """Does the output end one round short whenever a game gets that far?"""
    plays = [play for play in inquiry.evidence.plays if play.is_by_the_rules and not play.error]
    short = sum(play.lacks_only_the_end for play in plays)
    return short > sum(play.game.is_won and not play.game.repeats for play in plays) / 4 and (
        short > len(plays) / 20
    )


def _stopped_early(play: Play) -> bool:
    """After a wrong step, a stop at a repeat or at a safety limit is not the check's fault."""
    if not play.ends_early or not is_valid(play.last):
        return False
    if play.is_by_the_rules:
        return True
    seen = [position(piles) for piles in play.game.piles]
    return len(set(seen)) == len(seen) < _SHORT_GAME and not play.game.repeats


def _length(play: Play) -> int:
    return len(play.game.rounds) + play.game.repeats


def _is_counted(plays: list[Play]) -> bool:
    lengths = [_length(play) for play in plays if not play.cut and not play.error]
    return len(lengths) > 4 and len(set(lengths)) == 1


def _forced(inquiry: Inquiry, won: list[Play]) -> Iterator[Verdict]:
    run, line = inquiry.evidence.runs[0], inquiry.forced
    if won and not any(play.game.repeats for play in won):
        message = f"The game is played only when we force the condition on {line}."
        yield Verdict(Finding("never-starts", message, "doubt", transcript=run.transcript))
        return
    message = (
        f"No round is played: the condition on {line} ends the game at the start. Is it the wrong "
        "way round, or does it check only the total? Every position totals 45."
    )
    hints = ("Print the condition's value for the start. What should it be?",)
    yield Verdict(Finding("stops-at-once", message, hints=hints, lesson=_LESSON), CRITERIA)


def _why_early(early: list[Play], plays: list[Play]) -> Finding:
    first = min(early, key=lambda play: (len(play.game.piles), len(play.last), play.last))
    seen = f"A game stopped at {shown(first.last)}, which is not the final position."
    passed = {piles for play in plays for piles in play.game.piles[1:-1]}
    for mistake, imitate in exercise.imitations:
        fits = all(imitate(list(play.last)) for play in early)
        if fits and passed and not any(imitate(list(piles)) for piles in passed):
            return known(exercise, mistake.code, seen, first.run)
    code, hints = "stops-early", exercise.hints
    if len({_length(play) for play in early}) == 1 < len(early):
        code, count = "stops-after-a-count", _length(first)
        seen += f" No game goes on past round {count}."
        hints = (
            "Is there a `return` or `break` inside the loop, or a check that is always true?"
            if count < 2
            else "You cannot know the number of rounds beforehand. Which kind of loop is for that?",
        )
    return Finding(code, seen, hints=hints, transcript=first.run.transcript, lesson=_LESSON)


def _why_late(
    late: list[Play], won: list[Play], endless: list[Play], plays: list[Play], stops_if_sorted: bool
) -> Finding:
    first = min(endless or late, key=lambda play: (len(play.game.piles), play.start))
    extra, ends = first.game.repeats, [play.game.showings[-1] for play in late if not play.cut]
    seen = f"A game reached {shown(first.last)}, which is final, and then "
    seen += "never stopped." if endless else f"played {counted(extra, 'more round')}."
    on_time = any(not play.game.repeats and not play.cut for play in won)
    always_late = not on_time and not endless
    if _is_counted(plays):
        code, why = "stops-after-a-count", "Every game has the same number of rounds."
        hint = "You cannot know the number of rounds beforehand. Which kind of loop is for that?"
    elif endless and not on_time and not stops_if_sorted:
        code, why = "never-stops", "The final check is never true, or nothing acts on it."
        hint = "Print both sides of your `==`. Would they be equal for the piles above?"
    elif always_late and all(end[-1] == end[-2] and len(set(end)) == len(end) - 1 for end in ends):
        code, why = "waits-for-no-change", "It stops only once a round has changed nothing."
        hint = "You can tell the final position by looking at it, before playing another round."
    elif always_late and {play.game.repeats for play in late} == {1}:
        code, why = "stops-late", "The check is always one round behind."
        hint = "Which piles does the check look at: those before the round, or those after it?"
    else:
        return known(exercise, "depends-on-order", seen, first.run)
    transcript = first.run.transcript
    return Finding(code, f"{seen} {why}", hints=(hint,), transcript=transcript, lesson=_LESSON)
