"""Which way this machine confines a student's code."""

import os
import sys
import threading
from enum import Enum
from functools import cache
from importlib.util import find_spec

from cogito_edu.confinement import libraries

PORTABLE = "COGITO_EDU_PORTABLE"  # Linux then does as macOS and Windows do
UNCONFINED = "COGITO_EDU_UNCONFINED"  # the same as --unconfined

_loading = threading.Lock()


class Confinement(Enum):
    LINUX = "Landlock and seccomp"
    SANDBOX = "the WebAssembly sandbox"
    OTHER_USER = "running as the user `nobody`"  # which takes root, and files that it cannot read
    NONE = "nothing"


def best_confinement(unconfined: bool = False) -> Confinement:
    """Choose Landlock and seccomp if both work. Else choose the sandbox, unless `unconfined`."""
    if all(linux_guards() or [False]):
        return Confinement.LINUX
    if not may_be_unconfined(unconfined) and _sandbox_starts():
        return Confinement.SANDBOX
    return Confinement.NONE


def may_be_unconfined(asked: bool = False) -> bool:
    return asked or _is_set(UNCONFINED)


def linux_guards() -> tuple[bool, bytes] | None:
    """Return whether Landlock works, and the seccomp filter; or `None` on the portable path."""
    if sys.platform != "linux" or _is_set(PORTABLE):
        return None
    from cogito_edu.confinement import linux

    with _loading:
        return linux.landlock_version() > 0, linux.call_filter()


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "") not in {"", "0"}


@cache
def _sandbox_starts() -> bool:
    """Does the sandbox start? It is tried in another process, as on some systems it crashes."""
    probe = "import eryx; print(eryx.Session().execute('result = 1').result)"
    return find_spec("eryx") is not None and libraries.run_once(probe) == "1"
