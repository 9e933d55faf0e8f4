"""What was observed in a traced call, in a beginner's words."""

from collections import defaultdict
from typing import NamedTuple

from cogito_edu.running.messages import Line, Observation
from cogito_edu.running.plain import shown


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
    "stands-still": Account(
        "The loop on line {line} was followed for {turns} turns, and {values}."
    ),
    "uses-none": Account(
        "Line {line} set `{name}` to `None`, which is what `{call}` gave back.",
        "uses-none",
        ("A call that changes a list where it is, or only prints, gives back `None`.",),
    ),
    "returns-none": Account(
        "Line {line} returned what `{call}` gave back, which was `None`.",
        "returns-nothing",
        ("A call that changes a list where it is, or only prints, gives back `None`.",),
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


def account_of(observations: list[Observation], value: object, is_the_answer: bool) -> Account:
    """For a call that returned `value`. Made again it may have gone otherwise, by chance."""
    for kind, line, details in observations:
        is_that_call = details.get("value") in (None, shown(value))
        if kind in _ACCOUNTS and is_that_call and (is_the_answer or kind not in _ABOUT_THE_VALUE):
            facts = defaultdict(str, details, line=str(line.number))
            account = _ACCOUNTS[kind]
            quoted = line if "{line}" in account.text else None
            return account._replace(text=account.text.format_map(facts), line=quoted)
    return Account("")
