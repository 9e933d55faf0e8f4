"""Noticing a whole program that was handed in to the guided set."""

from cogito_edu.course.bulgarian.printed_game import first_positions, printed_rows
from cogito_edu.course.marks import Finding
from cogito_edu.course.readers import numbers
from cogito_edu.course.trial import Call
from cogito_edu.course.work import Work

FUNCTIONS = ("is_valid", "random_piles", "step", "is_final", "play")
ENOUGH_LINES = 5


def doubt(work: Work) -> Finding | None:
    """It lacks the set's functions, yet running it, or its `main`, prints something like a game."""
    assert work.loader
    looks = {name: work.look(name) for name in (*FUNCTIONS, "main")}
    written = {name for name, look in looks.items() if look.get("callable") and not look["empty"]}
    present = {name for name in FUNCTIONS if "value" in looks[name]}
    if (len(present) > 3 and written & present) or {"step", "is_final", "play"} <= written:
        return None
    printed = "".join(statement.printed for statement in work.loader.statements)
    own = [name for name in looks["main"].get("functions", []) if name not in looks]
    for name in ["main"] if "main" in written else own[-1:]:
        printed += work.call(name, [[]], keep=5_000)[0].printed
    call = Call("", [], printed=printed)
    is_game = len(first_positions(call)) >= ENOUGH_LINES
    has_numbers = sum(len(numbers(row.text)) > 1 for row in printed_rows(call)) >= ENOUGH_LINES
    if not (is_game or (has_numbers and not present)):
        return None
    message = (
        "This looks like a whole program, not the functions that this set asks for. "
        "To mark it by what it does, use `--set program`."
    )
    return Finding("whole-program", message, "doubt", transcript=printed[:2_000])
