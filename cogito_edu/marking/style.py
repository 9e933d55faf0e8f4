"""The constructs that a task asks for or rules out, such as recursion or a loop."""

from collections.abc import Iterator
from typing import NamedTuple

from cogito_edu.marking.findings import Finding
from cogito_edu.running.constructs import LIBRARY, ONE_LINE, RECURSION
from cogito_edu.running.messages import Line
from cogito_edu.words import listed

_NOUNS = {
    "loop": "a loop",
    "for": "a `for` loop",
    "while": "a `while` loop",
    "comprehension": "a comprehension",
    "slice": "a slice",
    "f-string": "an f-string",
    RECURSION: "recursion",
    ONE_LINE: "a body of one line",
}


class Style(NamedTuple):
    """Each is a construct, a `.method`, or the name of a library or of a function."""

    required: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()

    def faults(self, name: str, found: dict[str, Line]) -> Iterator[Finding]:
        """`found` has the first line with each construct that the answer uses."""
        for construct in (each for each in self.forbidden if each in found):
            text = f"`{name}` uses {in_words(construct)}, which this task does not allow."
            yield Finding("forbidden-construct", text, line=found[construct])
        if missing := [in_words(each) for each in self.required if each not in found]:
            text = (
                f"This task asks you to use {listed(missing)}, and that was not found in `{name}`."
            )
            yield Finding("missing-construct", text)


def in_words(construct: str) -> str:
    return _NOUNS.get(construct) or f"`{construct.removeprefix(LIBRARY)}`"
