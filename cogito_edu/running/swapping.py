"""Replacing something for the length of a `with` block."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def swapped(owner: object, **attributes: object) -> Iterator[None]:
    """Like `unittest.mock.patch.multiple`, whose import would double a child's start-up."""
    originals = {name: getattr(owner, name) for name in attributes}
    try:
        for name, value in attributes.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in originals.items():
            setattr(owner, name, value)


@contextmanager
def swapped_in(names: dict[str, Any], real: object, stand_in: object) -> Iterator[None]:
    """For what a namespace holds under any name, as after `from time import sleep`."""
    found = [name for name, value in names.items() if value is real]
    names.update(dict.fromkeys(found, stand_in))
    try:
        yield
    finally:
        names.update(dict.fromkeys(found, real))
