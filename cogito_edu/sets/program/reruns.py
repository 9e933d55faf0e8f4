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
from cogito_edu.sets.bulgarian.random_piles import VARIED
from cogito_edu.sets.printed.following import FIRST_POSITIONS
from cogito_edu.sets.printed.readers import position
from cogito_edu.sets.program.evidence import point_of
from cogito_edu.sets.program.facts import BATCH_OUTPUT, MANY_DEALS, ProgramFacts
from cogito_edu.sets.program.rules import FINAL
from cogito_edu.sets.program.runs import LONG_BATCH, SAMPLE, Run, only, with_changes

GAMES = 120  # that are played to the end, at most
DEALS = 700  # a fault on 2% of deals is missed with a chance below one in a million
_UNTIL_SURE = range(len(SAMPLE), 16)  # no fair deal gives one position this often by chance
_MANY_ROWS = 20  # A statement that prints more than these is worth leaving out.
_MAX_KIT_FUNCTIONS = 5  # that are forbidden in turn, each at the cost of a sample
_MAX_LED = 2  # games that are put at the final position
_AT_ONCE = 2  # turns, within which such a game must stop: its start, and the final position
_MIXED_FINAL = (5, 6, 7, 8, 9, 1, 2, 3, 4)


def rerun(facts: ProgramFacts) -> None:
    if not facts.sample.plays:
        return
    _leave_out_scratch(facts)
    _forbid_the_kit(facts)
    _vary_a_fixed_start(facts)
    _lead_to_the_end(facts)
    _run_many(facts)


def _leave_out_scratch(facts: ProgramFacts) -> None:
    """Skip costly examples and simulations that the game does without, before hundreds of runs."""
    sample = facts.sample
    needed = {re.split(r"[ .]", each)[0] for play in sample.plays for each in play.locations}
    others = {statement.location for statement in facts.outline.statements} - needed
    costly = others.intersection(*map(_costly, sample.runs))
    if costly and sample.rounds:
        options = facts.skipping(sorted(costly))
        leaner = facts.rerun(options)
        if leaner.rank == sample.rank and facts.score_of(leaner) == facts.score(facts):
            errors = (error for error in sample.runs[0].failures if error.statement in costly)
            facts.left_out = [*facts.left_out, *errors]
            facts.adopt(options, leaner)


def _costly(run: Run) -> set[str]:
    """Find the top-level statements that are slow, have to be stopped, or print a lot."""
    rows = Counter(row.location.partition(" ")[0] for row in run.rows)
    stopped = [error.statement for error in run.failures if error.kind == STOPPED]
    return {*run.seen.slow, *stopped, *(top for top, count in rows.items() if count > _MANY_ROWS)}


def _forbid_the_kit(facts: ProgramFacts) -> None:
    """Find the kit's functions that it cannot play without. Comparing with them is fine."""

    def is_needed(name: str) -> bool:
        without = facts.rerun(with_changes(facts.options, forbidden=Forbidden([name])))
        return bool(without.runs) and without.rank < facts.sample.rank

    called = sorted({name for run in facts.sample.runs for name in run.seen.forbidden_calls})
    facts.kit = [name.partition(":")[2] for name in called[:_MAX_KIT_FUNCTIONS] if is_needed(name)]


def _vary_a_fixed_start(facts: ProgramFacts) -> None:
    """If it has only one start, ignore its seed or put other starts in, to test the rest."""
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
    """If no game reaches the final position, put one there, and see whether it stops."""
    if any(play.is_won and 0 not in play.last for play in facts.sample.plays):
        return
    going_on = (p for p in facts.sample.plays if p.is_cut or p.error or len(p.rounds) > _AT_ONCE)
    for play in [play for play in going_on if play.rounds][:_MAX_LED]:
        # In the place of its first round's result; or else of its start.
        result, start = play.rounds[0][1], (facts.fixed_start or play).start
        for replaced in (start,) if facts.options.replace else (result, start):
            lists = [[replaced, _MIXED_FINAL]] * (play.run.number + 1)
            options = with_changes(facts.options, replace=lists, seconds=BRIEF_SECONDS)
            led = facts.rerun(options, only(play.run.number))
            run = led.plays[0].run if led.plays else None
            if run and led.plays[0].has_ended and len(led.plays[0].turns) <= _AT_ONCE:
                facts.stops_at_the_end = True
                if replaced != start and not run.shown.keys() & {FINAL, position(replaced)}:
                    facts.hides_the_end = run
                return


def _run_many(facts: ProgramFacts) -> None:
    """Run as many whole games as are quick to read, and then more deals that are cut short."""
    sample = facts.sample
    points = sorted({point_of(location) for play in sample.plays for location in play.locations})
    options = facts.options._replace(watch=bool(points), watch_only=points, max_turns=MAX_LOOKS)
    if not facts.is_slow and any(run.has_hung for run in sample.runs):
        options = with_changes(options, seconds=BRIEF_SECONDS)
    output = fmean(sum(len(row.text) + LINE_COST for row in run.rows) for run in sample.runs)
    games = max(2 * len(SAMPLE), min(GAMES, int(BATCH_OUTPUT / max(output, 1))))
    first = max(run.number for run in sample.runs) + 1
    runs = [*sample.runs, *_batch(facts, options, range(first, games))]
    if point_of(sample.location) in sample.plays[0].run.loops and not options.replace:
        brief = with_changes(options, max_turns=FIRST_POSITIONS)
        runs += _batch(facts, brief, range(max(first, games), DEALS))
    facts.evidence = evidence = replace(sample, runs=runs)
    facts.may_be_canned |= len(evidence.plays) >= MANY_DEALS and len(evidence.starts) < VARIED


def _batch(facts: ProgramFacts, options: RunOptions, numbers: range) -> list[Run]:
    """Make the runs. The first that hangs unexpectedly is made again, watched, with more time."""
    runs = facts.runs.of(options, numbers, LONG_BATCH)
    hung = [run for run in runs if run.has_hung]
    if hung and BRIEF_SECONDS < options.run_settings.seconds < SECOND_TRY_SECONDS:
        patient = with_changes(facts.options, seconds=SECOND_TRY_SECONDS)
        again = facts.runs.of(patient, only(hung[0].number))
        facts.is_slow = not any(run.has_hung for run in again)
        runs[runs.index(hung[0])] = next(iter(again), hung[0])
    return runs
