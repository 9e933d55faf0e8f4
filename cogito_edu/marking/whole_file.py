"""What there is to say about a handed-in file, apart from its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from cogito_edu.marking.errors import explained
from cogito_edu.marking.findings import MAX_TRANSCRIPT, Finding, PartMark
from cogito_edu.marking.sets import ExerciseSet, public_parts, whole_program_set
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.words import quotable

_MAX_REMARKS = 5  # more would bury the parts' own findings
_MAX_QUOTED = 60  # characters of a statement, which are enough to know it by
_BY_CHANCE = 3  # names that a file may share with a set that it is not meant for
_MANY = 1 / 3  # of the functions. A student who has only skipped a part lacks fewer.
_LOOPS = ("for ", "while ")
_LINES_OF_A_PROGRAM = 5  # of output, which is more than trying out one function gives
_NO_ANSWERS = Finding(
    "no-answers",
    "This file has no answers in it. If you have written some, save it and try again.",
    "remark",
)


def findings(
    exercise_set: ExerciseSet, student: StudentCode, parts: Sequence[PartMark]
) -> Iterator[Finding]:
    marked = [part for part in parts if part.id in exercise_set.exercises]
    is_perfect = bool(marked) and all(part.is_right for part in marked)
    told = [] if is_perfect or not marked else list(_other_set(exercise_set, student))
    told = told or list(_whole_program(exercise_set, student))
    for part in () if is_perfect or told else exercise_set.parts.values():
        told += part.about_the_file(student)
    yield from told
    if not marked:
        return
    if not told and all(part.is_blank for part in marked):
        yield _NO_ANSWERS
    for name, line in student.loaded.put_back:
        text = (
            f"This line makes `{name}` a variable, and Python then forgets what it was. "
            "Your work was marked all the same, but give the variable another name."
        )
        yield Finding("name-reused", text, "remark", line=line)
    yield from islice(_passed_over(exercise_set, student, parts), _MAX_REMARKS)


def _other_set(exercise_set: ExerciseSet, student: StudentCode) -> Iterator[Finding]:
    defined = {n for each in student.outline.statements if each.kind for n in each.defines}
    defined -= exercise_set.given.keys()
    own = len(defined & exercise_set.parts.keys())
    for name, parts in public_parts().items():
        if len(defined.intersection(parts)) > max(own, _BY_CHANCE):
            text = f'This looks like work on the {name} set. To mark it so, use `set="{name}"`.'
            yield Finding("other-set", text, "doubt")


def _whole_program(exercise_set: ExerciseSet, student: StudentCode) -> Iterator[Finding]:
    """Ask a person about a file that lacks many functions, but seems to do the whole task."""
    functions = [name for name, each in exercise_set.exercises.items() if each.is_function]
    missing = [name for name in functions if not student.look(name).is_defined]
    if len(missing) < len(functions) * _MANY or not missing:
        return
    printed = "".join(text for _, text in student.loaded.printed)
    lines = (each.line.text for each in student.outline.statements)
    has_code = any(student.variables.values()) or any(n.startswith(_LOOPS) for n in lines)
    program = whole_program_set(exercise_set)
    has_only_other_code = program and has_code and missing == functions
    if printed.count("\n") >= _LINES_OF_A_PROGRAM or has_only_other_code:
        advice = f' To mark it by what it does, use `set="{program}"`.' if program else ""
        text = f"This looks like a whole program, not the functions that this set asks for.{advice}"
        yield Finding("whole-program", text, "doubt", transcript=printed[:MAX_TRANSCRIPT])


def _passed_over(
    exercise_set: ExerciseSet, student: StudentCode, parts: Sequence[PartMark]
) -> Iterator[Finding]:
    """Report the top-level statements that failed, unless a part's finding has said why."""
    told = [finding for part in parts for finding in part.findings]
    lines = {finding.line for finding in told if finding.line}
    unindented = {f.line.cell for f in told if f.line and f.code == "not-indented"}
    excused = {"uses-the-kit", *(f"name '{part}' is not defined" for part in exercise_set.parts)}
    statements = {each.location: each for each in student.outline.statements}
    wrong = {part.id for part in parts if not part.is_right}
    unfinished = {each.line.cell for each in statements.values() if wrong & {*each.defines}}
    for failure in student.loaded.failures:
        statement = statements.get(failure.statement)
        if not statement or failure.statement in student.loaded.prompted:
            continue
        text = quotable(statement.line.text, most=_MAX_QUOTED)
        subject = "Some code" if statement.failure else f"Outside your functions, `{text}`"
        finding = explained(failure, subject)
        finding = replace(finding, line=finding.line or statement.line)
        is_told = finding.line in lines or statement.line.cell in unindented
        if not is_told and failure.text not in excused:
            # Code that cannot be read may have been meant as part of an answer that is wrong.
            may_matter = statement.failure and statement.line.cell in unfinished
            text = f"{finding.text} It was passed over."
            yield replace(finding, kind="doubt" if may_matter else "remark", text=text, hints=())
