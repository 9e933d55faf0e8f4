"""Testing a game once it is found: is it the program's own work, and right on every deal?"""

import random
from collections import Counter
from statistics import fmean

from cogito_edu.bulgarian.rules import CARDS
from cogito_edu.running.allowance import BRIEFLY, SECOND_TRY
from cogito_edu.running.messages import STOPPED, Failure, RunOptions
from cogito_edu.sets.printed.readers import rows_of
from cogito_edu.sets.printed.similarity import FINAL, RIGHT, after, likeness, position
from cogito_edu.sets.printed.transcript import NEARBY, STUCK, shown_in
from cogito_edu.sets.program.evidence import Evidence, Play, from_variables, is_won_with_zeros
from cogito_edu.sets.program.facts import SAMPLE, WORK, ProgramFacts
from cogito_edu.sets.program.guided import conditions, cut_into
from cogito_edu.sets.program.runs import AS_WRITTEN, Run, but, only, output_size

GAMES = 120
DEALS = 700  # a fault on 2% of deals is missed with a chance below one in a million
_UNTIL_SURE = range(len(SAMPLE), 16)  # no fair deal gives one position this often by chance


def rerun(facts: ProgramFacts) -> None:
    if facts.sample.plays:
        _leave_out_scratch(facts)
        _forbid_the_kit(facts)
        _vary_a_fixed_start(facts)
        _search_the_source(facts)
        _lead_to_the_end(facts)
        _line_up_the_end(facts)
        if not facts.is_canned:
            _run_many(facts)
            _check_the_reading(facts)


def _leave_out_scratch(facts: ProgramFacts) -> None:
    """Hundreds of runs need not repeat examples and simulations that the game does without."""
    sample = facts.sample
    costly = set.intersection(*map(_costly, sample.runs)) - sample.statements
    if costly and sample.rounds:
        options = but(facts.options, skip=[*facts.options.skip, *sorted(costly)])
        leaner = facts.rerun(options)
        if (leaner.standing, facts.score_of(leaner)) == (sample.standing, facts.score(facts)):
            errors = (error for error in sample.runs[0].failures if error.statement in costly)
            facts.left_out = [*facts.left_out, *errors]
            facts.adopt(options, leaner)


def _costly(run: Run) -> set[str]:
    """The top-level statements that are slow, have to be stopped, or print a lot."""
    rows = Counter(row.site.partition(" ")[0] for row in run.rows)
    stopped = [error.statement for error in run.failures if error.kind == STOPPED]
    return {*run.seen.slow, *stopped, *(top for top, count in rows.items() if count > 20)}


def _forbid_the_kit(facts: ProgramFacts) -> None:
    """Comparing with the kit's functions is fine. Being unable to play without one is not."""

    def is_needed(name: str) -> bool:
        others = conditions([name]).forbidden
        without = facts.rerun(but(facts.options, forbidden=others))
        return bool(without.runs) and without.weight < facts.sample.weight / 4

    called = sorted({name for run in facts.sample.runs for name in run.seen.forbidden_calls})
    facts.kit = [name.partition(":")[2] for name in called[:5] if is_needed(name)]


def _vary_a_fixed_start(facts: ProgramFacts) -> None:
    """One start says little about the step, so ignore its seed, or put others in its place."""
    sample = facts.sample
    if not len(sample.starts) == 1 < len({play.run for play in sample.plays}):
        return
    more = facts.rerun(but(facts.options, watch=sample.held), _UNTIL_SURE)
    if more.starts - sample.starts:
        return
    start = facts.fixed_start = sample.plays[0].earlier_start or sample.plays[0].start
    count = min(max(len(start), 2), CARDS)  # as in its own start, since that may be written in too
    lists = [[start, cut_into(count, random.Random(number))] for number in range(GAMES)]
    for options in (
        but(facts.options, ignore_seeds=True),
        but(facts.options, replace=lists),
    ):
        other = facts.rerun(options)
        follows = len({play.rounds[0][1] for play in other.plays if play.rounds}) > 1
        if len(other.starts) > 1 and (follows or not sample.rounds):
            facts.adopt(options, other)
            return
    is_held = any(each.rounds for each in from_variables(sample.runs))
    facts.may_be_canned = len(other.starts) > 1 or not is_held


def _search_the_source(facts: ProgramFacts) -> None:
    """The source is read like any output, in case the game is written out in it."""
    later = {
        after(before) for before, piles in facts.sample.rounds if likeness(before, piles) == RIGHT
    }
    later = later - {FINAL} or later
    source = "\n".join(
        cell.source for cell in facts.cells if cell.kind in ("code", "module")
    ).replace("\\n", "\n")
    rows = [row for row in rows_of([("", source[:100_000])]) if sum(map(str.isdigit, row.text)) > 1]
    facts.is_canned = bool(later) and len(later & shown_in(rows[:1_000]).keys()) > len(later) / 2


