"""Testing a game once it is found: is it the program's own work, and right on every deal?"""

import random
import re
from collections import Counter
from dataclasses import replace
from statistics import fmean

from cogito_edu.running.console import LINE_COST
from cogito_edu.running.messages import STOPPED, Forbidden, RunOptions
from cogito_edu.running.time_budget import BRIEF_SECONDS, SECOND_TRY_SECONDS
from cogito_edu.running.variables import MAX_LOOKS
from cogito_edu.sets.bulgarian.piles import cut_into
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program.evidence import point_of
from cogito_edu.sets.program.facts import MANY_DEALS, SAMPLE, WORK, ProgramFacts
from cogito_edu.sets.program.rules import FINAL
from cogito_edu.sets.program.runs import Run, only, with_changes

GAMES = 120
DEALS = 700  # a fault on 2% of deals is missed with a chance below one in a million
_UNTIL_SURE = range(len(SAMPLE), 16)  # no fair deal gives one position this often by chance
_OPENING = 3  # turns of a game that are enough to see its deal
# Card by card onto two piles, the least varied fair deal, gives fewer different starts than this
# in `MANY_DEALS` about once in a million times.
_VARIED = 6


def rerun(facts: ProgramFacts) -> None:
    if not facts.sample.plays:
        return
    _leave_out_scratch(facts)
    _forbid_the_kit(facts)
    _vary_a_fixed_start(facts)
    _lead_to_the_end(facts)
    _run_many(facts)


def _leave_out_scratch(facts: ProgramFacts) -> None:
    """Hundreds of runs need not repeat examples and simulations that the game does without."""
    sample = facts.sample
    needed = {re.split(r"[ .]", each)[0] for play in sample.plays for each in play.locations}
    others = {statement.location for statement in facts.outline.statements} - needed
    costly = others.intersection(*map(_costly, sample.runs))
    if costly and sample.rounds:
        options = with_changes(facts.options, skip=[*facts.options.skip, *sorted(costly)])
        leaner = facts.rerun(options)
        if leaner.rank == sample.rank and facts.score_of(leaner) == facts.score(facts):
            errors = (error for error in sample.runs[0].failures if error.statement in costly)
            facts.left_out = [*facts.left_out, *errors]
            facts.adopt(options, leaner)


def _costly(run: Run) -> set[str]:
    """The top-level statements that are slow, have to be stopped, or print a lot."""
    rows = Counter(row.location.partition(" ")[0] for row in run.rows)
    stopped = [error.statement for error in run.failures if error.kind == STOPPED]
    return {*run.seen.slow, *stopped, *(top for top, count in rows.items() if count > 20)}


def _forbid_the_kit(facts: ProgramFacts) -> None:
    """Comparing with the kit's functions is fine. Being unable to play without one is not."""

    def is_needed(name: str) -> bool:
        without = facts.rerun(with_changes(facts.options, forbidden=Forbidden([name])))
        return bool(without.runs) and without.rank < facts.sample.rank

    called = sorted({name for run in facts.sample.runs for name in run.seen.forbidden_calls})
    facts.kit = [name.partition(":")[2] for name in called[:5] if is_needed(name)]


def _vary_a_fixed_start(facts: ProgramFacts) -> None:
    """One start says little about the step, so ignore its seed, or put others in its place."""
    sample = facts.sample
    if not len(sample.starts) == 1 < len({play.run for play in sample.plays}):
        return
    if facts.rerun(facts.options, _UNTIL_SURE).starts - sample.starts:
        return
    facts.fixed_start, start = sample.plays[0], sample.plays[0].start
    count = max(len(start), 2)  # as in its own start, since that may be written in too
    lists = [[start, cut_into(count, random.Random(number))] for number in range(GAMES)]
    for change in ({"ignore_seeds": True}, {"replace": lists}):
        other = facts.rerun(options := with_changes(facts.options, **change))
        seconds = {play.rounds[0][1] for play in other.plays if play.rounds}
        if len(other.starts) > 1 and (len(seconds) > 1 or not sample.rounds):
            facts.adopt(options, other)
            return
    facts.may_be_canned = True


def _lead_to_the_end(facts: ProgramFacts) -> None:
    """After a wrong deal or step the final position may never come. Put it there, and watch."""
    if any(play.is_won and 0 not in play.last for play in facts.sample.plays):
        return
    going_on = (p for p in facts.sample.plays if p.is_cut or p.error or len(p.rounds) > 2)
    for play in [play for play in going_on if play.rounds][:2]:
        # In the place of its first round's result; or else of its start.
        result, start = play.rounds[0][1], (facts.fixed_start or play).start
        for replaced in (start,) if facts.options.replace else (result, start):
            lists = [[replaced, (*FINAL[4:], *FINAL[:4])]] * (play.run.number + 1)
            options = with_changes(facts.options, replace=lists, seconds=BRIEF_SECONDS)
            led = facts.rerun(options, only(play.run.number))
            run = led.plays[0].run if led.plays else None
            if run and led.plays[0].has_ended and len(led.plays[0].turns) <= 2:
                facts.stops_at_the_end = True
                if replaced != start and not run.shown.keys() & {FINAL, position(replaced)}:
                    facts.hides_the_end = run
                return


def _run_many(facts: ProgramFacts) -> None:
    """Whole games, as many as are cheap to read, and then more deals that are cut short."""
    sample = facts.sample
    points = sorted({point_of(location) for play in sample.plays for location in play.locations})
    options = with_changes(
        facts.options, watch=bool(points), watch_only=points, max_turns=MAX_LOOKS
    )
    if not facts.is_slow and any(run.was_stopped("never-ends") for run in sample.runs):
        options = with_changes(options, seconds=BRIEF_SECONDS)
    work = fmean(sum(len(row.text) + LINE_COST for row in run.rows) for run in sample.runs)
    games = max(2 * len(SAMPLE), min(GAMES, int(WORK / max(work, 1))))
    first = max(run.number for run in sample.runs) + 1
    runs = [*sample.runs, *_batch(facts, options, range(first, games))]
    if point_of(sample.location) in sample.plays[0].run.loops and not options.replace:
        brief = with_changes(options, max_turns=_OPENING)
        runs += _batch(facts, brief, range(max(first, games), DEALS))
    facts.evidence = evidence = replace(sample, runs=runs)
    facts.may_be_canned |= len(evidence.plays) >= MANY_DEALS and len(evidence.starts) < _VARIED


def _batch(facts: ProgramFacts, options: RunOptions, numbers: range) -> list[Run]:
    """The first run to hang unexpectedly is made again, watched and with more time."""
    runs = facts.runs.of(options, numbers, budget=1.5)
    hung = [run for run in runs if run.was_stopped("never-ends")]
    if hung and BRIEF_SECONDS < options.run_settings.seconds < SECOND_TRY_SECONDS:
        again = facts.runs.of(
            with_changes(facts.options, seconds=SECOND_TRY_SECONDS), only(hung[0].number)
        )
        facts.is_slow = not any(run.was_stopped("never-ends") for run in again)
        runs[runs.index(hung[0])] = next(iter(again), hung[0])
    return runs
