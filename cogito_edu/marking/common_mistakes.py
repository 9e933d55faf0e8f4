"""Mistakes that can be made in any function or class, and so need no word from its author."""

from collections.abc import Callable

from cogito_edu.marking.calls import Call
from cogito_edu.marking.comparing import RETURNED
from cogito_edu.marking.exercise import Mistake
from cogito_edu.running.serialising import Opaque


def _in_every_wrong_call(shows: Callable[[Call], object], hint: str) -> Mistake:
    code, message = shows.__name__.strip("_").replace("_", "-"), shows.__doc__ or ""
    return Mistake(code, message, (hint,), test=lambda calls: calls.wrong.share(shows) == 1)


def _returns_text(call: Call) -> bool:
    """That is text, as its quotes show."""
    value, expected = call.value, call.expected
    if call.case.steps and call.difference and call.difference.aspect == RETURNED:
        _, value, expected, _ = call.difference
    is_text = call.given_by == "return" and type(value) is str
    return is_text and type(expected) not in (str, type(None)) and not call.failure


def _returns_instead_of_printing(call: Call) -> bool:
    """It returned a value and printed nothing, but this task is about what is printed."""
    prints_too_little = call.difference and call.reference.printed and not call.printed
    return bool(prints_too_little and call.expected is None and call.value is not None)


def _gives_the_method(call: Call) -> bool:
    """That is the method itself, which was not called."""
    got = call.difference and call.difference.got
    return isinstance(got, Opaque) and got.kind == "method"


def _has_no_repr(call: Call) -> bool:
    """An object is shown so when its class has no `__repr__`."""
    got, expected = call.difference[1:3] if call.difference else (None, None)
    return isinstance(expected, Opaque) and got == Opaque(expected.kind, f"<{expected.kind}>")


COMMON_MISTAKES = (
    _in_every_wrong_call(
        _returns_text,
        "Return the value itself, and not text that looks like it.",
    ),
    _in_every_wrong_call(
        _returns_instead_of_printing, "`return` shows nothing on the screen. `print` does."
    ),
    _in_every_wrong_call(
        _gives_the_method, "A method that is read without brackets needs `@property` above it."
    ),
    _in_every_wrong_call(
        _has_no_repr, "`print` uses `__str__`, but an object by itself is shown by `__repr__`."
    ),
)
