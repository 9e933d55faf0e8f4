"""Finding a way to run the submission so that it plays its game."""

from itertools import groupby

from cogito_edu.running.allowance import BRIEFLY, SECOND_TRY
from cogito_edu.running.messages import Failure, RunOptions, is_stop
from cogito_edu.running.prompts import REPLY_STYLES
from cogito_edu.sets.printed.similarity import RIGHT, likeness
from cogito_edu.sets.printed.transcript import STUCK
from cogito_edu.sets.program.evidence import Evidence, candidates, overshoots
from cogito_edu.sets.program.facts import SAMPLE, WORK, ProgramFacts
from cogito_edu.sets.program.runs import but, only

_MAX_CRASHES = 3
_MAX_ENTRIES = 4
_MAX_SWITCHES = 16


def search(facts: ProgramFacts) -> None:
    if len(facts.cells) > 1:
        _leave_out_fatal_cells(facts)
    facts.adopt(facts.options, _sampled(facts, facts.options))
    _wait_for_slow_runs(facts)
    _allow_more_output(facts)
    _call_its_functions(facts)
    _answer_in_other_ways(facts)
    _pass_over_crashes(facts)
    _force_a_loop(facts)


def _sampled(facts: ProgramFacts, options: RunOptions, numbers: range = SAMPLE) -> Evidence:
    return facts.read_afresh(facts.runs.of(options, numbers))


def _leave_out_fatal_cells(facts: ProgramFacts) -> None:
    """A notebook may have scratch cells that take the process down, or that hang."""
    runs = facts.runs.of(facts.options, only(0))
    by_cell = groupby(facts.outline.statements, lambda statement: statement.line.cell)
    cells = [] if runs else [[statement.site for statement in cell] for _, cell in by_cell]
    for number, sites in enumerate(cells):
        later = [site for cell in cells[number + 1 :] for site in cell]
        options = but(facts.options, skip=[*facts.options.skip, *later], seconds=BRIEFLY)
        if survivors := facts.runs.of(options, only(0)):
            runs = survivors
        else:
            facts.options = but(facts.options, skip=[*facts.options.skip, *sites])
            facts.left_out = [*facts.left_out, *filter(None, [facts.runs.halt])]
    hung = [error for run in runs for error in run.failures if is_stop(error, "never-ends")]
    if hung:
        options = but(facts.options, skip=[*facts.options.skip, *(e.statement for e in hung)])
        if any(
            each.standing.is_a_program for each in candidates(facts.runs.of(options, SAMPLE[:3]))
        ):
            facts.options, facts.left_out = options, [*facts.left_out, *hung]


def _wait_for_slow_runs(facts: ProgramFacts) -> None:
    """A run that overran gets more time once, unless it has visibly gone on too long."""
    sample, runs = facts.sample, facts.runs
    hung = [run for run in sample.runs if run.was_stopped("never-ends")]
    if not hung or any(play.cut or play.game.repeats > STUCK for play in sample.plays):
        return
    patient, number = but(facts.options, seconds=SECOND_TRY), hung[0].number
    again = [] if overshoots(hung[0]) else runs.of(patient, only(number))
    if again and not again[0].was_stopped("never-ends"):
        facts.is_slow = True
        others = [run for run in sample.runs if run not in hung]
        again += others or runs.of(patient, range(number + 1, number + 3), budget=1.5)
        facts.adopt(patient, facts.read_afresh(again))
    elif not sample.rounds:  # do other deals get further?
        again = runs.of(but(facts.options, seconds=BRIEFLY), range(len(sample.runs), 20))
        facts.adopt(facts.options, facts.read_afresh([*sample.runs, *again]))


def _allow_more_output(facts: ProgramFacts) -> None:
    """Output is cut early, since most long output is endless. This shows no sign of that."""
    sample = facts.sample
    looks_well = len(sample.starts) < 3 * len(SAMPLE) and all(
        p.is_by_the_rules and p.game.repeats < STUCK for p in sample.plays
    )
    is_cut = any(play.cut for play in sample.plays) or not sample.plays
    if (
        looks_well
        and is_cut
        and sample.runs
        and all(r.was_stopped("endless-printing") for r in sample.runs)
    ):
        options = but(facts.options, max_output=WORK // 2)
        longer = _sampled(facts, options, SAMPLE[: 3 if sample.plays else 2])
        if longer.plays:
            facts.adopt(options, longer)


def _call_its_functions(facts: ProgramFacts) -> None:
    """A `main` that is defined and never called is still the program."""
    plain, crashes = facts.options, [run.failures for run in facts.sample.runs]
    for name in facts.outline.entries[:_MAX_ENTRIES]:
        if facts.sample.standing.is_a_program:
            return
        options = but(plain, then_call=name)
        sample = _sampled(facts, options)
        is_more = sample.standing > facts.sample.standing
        if is_more and (sample.rounds or any(run.rows for run in sample.runs)):
            facts.adopt(options, sample)
            facts.crash_before_playing = crashes[0][-1] if crashes and all(crashes) else None


def _answer_in_other_ways(facts: ProgramFacts) -> None:
    for style in range(1, REPLY_STYLES):
        now = facts.sample
        if any(run.seen.asked for run in now.runs) and (marks := facts.score(facts)) < 100:
            options = but(facts.options, reply_style=style)
            sample = _sampled(facts, options)
            if (sample.standing, facts.score_of(sample)) > (now.standing, marks):
                facts.adopt(options, sample)


def _pass_over_crashes(facts: ProgramFacts) -> None:
    """A line that crashes on the way to showing the game need not hide the game itself."""
    sample, options, crashes = facts.sample, facts.options, list[Failure]()
    while len(crashes) < _MAX_CRASHES and not (sample.is_complete and _all_end(sample)):
        failed = [play.error for play in sample.plays if play.error and not play.error.is_costly]
        failed = failed or [failure for _, failure in sample.failures if not sample.plays]
        if len(failed) <= len(sample.runs) / 2 or not (line := failed[0].line):
            return
        crashes.append(failed[0])
        options = but(options, pass_over=[*options.pass_over, f"{line.cell}:{line.number}"])
        sample = _sampled(facts, options)
    if crashes and sample.is_complete and _all_end(sample):
        facts.adopt(options, sample)
        facts.passed_over = crashes


def _all_end(sample: Evidence) -> bool:
    return all(play.game.is_won or not play.error for play in sample.plays)


def _force_a_loop(facts: ProgramFacts) -> None:
    """A final check that is true at once hides the step and the printing."""
    if facts.sample.rounds or any(play.error for play in facts.sample.plays):
        return
    for force, line in enumerate(facts.outline.switches[:_MAX_SWITCHES]):
        options = but(facts.options, force=force)
        glance = _sampled(facts, but(options, max_output=4_000, seconds=BRIEFLY), only(0))
        if sum(likeness(*pair) == RIGHT for pair in glance.rounds) > 1:
            facts.adopt(options, _sampled(facts, options))
            facts.forced = line
            return
