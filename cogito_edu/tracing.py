"""Calling a learner's code that a trace function may have to stop."""

import sys
from collections.abc import Callable, Iterator


def call_and_untrace(function: Callable[[], object]) -> object:
    """Call `function`, then put back the trace function that was set before.

    Raising from a trace function inside an `except` block can leave Python handling that exception
    for ever. A generator has its own record of what is being handled, which goes when it does.
    """
    earlier = sys.gettrace()

    def outcome() -> Iterator[tuple[object, BaseException | None]]:
        value, error = None, None
        try:
            value = function()
        except BaseException as raised:
            error = raised
        if sys.gettrace() is not earlier:
            sys.settrace(earlier)
        yield value, error

    [(value, error)] = outcome()
    if error is not None:
        raise error
    return value
