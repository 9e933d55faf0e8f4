"""Data classes and named tuples as JSON, and back by their annotations."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")

DAMAGED = (AttributeError, KeyError, TypeError, ValueError)  # what `deserialise` may raise


def serialise(value: object) -> bytes:
    def as_dictionary(instance: Any) -> dict[str, Any]:
        return {field.name: getattr(instance, field.name) for field in fields(instance)}

    return json.dumps(value, default=as_dictionary).encode()


def deserialise(kind: type[T], data: Any) -> T:
    """Build a `kind` from parsed JSON. Fields that it no longer has are left out."""
    value: T = _reader(kind)(data)  # type: ignore[arg-type]
    return value


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):  # always `X | None`
        return lambda data: None if data is None else _reader(arguments[0])(data)
    if origin in (dict, Mapping):
        return lambda data: {key: _reader(arguments[1])(value) for key, value in data.items()}
    if origin in (tuple, Sequence):
        return lambda data: tuple(map(_reader(arguments[0]), data))
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, tuple)):
        readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}

        def read(data: Any) -> Any:
            given = data if isinstance(data, dict) else dict(zip(readers, data, strict=False))
            return kind(**{name: readers[name](given[name]) for name in readers if name in given})

        return read
    return {str: _text, float: _number}.get(kind, lambda data: data)


def _text(data: Any) -> str:
    if not isinstance(data, str):
        raise TypeError(f"{data!r} is not text")
    return data


def _number(data: Any) -> float:
    if not isinstance(data, int | float):
        raise TypeError(f"{data!r} is not a number")
    return data
