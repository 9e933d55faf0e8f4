"""The line between the judge and the student's side. Only what JSON can carry crosses it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Any, Protocol, Union, get_args, get_origin

from cogito_edu.running.messages import STOPPED, Failure, Request

Message = dict[str, Any]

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
        """The session's answer, or `Halted` if its process dies or uses over `seconds` of CPU."""
        ...


def send(runner: Runner, request: Request, reply: Any, seconds: float) -> Any:
    """The answer, as the type `reply`. It comes from the student's process, so that is checked."""
    answer = runner.ask({"do": type(request).__name__, **request._asdict()}, seconds)
    try:
        return _read(reply, answer["reply"])
    except (KeyError, TypeError, ValueError):
        raise garbled() from None


def garbled() -> Halted:
    return Halted("garbled-reply", "interfered with the pipe that carries its answers to be marked")


def received(message: Message) -> Request:
    kind = _REQUESTS[message["do"]]
    fields = kind.__annotations__.items()
    request: Request = kind._make(_read(each, message[field]) for field, each in fields)
    return request


def _read(kind: Any, value: Any) -> Any:
    [read] = _reader(kind)([value])
    return read


@cache
def _reader(kind: Any) -> Callable[[Sequence[Any]], Iterable[Any]]:
    """A function from JSON's values to the annotated type, which refuses any other shape.

    It takes many at once, so that a thousand records cost little more than their few columns.
    """
    origin, inner = get_origin(kind), [_reader(each) for each in get_args(kind)]
    if kind is Any:
        return lambda values: values
    if origin in (UnionType, Union):  # something or None
        return lambda values: [v if v is None else _read(get_args(kind)[0], v) for v in values]
    if origin in (list, Sequence):
        return lambda lists: [[*inner[0](v)] if v else [] for v in _checked(lists, list, tuple)]
    if origin in (dict, Mapping):
        held = get_args(kind)[1]
        return lambda maps: [{k: _read(held, v[k]) for k in v} for v in _checked(maps, dict)]
    if origin is tuple or issubclass(kind, tuple):
        fields = inner or list(map(_reader, kind.__annotations__.values()))

        def records(rows: Sequence[Any]) -> Iterable[Any]:
            columns = zip(fields, zip(*rows, strict=True), strict=True)
            rows = [*zip(*(read(column) for read, column in columns), strict=True)]
            return rows if origin else map(kind._make, rows)

        return records
    return lambda values: _checked(values, kind, int if kind is float else kind)


def _checked(values: Sequence[Any], *kinds: type) -> Sequence[Any]:
    if not all(issubclass(each, kinds) for each in set(map(type, values))):
        raise TypeError(kinds)
    return values
