"""A set is a folder with a `set.toml`. The kit's own are loaded exactly as an instructor's are."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from cogito_edu.files import typed_path
from cogito_edu.marking import handout_format
from cogito_edu.marking.cases import as_bytes, as_characters
from cogito_edu.marking.exercise import Exercise
from cogito_edu.marking.exercise_files import fault_in, is_own, parts_in
from cogito_edu.marking.findings import AWAITS_PERSON, Finding, tidy
from cogito_edu.marking.scoring import Criterion, Part, Verdict
from cogito_edu.marking.settings import SETTINGS, Settings, settings, suggestion, table_of
from cogito_edu.materials import EXERCISES, PACKAGE
from cogito_edu.running.messages import Forbidden, RunSettings
from cogito_edu.running.prompts import Topic

BUNDLED = PACKAGE / "sets"

SetName = str | PathLike[str] | Mapping[str, Any]  # the last is a handout's data


@dataclass(eq=False)
class ExerciseSet:
    name: str
    place: SetName  # what loads it again, in any process
    folder: Path | None  # a handout has none
    version: str  # changes with any of its files
    settings: Settings
    parts: dict[str, Part] = field(default_factory=dict)  # in order
    points: dict[str, float] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)  # data and modules that students get
    given: dict[str, Exercise] = field(default_factory=dict)  # public parts that it only uses

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def lessons(self) -> list[str] | None:
        """The lessons that are handed out with the set. `None` is all of them."""
        return self.settings.lessons

    @property
    def is_bundled(self) -> bool:
        return bool(self.folder and self.folder.parent == BUNDLED)

    @property
    def exercises(self) -> dict[str, Exercise]:
        return {name: part for name, part in self.parts.items() if isinstance(part, Exercise)}

    @property
    def run_settings(self) -> RunSettings:
        """The settings for loading a file. They forbid what every part does, bar built-ins."""
        of_parts = [*map(self.run_settings_of, self.exercises.values())]
        lists = [set(each.forbidden.names if each.forbidden else ()) for each in of_parts]
        in_all = set.intersection(*lists) if lists else ()
        names = sorted(name for name in in_all if not name.startswith("builtins:"))
        topic = next((each.topic for each in of_parts if each.topic.numbers), Topic())
        return RunSettings(forbidden=Forbidden(names) if names else None, topic=topic)

    def run_settings_of(self, part: Part) -> RunSettings:
        """The part's settings, which allow the kit's functions that students are given."""
        if not (forbidden := part.run_settings.forbidden):
            return part.run_settings
        names = [name for name in forbidden.names if name.partition(":")[2] not in self.given]
        return part.run_settings._replace(forbidden=forbidden._replace(names=names))


def exercise_set(set: SetName | None = None) -> ExerciseSet:
    """Load a bundled set by its name, any set by its folder, or a handout."""
    if isinstance(set, Mapping):
        return _handed_out(None, json.dumps(set).encode())
    if folder := folder_of(set):
        return _loaded(folder, version_of(folder))
    path = typed_path(set or "").resolve()
    if not path.exists() and path.name.endswith(handout_format.SUFFIX):
        # The notebook has left its folder, as for Colab. The handout's wheel has a copy.
        path = next((each for each in [EXERCISES / path.name] if each.exists()), path)
    if (data := handout_format.in_handout(path)) is not None:
        return _handed_out(path, data)
    if path.name.endswith(handout_format.SUFFIX):
        raise ValueError(f"{path} is missing. It came with the handout: keep it beside your work.")
    raise ValueError(
        f"There is no exercise set {str(set)!r}. Name one of {', '.join(bundled_sets())}, "
        f"a folder that holds a {SETTINGS}, or a handout."
    )


def folder_of(set: SetName | None) -> Path | None:
    """The set's folder, if it has one. None of its code is run."""
    if isinstance(set, Mapping):
        return None
    set = default_set() if set is None else set
    is_bundled = isinstance(set, str) and set in bundled_sets()
    path = BUNDLED / set if is_bundled else typed_path(set).resolve()
    folder = path.parent if path.name == SETTINGS else path
    return folder if (folder / SETTINGS).is_file() else None


def files_of(folder: Path) -> dict[str, bytes]:
    """Read all the files of a set, by their paths from its folder."""
    names = SETTINGS, *settings(folder).exercises, *settings(folder).files
    return {name: (folder / name).read_bytes() for name in names}


def version_of(folder: Path) -> str:
    return hashlib.sha256(b"".join(files_of(folder).values())).hexdigest()


@cache
def bundled_sets() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{SETTINGS}"))


@cache
def public_parts() -> dict[str, list[str]]:
    """The sets whose parts any other may take, and which a bare `check` looks in."""
    return {name: list(settings(BUNDLED / name).points) for name in _index()["public"]}


def whole_program_set(found: ExerciseSet) -> str:
    """The bundled set that marks the same task as one program, if there is one."""
    public = {name for name, part in found.exercises.items() if part.is_public}
    pairs = _index()["as_a_program"].items()
    return next((str(whole) for name, whole in pairs if public & {*public_parts()[name]}), "")


@cache
def _index() -> dict[str, Any]:
    return table_of((BUNDLED / "index.toml").read_bytes(), BUNDLED / "index.toml")


def default_set() -> str:
    return next(iter(public_parts()))


def handout_data(found: ExerciseSet, records: list[dict[str, Any]]) -> dict[str, Any]:
    """What a handout stores, given the `records` of the set's own exercises."""
    file = found.settings
    if found.is_bundled:
        file = Settings(file.path, points={found.name: sum(found.points.values())})
    data = {"format": handout_format.FORMAT, "name": found.name, "title": found.title}
    data |= {"files": as_characters(found.files)}
    return data | {"points": file.points, "by_person": file.by_person, "exercises": records}


