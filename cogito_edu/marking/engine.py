"""Marking a set: each part once, with right code standing in for the wrong parts that it calls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from cogito_edu.marking import finding_the_answer, whole_file
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.finding_the_answer import spelling
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.judging import judge
from cogito_edu.marking.marks import Marks
from cogito_edu.marking.scoring import Verdict, earned, scored
from cogito_edu.marking.sets import ExerciseSet
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import Cell
from cogito_edu.running.swapping import swapped
from cogito_edu.running.wire import Runner
from cogito_edu.words import listed


def mark(exercise_set: ExerciseSet, cells: Sequence[Cell], runner: Runner, seed: int) -> Marks:
    """Load a handed-in file, and mark every part."""
    student = StudentCode(runner, cells, seed, exercise_set.conditions)
    marks = Marking(exercise_set, student).marks(list(exercise_set.parts))
    about_the_file = whole_file.findings(exercise_set, student, marks.parts)
    return replace(marks, findings=(*about_the_file, *marks.findings))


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
            self._marks[name] = scored(part, self._set.points[name], verdicts)
        return self._marks[name]

    def _verdicts(self, exercise: Exercise) -> list[Verdict]:
        name, student = exercise.name, self._student
        if finding := finding_the_answer.why_unmarkable(exercise, student, self._exercises):
            return [Verdict(finding, exercise.criteria)]
        best: tuple[tuple[float, bool], list[Verdict], dict[str, str]] | None = None
        for stand_ins in self._arrangements(exercise):
            verdicts = self._judged(exercise, stand_ins)
            # On a tie a stand-in's finding is kept, as it is about this part alone.
            merit = earned(exercise, verdicts), not stand_ins.keys().isdisjoint(self._exercises)
            if best is None or merit > best[0]:
                best = merit, verdicts, stand_ins
            if merit[0] == 1:
                break
        assert best
        (share, _), verdicts, stand_ins = best
        if not share and spelling(student.names.get(name, name)) != spelling(name):
            del student.names[name]  # it was only a guess
            return self._verdicts(exercise)
        self._replaced[name] = [n for n in stand_ins if n in self._set.parts and self._is_wrong(n)]
        notes = list(self._notes(exercise, stand_ins))
        notes += self._doubts(exercise, verdicts) if share < 1 else []
        return [*verdicts, *map(Verdict, notes)]

    def _judged(self, exercise: Exercise, stand_ins: dict[str, str]) -> list[Verdict]:
        student = self._student
        theirs = {student.names.get(part, part): source for part, source in stand_ins.items()}
        conditions = self._set.conditions_of(exercise)._replace(stand_ins=stand_ins | theirs)
        with swapped(student, conditions=conditions):
            return judge(exercise, student)

    def _arrangements(self, exercise: Exercise) -> Iterator[dict[str, str]]:
        """Their own code; right code in place of each wrong or slow part; and Python's own names.

        Their own goes first unless a part is known to be wrong, so that checking a right answer
        never waits for the parts before it.
        """
        used = [name for name in self._used_by(exercise) if self._exercises[name].stand_ins]
        own_first = not any(name in self._marks and self._needs_stand_in(name) for name in used)
        if own_first:
            yield {}
        hidden = self._student.look(exercise.name).hidden_builtins
        builtins = {name: f"from builtins import {name}" for name in hidden if name.isidentifier()}
        wrong = [name for name in used if self._needs_stand_in(name)]
        for choice in product(*map(self._stand_ins, wrong)):
            if stand_ins := dict(zip(wrong, choice, strict=True)):
                yield stand_ins
            if builtins:
                yield stand_ins | builtins
        if not own_first:
            yield {}

    def _used_by(self, exercise: Exercise) -> list[str]:
        reaches = self._student.look(exercise.name).reaches
        return [n for n in exercise.uses if n in reaches or self._student.names.get(n) in reaches]

    def _stand_ins(self, name: str) -> list[str]:
        """A later part may leave its printing to this one."""
        from cogito_edu.marking.stand_ins import source_of

        exercise = self._exercises[name]
        prints = name in self._set.parts and any(f.transcript for f in self.part(name).findings)
        extra = exercise.printing_stand_in if prints else None
        return [source_of(each) for each in (*exercise.stand_ins, extra) if each]

    def _is_wrong(self, name: str) -> bool:
        return name not in self._set.parts or not self.part(name).is_right

    def _needs_stand_in(self, name: str) -> bool:
        return self._is_wrong(name) or name in self._student.slow or name in self._student.names

    def _notes(self, exercise: Exercise, stand_ins: dict[str, str]) -> Iterator[Finding]:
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

    def _doubts(self, exercise: Exercise, verdicts: list[Verdict]) -> list[Finding]:
        """What else a wrong answer may come from."""
        student = self._student
        found = [finding_the_answer.redefinition(student, exercise.name)]
        unknown = re.search(r"NameError: name '(\w+)'", verdicts[0].finding.text)
        if unknown and (lost := finding_the_answer.lost_definition(student, unknown[1])):
            found.append(replace(lost, kind="remark" if lost.code == "exception" else "doubt"))
        for name in self._used_by(exercise):
            if not self._exercises[name].stand_ins and self._is_wrong(name):
                text = f"It relies on your `{name}`, and may be wrong only because that is."
                found.append(Finding("through-another-part", text, "doubt"))
        # A part can give right answers and still do harm, as by emptying the list that it is given.
        public = [name for name in self._used_by(exercise) if self._exercises[name].stand_ins]
        if harmful := [n for n in public if not self._is_wrong(n) and self.part(n).findings]:
            stand_ins = {
                n: self._stand_ins(n)[0] for n in public if n in harmful or self._is_wrong(n)
            }
            if earned(exercise, self._judged(exercise, stand_ins)) == 1:
                names = listed([f"`{name}`" for name in harmful])
                text = (
                    f"It works with other code in place of your {names}, so the fault may be there."
                )
                found.append(Finding("through-another-part", text, "doubt"))
        return [each for each in found if each]
