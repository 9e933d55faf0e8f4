"""Refusing a faulty set before anyone is marked, so that its slips never cost a student."""

import json
import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from cogito_edu import materials
from cogito_edu.files import write_files
from cogito_edu.marking.marks import DEFAULT_SEED
from cogito_edu.marking.sets import (
    BUNDLED,
    ExerciseSet,
    SetName,
    exercise_set,
    files_of,
    folder_of,
    handout_data,
    version_of,
)
from cogito_edu.marking.settings import settings, suggestion

# The path is set before any import: the current folder may hold a student's `random.py`.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from cogito_edu.marking.validation import validate; validate({!r}, {})"
)


def validated_set(set: SetName | None, seed: int = DEFAULT_SEED) -> ExerciseSet:
    """Load a set. An instructor's is first validated for this seed, once for each edit."""
    _records(set, seed)
    return exercise_set(set)


def whole_set(set: SetName | None, seed: int = DEFAULT_SEED) -> ExerciseSet:
    """Load a set as `validated_set` does, but refuse a handout."""
    if not (found := validated_set(set, seed)).folder:
        raise ValueError(
            f"{set} is a handout, which holds only the cases that students have. "
            f"Give --set the set that it was made from, `{found.name}`."
        )
    return found


def recording(found: ExerciseSet, hides: bool = True) -> dict[str, Any]:
    """Return the set as a handout's data. With `hides=False`, that has every case and rule."""
    file = found.settings
    for name in () if found.is_bundled else file.points:
        if name in found.parts and name not in (*found.exercises, *file.by_person):
            cure = "Make it an `@exercise`, or take a bundled set whole, by its name."
            raise file.fault(f"A handout cannot hold the judge of `{name}`. {cure}", name, "points")
    return handout_data(
        found, [each["shown" if hides else "whole"] for each in _records(found.place, DEFAULT_SEED)]
    )


def _records(set: SetName | None, seed: int) -> list[dict[str, Any]]:
    if not (folder := folder_of(set)) or folder.parent == BUNDLED:
        return []
    return _validated_twice(folder, version_of(folder), seed)


@lru_cache(maxsize=16)
def _validated_twice(folder: Path, version: str, seed: int) -> list[dict[str, Any]]:
    file = settings(folder)
    for lesson in (name for name in file.lessons or () if name not in materials.lessons()):
        text = f"The kit has no lesson `{lesson}`. {suggestion(lesson, materials.lessons())}"
        raise file.fault(text, lesson, "lessons")
    if not file.exercises:
        return []
    records = _validated(folder, seed, None)
    _validated(folder, seed, records)
    for advice in (text for each in records for text in each["advice"]):
        print(advice, file=sys.stderr)
    return records


def _validated(folder: Path, seed: int, first: object) -> list[dict[str, Any]]:
    """Run `validation.py` on a copy of the set's listed files, which is all that exports take."""
    import subprocess
    import tempfile

    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary).resolve()
        write_files(copy, files_of(folder))
        path = [each for each in sys.path if Path(each).resolve() not in (Path.cwd(), folder)]
        start = _START.format(str(copy), seed)
        run = subprocess.run(
            [sys.executable, "-c", start, *map(os.path.abspath, path), materials.PACKAGE.parent],
            cwd=copy,
            env=os.environ | {"PYTHONHASHSEED": "1" if first is None else "2"},
            input=json.dumps(first).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
    if not run.stdout.endswith(b"\n"):
        raise OSError(f"The set could not be tried: Python ended with status {run.returncode}.")
    there, here = (json.dumps(str(each))[1:-1] for each in (copy, folder))
    ending = json.loads(run.stdout.splitlines()[-1].decode().replace(there, here))
    if "fault" in ending:
        raise ValueError(ending["fault"])
    found: list[dict[str, Any]] = ending["found"]
    return found
