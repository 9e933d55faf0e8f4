"""Telling what a submission did to its process from what the machine did to it."""

import signal
import sys

from cogito_edu.confinement.inside import OWN_EXIT
from cogito_edu.running.wire import Halted

# What a process brings on itself. Any other signal is sent to it.
_OWN_SIGNALS = "SIGABRT SIGALRM SIGBUS SIGFPE SIGILL SIGPROF SIGSEGV SIGSYS SIGTRAP SIGVTALRM"
_WINDOWS_CRASHES = range(0xC0000000, 0xC0010000)
_WINDOWS_ABORT, _WINDOWS_CTRL_C = 3, 0xC000013A


class ChildFault(RuntimeError):
    """The child was killed or paused, could not start, or failed in the kit's own code.

    That is never the student's fault.
    """


def cause_of_death(status: int) -> Halted | ChildFault:
    if sys.platform == "win32":
        if status & ~0xFF == OWN_EXIT:
            return _ended(status & 0xFF)
        if status == _WINDOWS_ABORT or (status in _WINDOWS_CRASHES and status != _WINDOWS_CTRL_C):
            return crashed(hex(status))
        return _killed(f"exit status {status}")
    if status >= 0:
        return _ended(status)
    name = {-each: each.name for each in signal.Signals}.get(status, f"signal {-status}")
    return crashed(name) if name in _OWN_SIGNALS.split() else _killed(name)


def _ended(status: int) -> Halted:
    return Halted("ended-python", f"shut Python down (exit status {status}) before it was done")


def crashed(how: str) -> Halted:
    return Halted("crashed-python", f"crashed Python itself ({how})")


def _killed(how: str) -> ChildFault:
    return ChildFault(f"The process that ran it was killed ({how}), as when memory runs short.")
