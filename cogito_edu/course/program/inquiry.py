"""Deciding which runs to make: first to find the program's game, then to test it on many deals."""

import random
from collections.abc import Callable, Sequence
from itertools import pairwise

from cogito_edu.bulgarian.rules import CARDS, Piles
from cogito_edu.course.bench.prompts import MANNERS
from cogito_edu.course.marks import Cell, Line
from cogito_edu.course.program.evidence import STUCK, Evidence, candidates
from cogito_edu.course.program.links import GOAL, RIGHT, is_valid, link, position
from cogito_edu.course.program.readers import rows_of
from cogito_edu.course.program.runs import Experiment, Run, Runs, is_stop
from cogito_edu.course.program.transcript import shown_in

SAMPLE = range(6)
GAMES = 250
DEALS = 700  # a fault on 2% of deals is missed with a chance below one in a million
_WORK = 600_000  # letters, and as many as `_ROW` for each line, that one batch may print
_ROW = 25
_PATIENCE = 2.0  # seconds, for a program that is only slow
_MAX_SWITCHES = 16


class Inquiry:
    """After `find`, `evidence` holds a few watched runs. After `test`, it holds hundreds.

    `merit` ranks two pieces of evidence, where a submission can be run or read in several ways.
    """

    def __init__(self, cells: Sequence[Cell], runs: Runs, merit: Callable[["Inquiry"], int]):
        self.runs, self._merit = runs, merit
        self.cells = cells
        self.experiment = Experiment(cells, watch=True)
        self.evidence = self.sample = Evidence([])
        self.called = ""  # the function that had to be called for it
        self.is_slow = False
        self.forced: Line | None = None  # the condition that kept it from playing
        self.fixed_start: Piles | None = None
        self.is_canned = False
        self.kit: list[str] = []  # the kit's functions that it cannot play without
        self.passes_the_end = False  # when its wrong step is led to the final position

    def find(self) -> None:
        """Try one thing after another, for as long as no real game has been seen."""
        self._adopt(self.experiment, self._sampled(self._without_fatal_cells()))
        self._wait_for_slow_runs()
        for name in [] if self.evidence.standing[0] else self.runs.entries[:4]:
            cells = [*self.experiment.cells, Cell(-1, f"_ = {name}()")]
            if not self.evidence.standing[0] and self._improves(cells=cells):
                self.called = name
        if any(run.asked for run in self.evidence.runs):
            for manner in range(1, MANNERS):
                if self._merit(self) < 100:
                    self._improves(on_marks=True, manner=manner)
        if not self.evidence.rounds and not any(run.errors for run in self.evidence.runs):
            self._force_a_loop()

    def test(self) -> None:
        if not self.evidence.plays:
            return
        self._leave_out_scratch()
        self.kit = [name for name in self._kit_calls()[:5] if self._needs(name)]
        self._vary_a_fixed_start()
        self._lead_to_the_end()
        if not self.is_canned:
            self._run_many()

    def _sampled(self, experiment: Experiment, numbers: range = SAMPLE) -> Evidence:
        return self._best_of(self.runs.of(experiment, numbers, max(1.0, experiment.seconds)))

    def _best_of(self, runs: Sequence[Run]) -> Evidence:
        options = candidates(runs)
        best = max(each.standing for each in options)
        options = [each for each in options if each.standing == best]
        return options[0] if len(options) == 1 else max(reversed(options), key=self._marks_of)

    def _marks_of(self, evidence: Evidence) -> int:
        kept = self.evidence, self.sample
        self.evidence = self.sample = evidence
        merit = self._merit(self)
        self.evidence, self.sample = kept
        return merit

    def _adopt(self, experiment: Experiment, evidence: Evidence) -> None:
        self.experiment, self.evidence, self.sample = experiment, evidence, evidence

    def _improves(self, on_marks: bool = False, **changes: object) -> bool:
        experiment = self.experiment._replace(**changes)  # type: ignore[arg-type]
        evidence, now = self._sampled(experiment), self.evidence
        better = evidence.standing > now.standing or bool(evidence.failures and not now.runs)
        if on_marks and evidence.standing == now.standing:
            better = self._marks_of(evidence) > self._marks_of(now)
        if better:
            self._adopt(experiment, evidence)
        return better

    def _without_fatal_cells(self) -> Experiment:
        """Leave out a notebook's statements that hang, and cells that take the process down."""
        experiment = self.experiment._replace(watch=False)
        if len(self.cells) > 1:
            runs = self.runs.of(experiment, SAMPLE[:1])
            kept: list[Cell] = []
            for cell in [] if runs else self.cells:
                if found := self.runs.of(experiment._replace(cells=[*kept, cell]), SAMPLE[:1]):
                    kept, runs = [*kept, cell], found
                    self.experiment = self.experiment._replace(cells=kept)
            hung = [e["statement"] for run in runs for e in run.errors if is_stop(e, "never-ends")]
            if hung:
                others = self.runs.of(self.experiment._replace(skip=hung), SAMPLE[:2])
                if any(each.standing[0] for each in candidates(others)):
                    self.experiment = self.experiment._replace(skip=hung)
        return self.experiment

    def _wait_for_slow_runs(self) -> None:
        """A run that overran gets more time once, unless its game has visibly gone on too long."""
        evidence = self.evidence
        hung = [run for run in evidence.runs if run.was_stopped("never-ends")]
        if not hung or any(play.cut or play.game.repeats > STUCK for play in evidence.plays):
            return
        patient = self.experiment._replace(seconds=_PATIENCE)
        runs = self.runs.of(patient, range(hung[0].number, len(SAMPLE)), budget=0)
        if runs and not runs[0].was_stopped("never-ends"):
            self.is_slow = True
            runs += [run for run in evidence.runs if run not in hung]
            runs += self.runs.of(patient, range(len(SAMPLE), len(SAMPLE) + 3 - len(runs)), 1.5)
            self._adopt(patient, self._best_of(runs))

    def _force_a_loop(self) -> None:
        """A final check that is true at once hides the step and the printing."""
        for force, line in enumerate(self.runs.switches[:_MAX_SWITCHES]):
            experiment = self.experiment._replace(force=force, letters=8_000, seconds=0.05)
            evidence = self._best_of(self.runs.of(experiment, SAMPLE[:1]))
            if sum(link(*pair) == RIGHT for pair in evidence.rounds) > 1:
                experiment = experiment._replace(seconds=self.experiment.seconds)
                self._adopt(experiment, self._sampled(experiment))
                self.forced = line
                return

    def _leave_out_scratch(self) -> None:
        """Hundreds of runs need not repeat examples and simulations that the game does without."""
        runs, reading = self.evidence.runs, self.evidence.reading
        assert reading
        needed = {
            channel.site.split()[0].split(".")[0] for channel in (reading.main, *reading.leads)
        }
        costly = set.intersection(*(_costly(run) for run in runs)) - needed
        if costly and len(runs) > 1:
            experiment = self.experiment._replace(skip=[*self.experiment.skip, *sorted(costly)])
            evidence = self.evidence.extended(self.runs.of(experiment, SAMPLE))
            same = evidence.standing == self.evidence.standing
            if same and self._marks_of(evidence) == self._merit(self):
                self._adopt(experiment, evidence)

    def _kit_calls(self) -> list[str]:
        return sorted({name for run in self.evidence.runs for name in run.kit})

    def _needs(self, name: str) -> bool:
        runs = self.runs.of(self.experiment._replace(forbid=name), SAMPLE)
        return bool(runs) and self.evidence.extended(runs).weight < self.evidence.weight / 4

    def _vary_a_fixed_start(self) -> None:
        """One start says little about the step, and its game could be written out beforehand."""
        evidence = self.evidence
        start = evidence.plays[0].start
        if len(evidence.starts) == 1 < len(evidence.runs):
            self.fixed_start = start
            plant = [[start, _cut_into(len(start), number)] for number in range(DEALS)]
            for changes in ({"unseed": True}, {"plant": plant}):
                experiment = self.experiment._replace(**changes)  # type: ignore[arg-type]
                other = evidence.extended(self.runs.of(experiment, SAMPLE))
                if len({play.game.piles[1] for play in other.plays if play.game.rounds}) > 1:
                    return self._adopt(experiment, other)
                if len(other.starts) > 1 and not evidence.weight > 1:
                    return self._adopt(experiment, other)
                self.is_canned = len(other.starts) > 1
        source = rows_of(("", cell.source.replace("\\n", "\n")[:50_000]) for cell in self.cells)
        later = {position(piles) for _, piles in evidence.rounds}
        if len(later) > 1:
            later -= {GOAL}
        if later and len(later & shown_in(source[:2_000])) > len(later) / 2:
            self.is_canned = True
        return None

    def _lead_to_the_end(self) -> None:
        """A wrong step may never reach the final position. Put it there, to see the game stop."""
        plays = [play for play in self.evidence.plays if play.rounds]
        if self.experiment.plant or any(play.game.is_won or play.is_by_the_rules for play in plays):
            return
        for play in [play for play in plays if is_valid(play.start)][:1]:
            plant = [[play.rounds[0][1], (*GOAL[4:], *GOAL[:4])]]
            experiment = self.experiment._replace(plant=plant, seconds=0.1)
            runs = self.runs.of(experiment, range(play.run.number, play.run.number + 1))
            for led in self.evidence.extended(runs).plays:
                reached = GOAL in map(position, led.game.piles[:2])
                self.passes_the_end |= reached and (led.cut or not led.game.is_won)

    def _run_many(self) -> None:
        """Whole games, as many as are cheap to read, and then more deals cut short."""
        sample = self.evidence
        rows = [run.held if sample.held else run.rows for run in sample.runs]
        letters = max(run.letters for run in sample.runs)
        work = sum(len(row.text) + _ROW for each in rows for row in each) / len(rows)
        opening, ending = _letters_until(sample, 3), _letters_until(sample, 100)
        cap = max(ending, 3 * letters if any(not play.cut for play in sample.plays) else 0, 500)
        work *= min(cap / max(letters, 1), 3) if any(play.cut for play in sample.plays) else 1
        games = max(len(SAMPLE) * 2, min(GAMES, int(_WORK / max(work, 1))))
        experiment = self.experiment._replace(watch=sample.held, letters=min(cap, 400_000))
        if not self.is_slow:
            hangs = any(run.was_stopped("never-ends") for run in sample.runs)
            experiment = experiment._replace(seconds=0.05 if hangs else experiment.seconds)
        runs = self._batch(experiment, range(len(SAMPLE), games), 1.5)
        if not sample.held and not experiment.plant:
            deals = min(DEALS, games + 2 * _WORK // (opening + 1))
            runs += self._batch(experiment._replace(letters=opening), range(games, deals), 1.5)
        self.evidence = sample.extended([*sample.runs, *runs])

    def _batch(self, experiment: Experiment, numbers: range, budget: float) -> list[Run]:
        experiment = experiment._replace(plant=experiment.plant[numbers.start : numbers.stop])
        runs = self.runs.of(experiment, numbers, budget)
        if experiment.seconds < Experiment(()).seconds or self.is_slow:
            return runs
        for run in [run for run in runs if run.was_stopped("never-ends")][:1]:
            patient = experiment._replace(seconds=_PATIENCE, watch=True, plant=())
            again = self.runs.of(patient, range(run.number, run.number + 1), 0)
            self.is_slow = not any(each.was_stopped("never-ends") for each in again)
            runs[runs.index(run)] = next(iter(again), run)
        return runs


def _costly(run: Run) -> set[str]:
    """The top-level statements that are slow, have to be stopped, or print a lot."""
    tops = [row.site.partition(" ")[0] for row in run.rows]
    stopped = [error["statement"] for error in run.errors if error["type"] == "Stopped"]
    return {*run.slow, *stopped, *(top for top in set(tops) if tops.count(top) > 20)}


def _letters_until(sample: Evidence, count: int) -> int:
    """Ample for the first `count` positions of a game, judging by those seen so far."""
    needs = [200]
    for game, run, _, _ in [] if sample.held else sample.plays:
        seen = min(len(game.rows) - 1, count)
        if seen or game.repeats > STUCK:
            row = game.rows[seen] if seen == count or not game.repeats else len(run.rows)
            seen += game.repeats * (seen < count)
            before = sum(len(each.text) + 1 for each in run.rows[: game.rows[0]])
            during = sum(len(each.text) + 1 for each in run.rows[game.rows[0] : row + 1])
            needs.append(before + int(1.3 * during * count / seen))
    return max(needs) if len(needs) > 1 else Experiment(()).letters


def _cut_into(count: int, number: int) -> list[int]:
    """A start with as many piles as the program's own, whose count may also be written in."""
    cuts = random.Random(number).sample(range(1, CARDS), min(max(count, 2), CARDS) - 1)
    return [end - start for start, end in pairwise([0, *sorted(cuts), CARDS])]
