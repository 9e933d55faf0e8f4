"""Replacing something for the length of a `with` block."""

from collections.abc import Iterator
from contextlib import contextmanager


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
