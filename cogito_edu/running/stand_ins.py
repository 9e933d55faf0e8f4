"""Right code in place of a wrong part: a public solution, or a secret one's recorded answers."""

import builtins
import random
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from cogito_edu.running.calling import Function
from cogito_edu.running.frames import outwards
from cogito_edu.running.messages import NOT_RECORDED, StandIn
from cogito_edu.running.patching import refill
from cogito_edu.running.serialising import canonical, deserialise, opaque_in, serialise
from cogito_edu.running.source import STAND_IN, compiled, parsed
from cogito_edu.running.stopping import Stopped

Reply = dict[str, Any]  # has some of "value", "printed", "after" and "raises"


def function_of(stand_in: StandIn) -> Function:
    variables: dict[str, Any] = {}
    exec(compiled(parsed(stand_in.source).body, STAND_IN), variables)
    function: Function = list(variables.values())[-1]

    def with_side_effects(*arguments: Any, **keywords: Any) -> Any:
        value = function(*arguments, **keywords)
        if stand_in.works_in_place and arguments and type(arguments[0]) is type(value):
            refill(arguments[0], value)
        if stand_in.prints:
            print(value)
        return value

    return with_side_effects if stand_in.works_in_place or stand_in.prints else function


def as_data(arguments: Sequence[Any], keywords: Mapping[str, Any]) -> list[Any]:
    """Copy a call's arguments as plain data. Its `canonical` text is the key of their replies."""
    data: list[Any] = deserialise(serialise([*arguments, *keywords.values()]))
    return data


def replaying(replies: Mapping[str, Sequence[Reply]]) -> Function:
    """Make a function that does what the solution was seen to do with the same arguments."""

    def replay(*arguments: Any, **keywords: Any) -> Any:
        given = as_data(arguments, keywords)
        if not (known := replies.get(canonical(given))):
            raise Stopped(NOT_RECORDED)
        reply = random.choice(known) if known[1:] else known[0]
        value = deserialise(reply.get("value"))
        if any(opaque_in([given, value])):  # it was only described, so it is not known
            raise Stopped(NOT_RECORDED)
        print(reply.get("printed", ""), end="")
        for argument, after in zip(arguments, deserialise(reply.get("after", [])), strict=False):
            refill(argument, after)
        if "raises" in reply:
            # Their `except` can catch only their own class of that name.
            (name, text, base), callers = reply["raises"], outwards(sys._getframe())
            own = next((f.f_globals[name] for f in callers if name in f.f_globals), None)
            raise error_like(name, text, base, own)
        return value

    return replay


def error_like(name: str, text: str, base: str = "", own: object = None) -> BaseException:
    """Make an error of the class `own`, the built-in class `name`, or a new one of that name."""
    kinds = (own, *(getattr(builtins, each, None) for each in (name, base, "Exception")))
    kind = next(k for k in kinds if isinstance(k, type) and issubclass(k, BaseException))
    if kind.__name__ != name:
        kind = type(name, (kind,), {})
    try:
        return kind(text)
    except TypeError:  # a few take several arguments
        return type(name, (Exception,), {})(text)  # type: ignore[no-any-return]
