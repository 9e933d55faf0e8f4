"""Noticing when the student's code calls a function that would do its work."""

import builtins
import linecache
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, wraps
from importlib import import_module
from itertools import accumulate, chain
from types import FrameType
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.messages import Forbidden
from cogito_edu.running.patching import Patches
from cogito_edu.running.stopping import Stopped, frames_in_call

_RUNNING = os.path.dirname(__file__) + os.sep

# A guard can outlive its request, as after `from module import f`, so it calls the last of these.
_on_call: list[Callable[[str, FrameType], None]] = []


def guard_functions(
    patches: Patches, forbidden: Forbidden, namespace: dict[str, Any], called: set[str]
) -> None:
    """Make the forbidden functions, under any name, stop the student or be noted in `called`.

    Libraries and stand-ins may call them, and so may an `assert`, which only compares.
    """
    running = {thread.ident for thread in threading.enumerate()}
    notebook_threads = running - {threading.get_ident()}

    def on_call(name: str, caller: FrameType) -> None:
        file, thread = caller.f_code.co_filename, threading.get_ident()
        is_theirs = is_students(file) or file.startswith(_RUNNING) or thread not in running
        if name in forbidden.names and is_theirs and thread not in notebook_threads:
            if _is_asserting(caller):
                return
            if not forbidden.is_only_noted:
                raise Stopped("uses-the-kit" if name.startswith("cogito_edu") else "forbidden-call")
            called.add(name)

    functions = {name: _function_named(name) for name in forbidden.names}
    guards = [(function, _guard(name, function)) for name, function in functions.items()]
    built_in = {
        function.__name__: guard
        for function, guard in guards
        if function.__module__ == builtins.__name__ and function.__name__ not in namespace
    }
    _on_call.append(on_call)
    patches.callback(_on_call.pop)
    for names in (namespace, *_modules_offering(forbidden.names)):
        patches.replace(names, guards)
    patches.update(namespace, built_in)


def _function_named(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)


def _modules_offering(names: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Return the variables of their modules and packages, but not `builtins`: the kit needs it."""
    modules = {name.partition(":")[0] for name in names} - {builtins.__name__}
    paths = (accumulate(module.split("."), "{}.{}".format) for module in modules)
    return (vars(sys.modules[module]) for module in set(chain.from_iterable(paths)))


def guards_in(namespace: dict[str, Any]) -> dict[str, Any]:
    """Return the guards of built-in functions, which a script needs among its own variables too."""
    names = vars(builtins).keys() & namespace.keys()
    return {n: namespace[n] for n in names if getattr(namespace[n], "is_guard", False)}


@lru_cache  # each request guards the same few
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
