"""Marks cached on disk, so that no code is marked twice and a stopped run goes on."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cogito_edu.files import write_atomically
from cogito_edu.marking.marks import Marks
from cogito_edu.marking.sets import exercise_set
from cogito_edu.materials import source_digest
from cogito_edu.running import wire
from cogito_edu.running.messages import Cell

_DIGITS = 32  # of a digest: no two clash, and the path stays short enough for Windows


def path_for(
    folder: Path, cells: list[Cell], files: Mapping[str, bytes], set: str, seed: int
) -> Path:
    """Where the marks for this code are cached, or will be."""
    assignment = exercise_set(set)
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    key = json.dumps([source_digest(), assignment.name, assignment.version, seed, cells, digests])
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:_DIGITS]}.json"


def save(path: Path, marks: Marks) -> None:
    write_atomically(path, wire.as_json(marks))


def load(path: Path) -> Marks | None:
    """The cached marks, or `None` if they are missing or damaged."""
    with suppress(OSError, *wire.WRONG_SHAPE):
        return wire.read(Marks, json.loads(path.read_bytes()))
    return None
