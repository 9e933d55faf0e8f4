"""A set is a folder with a `set.toml`. The kit's own are loaded exactly as an instructor's are."""

import hashlib
import linecache
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.util import decode_source
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from cogito_edu.files import typed_path
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.findings import Finding, tidy
from cogito_edu.marking.scoring import Criterion, Part, Verdict
from cogito_edu.materials import PACKAGE
from cogito_edu.running.messages import Conditions

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

BUNDLED = PACKAGE / "sets"
SETTINGS = "set.toml"
AWAITS_PERSON = "awaits-person"

SetName = str | PathLike[str]


@dataclass(eq=False)
class ExerciseSet:
    folder: Path
    version: str  # changes with any of its files
    title: str
    lessons: list[str] | None  # handed out with it; `None` is all of them
    parts: dict[str, Part] = field(default_factory=dict)  # in order
    points: dict[str, float] = field(default_factory=dict)
    given: dict[str, Exercise] = field(default_factory=dict)  # public parts that it only uses

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == BUNDLED

    @property
    def files(self) -> list[str]:
        return _files(self.folder)

    @property
    def place(self) -> str:
        """What loads it again, in any process."""
        return self.name if self.is_bundled else str(self.folder)

    @property
    def exercises(self) -> dict[str, Exercise]:
        return {name: part for name, part in self.parts.items() if isinstance(part, Exercise)}

    @property
    def conditions(self) -> Conditions:
        """For loading a file: those of the part that may call the most of the kit."""
        guarded = [self.conditions_of(p) for p in self.parts.values() if p.conditions.forbidden]
        return max(guarded, key=_allowed_count, default=Conditions())

    def conditions_of(self, part: Part) -> Conditions:
        forbidden = part.conditions.forbidden
        if not forbidden or forbidden.allowed is None:
            return part.conditions
        allowed = [*forbidden.allowed, *self.given]
        return part.conditions._replace(forbidden=forbidden._replace(allowed=allowed))


def exercise_set(set: SetName | None = None) -> ExerciseSet:
    """A bundled set by its name, or any by its folder. With neither, the usual one."""
    set = default_set() if set is None else set
    is_bundled = isinstance(set, str) and set in bundled_sets()
    folder = BUNDLED / set if is_bundled else typed_path(set).resolve()
    if not (folder / SETTINGS).is_file():
        raise ValueError(
            f"There is no exercise set {str(set)!r}. Name one of {', '.join(bundled_sets())}, "
            f"or a folder that holds a {SETTINGS}."
        )
    digest = hashlib.sha256()
    for path in _files(folder):
        digest.update((folder / path).read_bytes())
    return _loaded(folder, digest.hexdigest())


def settings(folder: Path) -> dict[str, Any]:
    return dict(tomllib.loads((folder / SETTINGS).read_text(encoding="utf-8-sig")))


def _files(folder: Path) -> list[str]:
    return [SETTINGS, *settings(folder).get("exercises", ())]


@cache
def bundled_sets() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{SETTINGS}"))


@cache
def public_parts() -> dict[str, list[str]]:
    """The sets whose parts any other may take, and which a bare `check` looks in."""
    names = tomllib.loads((BUNDLED / "index.toml").read_text(encoding="utf-8"))["public"]
    return {name: list(settings(BUNDLED / name)["points"]) for name in names}


def default_set() -> str:
    return next(iter(public_parts()))


@lru_cache(maxsize=16)
def _loaded(folder: Path, version: str) -> ExerciseSet:
    table = settings(folder)
    found = ExerciseSet(folder, version, table.get("title", folder.name), table.get("lessons"))
    own = {p.name: p for file in table.get("exercises", ()) for p in _parts_in(folder / file)}
    own |= {name: _for_a_person(name, text) for name, text in table.get("by_person", {}).items()}
    for name, points in table["points"].items():
        if part := own.get(name) or _public(name):
            found.parts[name], found.points[name] = part, points
        elif name in bundled_sets():
            whole = exercise_set(name)
            scale = points / sum(whole.points.values())
            found.parts |= whole.parts
            found.points |= {each: tidy(share * scale) for each, share in whole.points.items()}
        else:
            raise ValueError(f"{folder / SETTINGS} gives points to `{name}`, which is no part.")
    for name in (name for each in found.exercises.values() for name in each.uses):
        if name not in found.parts:
            if not (given := _public(name)):
                raise ValueError(f"{folder / SETTINGS} leaves out `{name}`, which a part uses.")
            found.given[name] = given
    return found


def _parts_in(path: Path) -> Iterator[Part]:
    """The file is run under a name of its own, and leaves no bytecode in its folder."""
    module = ModuleType(f"cogito_edu_set_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    linecache.checkcache(str(path))
    exec(compile(decode_source(path.read_bytes()), path, "exec"), vars(module))
    return (value for value in vars(module).values() if isinstance(value, Part))


def _public(name: str) -> Exercise | None:
    homes = (home for home, parts in public_parts().items() if name in parts)
    return next((exercise_set(home).exercises[name] for home in homes), None)


def _for_a_person(name: str, text: str) -> Part:
    criteria = [Criterion(1, text)]
    waiting = Verdict(Finding(AWAITS_PERSON, f"A person marks this. {text}", "doubt"), criteria)
    return Part(name, criteria, lambda _: [waiting], statement=text)


def _allowed_count(conditions: Conditions) -> int:
    return len((conditions.forbidden and conditions.forbidden.allowed) or ())
