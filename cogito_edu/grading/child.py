"""What the confinement of the child process guarantees, in words for the instructor.

The manual shows `not_enforced` under this module's name, so it stays here.
"""

import sys
from importlib.util import find_spec

from cogito_edu.confinement.choice import (
    Confinement,
    best_confinement,
    linux_guards,
    may_be_unconfined,
)

_SANDBOX_NEEDS = (3, 12)


def required_confinement(unconfined: bool) -> Confinement:
    """The best confinement there is. Raises `ValueError` for none, unless that is allowed."""
    confinement = best_confinement(unconfined)
    if confinement is Confinement.NONE and not may_be_unconfined(unconfined):
        raise ValueError(
            "Nothing on this machine confines students' code, so none has been run. "
            f"{_remedy()} Or, if you trust all of it with your files, add --unconfined "
            "(in Python, unconfined=True)."
        )
    return confinement


def not_enforced(confinement: Confinement | None = None) -> list[str]:
    """A sentence for each guard that the confinement lacks. Empty if it has them all."""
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
    return f"Install the sandbox with `{install}`. It runs on x86-64, and on ARM except on Windows."
