"""Which way this machine confines a student's code, and what to say if it has none."""

import os
import sys
import threading
from enum import Enum
from functools import cache
from importlib.util import find_spec

from cogito_edu.grading.confinement import libraries

PORTABLE = "COGITO_EDU_PORTABLE"  # Linux then does as macOS and Windows do
UNCONFINED = "COGITO_EDU_UNCONFINED"  # the same as --unconfined

_SANDBOX_NEEDS = (3, 12)
_loading = threading.Lock()


class Confinement(Enum):
    LINUX = "Landlock and seccomp"
    SANDBOX = "the WebAssembly sandbox"
    OTHER_USER = "running as the user `nobody`"  # which takes root, and files that it cannot read
    NONE = "nothing"


def best_confinement(unconfined: bool = False) -> Confinement:
    """Linux's own if it is whole. `unconfined` does without the sandbox, which lacks libraries."""
    if all(linux_guards() or [False]):
        return Confinement.LINUX
    if not may_be_unconfined(unconfined) and _sandbox_starts():
        return Confinement.SANDBOX
    return Confinement.NONE


def required_confinement(unconfined: bool) -> Confinement:
    """The same, for other people's code. Raises `ValueError` if there is none, unless allowed."""
    confinement = best_confinement(unconfined)
    if confinement is Confinement.NONE and not may_be_unconfined(unconfined):
        raise ValueError(
            "Nothing on this machine confines students' code, so none has been run. "
            f"{_remedy()} Or, if you trust all of it with your files, add --unconfined "
            "(in Python, unconfined=True)."
        )
    return confinement


def may_be_unconfined(asked: bool = False) -> bool:
    return asked or _is_set(UNCONFINED)


def linux_guards() -> tuple[bool, bytes] | None:
    """Whether Landlock works here, and the seccomp filter if any. `None` on the portable path."""
    if sys.platform != "linux" or _is_set(PORTABLE):
        return None
    from cogito_edu.grading.confinement import linux

    with _loading:
        return linux.landlock_version() > 0, linux.call_filter()


def not_enforced(confinement: Confinement | None = None) -> list[str]:
    """What it does not enforce, as sentences for the instructor. Empty if all holds."""
    confinement = confinement or best_confinement()
    if confinement is Confinement.SANDBOX:
        return []
    has_landlock, call_filter = linux_guards() or (False, b"")
    gaps = []
    if not has_landlock and confinement is not Confinement.OTHER_USER:
        gaps.append(
            "Nothing confines a submission's use of files. Python's own checks stop accidents, "
            "but code written to get round them can read and change whatever you can, "
            "the solutions included."
        )
    if not call_filter:
        gaps.append(
            "Nothing keeps a submission off the network or away from other programs. "
            "Python's own checks stop accidents, but code written to get round them can connect, "
            "and can start a program that outlives the marking."
        )
    return gaps


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "") not in {"", "0"}


@cache
def _sandbox_starts() -> bool:
    """It is tried in another process, since on a system that it does not suit it may crash."""
    trial = "import eryx; print(eryx.Session().execute('result = 1').result)"
    return find_spec("eryx") is not None and libraries.run_once(trial) == "1"


def _remedy() -> str:
    install = 'pip install "cogito-edu[sandbox]"'
    if sys.version_info < _SANDBOX_NEEDS:
        return (
            f"The sandbox needs Python 3.12 or later. There it comes with `{install}`; or in the "
            "kit's folder, run `uv run --python 3.12 --extra sandbox cogito-edu grade …`."
        )
    if find_spec("eryx"):
        return (
            "The sandbox is installed but does not start: try `pip install --force-reinstall "
            '"pyeryx>=0.11,<0.12"`, or mark on another machine.'
        )
    return f"Install the sandbox with `{install}`; it exists for x86-64, and ARM but for Windows."
