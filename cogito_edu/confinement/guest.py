"""What runs inside the sandbox: it makes that Python look like any other, and holds the session.

It also notes what the student's code found missing, as that must not cost them marks.
"""

import os
import re
import struct
import sys
import time
from collections.abc import Callable
from types import CodeType
from typing import Any

from cogito_edu.confinement import audit, inside

_CLOCK_CACHE_SECONDS = 0.02  # a reading costs as much as a hundred calls
_TOOL = 3  # of `sys.monitoring`: a number that nothing else here takes
_MAX_MESSAGE = 200  # characters, as a student's code can raise an error of any length
_MISSING = re.compile(
    r"ModuleNotFoundError|ImportError: cannot import name .* from '(os|signal|time)'"
    r"|AttributeError: module '(os|signal|socket|time)'"
    r"|OSError: .*Not supported|RuntimeError: .*(new thread|event loop)"
    r"|OverflowError: .*(to C |index-sized)"  # its sizes have 32 bits
    r"|RecursionError: Stack overflow"
)


def start(scratch: str, kit: str) -> Callable[[str], str]:
    standard_library = os.path.dirname(re.__path__[0])
    os.__file__ = f"{standard_library}/os.py"  # by which the kit tells its code from a student's
    os.system = lambda _: audit.refuse(audit.PROGRAM)  # type: ignore[assignment]
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    os.chdir(scratch)
    time.process_time = _cpu_clock(f"{kit}/{inside.CLOCK}")
    from cogito_edu.running import timer  # only now, as it keeps the clock that it finds

    timer.COUNTING_COSTS = 1  # which that clock allows for
    session, lacks = inside.new_session(scratch), _noting_what_is_missing()
    audit.install(scratch, [standard_library, kit], [])
    return inside.responder(lambda request: {**session.answer(request), "lacks": lacks})


def _cpu_clock(path: str) -> Callable[[], float]:
    file, now = os.open(path, os.O_RDONLY), time.monotonic
    seconds, read_at = 0.0, -_CLOCK_CACHE_SECONDS

    def process_time() -> float:
        nonlocal seconds, read_at
        if now() - read_at > _CLOCK_CACHE_SECONDS:
            os.lseek(file, 0, os.SEEK_SET)
            [seconds], read_at = struct.unpack("d", os.read(file, 8)), now()
        return seconds

    return process_time


def _noting_what_is_missing() -> list[str]:
    """Return a list that gains each `_MISSING` error in the student's code, even a caught one."""
    from cogito_edu.running.frames import is_students

    errors: list[str] = []

    def on_error(code: CodeType, _offset: int, error: BaseException) -> None:
        if type(error).__module__ == "builtins" and is_students(code.co_filename):
            message = f"{type(error).__name__}: {error}"[:_MAX_MESSAGE]
            if _MISSING.match(message) and message not in errors:
                errors.append(message)

    monitoring: Any = vars(sys)["monitoring"]
    monitoring.use_tool_id(_TOOL, "cogito-edu sandbox")
    monitoring.register_callback(_TOOL, monitoring.events.RAISE, on_error)
    monitoring.set_events(_TOOL, monitoring.events.RAISE)
    return errors
