"""Finding a way to run the submission so that it plays its game."""

from itertools import groupby

from cogito_edu.running.messages import RunOptions, is_stop
from cogito_edu.running.prompts import REPLY_STYLES
from cogito_edu.running.time_budget import BRIEF_SECONDS, SECOND_TRY_SECONDS
from cogito_edu.sets.program.evidence import VARIED_GAME, Evidence
from cogito_edu.sets.program.facts import BATCH_OUTPUT, FULL_MARKS, ProgramFacts
from cogito_edu.sets.program.runs import FEW, LONG_BATCH, SAMPLE, only, with_changes

_MAX_ENTRIES = 4  # functions that are called in the hope that one is its `main`
_PAIR = 2  # runs, which can show that starts vary. Long output with no game is slow to search.
_BRIEF_RUNS = 20  # to find a deal that gets further, when those of the sample hang


def search(facts: ProgramFacts) -> None:
    if len(facts.cells) > 1:
        _leave_out_fatal_cells(facts)
    facts.adopt(facts.options, _sampled(facts, facts.options))
    _wait_for_slow_runs(facts)
    _allow_more_output(facts)
    _call_its_functions(facts)
    _answer_in_other_ways(facts)


def _sampled(facts: ProgramFacts, options: RunOptions, numbers: range = SAMPLE) -> Evidence:
    return facts.read_afresh(facts.runs.of(options, numbers))


def _leave_out_fatal_cells(facts: ProgramFacts) -> None:
    """Skip a notebook's cells that take the process down, and scratch code that hangs."""
    runs = facts.runs.of(facts.options, only(0))
    by_cell = groupby(facts.outline.statements, lambda statement: statement.line.cell)
    cells = [] if runs else [[statement.location for statement in cell] for _, cell in by_cell]
    for number, locations in enumerate(cells):
        later = [location for cell in cells[number + 1 :] for location in cell]
        options = with_changes(facts.skipping(later), seconds=BRIEF_SECONDS)
        if survivors := facts.runs.of(options, only(0)):
            runs = survivors
        else:
            facts.options = facts.skipping(locations)
            facts.left_out = [*facts.left_out, *filter(None, [facts.runs.halt])]
    hung = [error for run in runs for error in run.failures if is_stop(error, "never-ends")]
    options = facts.skipping([error.statement for error in hung])
    if hung and _sampled(facts, options, SAMPLE[:FEW]).rank == VARIED_GAME:
        facts.options, facts.left_out = options, [*facts.left_out, *hung]


def _wait_for_slow_runs(facts: ProgramFacts) -> None:
    """Give a run that overran more time once, unless its game has visibly gone on too long."""
    sample, runs = facts.sample, facts.runs
    hung = [run for run in sample.runs if run.has_hung]
    if not hung or any(play.is_cut or play.is_stuck for play in sample.plays):
        return
    patient, number = with_changes(facts.options, seconds=SECOND_TRY_SECONDS), hung[0].number
    again = runs.of(patient, only(number))
    if again and not again[0].has_hung:
        facts.is_slow = True
        others = [run for run in sample.runs if run not in hung]
        again += others or runs.of(patient, range(number + 1, number + FEW), LONG_BATCH)
        facts.adopt(patient, facts.read_afresh(again))
    elif not sample.rounds:  # do other deals get further?
        brief = with_changes(facts.options, seconds=BRIEF_SECONDS)
        again = runs.of(brief, range(len(sample.runs), _BRIEF_RUNS))
        facts.adopt(facts.options, facts.read_afresh([*sample.runs, *again]))


def _allow_more_output(facts: ProgramFacts) -> None:
    """Raise the limit on output, if every game was going rightly when the limit cut it short."""
    sample = facts.sample
    is_unfinished = all(p.is_cut and p.is_by_the_rules and not p.is_stuck for p in sample.plays)
    is_cut = all(run.was_stopped("endless-printing") for run in sample.runs)
    if sample.runs and is_unfinished and is_cut:
        options = with_changes(facts.options, max_output=BATCH_OUTPUT // 2)
        if (longer := _sampled(facts, options, SAMPLE[: FEW if sample.plays else _PAIR])).plays:
            facts.adopt(options, longer)


def _call_its_functions(facts: ProgramFacts) -> None:
    """Call its functions until one plays: a `main` that is never called is still the program."""
    plain, crashes = facts.options, [run.failures for run in facts.sample.runs]
    for name in facts.outline.entries[:_MAX_ENTRIES]:
        if facts.sample.rank == VARIED_GAME:
            return
        options = with_changes(plain, then_call=name)
        sample = _sampled(facts, options)
        is_more = sample.rank > facts.sample.rank
        if is_more and (sample.rounds or any(run.rows for run in sample.runs)):
            facts.adopt(options, sample)
            facts.crash_before_playing = crashes[0][-1] if crashes and all(crashes) else None


def _answer_in_other_ways(facts: ProgramFacts) -> None:
    for style in range(1, REPLY_STYLES):
        now = facts.sample
        if any(run.seen.asked for run in now.runs) and (marks := facts.score(facts)) < FULL_MARKS:
            options = with_changes(facts.options, reply_style=style)
            sample = _sampled(facts, options)
            if (sample.rank, facts.score_of(sample)) > (now.rank, marks):
                facts.adopt(options, sample)
