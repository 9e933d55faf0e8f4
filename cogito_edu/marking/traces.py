"""What was observed in a traced call, in a beginner's words."""

from collections import defaultdict
from typing import NamedTuple

from cogito_edu.running.messages import Line, Observation
from cogito_edu.running.serialising import shown


class Account(NamedTuple):
    """A sentence about a line. If it is likely to be the cause, it has a code and hints."""

    text: str
    code: str = ""
    hints: tuple[str, ...] = ()
    line: Line | None = None


_CHANGED = "Line {line} changed `{name}` from `{before}` to `{after}`"
_LOOPING = f"{_CHANGED}, while the loop on line {{loop}} was going through it."
_IN_A_TURN = "Line {line} returned `{value}` in the loop's {turn} turn{when}."
_OFF_THE_END = "It reached the end of the function without running a `return`. That gives `None`."
_GIVES_NONE = (
    "A call gives back `None` if it changes a list where it is, only prints, or finds nothing."
)
_ACCOUNTS = {
    "removes-while-looping": Account(
        _LOOPING,
        "removes-while-looping",
        (
            "When an item is removed, everything after it moves one place to the left.",
            "Leave the list that you go through as it is, and build a second list.",
        ),
    ),
    "adds-while-looping": Account(
        _LOOPING,
        "adds-while-looping",
        ("Leave the list that you go through as it is, and build a second list.",),
    ),
    "stands-still": Account("The loop on line {line} was followed for many turns, and {values}."),
    "uses-none": Account(
        "Line {line} set `{name}` to `None`, which is what `{call}` gave back.",
        "uses-none",
        (_GIVES_NONE,),
    ),
    "returns-none": Account(
        "Line {line} returned what `{call}` gave back, which was `None`.",
        "returns-nothing",
        (_GIVES_NONE,),
    ),
    "passes-the-return": Account(
        _OFF_THE_END,
        "runs-off-the-end",
        ("Every way through the function needs a `return`. Which way did this call take?",),
    ),
    "no-return-after-the-loop": Account(
        _OFF_THE_END,
        "runs-off-the-end",
        ("What should it return when the loop is over? Line that `return` up with the loop.",),
    ),
    "no-return": Account(
        _OFF_THE_END,
        "returns-nothing",
        ("Only `return` hands a value back to the code that made the call.",),
    ),
    "returns-inside-the-loop": Account(
        _IN_A_TURN,
        "returns-inside-the-loop",
        (
            "A `return` ends the function at once, even in the middle of a loop.",
            "Which answer can you give after one turn, and which must wait until the loop is over?",
        ),
    ),
    "returns-in-a-turn": Account(_IN_A_TURN),
    "overwritten": Account(
        "`{name}` was `{before}` after one turn of the loop{when}. In the next turn, line {line} "
        "overwrote it with `{after}`.",
        "overwritten",
        ("What one turn has found out must not be forgotten in the next.",),
    ),
    "returned": Account("That came from line {line}."),
}
# A function whose answer is what it prints is not expected to return anything.
_ABOUT_THE_VALUE = {
    *("passes-the-return", "no-return-after-the-loop", "no-return"),
    *("returns-none", "returns-in-a-turn", "returned"),
}
_KEEPS_STATE = Account(
    "Line {line} changes `{name}`, which is made only once, so each call starts from what the "
    "last one left in it.",
    "keeps-state",
    ("Set it up inside the function, or for an object in `__init__`, so that each gets its own.",),
)


def account_of(
    observations: list[Observation], value: object, is_the_answer: bool, was_stopped: bool = False
) -> Account:
    """Explain a call that returned `value`. A trace that gave another value is passed over."""
    left_out = set() if is_the_answer else {*_ABOUT_THE_VALUE}
    if not was_stopped:  # then only its trace was, which has less time
        left_out.add("stands-still")
    for each in observations:
        is_that_call = each.details.get("value") in (None, shown(value))
        if each.kind in _ACCOUNTS.keys() - left_out and is_that_call:
            return _filled_in(_ACCOUNTS[each.kind], each)
    return Account("")


def kept_state(observations: list[Observation]) -> Account | None:
    """Explain what the call left changed. That is a fault only if the next call then differs."""
    kept = (each for each in observations if each.kind == _KEEPS_STATE.code)
    return next((_filled_in(_KEEPS_STATE, each) for each in kept), None)


def _filled_in(account: Account, seen: Observation) -> Account:
    text = account.text.format_map(defaultdict(str, seen.details, line=str(seen.line.number)))
    return account._replace(text=text, line=seen.line if "{line}" in account.text else None)
