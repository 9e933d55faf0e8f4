"""The scene of a watched function: its code, its variables and what it has printed."""

import re
import reprlib
from collections.abc import Mapping
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

MOST_PILES_DRAWN = 45  # as many as the game's cards can make
MOST_PAIRS = 12  # of a dictionary's items or an object's attributes, to fit a few lines
LONGEST_VALUE = 200  # characters, or about four lines of the picture
LONGEST_STRING, MOST_LEVELS = 80, 3  # so that one item leaves room for the others
MOST_BITS = 2000  # Python can be set to refuse the digits of a number not much larger
PILE_LIMIT = 100_000  # a pile's size is written under it, in up to five digits


class Variable(NamedTuple):
    name: str
    text: str
    piles: tuple[int, ...] | None = None  # if it is a list of whole numbers, of any sign
    changed: bool = False
    cursor: int | None = None  # the index that a `for` loop has reached in it


class Snapshot(NamedTuple):
    """The state of a run just after `lines` have run."""

    calls: tuple[str, ...]  # the functions that are running, outermost first
    code: Mapping[int, str]  # the innermost one's source, by line number
    lines: range
    variables: tuple[Variable, ...]
    printed: tuple[str, ...]  # the latest lines
    failed: bool = False

    def __str__(self) -> str:
        code = [f"{line:>4} | {self.code[line]}" for line in self.lines if line in self.code]
        variables = [f"       {each.name} = {each.text}" for each in self.variables]
        return "\n".join(code + variables + [f"       printed: {line}" for line in self.printed])


class _ShortRepr(reprlib.Repr):
    """A `repr` that stays quick and short, with sets in a fixed order."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = MOST_LEVELS, LONGEST_STRING, LONGEST_VALUE
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = MOST_PILES_DRAWN

    def repr_int(self, x: int, level: int) -> str:
        return super().repr_int(x, level) if x.bit_length() < MOST_BITS else "a huge number"

    def repr_instance(self, x: Any, level: int) -> str:
        """An object with no `__repr__` of its own shows its attributes."""
        has_own = any("__repr__" in vars(kind) for kind in type(x).__mro__[:-1])
        if has_own or not getattr(x, "__dict__", None):
            return super().repr_instance(x, level)
        pairs = islice(vars(x).items(), MOST_PAIRS if level > 0 else 0)
        shown = ", ".join(f"{name}={self.repr1(value, level - 1)}" for name, value in pairs)
        return f"<{type(x).__name__} {shown or '...'}>"

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """Keep the order that `print` shows, where reprlib would sort."""
        pairs = islice(x.items(), MOST_PAIRS if level > 0 else 0)
        shown = [": ".join(self.repr1(half, level - 1) for half in pair) for pair in pairs]
        return "{" + ", ".join([*shown, "..."] if len(x) > len(shown) else shown) + "}"


_SHORT_REPR = _ShortRepr()


def short_repr(value: object) -> str:
    """Return the value's `repr`, but short, and the same on every run."""
    try:
        text = re.sub(r" at 0x[0-9a-fA-F]+", "", _SHORT_REPR.repr(value))
    except Exception:  # the learner's own __repr__ may fail in any way
        text = f"<{type(value).__name__}>"
    text = printable(" ".join(text.splitlines()))
    if len(text) > LONGEST_VALUE:
        text = text[: LONGEST_VALUE - len("...")] + "..."
    if isinstance(value, list | tuple) and "..." in text:
        text += f" ({len(value):,} in all)"
    return text


def printable(text: str) -> str:
    """Replace the characters that XML or UTF-8 cannot hold."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def variable(name: str, value: Any) -> Variable:
    is_array = type(value).__name__ == "ndarray" and value.ndim == 1
    if isinstance(value, list | tuple) or is_array:
        sizes = value[:MOST_PILES_DRAWN]
        if all(_could_be_a_pile(size) for size in sizes):
            return Variable(name, short_repr(value), tuple(map(int, sizes)))
    return Variable(name, short_repr(value))


def _could_be_a_pile(size: object) -> bool:
    return isinstance(size, Integral) and not isinstance(size, bool) and abs(int(size)) < PILE_LIMIT
