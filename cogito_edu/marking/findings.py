"""What a student is told, as data. `feedback.py` lays it out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cogito_edu.running.messages import Line

NOT_STARTED = "not-started"
NOT_TRIED = "not-tried"
AWAITS_PERSON = "awaits-person"
MAX_TRANSCRIPT = 4_000  # characters


class Block(NamedTuple):
    """One piece of a finding. The label and prose have code between `backticks`."""

    kind: Literal["prose", "line", "code", "output", "hint"]
    label: str
    text: str
    is_folded: bool = False  # until the reader asks; a hint opens inside the one before


@dataclass(frozen=True)
class Finding:
    """One thing to tell a student. All of it is plain text, with code between `backticks`.

    A fault cost points, a remark did not, and a doubt asks a person to look.
    """

    code: str
    text: str
    kind: Literal["fault", "remark", "doubt"] = "fault"
    hints: tuple[str, ...] = ()  # opened one at a time
    watch: str = ""  # a line to run, to see it happen
    line: Line | None = None
    transcript: str = ""  # what the code printed, where that is the evidence
    is_dialogue: bool = False  # then the transcript marks the first difference, and is always shown
    lesson: str = ""  # the notebook to revisit
    call: str = ""  # the simplest that went wrong
    got: str = ""
    expected: str = ""
    verb: str = "returned"  # how the call gave what it got
    leeway: str = ""  # such as "in any order"

    @property
    def message(self) -> str:
        if not self.got:
            return f"`{self.call}` {self.text}" if self.call else self.text
        wanted = ", ".join(filter(None, [f"; it should be `{self.expected}`", self.leeway]))
        seen = f"`{self.call}` {self.verb} `{self.got}`{wanted if self.expected else ''}."
        return f"{seen} {self.text}".strip()

    @property
    def blocks(self) -> list[Block]:
        """All that is shown of it, in order. The card, the terminal and the reports write these."""
        blocks = [Block("prose", "", self.message)]
        if self.is_dialogue:
            blocks.append(Block("output", "", self.transcript))
        if self.line:
            blocks.append(Block("line", f"In {self.line}", self.line.text))
        blocks.append(Block("code", "See it happen", self.watch))
        if not self.is_dialogue:
            blocks.append(Block("output", "What it printed", self.transcript, self.kind != "doubt"))
        blocks.append(Block("prose", "Lesson to revisit", self.lesson))
        for number, hint in enumerate(self.hints, 1):
            label = f"Hint {number} of {len(self.hints)}" if self.hints[1:] else "Hint"
            blocks.append(Block("hint", label, hint, is_folded=True))
        return [block for block in blocks if block.text]


@dataclass(frozen=True)
class PartMark:
    """The mark for one part. Its first finding is the main one."""

    id: str
    score: float
    max_score: float
    findings: tuple[Finding, ...] = ()

    @property
    def is_right(self) -> bool:
        """Has it full marks? A part without points is right if it has only remarks."""
        is_faultless = all(finding.kind == "remark" for finding in self.findings)
        return self.score == self.max_score and (self.max_score > 0 or is_faultless)

    @property
    def awaits_person(self) -> bool:
        return any(finding.code == AWAITS_PERSON for finding in self.findings)

    @property
    def is_left_to_the_grader(self) -> bool:
        """Could a handout try none of its criteria, while it saw no crash?"""
        return not self.max_score and [finding.code for finding in self.findings] == [NOT_TRIED]

    @property
    def is_blank(self) -> bool:
        return bool(self.findings) and self.findings[0].code == NOT_STARTED


def tidy(score: float) -> float:
    """Round to two decimals, and make a whole number an `int`, so that 85 never shows as 85.0."""
    rounded = round(score, 2)
    return int(rounded) if rounded == int(rounded) else rounded
