"""Testing a game once it is found: is it the program's own work, and right on every deal?"""

import random
from collections import Counter
from statistics import fmean

from cogito_edu.bulgarian.rules import CARDS
from cogito_edu.course.positions import cut_into
from cogito_edu.course.program.evidence import Evidence, from_variables
from cogito_edu.course.program.inquiry import BRIEFLY, PATIENCE, SAMPLE, WORK, Inquiry
from cogito_edu.course.program.links import FINAL, RIGHT, after, link, position
from cogito_edu.course.program.runs import Experiment, Run, letters, only
from cogito_edu.course.program.transcript import STUCK, shown_in
from cogito_edu.course.readers import rows_of
from cogito_edu.course.runner import STOPPED

GAMES = 120
DEALS = 700  # a fault on 2% of deals is missed with a chance below one in a million
_UNTIL_SURE = range(len(SAMPLE), 16)  # no fair deal gives one position this often by chance


def probe(inquiry: Inquiry) -> None:
    if inquiry.sample.plays:
        _leave_out_scratch(inquiry)
        _forbid_the_kit(inquiry)
        _vary_a_fixed_start(inquiry)
        _search_the_source(inquiry)
        _lead_to_the_end(inquiry)
        _line_up_the_end(inquiry)
        if not inquiry.is_canned:
            _run_many(inquiry)
            _check_the_reading(inquiry)


def _leave_out_scratch(inquiry: Inquiry) -> None:
    """Hundreds of runs need not repeat examples and simulations that the game does without."""
    sample = inquiry.sample
    costly = set.intersection(*map(_costly, sample.runs)) - sample.statements
    if costly:
        experiment = inquiry.experiment._replace(skip=[*inquiry.experiment.skip, *sorted(costly)])
        leaner = inquiry.rerun(experiment)
        if (leaner.standing, inquiry.score_of(leaner)) == (sample.standing, inquiry.score(inquiry)):
            errors = (error for error in sample.runs[0].errors if error["statement"] in costly)
            inquiry.left_out = [*inquiry.left_out, *errors]
            inquiry.adopt(experiment, leaner)


def _costly(run: Run) -> set[str]:
    """The top-level statements that are slow, have to be stopped, or print a lot."""
    rows = Counter(row.site.partition(" ")[0] for row in run.rows)
    stopped = [error["statement"] for error in run.errors if error["type"] == STOPPED]
    return {*run.slow, *stopped, *(top for top, count in rows.items() if count > 20)}


def _forbid_the_kit(inquiry: Inquiry) -> None:
    """Comparing with the kit's functions is fine. Being unable to play without one is not."""

    def is_needed(name: str) -> bool:
        without = inquiry.rerun(inquiry.experiment._replace(forbid=name))
        return bool(without.runs) and without.weight < inquiry.sample.weight / 4

    called = sorted({name for run in inquiry.sample.runs for name in run.kit})
    inquiry.kit = [name for name in called[:5] if is_needed(name)]


def _vary_a_fixed_start(inquiry: Inquiry) -> None:
    """One start says little about the step, so ignore its seed, or else plant other starts."""
    sample = inquiry.sample
    if not len(sample.starts) == 1 < len({play.run for play in sample.plays}):
        return
    more = inquiry.rerun(inquiry.experiment._replace(watch=sample.held), _UNTIL_SURE)
    if more.starts - sample.starts:
        return
    start = inquiry.fixed_start = sample.plays[0].start
    count = min(max(len(start), 2), CARDS)  # as in its own start, since that may be written in too
    plant = [[start, cut_into(count, random.Random(number))] for number in range(GAMES)]
    for experiment in (
        inquiry.experiment._replace(unseed=True),
        inquiry.experiment._replace(plant=plant),
    ):
        other = inquiry.rerun(experiment)
        follows = len({play.rounds[0][1] for play in other.plays if play.rounds}) > 1
        if len(other.starts) > 1 and (follows or not sample.rounds):
            inquiry.adopt(experiment, other)
            return
    is_held = any(each.rounds for each in from_variables(sample.runs))
    inquiry.may_be_canned = len(other.starts) > 1 or not is_held


def _search_the_source(inquiry: Inquiry) -> None:
    """The source is read like any output, in case the game is written out in it."""
    later = {
        after(before) for before, piles in inquiry.sample.rounds if link(before, piles) == RIGHT
    }
    later = later - {FINAL} or later
    source = "\n".join(cell.source for cell in inquiry.cells).replace("\\n", "\n")
    rows = [row for row in rows_of([("", source[:100_000])]) if sum(map(str.isdigit, row.text)) > 1]
    inquiry.is_canned = bool(later) and len(later & shown_in(rows[:1_000])) > len(later) / 2


