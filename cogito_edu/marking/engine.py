"""Marking a set: each part once, with right code standing in for the wrong parts that it calls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from cogito_edu.marking import finding_the_answer, whole_file
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.finding_the_answer import spelling
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.judging import judge
from cogito_edu.marking.marks import Marks
from cogito_edu.marking.scoring import Verdict, earned, scored
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import NOT_RECORDED, Cell, StandIn
from cogito_edu.running.patching import patched
from cogito_edu.running.wire import Runner
from cogito_edu.words import listed


def mark(exercise_set: ExerciseSet, cells: Sequence[Cell], runner: Runner, seed: int) -> Marks:
    """Load a handed-in file, and mark every part."""
    student = StudentCode(runner, cells, seed, exercise_set.run_settings)
    marks = Marking(exercise_set, student).marks(list(exercise_set.parts))
    about_the_file = whole_file.findings(exercise_set, student, marks.parts)
    return replace(marks, findings=(*about_the_file, *marks.findings))


class Attempt(NamedTuple):
    """One part, tried with some stand-ins."""

    share: float
    verdicts: list[Verdict]
    stand_ins: dict[str, StandIn]

    @property
    def is_conclusive(self) -> bool:
        """Did the recorded answers cover every call that it made?"""
        return not any(each.finding.code == NOT_RECORDED for each in self.verdicts)


class Marking:
    """One student's parts, each marked when it is first needed."""

    def __init__(self, exercise_set: ExerciseSet, student: StudentCode) -> None:
        self._set, self._student = exercise_set, student
        self._exercises = exercise_set.given | exercise_set.exercises
        self._marks: dict[str, PartMark] = {}
        self._replaced: dict[str, list[str]] = {}  # for a part, the wrong ones it was tried without
        for name, exercise in exercise_set.exercises.items():
            taken = [*self._exercises, *student.names.values()]
            if theirs := finding_the_answer.other_name(exercise, student, taken):
                student.names[name] = theirs

    def marks(self, names: Sequence[str]) -> Marks:
        parts = tuple(map(self.part, names))
        tried = [name for name in names if self._replaced.get(name)]
        if not tried:
            return Marks(self._set.name, parts)
        wrong = dict.fromkeys(f"`{each}`" for name in tried for each in self._replaced[name])
        subject = listed([f"`{name}`" for name in tried]) + (" were" if tried[1:] else " was")
        text = f"{subject} tried with working code in place of your {listed(list(wrong))}."
        remark = Finding("stand-in", text, "remark")
        if len(parts) > 1:
            return Marks(self._set.name, parts, (remark,))
        return Marks(self._set.name, (replace(parts[0], findings=(*parts[0].findings, remark)),))

    def part(self, name: str) -> PartMark:
        if name not in self._marks:
            part = self._set.parts[name]
            if isinstance(part, Exercise):
                verdicts = self._verdicts(part)
            else:
                verdicts = list(part.judge(self._student)) if part.judge else []
            share = part.tried_share if isinstance(part, Exercise) else 1
            self._marks[name] = scored(part, self._set.points[name] * share, verdicts)
        return self._marks[name]

    def _verdicts(self, exercise: Exercise) -> list[Verdict]:
        name, student = exercise.name, self._student
        if finding := finding_the_answer.why_unmarkable(exercise, student, self._exercises):
            return [Verdict(finding, exercise.criteria)]
        attempts: list[Attempt] = []
        for stand_ins in self._stand_in_choices(exercise):
            verdicts = self._judged(exercise, stand_ins)
            attempts.append(Attempt(earned(exercise, verdicts), verdicts, stand_ins))
            if attempts[-1].share == 1:
                break
        # On a tie a stand-in's finding is kept, as it is about this part alone.
        share, verdicts, stand_ins = max(
            (each for each in attempts if each.is_conclusive),
            key=lambda each: (each.share, not each.stand_ins.keys().isdisjoint(self._set.parts)),
        )
        if not share and spelling(student.names.get(name, name)) != spelling(name):
            del student.names[name]  # it was only a guess
            return self._verdicts(exercise)
        self._replaced[name] = [n for n in stand_ins if n in self._set.parts and self._is_wrong(n)]
        notes = list(self._notes(exercise, stand_ins))
        if share < 1:
            replaced = [each.is_conclusive for each in attempts if each.stand_ins]
            notes += self._doubts(exercise, verdicts, bool(replaced) and not replaced[-1])
        return [*verdicts, *self._style_verdicts(exercise), *map(Verdict, notes)]

    def _style_verdicts(self, exercise: Exercise) -> list[Verdict]:
        """An answer that is not written as the task asks earns nothing."""
        student, target = self._student, exercise.target(self._student.is_live)
        if not any(exercise.style) or not (found := student.constructs(target, exercise.uses)):
            return []
        name = f"{exercise.name}.py" if exercise.is_script else exercise.name
        faults = exercise.style.faults(student.names.get(name, name), found)
        return [Verdict(finding, exercise.criteria) for finding in faults]

    def _judged(self, exercise: Exercise, stand_ins: dict[str, StandIn]) -> list[Verdict]:
        student = self._student
        theirs = {student.names.get(part, part): source for part, source in stand_ins.items()}
        run_settings = self._set.run_settings_of(exercise)._replace(stand_ins=stand_ins | theirs)
        with patched(student, run_settings=run_settings):
            return judge(exercise, student)

    def _stand_in_choices(self, exercise: Exercise) -> Iterator[dict[str, StandIn]]:
        """Yield each set of stand-ins to try: none, or right code for each wrong or slow part.

        The student's own code goes first unless a part is known to be wrong, so that checking a
        right answer never waits for earlier parts. Hidden built-in functions get stand-ins too.
        """
        used = [name for name in self._used_by(exercise) if self._has_stand_in(name)]
        own_first = not any(name in self._marks and self._needs_stand_in(name) for name in used)
        if own_first:
            yield {}
        hidden = filter(str.isidentifier, self._student.look(exercise.name).hidden_builtins)
        builtins = {name: StandIn(f"from builtins import {name}") for name in hidden}
        wrong = [name for name in used if self._needs_stand_in(name)]
        groups = [wrong]
        if wrong != used and any(not self._exercises[name].is_public for name in wrong):
            # Their right parts may lead to calls that were never recorded. The solution's cannot.
            groups.append(used)
        for group in groups:
            for choice in product(*(self._stand_ins(name, exercise) for name in group)):
                if stand_ins := dict(zip(group, choice, strict=True)):
                    yield stand_ins
                if builtins:
                    yield stand_ins | builtins
        if not own_first:
            yield {}

    def _used_by(self, exercise: Exercise) -> list[str]:
        """List the parts in its `uses` that the answer or the steps name."""
        student, file = self._student, f"{exercise.name}.py"
        code = [cell.source for cell in student.cells if exercise.is_script and cell.name == file]
        code.append(exercise.steps_source)
        named = {*student.look(exercise.name).reaches, *re.findall(r"\w+", " ".join(code))}
        return [n for n in exercise.uses if n in named or student.names.get(n) in named]

    def _has_stand_in(self, name: str) -> bool:
        return self._exercises[name].kind == "function"

    def _stand_ins(self, name: str, user: Exercise) -> list[StandIn]:
        """A plain stand-in, and one that changes its argument or prints as the student's does."""
        from cogito_edu.marking.stand_ins import source_for

        student, part = self._student, self._exercises[name]
        plain = StandIn(source_for(part, user, student.seed))
        like_theirs = StandIn(
            plain.source, name in student.changes_arguments, name in student.prints
        )
        return [plain, like_theirs] if like_theirs != plain and part.has_a_value else [plain]

    def _is_wrong(self, name: str) -> bool:
        return name not in self._set.parts or not self.part(name).is_right

    def _needs_stand_in(self, name: str) -> bool:
        return self._is_wrong(name) or name in self._student.slow or name in self._student.names

    def _notes(self, exercise: Exercise, stand_ins: dict[str, StandIn]) -> Iterator[Finding]:
        name, seen = exercise.name, self._student.look(exercise.name)
        if theirs := self._student.names.get(name):
            text = f"`{theirs}` was marked as `{name}`. Rename it, exactly."
            yield Finding("misspelt-name", text, "remark", line=seen.line)
        for hidden in (each for each in seen.hidden_builtins if each in stand_ins):
            text = (
                f"A variable of yours is called `{hidden}`, and hides Python's own `{hidden}`. "
                "This was tried without it. Give the variable another name, and restart the kernel."
            )
            yield Finding("builtin-hidden", text, "remark")

    def _doubts(
        self, exercise: Exercise, verdicts: list[Verdict], is_unsure: bool
    ) -> list[Finding]:
        """Find what else may have made the answer wrong: a second definition, or another part."""
        student = self._student
        found = [finding_the_answer.redefinition(student, exercise.name)]
        unknown = re.search(r"NameError: name '(\w+)'", verdicts[0].finding.text)
        if unknown and (lost := finding_the_answer.lost_definition(student, unknown[1])):
            found.append(replace(lost, kind="remark" if lost.code == "exception" else "doubt"))
        for name in self._used_by(exercise):
            if (is_unsure or not self._has_stand_in(name)) and self._is_wrong(name):
                text = f"It relies on your `{name}`, and may be wrong only because that is."
                found.append(Finding("through-another-part", text, "doubt"))
        # A part can give right answers and still do harm, as by emptying the list that it is given.
        used = [name for name in self._used_by(exercise) if self._has_stand_in(name)]
        if harmful := [n for n in used if not self._is_wrong(n) and n in student.changes_arguments]:
            suspects = (name for name in used if name in harmful or self._is_wrong(name))
            stand_ins = {name: self._stand_ins(name, exercise)[0] for name in suspects}
            if earned(exercise, self._judged(exercise, stand_ins)) == 1:
                names = listed([f"`{name}`" for name in harmful])
                text = (
                    f"It works with other code in place of your {names}, so the fault may be there."
                )
                found.append(Finding("through-another-part", text, "doubt"))
        return [each for each in found if each]