@lru_cache(maxsize=16)
def _loaded(folder: Path, version: str) -> ExerciseSet:
    place = folder.name if folder.parent == BUNDLED else str(folder)
    found = ExerciseSet(folder.name, place, folder, version, settings(folder))
    parts = parts_in(found.settings)
    for name, part in parts.items() if found.is_bundled else ():
        if isinstance(part, Exercise):
            # This text stays as it is, so that a seed keeps giving the same marks.
            part.is_public, part.cases.public_seed = True, f"cogito_edu.course.{place}.{name}"
    return assembled(found, parts)


@lru_cache(maxsize=16)
def _handed_out(path: Path | None, content: bytes) -> ExerciseSet:
    subject = f"The handout {path}" if path else "The handout's data"
    try:
        data = json.loads(content)
        data = handout_format.upgraded(data) if data["format"] == 1 else data
        if data["format"] == handout_format.FORMAT:
            file = Settings(
                path or Path(),
                title=data["title"],
                points=data["points"],
                by_person=data["by_person"],
            )
            version = hashlib.sha256(content).hexdigest()
            found = ExerciseSet(data["name"], str(path) if path else data, None, version, file)
            found.files = as_bytes(data["files"])
            own = {
                record["name"]: handout_format.exercise_from(record) for record in data["exercises"]
            }
            return assembled(found, own)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ValueError(f"{subject} is damaged. Download it again.") from None
    raise ValueError(f"{subject} is for a later kit. Install the wheel that came with it.")


def assembled(found: ExerciseSet, own: Mapping[str, Part]) -> ExerciseSet:
    """Give the set its parts: those in `own`, those for a person, and the kit's."""
    file = found.settings
    found.files |= {name: (file.path.parent / name).read_bytes() for name in file.files}
    for name, points in file.points.items():
        if name in file.by_person and name in own:
            text = f"`{name}` is an exercise too. Give the part for a person another name."
            raise file.fault(text, name, "by_person")
        if name in file.by_person:
            found.parts[name], found.points[name] = _for_a_person(name, file), tidy(points)
        elif part := own.get(name) or _public(name):
            found.parts[name], found.points[name] = part, tidy(points)
        elif name in bundled_sets() and any(settings(BUNDLED / name).points.values()):
            _take_whole(found, exercise_set(name))
        else:
            known = [*own, *(part for parts in public_parts().values() for part in parts)]
            known += [each for each in bundled_sets() if each != name]
            cure = "Or list its file under `exercises`, or describe it under `[by_person]`."
            text = f"`{name}` is not a part. {suggestion(name, known)} {cure}"
            raise file.fault(text, name, "points")
    for exercise in found.exercises.values():
        if is_own(exercise):
            exercise.uses, exercise.files = _all_used(exercise, found, own), found.files
        for name in exercise.uses:
            if name not in found.parts and (given := _public(name)):
                found.given[name] = given
    return found


def _take_whole(found: ExerciseSet, whole: ExerciseSet) -> None:
    """Add all of a bundled set's parts, with their points scaled together."""
    file, total = found.settings, found.settings.points[whole.name]
    for name in (name for name in file.points if name != whole.name):
        if name in whole.parts:
            text = f"`{whole.name}` has a part called `{name}` already. Keep one of them."
            raise file.fault(text, name, "points")
        if not whole.exercises and name not in file.by_person:
            text = f"Only parts for a person can stand beside `{whole.name}`. Leave out `{name}`."
            raise file.fault(text, name, "points")
    scale = total / sum(whole.points.values())
    points = {name: tidy(share * scale) for name, share in whole.points.items()}
    largest = max(points, key=lambda name: points[name])
    points[largest] = tidy(points[largest] + total - sum(points.values()))  # what rounding lost
    found.parts |= whole.parts
    found.points |= points


def _all_used(exercise: Exercise, found: ExerciseSet, own: Mapping[str, Part]) -> tuple[str, ...]:
    """List the parts in its `uses`, and those that they use in turn."""
    order, used = list(found.parts), []
    for name in exercise.uses:
        part = found.parts.get(name) or own.get(name) or _public(name)
        about = f"`{exercise.name}` uses `{name}`, which"
        if not (isinstance(part, Exercise) and part.is_function):
            known = [*found.exercises, *own, *(p for ps in public_parts().values() for p in ps)]
            cure = suggestion(name, (each for each in known if each not in (name, exercise.name)))
            raise fault_in(exercise, f"{about} is no exercise's function. {cure}")
        if name not in order and is_own(part):
            cure = f"Give `{name}` points in {SETTINGS}: your solution cannot be given to students."
            raise fault_in(exercise, f"{about} the set leaves out. {cure}")
        if name in order[order.index(exercise.name) :]:
            cure = f"Move `{name}` above it under `[points]` in {SETTINGS}."
            raise fault_in(exercise, f"{about} does not come before it. {cure}")
        used += [*part.uses, name]
    return tuple(name for name in dict.fromkeys(used) if name != exercise.name)


def _public(name: str) -> Exercise | None:
    homes = (home for home, parts in public_parts().items() if name in parts)
    return next((exercise_set(home).exercises[name] for home in homes), None)


def _for_a_person(name: str, file: Settings) -> Part:
    text = file.by_person[name]
    criteria = [Criterion(1, text)]
    told = f"A person marks this. {' '.join(text.split())}"
    waiting = Verdict(Finding(AWAITS_PERSON, told, "doubt"), criteria)
    return Part(name, criteria, lambda _: [waiting], statement=text)
