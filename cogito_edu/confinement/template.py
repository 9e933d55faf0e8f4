"""On Linux each child is a copy of this process, as loading the kit takes longer than most answers.

It never sees a student's code. For each child the grader sends an order with its pipes, and is
told its id; then how long to wait for its end, and is told its exit status. If the grader dies in
between, this clears up in its place.
"""

import ctypes
import json
import os
import resource
import socket
import sys
import time
from contextlib import suppress
from functools import partial
from importlib import import_module
from signal import SIGKILL
from typing import Any

from cogito_edu.confinement import inside, sweeper

assert sys.platform == "linux"

_NEEDED = ("running.session", "running.observing", "running.program", "bulgarian")
_MAX_ORDER_BYTES = 2**16  # an order holds little but the seccomp filter
_MAX_DESCRIPTORS = 3  # two pipes, and the file rules
_MAX_OPEN_FILES = 64  # plenty for an answer, and it keeps a loop from using up the machine's
_POLL_SECONDS = 0.002  # a child that has closed its pipes is gone within a few of these


def main() -> None:
    for name in _NEEDED:
        import_module(f"cogito_edu.{name}")
    grader = socket.socket(fileno=0)
    while True:
        message, descriptors, _, _ = socket.recv_fds(grader, _MAX_ORDER_BYTES, _MAX_DESCRIPTORS)
        if not message:
            os._exit(0)
        order = json.loads(message)
        if not (child := os.fork()):
            grader.detach()
            _become_a_child(order, *descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        try:
            grader.sendall(b"%d\n" % child)
            timeout = float(grader.recv(_MAX_ORDER_BYTES))
        except (OSError, ValueError):
            _end(child, 0)
            sweeper.remove(order["folder"])
            os._exit(0)
        grader.sendall(json.dumps(_end(child, timeout)).encode() + b"\n")


def _end(child: int, timeout: float) -> int | None:
    """End the child. Return its exit status, or `None` if it had to be killed."""
    deadline, peek = time.monotonic() + timeout, os.WEXITED | os.WNOHANG | os.WNOWAIT
    while not (has_ended := os.waitid(os.P_PID, child, peek)) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    for target in (-child, child):
        with suppress(OSError):
            os.kill(target, SIGKILL)
    _, status = os.waitpid(child, 0)
    return os.waitstatus_to_exitcode(status) if has_ended else None


def _become_a_child(
    order: dict[str, Any], requests: int, replies: int, file_rules: int | None = None
) -> None:
    os.setsid()
    for standard, descriptor in enumerate((requests, replies, replies)):
        os.dup2(descriptor, standard)
    os.close(requests)
    os.close(replies)
    os.chdir(order["scratch"])
    os.environ.update(order["environment"])
    inside.main(partial(_confine, file_rules, **order["limits"]))


def _confine(file_rules: int | None, call_filter: str, memory: int, disk: int) -> None:
    no_new_privileges, set_seccomp, filter_mode, landlock_restrict_self = 38, 22, 2, 446
    libc = ctypes.CDLL(None, use_errno=True)

    def call(function: Any, *arguments: int) -> None:
        if function(*map(ctypes.c_ulong, (*arguments, 0, 0, 0))) != 0:
            raise OSError(ctypes.get_errno(), "Linux refused to confine the child")

    limits = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_FSIZE: disk,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: _MAX_OPEN_FILES,
    }
    for kind, limit in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))
    call(libc.prctl, no_new_privileges, 1)
    if file_rules is not None:
        call(libc.syscall, landlock_restrict_self, file_rules)
        os.close(file_rules)
    if call_filter:
        code = ctypes.create_string_buffer(bytes.fromhex(call_filter))

        class Program(ctypes.Structure):
            _fields_ = (("instructions", ctypes.c_ushort), ("address", ctypes.c_void_p))

        program = Program(len(code) // 8, ctypes.addressof(code))
        call(libc.prctl, set_seccomp, filter_mode, ctypes.addressof(program))
