"""Replacing attributes and variables for the length of a `with` block.

`unittest.mock.patch` does the same, but importing it would double a child's start-up.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from operator import is_
from typing import Any

MUTABLE = (list, deque, dict, set)


class Patches(ExitStack):
    """Each change is made at once, and undone when the `with` block ends."""

    def set(self, owner: object, **attributes: object) -> "Patches":
        for name, value in attributes.items():
            self.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        return self

    def update(self, names: dict[str, Any], values: Mapping[str, Any]) -> "Patches":
        """Set entries of a dictionary, which may be new to it."""
        self.callback(_restore, names, [*values], {n: names[n] for n in values if n in names})
        names.update(values)
        return self

    def replace(self, names: dict[str, Any], pairs: Iterable[tuple[object, object]]) -> None:
        """Put each pair's second in place of its first, under any name that holds that."""
        new = {id(real): substitute for real, substitute in pairs}
        self.update(names, {name: new[id(old)] for name, old in names.items() if id(old) in new})


def patched(owner: object, **attributes: object) -> Patches:
    return Patches().set(owner, **attributes)


def patched_dict(names: dict[str, Any], values: Mapping[str, Any]) -> Patches:
    return Patches().update(names, values)


def _restore(names: dict[str, Any], changed: list[str], originals: dict[str, Any]) -> None:
    for name in changed - originals.keys():
        names.pop(name, None)
    names.update(originals)


@contextmanager
def refilled_afterwards(values: Iterable[object]) -> Iterator[None]:
    """Afterwards, give each list, dictionary and set among `values` the items that it has now."""
    containers = (value for value in values if isinstance(value, MUTABLE))
    saved = [(each, dict(each) if isinstance(each, dict) else list(each)) for each in containers]
    try:
        yield
    finally:
        for container, contents in saved:
            now, before = _items(container), _items(contents)
            if len(now) != len(before) or not all(map(is_, now, before)):
                refill(container, contents)


def refill(container: object, contents: Any) -> None:
    """Replace the items of a list, a dictionary or a set. Any other value is left as it is."""
    if isinstance(container, MUTABLE) and container is not contents:
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(contents)


def _items(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else [*container]
