"""Replacing something for the length of a `with` block."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

CHANGEABLE = (list, deque, dict, set)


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


@contextmanager
def refilled_afterwards(values: Iterable[object]) -> Iterator[None]:
    """Each list, dictionary and set among them gets back the items that it has now."""
    saved = [(value, _items(value)) for value in values if isinstance(value, CHANGEABLE)]
    try:
        yield
    finally:
        for container, items in saved:
            if list(map(id, _items(container))) != list(map(id, items)):
                _refill(container, items)


def _items(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else [*container]


def _refill(container: Any, items: list[Any]) -> None:
    container.clear()
    if isinstance(container, dict):
        half = len(items) // 2
        container.update(dict(zip(items[:half], items[half:], strict=True)))
    else:
        (container.update if isinstance(container, set) else container.extend)(items)
