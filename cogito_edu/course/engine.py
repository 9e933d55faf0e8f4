"""The one engine that marks a guided set, in a notebook and in the grader."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import islice, product
from pkgutil import iter_modules

from cogito_edu.course import findings, other_set
from cogito_edu.course.exercise import Exercise
from cogito_edu.course.loading import Loader, Statement
from cogito_edu.course.marks import Cell, Finding, Marks, PartMark
from cogito_edu.course.runner import Runner
from cogito_edu.course.work import Work

MAX_REMARKS = 5
TOO_FEW_CALLS = 5


@dataclass
class GuidedSet:
    """Named functions, marked one by one. Each module of the set's package is one exercise."""

    name: str
    lent: tuple[str, ...] = ()  # the kit's own Bulgarian functions that answers may call

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        package = import_module(f"cogito_edu.course.{self.name}")
        modules = (f"{package.__name__}.{each.name}" for each in iter_modules(package.__path__))
        found = (getattr(import_module(module), "exercise", None) for module in modules)
        return {each.id: each for each in sorted(filter(None, found), key=lambda e: e.number)}

    @property
    def points(self) -> dict[str, int]:
        return {exercise.id: exercise.points for exercise in self.exercises.values()}

    def mark(self, cells: Sequence[Cell], runner: Runner, seed: int) -> Marks:
        """Load a handed-in file, and mark every part."""
        work = Work(runner, seed, self.lent, Loader(cells, runner, seed, self.lent))
        reused = list(self._put_functions_back(work))
        marking = Marking(self, work)
        parts = tuple(map(marking.part, self.exercises))
        told = {finding.line for part in parts for finding in part.findings if finding.line}
        remarks = filter(
            None, (findings.passed_over(each, self.exercises) for each in marking.failed)
        )
        untold = islice((remark for remark in remarks if remark.line not in told), MAX_REMARKS)
        is_perfect = all(part.score == part.max_score for part in parts)
        doubt = None if is_perfect else other_set.doubt(self.name, cells, work)
        is_blank = all(p.findings and p.findings[0].code == findings.NOT_STARTED for p in parts)
        blank = findings.NO_ANSWERS if is_blank and not doubt else None
        return Marks(self.name, parts, tuple(filter(None, (doubt, blank, *reused, *untold))))

    def mark_live(self, runner: Runner, seed: int, parts: Sequence[str]) -> Marks:
        """Mark some parts of what the runner holds already."""
        marking = Marking(self, Work(runner, seed, self.lent))
        return Marks(self.name, tuple(map(marking.part, parts)))

    def _put_functions_back(self, work: Work) -> Iterator[Finding]:
        """`for step in range(3)` in a scratch cell must not cost the function `step`."""
        assert work.loader
        taken = {n for s in work.loader.statements if not s.is_definition for n in s.defines}
        for name in (name for name in self.exercises if name in taken):
            if not work.look(name).get("callable") and (taker := work.loader.put_back(name)):
                yield findings.name_reused(name, taker)


class Marking:
    """One student's parts, each marked once and when first needed."""

    def __init__(self, exercise_set: GuidedSet, work: Work) -> None:
        self._exercises, self._work = exercise_set.exercises, work
        self._marks: dict[str, PartMark] = {}
        statements = work.loader.statements if work.loader else []
        self.failed: list[Statement] = [each for each in statements if each.error]

    def part(self, name: str) -> PartMark:
        if name not in self._marks:
            self._marks[name] = self._marked(self._exercises[name])
        return self._marks[name]

    def _marked(self, exercise: Exercise) -> PartMark:
        look = self._work.look(exercise.id)
        if finding := findings.why_unmarkable(exercise, look, self.failed):
            return PartMark(exercise.id, 0, exercise.points, (finding,))
        best = None
        for stand_ins in self._arrangements([n for n in exercise.uses if n in look["uses"]]):
            mark = self._tried(exercise, stand_ins)
            # On a tie a stand-in's finding is kept, as it is about this part alone.
            if best is None or (mark.score, bool(stand_ins)) > best[0]:
                best = (mark.score, bool(stand_ins)), mark
            if mark.score == mark.max_score:
                break
        assert best
        return best[1]

    def _arrangements(self, used: list[str]) -> Iterator[dict[str, str]]:
        """Their own functions, and right ones in place of each that is wrong or slow.

        Their own go first unless one is known to be wrong, so that checking a right answer
        never waits for the parts before it.
        """
        own_first = not any(name in self._marks and self._needs_stand_in(name) for name in used)
        if own_first:
            yield {}
        if wrong := [name for name in used if self._needs_stand_in(name)]:
            from inspect import getsource

            for choice in product(*map(self._stand_ins, wrong)):
                yield dict(zip(wrong, map(getsource, choice), strict=True))
        if not own_first:
            yield {}

    def _stand_ins(self, name: str) -> list[Callable[..., object]]:
        """A later part may leave its printing to this one."""
        exercise = self._exercises[name]
        prints = any(finding.transcript for finding in self.part(name).findings)
        extra = exercise.printing_stand_in if prints else None
        return [*exercise.stand_ins, extra] if extra else list(exercise.stand_ins)

    def _is_wrong(self, name: str) -> bool:
        return self.part(name).score < self.part(name).max_score

    def _needs_stand_in(self, name: str) -> bool:
        return self._is_wrong(name) or name in self._work.slow

    def _tried(self, exercise: Exercise, stand_ins: dict[str, str]) -> PartMark:
        with self._work.standing_in(stand_ins):
            trial = exercise.trial(self._work)
        if trial.wrong:
            score = sum(each.points for each, is_met in exercise.criteria.items() if is_met(trial))
            told = [findings.main_finding(exercise, trial)]
        else:
            score, told = exercise.points, findings.remarks(exercise, trial)
            if exercise.id in self._work.slow:
                message = f"It is slow, so it was tried only {len(trial)} times."
                slow = Finding("slow", message, "remark")
                told.append(replace(slow, kind="doubt") if len(trial) < TOO_FEW_CALLS else slow)
        if names := " and ".join(f"`{name}`" for name in stand_ins if self._is_wrong(name)):
            message = f"This was tried with working code in place of your {names}."
            told.append(Finding("stand-in", message, "remark"))
        return PartMark(exercise.id, score, exercise.points, tuple(told))
