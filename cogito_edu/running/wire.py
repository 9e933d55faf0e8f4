"""The JSON protocol between the grader and the student's process, and the typed reader behind it.

The files that the grader stores are read with the same `read`.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Any, Literal, Protocol, TypeVar, Union, cast, get_args, get_origin

from cogito_edu.running.messages import STOPPED, Failure, Request

Message = dict[str, Any]
T = TypeVar("T")

WRONG_SHAPE = (KeyError, TypeError, ValueError)  # what `read` and `json.loads` raise

_REQUESTS = {kind.__name__: kind for kind in get_args(Request)}


class Halted(Exception):
    """The student's code took its process down, and all that was loaded into it is gone."""

    def __init__(self, code: str, what_happened: str) -> None:
        super().__init__(what_happened)
        self.code = code
        self.what_happened = what_happened  # completes "Your code …"

    @property
    def failure(self) -> Failure:
        return Failure(STOPPED, self.what_happened, halted=self.code)


class Runner(Protocol):
    """Somewhere that a `StudentSession` answers requests: this process, or a child."""

    def ask(self, request: Message, seconds: float) -> Message:
        """Return the answer. Raise `Halted` if the process dies or uses over `seconds` of CPU."""
        ...


def send(runner: Runner, request: Request, reply: Any, seconds: float) -> Any:
    """Send a request, and check that the student's process answers with the type `reply`."""
    answer = runner.ask({"do": type(request).__name__, **request._asdict()}, seconds)
    try:
        return read(reply, answer["reply"])
    except WRONG_SHAPE:
        raise garbled() from None


def garbled() -> Halted:
    return Halted("garbled-reply", "interfered with the pipe that carries its answers to be marked")


def received(message: Message) -> Request:
    kind = _REQUESTS[message["do"]]
    fields = kind.__annotations__.items()
    request: Request = kind._make(read(each, message[field]) for field, each in fields)
    return request


def as_json(value: object) -> bytes:
    """Write JSON in which a data class is an object, and a named tuple is an array."""

    def fields(instance: Any) -> Message:
        return {name: getattr(instance, name) for name in instance.__dataclass_fields__}

    return json.dumps(value, default=fields).encode()


def read(kind: type[T], value: Any) -> T:
    """Convert parsed JSON to the type `kind`. Raise one of `WRONG_SHAPE` if it does not fit."""
    typed: T
    [typed] = _reader(cast(Any, kind))([value])
    return typed


@cache
def _reader(kind: Any) -> Callable[[Sequence[Any]], Iterable[Any]]:
    """Make a function that converts JSON's values to the type `kind`, and refuses other shapes.

    It takes many at once, so that a thousand records cost little more than their few columns.
    """
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda values: values
    if origin is Literal:
        return lambda values: [arguments[arguments.index(v)] for v in values]
    if origin in (UnionType, Union):  # something or None
        return lambda values: [v if v is None else read(arguments[0], v) for v in values]
    if origin in (list, Sequence) or ... in arguments:
        items, gather = _reader(arguments[0]), tuple if origin is tuple else list
        return lambda lists: [gather(items(v) if v else ()) for v in _checked(lists, list, tuple)]
    if origin in (dict, Mapping):
        return lambda maps: [{k: read(arguments[1], v[k]) for k in v} for v in _checked(maps, dict)]
    if origin is tuple or issubclass(kind, tuple):
        fields = list(map(_reader, arguments or kind.__annotations__.values()))

        def records(rows: Sequence[Any]) -> Iterable[Any]:
            columns = zip(fields, zip(*rows, strict=True), strict=True)
            rows = [*zip(*(reader(column) for reader, column in columns), strict=True)]
            return rows if origin else map(kind._make, rows)

        return records
    if hasattr(kind, "__dataclass_fields__"):  # `dataclasses` is slow to load in a child
        return lambda maps: _instances(kind, _checked(maps, dict))
    return lambda values: _checked(values, kind, int if kind is float else kind)


def _instances(kind: Any, maps: Sequence[Message]) -> list[Any]:
    """Make data classes. Missing fields take defaults and unknown ones go, so formats can grow."""
    columns = {
        name: iter(_reader(field.type)(column))
        for name, field in kind.__dataclass_fields__.items()
        if (column := [each[name] for each in maps if name in each])
    }
    return [kind(**{key: next(columns[key]) for key in each if key in columns}) for each in maps]


def _checked(values: Sequence[Any], *kinds: type) -> Sequence[Any]:
    if not all(issubclass(each, kinds) for each in set(map(type, values))):
        raise TypeError(kinds)
    return values
