"""The child's whole life: take the pipes, lock itself in, then answer until the grader hangs up.

Each message is one line. The first is the settings, answered by `READY`. After it, a request is a
random ticket and JSON; the reply repeats the ticket, so that no stray write can pass for it.
"""

import gc
import json
import os
import site
import sys
from typing import Any, BinaryIO

from cogito_edu.grading.confinement import audit

READY = b"ready\n"
TICKET_LENGTH = 16
ANSWER, FAULT, OUT_OF_MEMORY = b"=", b"!", b"M"  # the byte after the ticket
# Windows gives a killed process an ordinary exit status, so one that the code chose has these bits.
OWN_EXIT = 0x0C060000


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    settings = json.loads(requests.readline())
    sys.path += settings["site_packages"]
    from cogito_edu.running.session import StudentSession

    sys.path.pop(sys.path.index(sys.argv.pop()))  # the folder that holds the kit
    sys.argv[0] = "submission.py"
    sys.dont_write_bytecode = True
    site.setquit()  # `exit` and `help`, which a Python started with -S lacks
    site.sethelper()
    if sys.platform == "win32":
        leave = os._exit
        os._exit = lambda status: leave(OWN_EXIT | status & 0xFF)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    session = StudentSession()
    if settings["linux"]:
        _submit_to_linux(**settings["linux"])
    audit.install(settings["scratch"], settings["readable"], settings["listable"])
    os.dup2(nowhere, 2)  # last, so that the grader hears why a start failed
    gc.freeze()  # the start-up ran without the collector, and left nothing worth a visit
    gc.enable()
    replies.write(READY)
    replies.flush()
    _serve(session, requests, replies)


def _serve(session: Any, requests: BinaryIO, replies: BinaryIO) -> None:
    # Taken now, because the student's code can replace what is in a module.
    decode, encode, leave = json.JSONDecoder().decode, json.JSONEncoder().encode, os._exit
    for line in requests:
        try:
            reply = ANSWER + encode(session.answer(decode(line[TICKET_LENGTH:].decode()))).encode()
        except MemoryError:
            reply = OUT_OF_MEMORY
        except Exception:
            import traceback

            reply = FAULT + encode(traceback.format_exc()).encode()
        replies.write(line[:TICKET_LENGTH] + reply + b"\n")
        replies.flush()
    leave(0)  # without waiting for the student's threads


def _submit_to_linux(file_rules: int | None, call_filter: str, memory: int, disk: int) -> None:
    assert sys.platform == "linux"
    import ctypes
    import resource

    no_new_privileges, set_seccomp, filter_mode, landlock_restrict_self = 38, 22, 2, 446
    libc = ctypes.CDLL(None, use_errno=True)

    def call(function: Any, *arguments: int) -> None:
        if function(*map(ctypes.c_ulong, (*arguments, 0, 0, 0))) != 0:
            raise OSError(ctypes.get_errno(), "Linux refused to confine the child")

    limits = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_FSIZE: disk,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 64,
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
