"""Slow results that depend only on the kit's source, kept on disk as Python keeps bytecode."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cogito_edu.files import write_atomically
from cogito_edu.materials import PACKAGE, source_digest

# Whoever can write here can change the kit itself, so a pickle is as safe as the code is.
FOLDER = PACKAGE / "sets" / "__pycache__"

Value = TypeVar("Value")


def precomputed(
    name: str, compute: Callable[[], Value], is_worth_keeping: Callable[[Value], object]
) -> Value:
    """Return what `compute` gave in an earlier process, or else call it and keep that."""
    path = FOLDER / f"{name}.{sys.implementation.cache_tag}.pickle"
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        made_by, _, content = path.read_bytes().partition(b"\n")
        if made_by == source_digest().encode():
            kept: Value = pickle.loads(content)
            return kept
    if is_worth_keeping(value := compute()):
        with suppress(OSError):
            FOLDER.mkdir(exist_ok=True)
            write_atomically(path, f"{source_digest()}\n".encode() + pickle.dumps(value))
    return value
