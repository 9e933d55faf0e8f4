"""Replacing something for the length of a `with` block."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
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
def overlaid(names: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """The same for entries of a dictionary, which may be new to it."""
    originals = {name: names[name] for name in values if name in names}
    names.update(values)
    try:
        yield
    finally:
        for name in values.keys() - originals.keys():
            names.pop(name, None)
        names.update(originals)


def swapped_in(
    names: dict[str, Any], real: object, stand_in: object
) -> AbstractContextManager[None]:
    """For what a namespace holds under any name, as after `from time import sleep`."""
    return overlaid(names, {name: stand_in for name, value in names.items() if value is real})
