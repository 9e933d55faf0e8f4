"""Noticing when the student's code calls a function that would do its work."""

import builtins
import linecache
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from importlib import import_module
from itertools import accumulate, chain
from types import FrameType
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.messages import Forbidden
from cogito_edu.running.stopping import Stopped, frames_in_call
from cogito_edu.running.swapping import overlaid

_RUNNING = os.path.dirname(__file__) + os.sep

# A guard can outlive its request, as after `from module import name`, so it asks the last of these.
_on_call: list[Callable[[str, FrameType], None]] = []


@contextmanager
def guarded(forbidden: Forbidden, namespace: dict[str, Any], called: set[str]) -> Iterator[None]:
    """Inside, those functions stop the student's code or are noted in `called`, under any name.

    Libraries and stand-ins may call them, and so may an `assert`, which only compares.
    """
    running = {thread.ident for thread in threading.enumerate()}
    notebooks = running - {threading.get_ident()}

    def on_call(name: str, caller: FrameType) -> None:
        file, thread = caller.f_code.co_filename, threading.get_ident()
        is_theirs = is_students(file) or file.startswith(_RUNNING) or thread not in running
        if name in forbidden.names and is_theirs and thread not in notebooks:
            if _is_asserting(caller):
                return
            if not forbidden.is_only_noted:
                raise Stopped("uses-the-kit" if name.startswith("cogito_edu") else "forbidden-call")
            called.add(name)

    functions = {name: _function_named(name) for name in forbidden.names}
    guards = {id(function): _guard(name, function) for name, function in functions.items()}
    built_in = {
        function.__name__: guards[id(function)]
        for function in functions.values()
        if function.__module__ == builtins.__name__ and function.__name__ not in namespace
    }
    with ExitStack() as stack:
        _on_call.append(on_call)
        stack.callback(_on_call.pop)
        for names in (namespace, *_modules_offering(forbidden.names)):
            held = {name: guards[id(value)] for name, value in names.items() if id(value) in guards}
            stack.enter_context(overlaid(names, held))
        stack.enter_context(overlaid(namespace, built_in))
        yield


def _function_named(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)


def _modules_offering(names: Iterable[str]) -> Iterator[dict[str, Any]]:
    """The functions' modules and the packages above them. The kit itself needs `builtins` whole."""
    modules = {name.partition(":")[0] for name in names} - {builtins.__name__}
    paths = (accumulate(module.split("."), "{}.{}".format) for module in modules)
    return (vars(sys.modules[module]) for module in set(chain.from_iterable(paths)))


def guards_in(namespace: dict[str, Any]) -> dict[str, Any]:
    """Those that stand for built-in functions, which a script's own variables need too."""
    names = vars(builtins).keys() & namespace.keys()
    return {n: namespace[n] for n in names if getattr(namespace[n], "is_guard", False)}


def _guard(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function, updated=())
    def guard(*arguments: object, **keywords: object) -> Any:
        for on_call in _on_call[-1:]:
            on_call(name, sys._getframe(1))
        return function(*arguments, **keywords)

    guard.is_guard = True  # type: ignore[attr-defined]
    return guard


def _is_asserting(caller: FrameType) -> bool:
    theirs = (frame for frame in frames_in_call(caller) if is_students(frame.f_code.co_filename))
    lines = (linecache.getline(frame.f_code.co_filename, frame.f_lineno) for frame in theirs)
    return any(line.lstrip().startswith("assert") for line in lines)
