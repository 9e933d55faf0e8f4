"""Whether the machine has less to give than a submission is allowed to use.

Each function gives a sentence for the instructor, or nothing.
"""

import shutil
import tempfile
from contextlib import suppress

import psutil

from cogito_edu.confinement.watchdog import MAX_DISK, MAX_MEMORY, MEGABYTE

_DISK_ERRORS = (b"No space left on device", b"uota exceeded")  # systems differ in what comes before
_REMEDY = "Make room, and run again."


def of_disk() -> str:
    folder = tempfile.gettempdir()
    room = min(shutil.disk_usage(folder).free, _limit("RLIMIT_FSIZE"))
    if room < MAX_DISK:
        return f"Only {room / MEGABYTE:.1f} MB can be written to {folder}. {_REMEDY}"
    return ""


def named_in(reply: bytes) -> str:
    """Look in a reply for a full disk. A quota, or a brief shortage, shows only in the error."""
    if any(error in reply for error in _DISK_ERRORS):
        return f"The disk of {tempfile.gettempdir()} was full. {_REMEDY}"
    return ""


def of_memory() -> str:
    if min(psutil.virtual_memory().available, _limit("RLIMIT_AS")) < MAX_MEMORY:
        return "The machine was short of memory. Close other programs, and run again."
    return ""


def _limit(name: str) -> float:
    """Return a resource limit of this process, which its children inherit."""
    with suppress(AttributeError):  # only Linux has `rlimit`
        limit = psutil.Process().rlimit(getattr(psutil, name))[0]
        if limit != psutil.RLIM_INFINITY:
            return limit
    return float("inf")
