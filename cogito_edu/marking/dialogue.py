"""Wrong output as the student would have seen it, with the first difference marked."""

from itertools import zip_longest
from typing import NamedTuple

from cogito_edu.marking.calls import Call
from cogito_edu.marking.comparing import (
    ANY_ORDER,
    EXACTLY,
    NUMBERS,
    PRINTED,
    Comparison,
    numbers_in,
)
from cogito_edu.running.messages import PROMPT, TYPED
from cogito_edu.running.serialising import shown

_MAX_LINES = 12  # of one screen
_MAX_WIDTH = 100
_MAX_NUMBERS = 20  # that are quoted from one text, which fill about a line
_SEEN = str.maketrans({" ": "·", "\t": "→", "\n": "↵"})


class Mismatch(NamedTuple):
    """Where two texts differ. `got` and `expected` are ready to quote, or "" for no such line."""

    what: str
    got: str
    expected: str
    lines: tuple[str | None, str | None] | None = None  # where the texts differ at one line
    offset: int = 0  # of that line in what was compared
    has_prompts: bool = False  # in what was compared


def mismatch(comparison: Comparison, text: str, expected: str) -> Mismatch:
    if comparison.same == NUMBERS:
        got, wanted = (", ".join(map(str, numbers_in(t)[:_MAX_NUMBERS])) for t in (text, expected))
        return Mismatch("the numbers", got, wanted)
    if callable(comparison.same) or comparison.same == ANY_ORDER:
        got, wanted = (shown(each.rstrip()) if each else "" for each in (text, expected))
        return Mismatch("the text", got, wanted)
    pairs = enumerate(zip_longest(comparison.lines(text), comparison.lines(expected)))
    number, lines = next(
        (number, (line, wanted))
        for number, (line, wanted) in pairs
        if line is None or wanted is None or not comparison.same_line(line, wanted)
    )
    got, wanted = ("" if line is None else shown(line) for line in lines)
    offset = sum(map(len, text.splitlines(keepends=True)[:number]))
    return Mismatch("the line", got, wanted, lines, offset, comparison.same == EXACTLY)


def may_print_its_prompts(comparison: Comparison, call: Call) -> bool:
    """Does it call `input()` with no prompt, and print all the right lines among others?"""
    if not (call.difference and call.difference.aspect == PRINTED):
        return False
    lines, wanted = iter(call.printed.splitlines()), comparison.lines(call.reference.printed)
    has_them_all = all(any(comparison.texts(line, each) for line in lines) for each in wanted)
    return has_them_all and any(kind == PROMPT and not text for kind, text in call.output)


def marked(comparison: Comparison, call: Call, found: Mismatch) -> str:
    """Show the screen up to the first wrong line, and that line above the right one.

    If no one line is at fault, show the student's whole screen and then the solution's.
    """
    if not found.lines:
        screens = indented(call.screen), indented(call.reference.screen)
        return "Your screen:\n{}\nIt should be like this:\n{}".format(*screens)
    got, wanted = found.lines
    pairs = zip_longest(got or "", wanted or "")
    column = next((place for place, (one, other) in enumerate(pairs) if one != other), 0)
    start = max(column - _MAX_WIDTH // 2, 0)
    lines = [
        indented(_screen_before(call, found), from_the_end=True),
        "✗ " + ("(nothing more)" if got is None else _visible(got, start)),
        "✓ " + ("(nothing more)" if wanted is None else _visible(wanted, start)),
    ]
    if got and wanted:
        # The first characters that differ may be allowed to, as in a number that is close enough.
        word, right_word = _word_at(got, column), _word_at(wanted, column)
        if word == right_word or not comparison.same_line(word, right_word):
            lines.append(f"  {' ' * (column - start)}^")
    return "\n".join(filter(None, lines))


def indented(screen: str, from_the_end: bool = False) -> str:
    lines = [line[:_MAX_WIDTH] for line in screen.splitlines()]
    if len(lines) > _MAX_LINES:
        lines = ["…", *lines[-_MAX_LINES:]] if from_the_end else [*lines[:_MAX_LINES], "…"]
    return "\n".join(f"  {line}" for line in lines)


def _screen_before(call: Call, found: Mismatch) -> str:
    """Return the screen, with its prompts and replies, up to the start of the wrong line."""
    screen, left = "", found.offset
    for location, text in call.output:
        if location in (PROMPT, TYPED) and not found.has_prompts:
            screen += text
        elif len(text) <= left:
            screen, left = screen + text, left - len(text)
        else:
            return screen + text[:left]
    return screen


def _word_at(line: str, column: int) -> str:
    return line[:column].rpartition(" ")[2] + line[column:].partition(" ")[0]


def _visible(line: str, start: int) -> str:
    return line.translate(_SEEN)[start : start + _MAX_WIDTH] or "(an empty line)"
