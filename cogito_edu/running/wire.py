"""The line between the judge and the student's side. Only what JSON can carry crosses it."""

from collections.abc import Callable, Mapping, Sequence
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
        return _reader(reply)(answer["reply"])
    except (KeyError, TypeError, ValueError):
        raise garbled() from None


def garbled() -> Halted:
    return Halted("garbled-reply", "interfered with the pipe that carries its answers to be marked")


def received(message: Message) -> Request:
    kind = _REQUESTS[message["do"]]
    request: Request = _reader(kind)([message[field] for field in kind._fields])
    return request


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """A function from JSON's lists to the annotated type, which refuses any other shape."""
    origin, inner = get_origin(kind), [_reader(each) for each in get_args(kind)]
    if kind is Any:
        return lambda value: value
    if origin in (UnionType, Union):  # something or None
        return lambda value: None if value is None else inner[0](value)
    if origin in (list, Sequence):
        return lambda items: list(map(inner[0], _checked(items, list, tuple))) if items else []
    if origin in (dict, Mapping):
        return lambda pairs: {key: inner[1](each) for key, each in _checked(pairs, dict).items()}
    if origin is tuple or issubclass(kind, tuple):
        fields = inner or [_reader(each) for each in _annotations(kind)]
        make = tuple if origin else kind._make
        return lambda items: make([read(each) for read, each in zip(fields, items, strict=True)])
    return lambda value: _checked(value, kind, int if kind is float else kind)


def _annotations(kind: Any) -> list[Any]:
    return [kind.__annotations__[field] for field in kind._fields]


def _checked(value: Any, *kinds: type) -> Any:
    if not isinstance(value, kinds):
        raise TypeError(kinds)
    return value