def _lead_to_the_end(facts: ProgramFacts) -> None:
    """After a wrong deal or step the final position may never come. Put it there, and watch."""
    plays = [play for play in facts.sample.plays if play.rounds]
    if any(p.lacks_only_the_end or (p.game.is_won and 0 not in p.last) for p in plays):
        return
    for play in [play for play in plays if play.cut or play.error or len(play.rounds) > 2][:2]:
        # In the place of its first round's result; or else of its start.
        befores = [] if facts.options.replace else [play.rounds[0][1]]
        for before in (*befores, facts.fixed_start or play.start):
            lists = [[before, (*FINAL[4:], *FINAL[:4])]] * (play.run.number + 1)
            options = but(facts.options, replace=lists, seconds=BRIEFLY)
            led = facts.rerun(options, only(play.run.number))
            failures = [failure for run in led.runs for failure in run.failures]
            ends = led.runs and not any(_is_no_end(f, play, facts) for f in failures)
            if ends and all(len(p.game.piles) <= 2 and not p.game.repeats for p in led.plays):
                facts.stops_at_the_end = True
                shown = shown_in(led.runs[0].rows[-NEARBY:])
                if before in befores and not shown.keys() & {FINAL, position(before)}:
                    facts.hides_the_end = led.runs[0]
                return
            if before in befores and any(
                FINAL in map(position, p.game.piles[:2]) for p in led.plays
            ):
                facts.stops_at_the_end = False


def _is_no_end(failure: Failure, play: Play, facts: ProgramFacts) -> bool:
    return failure.cell in facts.sample.cells and (failure.is_costly or failure == play.error)


def _line_up_the_end(facts: ProgramFacts) -> None:
    """A game that goes on for ever may be waiting for the final piles in one order."""
    endless = [p for p in facts.sample.plays if p.game.is_won and p.game.repeats > STUCK]
    if endless and not facts.options.replace:
        number = endless[0].run.number
        options = but(facts.options, replace=[[FINAL, FINAL]] * (number + 1), seconds=BRIEFLY)
        plays = facts.rerun(options, only(number)).plays
        facts.stops_if_sorted = any(not (p.cut or p.error or p.game.repeats) for p in plays[-1:])


def _run_many(facts: ProgramFacts) -> None:
    """Whole games, as many as are cheap to read, and then more deals that are cut short."""
    sample = facts.sample
    opening = _output_for(2, sample)
    ended = (3 * output_size(play.run.rows) for play in sample.plays if not play.cut)
    cap = min(max([_output_for(100, sample), *ended]), WORK)
    work = fmean(
        min(output_size(r.rows), cap) + output_size(r.held) * sample.held for r in sample.runs
    )
    games = max(2 * len(SAMPLE), min(GAMES, int(WORK / max(work, 1))))
    options = but(facts.options, watch=sample.held, max_output=cap)
    if not facts.is_slow and any(run.was_stopped("never-ends") for run in sample.runs):
        options = but(options, seconds=BRIEFLY)
    first = max(run.number for run in sample.runs) + 1
    runs = [*sample.runs, *_batch(facts, options, range(first, games))]
    if not sample.held and not options.replace:
        deals = range(max(first, games), min(DEALS, games + 2 * WORK // opening))
        runs += _batch(facts, but(options, max_output=opening), deals)
    facts.evidence = sample.extended(runs)


def _batch(facts: ProgramFacts, options: RunOptions, numbers: range) -> list[Run]:
    """The first run to hang unexpectedly is made again, watched and with more time."""
    runs = facts.runs.of(options, numbers, budget=1.5)
    hung = [run for run in runs if run.was_stopped("never-ends")]
    if hung and BRIEFLY < options.conditions.seconds < SECOND_TRY:
        patient = but(options, seconds=SECOND_TRY, watch=True)
        again = facts.runs.of(patient, only(hung[0].number))
        facts.is_slow = not any(run.was_stopped("never-ends") for run in again)
        runs[runs.index(hung[0])] = next(iter(again), hung[0])
    return runs


def _output_for(count: int, sample: Evidence) -> int:
    """Ample output for the first `count` rounds of a game, judging by those seen so far."""
    needs = []
    for play in [] if sample.held else sample.plays:
        game, rows = play.game, play.run.rows
        seen = min(len(game.rows) - 1, count)
        end = game.rows[seen] + 1
        if seen < count and game.repeats:
            seen, end = seen + game.repeats, len(rows)
        if seen:
            during = output_size(rows[game.rows[0] : end]) * count / seen
            needs.append(output_size(rows[: game.rows[0]]) + int(1.3 * during))
    return max(needs, default=AS_WRITTEN.conditions.max_output)


def _check_the_reading(facts: ProgramFacts) -> None:
    """If the variables hold a right game wherever the output seems wrong, go by them instead."""
    evidence = facts.evidence
    shows_ends = any(play.game.is_won for play in facts.sample.plays)
    wrong = sorted(
        {
            play.run.number
            for play in evidence.plays
            if not play.is_by_the_rules or (shows_ends and play.ends_early)
        }
    )
    if evidence.held or not wrong or is_won_with_zeros(evidence):
        return
    runs = [run for n in wrong[-3:] for run in facts.runs.of(facts.options, only(n))]
    for held in from_variables(runs):
        is_the_game = held.statements & evidence.statements and len(held.plays) >= len(runs)
        if is_the_game and held.is_complete:
            facts.adopt(facts.options, held.extended(facts.sample.runs))
            _run_many(facts)
            return
