"""`decisions/`: all that people decide on the marking screen, a file for each change.

No file is ever rewritten. So a crash loses nothing, several people need no lock, and copies of the
folder are merged by putting their files together. A change names the earlier ones that it
replaces. Where neither of two replaces the other, both stand until a person chooses.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple

from cogito_edu.files import write_atomically
from cogito_edu.running import wire

FOLDER = "decisions"
FORMAT = 1


@dataclass(frozen=True)
class Mark:
    """A person's mark for one part, or for the whole. Its items' points add to `start`."""

    seen: str  # the work and the points that it was given for, by their name among the kept files
    start: float | None = None  # if none, where the part's rubric starts
    items: tuple[str, ...] = ()
    comment: str = ""
    doubts: tuple[str, ...] = ()  # the codes of those about the whole work that it settles
    automatic: float | None = None  # the grader's mark that it replaced


@dataclass(frozen=True)
class RubricItem:
    text: str
    points: float

    def __str__(self) -> str:
        return f"{self.points:+}: {self.text}" if self.points else self.text


class StoreKey(NamedTuple):
    """What is decided. The kinds, each with its `subject` and `detail`:

    mark: a student and a part.  item: a part and the item's id.  counts-up: a part.
    adjust, extension: a student.
    """

    kind: str
    subject: str
    detail: str = ""


_VALUES = {"mark": Mark, "item": RubricItem, "adjust": str, "counts-up": bool, "extension": bool}
_ABOUT_A_STUDENT = "mark", "adjust", "extension"


@dataclass(frozen=True)
class Decision:
    key: StoreKey
    value: Any  # as in `_VALUES`, or None to clear it
    replaces: tuple[str, ...] = ()  # the ids of all the decisions on this key that its maker saw


@dataclass(frozen=True)
class Change:
    """All that one action on the screen decided. Undo takes it back as a whole."""

    id: str
    who: str
    when: str = ""  # in ISO form and UTC; empty for a row of a sheet
    decisions: tuple[Decision, ...] = ()
    undoes: str = ""
    format: int = FORMAT

    @property
    def is_from_a_sheet(self) -> bool:
        return not self.when

    @property
    def source(self) -> str:
        return f"in {self.who}" if self.is_from_a_sheet else f"by {self.who}"


class Version(NamedTuple):
    change: Change
    decision: Decision

    @property
    def value(self) -> Any:
        return self.decision.value


class Store:
    def __init__(self, marks_folder: Path) -> None:
        self._folder = marks_folder / FOLDER
        self._changes: dict[str, Change] = {}

    def __len__(self) -> int:
        return len(self._changes)

    def refresh(self) -> bool:
        """Read the files that are new. Returns whether anything changed."""
        files = [
            os.path.join(folder, name)
            for folder, _, names in os.walk(self._folder)
            for name in names
            if name.endswith(".json") and not name.startswith(".")
        ]
        if self._changes.keys() == set(files):
            return False
        self._changes = {file: self._changes.get(file) or _read(Path(file)) for file in files}
        return True

    def add(self, who: str, decisions: Iterable[Decision] = (), undoes: str = "") -> None:
        now = datetime.now(timezone.utc)
        id = f"{now:%Y%m%d-%H%M%S}-{os.urandom(6).hex()}"
        change = Change(id, who, now.isoformat(timespec="microseconds"), tuple(decisions), undoes)
        self._folder.mkdir(exist_ok=True)
        write_atomically(self._folder / f"{id}.json", wire.as_json(change))

    def changes(self) -> list[Change]:
        """The changes that were not undone, the earliest first."""
        once = {change.id: change for change in self._changes.values()}
        undone = {change.undoes for change in once.values()}
        changes = (each for each in once.values() if each.decisions and each.id not in undone)
        return sorted(changes, key=lambda change: change.when)


def histories(
    changes: Iterable[Change], new_ids: Mapping[str, str]
) -> dict[StoreKey, list[Version]]:
    """Every version of each key, in order, under the ids that the students have now."""
    found = defaultdict(list)
    for change in changes:
        for decision in change.decisions:
            key = decision.key
            if key.subject in new_ids and key.kind in _ABOUT_A_STUDENT:
                decision = replace(decision, key=key._replace(subject=new_ids[key.subject]))
            found[decision.key].append(Version(change, decision))
    return dict(found)


def current(history: Sequence[Version]) -> list[Version]:
    """The versions that nothing replaces, the latest first."""
    replaced = {id for version in history for id in version.decision.replaces}
    return [version for version in reversed(history) if version.change.id not in replaced]


def _read(path: Path) -> Change:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == FORMAT:
            change = wire.read(Change, data)
            return replace(change, decisions=tuple(map(_with_its_type, change.decisions)))
    except wire.WRONG_SHAPE:
        raise ValueError(
            f"{path} is damaged. Copy it again from where it was made, or delete it and give "
            "that mark again."
        ) from None
    raise ValueError(f"{path} was written by a later version of the kit. Install that one.")


def _with_its_type(decision: Decision) -> Decision:
    kind, value = _VALUES[decision.key.kind], decision.value
    return decision if value is None else replace(decision, value=wire.read(kind, value))
