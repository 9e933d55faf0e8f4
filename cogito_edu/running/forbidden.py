"""Noticing when the student's code has the kit do its work."""

import linecache
import os
import sys
import threading
from contextlib import AbstractContextManager
from importlib import import_module
from typing import Any

from cogito_edu.running.frames import is_students
from cogito_edu.running.messages import Forbidden
from cogito_edu.running.source import STAND_IN
from cogito_edu.running.stopping import Stopped, frames_in_call
from cogito_edu.running.swapping import swapped


def guarded(forbidden: Forbidden, called: set[str]) -> AbstractContextManager[None]:
    """Inside, the package's functions are noted in `called`, or stop the code, under any name.

    Stand-ins may call them, and so may an `assert`, which only compares. Other threads that are
    running already are the notebook's own, and are left alone.
    """
    module = import_module(forbidden.module)
    gate, package = getattr(module, forbidden.gate), os.path.dirname(module.__file__ or "") + os.sep
    notebooks = {thread.ident for thread in threading.enumerate()} - {threading.get_ident()}

    def watched(*arguments: object) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_back.f_code.co_filename.startswith(package):
            frame = frame.f_back
        name, caller = frame.f_code.co_name, frame.f_back
        is_ours = caller and caller.f_code.co_filename == STAND_IN
        is_allowed = forbidden.allowed is None or name in forbidden.allowed
        is_news = not (is_ours or (is_allowed and name in called))
        if is_news and threading.get_ident() not in notebooks and not _is_asserting(caller):
            if not is_allowed:
                raise Stopped("uses-the-kit")
            called.add(name)
        return gate(*arguments)

    return swapped(module, **{forbidden.gate: watched})


def _is_asserting(caller: Any) -> bool:
    theirs = (frame for frame in frames_in_call(caller) if is_students(frame.f_code.co_filename))
    lines = (linecache.getline(frame.f_code.co_filename, frame.f_lineno) for frame in theirs)
    return any(line.lstrip().startswith("assert") for line in lines)
