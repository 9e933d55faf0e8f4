"""Noticing work that was written for another set than the guided one it is marked in."""

import re
from collections.abc import Sequence

from cogito_edu.course.marks import Cell, Finding
from cogito_edu.course.printed_game import first_positions, printed_rows
from cogito_edu.course.readers import numbers
from cogito_edu.course.sets import GUIDED_NAMES, exercise_set
from cogito_edu.course.trial import Call
from cogito_edu.course.work import Work

ENOUGH_LINES = 5


def doubt(set: str, cells: Sequence[Cell], work: Work) -> Finding | None:
    """It has the other guided set's names; or lacks this one's, yet is something like a game."""
    assert work.loader
    statements = work.loader.statements
    defined = {name for statement in statements for name in statement.defines}
    found = {each: defined & exercise_set(each).points.keys() for each in GUIDED_NAMES}
    other = max(found, key=lambda each: len(found[each]))
    if len(found[other]) > max(len(found[set]), 3):
        message = f"This looks like work on the {other} set. To mark it so, use `--set {other}`."
        return Finding("other-set", message, "doubt")

    looks = {name: work.look(name) for name in found[set]}
    written = {name for name, look in looks.items() if look.get("callable") and not look["empty"]}
    present = found[set] - {"main"}
    if (len(present) > 3 and written & present) or {"step", "is_final", "play"} <= written:
        return None
    printed = "".join(statement.printed for statement in statements)
    own = [name for name in work.look("main").get("functions", []) if name not in looks]
    for name in ["main"] if "main" in written else own[-1:]:
        printed += work.call(name, [[]], keep=5_000)[0].printed
    call, source = Call("", [], printed=printed), "\n".join(cell.source for cell in cells)
    has_numbers = sum(len(numbers(row.text)) > 1 for row in printed_rows(call)) >= ENOUGH_LINES
    deals = all(re.search(word, source) for word in (r"\b45\b", r"\b(while|for)\b"))
    if len(first_positions(call)) < ENOUGH_LINES and (present or not (has_numbers or deals)):
        return None
    message = (
        "This looks like a whole program, not the functions that this set asks for. "
        "To mark it by what it does, use `--set program`."
    )
    return Finding("whole-program", message, "doubt", transcript=printed[:2_000])