def _lead_to_the_end(inquiry: Inquiry) -> None:
    """After a wrong deal or step the final position may never come. Put it there, and watch."""
    plays = [play for play in inquiry.sample.plays if play.rounds]
    if (
        not plays
        or inquiry.experiment.plant
        or any(p.game.is_won or p.is_by_the_rules for p in plays)
    ):
        return
    number = plays[0].run.number
    plant = [[plays[0].rounds[0][1], (*FINAL[4:], *FINAL[:4])]] * (number + 1)
    led = inquiry.rerun(inquiry.experiment._replace(plant=plant, seconds=BRIEFLY), only(number))
    inquiry.passes_the_end = any(
        FINAL in map(position, play.game.piles[:2]) and (play.cut or not play.game.is_won)
        for play in led.plays
    )


def _line_up_the_end(inquiry: Inquiry) -> None:
    """A game that goes on for ever may be waiting for the final piles in one order."""
    endless = [p for p in inquiry.sample.plays if p.game.is_won and p.game.repeats > STUCK]
    if endless and not inquiry.experiment.plant:
        number = endless[0].run.number
        experiment = inquiry.experiment._replace(
            plant=[[FINAL, FINAL]] * (number + 1), seconds=BRIEFLY
        )
        plays = inquiry.rerun(experiment, only(number)).plays
        inquiry.stops_if_sorted = any(not (p.cut or p.error or p.game.repeats) for p in plays[-1:])


def _run_many(inquiry: Inquiry) -> None:
    """Whole games, as many as are cheap to read, and then more deals that are cut short."""
    sample = inquiry.sample
    opening = _letters_for(2, sample)
    ended = (3 * letters(play.run.rows) for play in sample.plays if not play.cut)
    cap = min(max([_letters_for(100, sample), *ended]), WORK)
    work = fmean(min(letters(r.rows), cap) + letters(r.held) * sample.held for r in sample.runs)
    games = max(2 * len(SAMPLE), min(GAMES, int(WORK / max(work, 1))))
    experiment = inquiry.experiment._replace(watch=sample.held, letters=cap)
    if not inquiry.is_slow and any(run.was_stopped("never-ends") for run in sample.runs):
        experiment = experiment._replace(seconds=BRIEFLY)
    first = max(run.number for run in sample.runs) + 1
    runs = [*sample.runs, *_batch(inquiry, experiment, range(first, games))]
    if not sample.held and not experiment.plant:
        deals = range(max(first, games), min(DEALS, games + 2 * WORK // opening))
        runs += _batch(inquiry, experiment._replace(letters=opening), deals)
    inquiry.evidence = sample.extended(runs)


def _batch(inquiry: Inquiry, experiment: Experiment, numbers: range) -> list[Run]:
    """The first run to hang unexpectedly is made again, watched and with more time."""
    runs = inquiry.runs.of(experiment, numbers, budget=1.5)
    hung = [run for run in runs if run.was_stopped("never-ends")]
    if hung and BRIEFLY < experiment.seconds < PATIENCE:
        patient = experiment._replace(seconds=PATIENCE, watch=True)
        again = inquiry.runs.of(patient, only(hung[0].number))
        inquiry.is_slow = not any(run.was_stopped("never-ends") for run in again)
        runs[runs.index(hung[0])] = next(iter(again), hung[0])
    return runs


def _letters_for(count: int, sample: Evidence) -> int:
    """Ample output for the first `count` rounds of a game, judging by those seen so far."""
    needs = []
    for play in [] if sample.held else sample.plays:
        game, rows = play.game, play.run.rows
        seen = min(len(game.rows) - 1, count)
        end = game.rows[seen] + 1
        if seen < count and game.repeats:
            seen, end = seen + game.repeats, len(rows)
        if seen:
            during = letters(rows[game.rows[0] : end]) * count / seen
            needs.append(letters(rows[: game.rows[0]]) + int(1.3 * during))
    return max(needs, default=Experiment(()).letters)


def _check_the_reading(inquiry: Inquiry) -> None:
    """If the variables hold a right game wherever the output seems wrong, go by them instead."""
    evidence = inquiry.evidence
    shows_ends = any(play.game.is_won for play in inquiry.sample.plays)
    wrong = sorted(
        {
            play.run.number
            for play in evidence.plays
            if not play.is_by_the_rules or (shows_ends and play.ends_early)
        }
    )
    if evidence.held or not wrong:
        return
    runs = [run for n in wrong[-3:] for run in inquiry.runs.of(inquiry.experiment, only(n))]
    for held in from_variables(runs):
        is_the_game = held.statements & evidence.statements and len(held.plays) >= len(runs)
        if is_the_game and held.is_complete:
            inquiry.adopt(inquiry.experiment, held.extended(inquiry.sample.runs))
            _run_many(inquiry)
            return
