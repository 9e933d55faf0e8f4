"""Finding a way to run the submission so that it plays its game."""

from cogito_edu.course.marks import Cell
from cogito_edu.course.program.evidence import Evidence, candidates, overshoots
from cogito_edu.course.program.inquiry import BRIEFLY, PATIENCE, SAMPLE, WORK, Inquiry
from cogito_edu.course.program.links import RIGHT, link
from cogito_edu.course.program.runs import Experiment, is_stop, only
from cogito_edu.course.program.transcript import STUCK
from cogito_edu.running.prompts import MANNERS

_MAX_ENTRIES = 4
_MAX_SWITCHES = 16


def search(inquiry: Inquiry) -> None:
    if len(inquiry.cells) > 1:
        _leave_out_fatal_cells(inquiry)
    inquiry.adopt(inquiry.experiment, _sampled(inquiry, inquiry.experiment))
    _wait_for_slow_runs(inquiry)
    _allow_more_output(inquiry)
    _call_its_functions(inquiry)
    _answer_in_other_ways(inquiry)
    _force_a_loop(inquiry)


def _sampled(inquiry: Inquiry, experiment: Experiment, numbers: range = SAMPLE) -> Evidence:
    return inquiry.read_afresh(inquiry.runs.of(experiment, numbers))


def _leave_out_fatal_cells(inquiry: Inquiry) -> None:
    """A notebook may have scratch cells that take the process down, or that hang."""
    runs = inquiry.runs.of(inquiry.experiment, only(0))
    kept: list[Cell] = []
    for cell in [] if runs else inquiry.cells:
        experiment = inquiry.experiment._replace(cells=[*kept, cell], seconds=BRIEFLY)
        if survivors := inquiry.runs.of(experiment, only(0)):
            kept, runs = [*kept, cell], survivors
            inquiry.experiment = inquiry.experiment._replace(cells=kept)
    hung = [error for run in runs for error in run.errors if is_stop(error, "never-ends")]
    if hung:
        experiment = inquiry.experiment._replace(skip=[error["statement"] for error in hung])
        if any(
            each.standing.is_a_program
            for each in candidates(inquiry.runs.of(experiment, SAMPLE[:3]))
        ):
            inquiry.experiment, inquiry.left_out = experiment, hung


def _wait_for_slow_runs(inquiry: Inquiry) -> None:
    """A run that overran gets more time once, unless it has visibly gone on too long."""
    sample, runs = inquiry.sample, inquiry.runs
    hung = [run for run in sample.runs if run.was_stopped("never-ends")]
    if not hung or any(play.cut or play.game.repeats > STUCK for play in sample.plays):
        return
    patient, number = inquiry.experiment._replace(seconds=PATIENCE), hung[0].number
    again = [] if overshoots(hung[0]) else runs.of(patient, only(number))
    if again and not again[0].was_stopped("never-ends"):
        inquiry.is_slow = True
        others = [run for run in sample.runs if run not in hung]
        again += others or runs.of(patient, range(number + 1, number + 3), budget=1.5)
        inquiry.adopt(patient, inquiry.read_afresh(again))
    elif not sample.rounds:  # do other deals get further?
        again = runs.of(inquiry.experiment._replace(seconds=BRIEFLY), range(len(sample.runs), 20))
        inquiry.adopt(inquiry.experiment, inquiry.read_afresh([*sample.runs, *again]))


def _allow_more_output(inquiry: Inquiry) -> None:
    """Output is cut early, since most long output is endless. This shows no sign of that."""
    sample = inquiry.sample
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
        experiment = inquiry.experiment._replace(letters=WORK // 2)
        longer = _sampled(inquiry, experiment, SAMPLE[: 3 if sample.plays else 2])
        if longer.plays:
            inquiry.adopt(experiment, longer)


def _call_its_functions(inquiry: Inquiry) -> None:
    """A `main` that is defined and never called is still the program."""
    plain = inquiry.experiment
    for name in inquiry.runs.entries[:_MAX_ENTRIES]:
        if inquiry.sample.standing.is_a_program:
            return
        experiment = plain._replace(cells=[*plain.cells, Cell(-1, f"_ = {name}()")])
        sample = _sampled(inquiry, experiment)
        is_more = sample.standing > inquiry.sample.standing
        if is_more and (sample.rounds or any(run.rows for run in sample.runs)):
            inquiry.adopt(experiment, sample)
            inquiry.called = name


def _answer_in_other_ways(inquiry: Inquiry) -> None:
    for manner in range(1, MANNERS):
        now = inquiry.sample
        if any(run.asked for run in now.runs) and (marks := inquiry.score(inquiry)) < 100:
            experiment = inquiry.experiment._replace(manner=manner)
            sample = _sampled(inquiry, experiment)
            if (sample.standing, inquiry.score_of(sample)) > (now.standing, marks):
                inquiry.adopt(experiment, sample)


def _force_a_loop(inquiry: Inquiry) -> None:
    """A final check that is true at once hides the step and the printing."""
    if inquiry.sample.rounds or any(play.error for play in inquiry.sample.plays):
        return
    for force, line in enumerate(inquiry.runs.switches[:_MAX_SWITCHES]):
        experiment = inquiry.experiment._replace(force=force)
        glance = _sampled(inquiry, experiment._replace(letters=4_000, seconds=BRIEFLY), only(0))
        if sum(link(*pair) == RIGHT for pair in glance.rounds) > 1:
            inquiry.adopt(experiment, _sampled(inquiry, experiment))
            inquiry.forced = line
            return
