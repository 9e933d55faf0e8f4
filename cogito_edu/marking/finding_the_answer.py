"""Where a part's answer is in the student's work; or why there is none to try."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile

from cogito_edu.marking.errors import explained
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.findings import NOT_STARTED, Finding
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.running.messages import Line, TopStatement
from cogito_edu.running.serialising import shown
from cogito_edu.running.source import MAX_LINE, places
from cogito_edu.words import first_few

_ALIKE = 0.75  # by `difflib`, which allows one wrong letter in four


def spelling(name: str) -> str:
    """Normalise a name, so that `to_text`, `toText` and `To_Text` are equal."""
    return name.lower().replace("_", "")


def other_name(exercise: Exercise, student: StudentCode, taken: Collection[str]) -> str | None:
    """Find the student's name for a part, if nothing is written under its own."""
    seen = student.look(exercise.name)
    if exercise.is_script or (seen.is_defined and not seen.is_empty):
        return None
    from difflib import get_close_matches

    names = {
        spelling(name): name
        for name, kind in student.variables.items()
        if name not in taken and name[:1] != "_" and bool(kind) == exercise.is_function
    }
    near = get_close_matches(spelling(exercise.name), names, cutoff=_ALIKE)
    # Beside an untouched stub, a name that is only similar is likely to be something else.
    near = [each for each in near if not seen.is_defined or each == spelling(exercise.name)]
    return next((names[each] for each in near if not student.look(names[each]).is_empty), None)


def why_unmarkable(
    exercise: Exercise, student: StudentCode, parts: Collection[str]
) -> Finding | None:
    """Say why there is no answer to try, or return `None` if there is one."""
    if exercise.is_script:
        return _why_no_script(exercise, student, parts)
    name, seen = exercise.name, student.look(exercise.name)
    definitions = _statements_defining(student, name)
    if (
        student.is_live
        and definitions
        and (broken := _why_it_failed(student, definitions[-1], name))
    ):
        # The notebook still holds the version before, which is not the one on the screen.
        return replace(broken, text=f"{broken.text} Mend it and run it again, and then this one.")
    if seen.is_defined and not seen.is_empty:
        if exercise.is_function and not seen.is_callable:
            text = f"`{name}` should be a {exercise.kind}, but it holds `{shown(seen.value)}`."
            hint = "Give that variable another name, and run the function's cell again."
            line = definitions[-1].line if definitions else None
            return Finding("not-a-function", text, hints=(hint,), line=line)
        return None
    for definition in reversed(definitions):
        if broken := _why_it_failed(student, definition, name):
            return broken
    if misplaced := next(_in_text_cells(student, exercise), None):
        return misplaced
    if student.unread:
        return explained(student.unread, "Your code")
    again = " If you have written it, run its cell, and then this one." if student.is_live else ""
    if seen.is_defined:
        return Finding(NOT_STARTED, f"`{name}` is not written yet.{again}", hints=exercise.hints)
    missing = Finding("missing", f"`{name}` is not defined.{again}")
    others = [n for n, kind in student.variables.items() if kind and n not in parts]
    others = [n for n in others if n not in student.names.values() and not student.look(n).is_empty]
    if others and exercise.is_function and not student.is_live:
        names = first_few([f"`{other}`" for other in others], most=3)
        text = f"{missing.text} It may be there under another name: the file also defines {names}."
        return replace(missing, text=text, kind="doubt")
    return missing


def _why_no_script(
    exercise: Exercise, student: StudentCode, parts: Collection[str]
) -> Finding | None:
    file = f"{exercise.name}.py"
    advice = " If you have written it, run its cell or save it, and check again."
    again = advice if student.is_live else ""
    if (seen := student.look(file)).is_defined:
        unwritten = Finding(
            NOT_STARTED, f"`{file}` is not written yet.{again}", hints=exercise.hints
        )
        return unwritten if seen.is_empty else None
    # Code that is not in any part's place may be this program, under another name or in a cell.
    modules = [cell for cell in student.cells if cell.kind == "module"]
    is_elsewhere = any(cell.name.removesuffix(".py") not in parts for cell in modules)
    is_elsewhere |= bool(student.loaded.printed) and not student.is_live
    text = " It may be there under another name, or in a cell." if is_elsewhere else again
    return Finding("missing", f"There is no `{file}`.{text}", "doubt" if is_elsewhere else "fault")


def redefinition(student: StudentCode, name: str) -> Finding | None:
    """Remark on a name that the file defines more than once."""
    failed = {failure.statement for failure in student.loaded.failures}
    written = [each for each in _statements_defining(student, name) if each.kind == "definition"]
    written = [each for each in written if each.location not in failed]
    if len(written) < 2 or student.is_live:
        return None
    text = (
        f"`{name}` is defined more than once, and the last counts: the one in {written[-1].line}. "
        f"It replaced the one in {written[-2].line}."
    )
    return Finding("defined-twice", text, "remark", line=written[-1].line)


def lost_definition(student: StudentCode, name: str) -> Finding | None:
    """Explain why the statement that should have defined a missing name did not."""
    return next(
        filter(
            None, (_why_it_failed(student, s, name) for s in _statements_defining(student, name))
        ),
        None,
    )


def _statements_defining(student: StudentCode, name: str) -> list[TopStatement]:
    theirs = student.names.get(name)
    return [
        each
        for each in student.outline.statements
        if theirs in each.defines or spelling(name) in map(spelling, each.defines)
    ]


def _why_it_failed(student: StudentCode, definition: TopStatement, name: str) -> Finding | None:
    """Say why the statement, or what was meant to be part of it, did not run."""
    failures = {failure.statement: failure for failure in student.loaded.failures}
    if failure := failures.get(definition.location):
        return explained(failure, f"The code that defines `{name}`")
    statements = student.outline.statements
    later = (
        s
        for s in statements[statements.index(definition) + 1 :]
        if s.line.cell == definition.line.cell
    )
    below = list(takewhile(lambda each: not each.kind, later))
    errors = (failures[each.location].text for each in below if each.location in failures)
    returns = any("outside function" in text for text in errors)
    if below and (definition.kind == "heading" or (definition.kind == "stub" and returns)):
        text = (
            f"`{name}` has no code indented under it. The lines below it stand outside the "
            "function: indent them, and they are part of it."
        )
        return Finding("not-indented", text, "doubt", line=below[0].line)
    in_its_cell = [each for each in failures.values() if each.cell == str(definition.line.cell)]
    if student.is_live and in_its_cell:
        return explained(in_its_cell[0], f"The cell that defines `{name}`")
    return None


def _in_text_cells(student: StudentCode, exercise: Exercise) -> Iterator[Finding]:
    name = re.escape(exercise.name)
    opening = re.compile(rf"\s*((def|class)\s+{name}\s*[(:]|{name}\s*=\s*\S)")
    for cell, place in zip(student.cells, places(student.cells), strict=True):
        lines = cell.source.split("\n") if cell.kind in ("markdown", "raw") else []
        for number, line in enumerate(lines, 1):
            if opening.match(line) and line.strip() not in exercise.statement:
                text = (
                    f"`{exercise.name}` stands in a {cell.kind.capitalize()} cell, which Python "
                    "never runs. Change the cell's type to Code."
                )
                where = Line(cell.number, number, line.strip()[:MAX_LINE], place)
                yield Finding("not-a-code-cell", text, "doubt", line=where)
