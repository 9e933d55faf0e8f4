"""A student's work as a marker sees it. Each version is kept, and a mark names its own."""

import base64
import difflib
import hashlib
import json
import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import cache, lru_cache
from pathlib import Path
from textwrap import indent

from cogito_edu.files import write_atomically
from cogito_edu.marking.findings import tidy
from cogito_edu.running import wire
from cogito_edu.submission.magics import cell_as_python

WHOLE = ""  # in place of a part's name: the submission as a whole

_SHOWN_CHARACTERS = 60_000  # of code, and as many of text: more than anyone would read
_MIN_CELL_CHARACTERS = 100  # a shorter cell counts as this, or a page could hold thousands
_INVITATION_CHARACTERS = 200  # the handout's invitation to write lies within so many
_COMPARED_LINES = 2_000  # comparing can take quadratic time
_DIFF_HEADER_LINES = 3  # `---`, `+++` and the first `@@`
_CACHED_WORKS = 64  # those that a screen has just shown; a whole class's would fill the memory
_DIGITS = 32  # of a digest: no two clash, and the path stays short enough for Windows
_KEPT_NAME = re.compile(rf"[a-z+]+-[0-9a-f]{{{_DIGITS}}}")
_PLACEHOLDER = re.compile(r"(\*\*|# )For `[^`]+`:\** (double-click here to write|write .* here)\.")


class Reads(Flag):
    """Which cells a marker reads for a part. If they change, the mark is stale."""

    CODE = auto()  # all of it
    TEXT = auto()  # the part's own cells with their pictures, and the text under no other part


@dataclass(frozen=True)
class ShownCell:
    number: int
    source: str
    kind: str = "code"
    name: str = ""
    part: str = ""  # the part for a person that it answers
    pictures: tuple[str, ...] = ()  # their names among the kept files; empty for one too large
    printed: str = ""  # its saved text output, if it answers such a part

    @property
    def is_text(self) -> bool:
        return self.kind in ("markdown", "raw")

    @property
    def own_words(self) -> str:
        """The cell's source without the handout's invitation to write."""
        start, rest = self.source[:_INVITATION_CHARACTERS], self.source[_INVITATION_CHARACTERS:]
        return _PLACEHOLDER.sub("", start).lstrip("\n") + rest

    @property
    def content(self) -> tuple[str, ...]:
        """The words and pictures by which two cells are compared. In text, spacing is ignored."""
        words = self.own_words
        return " ".join(words.split()) if self.is_text else words.strip(), *self.pictures

    @property
    def is_blank(self) -> bool:
        return not (self.own_words.strip() or self.pictures)


@dataclass(frozen=True)
class Work:
    """What was handed in, and the points that it could earn."""

    cells: tuple[ShownCell, ...]
    points: Mapping[str, float]
    fingerprint: str = ""
    unreadable_file: str = ""  # its name among the kept files
    is_from_format_1: bool = False  # which kept only a script, or only the fingerprint
    # By name, the other files that may hold the answer, if the grader asks about them.
    rivals: Mapping[str, tuple[ShownCell, ...]] = field(default_factory=dict)

    def worth(self, part: str) -> float:
        return tidy(sum(self.points.values())) if part == WHOLE else self.points.get(part, 0)

    def has_same_answer(self, later: "Work", part: str, reads: Reads) -> bool:
        """Whether a mark for the part in this work still holds for the `later` work."""
        has_a_new_rival = any(each not in self.rivals.values() for each in later.rivals.values())
        if Reads.CODE in reads and has_a_new_rival:
            return False
        if not self.is_from_format_1:
            old, new = (answer_key(work.cells, part, reads) for work in (self, later))
            return old == new and self.unreadable_file == later.unreadable_file
        if not self.cells:
            return self.fingerprint == later.fingerprint
        # Format 1 took the magics out of text cells too.
        as_then = [
            replace(c, source=cell_as_python(c.source)) if c.is_text else c for c in later.cells
        ]
        return as_script(self.cells) == as_script(as_then)

    def rewritten(self, later: "Work", part: str) -> list[ShownCell]:
        """This work's answer to a part for a person, or nothing if the `later` one is the same."""
        old, new = (answer_in(work.cells, part) for work in (self, later))
        is_same = [cell.content for cell in old] == [cell.content for cell in new]
        return [] if is_same else list(shortened(old))

    def difference(self, later: "Work", without: str | None) -> list[str]:
        """The lines of a unified diff with the `later` work, leaving out the part `without`."""
        old, new = (
            as_script(shortened([c for c in work.cells if c.part != without])).splitlines()
            for work in (self, later)
        )
        diff = difflib.unified_diff(old[:_COMPARED_LINES], new[:_COMPARED_LINES], n=1)
        lines = list(diff)[_DIFF_HEADER_LINES:]
        return ["…" if line.startswith("@@") else line for line in lines if line.strip()]


class KeptFiles:
    """A store of files that are named by a digest of their content, and so never change."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.work = lru_cache(maxsize=_CACHED_WORKS)(self._work)
        self.compare = cache(self._compare)

    def keep(self, kind: str, content: bytes) -> str:
        """Store the content, and return its name."""
        name = f"{kind}-{hashlib.sha256(content).hexdigest()[:_DIGITS]}"
        if not self.path(name).exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path(name), content)
        return name

    def keep_work(self, work: Work) -> str:
        return self.keep("work", wire.as_json(work))

    def path(self, name: str) -> Path:
        return self._folder / name

    def read(self, name: str) -> bytes:
        """The file's content, or no bytes if there is none. The name may come from a sheet."""
        with suppress(FileNotFoundError):
            if _KEPT_NAME.fullmatch(name):
                return self.path(name).read_bytes()
        return b""

    def as_data_url(self, picture: str) -> str:
        content = base64.b64encode(self.read(picture)).decode()
        return f"data:image/{picture.partition('-')[0]};base64,{content}"

    def _work(self, name: str) -> Work | None:
        with suppress(*wire.WRONG_SHAPE):
            return wire.read(Work, json.loads(self.read(name)))
        return None

    def _compare(self, seen: str, now: str, part: str, reads: Reads) -> tuple[bool, float]:
        """Whether two works give the same answer to a part, and its points in the first, or 0."""
        if seen == now:
            return True, 0
        if not ((old := self.work(seen)) and (new := self.work(now))):
            return False, 0
        return old.has_same_answer(new, part, reads), old.worth(part)


def answer_in(cells: Sequence[ShownCell], part: str) -> list[ShownCell]:
    """What a student wrote in the place of a part for a person."""
    return [cell for cell in cells if part and cell.part == part and not cell.is_blank]


def answer_key(cells: Sequence[ShownCell], part: str, reads: Reads) -> Hashable:
    """A value that is equal for two works if they give the same answer to the part."""
    filled = [cell for cell in cells if not cell.is_blank]
    code = tuple(cell.source.strip() for cell in filled if not cell.is_text)
    if Reads.TEXT not in reads:
        return code
    own = [cell for cell in filled if part == WHOLE or cell.part in (part, "")]
    if Reads.CODE in reads:
        return code, *(cell.content for cell in own)
    return tuple(cell.content for cell in own if cell.is_text or cell.part)


def as_script(cells: Sequence[ShownCell]) -> str:
    """All the code, with any text as comments."""

    def text(cell: ShownCell) -> str:
        if cell.is_text:
            return indent(cell.source.strip(), "# ")
        heading = f"# {cell.name}\n" if cell.kind == "module" else ""
        return heading + cell.source.strip("\n")

    return "\n\n\n".join(text(cell) for cell in cells if cell.source.strip()) + "\n"


def shortened(cells: Sequence[ShownCell]) -> tuple[ShownCell, ...]:
    """The cells, cut to what a page shows. Code and written answers each have their own limit."""
    shown, characters_left = [], {"prose": _SHOWN_CHARACTERS, "code": _SHOWN_CHARACTERS}
    for cell in cells:
        kind = "prose" if cell.is_text or cell.part else "code"
        if characters_left[kind] > 0:
            shown.append(replace(cell, source=cell.source[: characters_left[kind]]))
        characters_left[kind] -= max(len(cell.source) + len(cell.printed), _MIN_CELL_CHARACTERS)
    return tuple(shown)
