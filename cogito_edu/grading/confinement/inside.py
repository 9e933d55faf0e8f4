"""The child's whole life: take the pipes, lock itself in, then answer until the grader hangs up.

Each message is one line. The first is the settings, answered by `READY`. After it, a request is a
random ticket and JSON; the reply repeats the ticket, so that no stray write can pass for it.
"""

import gc
import json
import os
import site
import sys
from collections.abc import Callable
from typing import Any, BinaryIO

from cogito_edu.grading.confinement import audit

READY = b"ready\n"
TICKET_LENGTH = 16
ANSWER, FAULT, OUT_OF_MEMORY = b"=", b"!", b"M"  # the byte after the ticket
# Windows gives a killed process an ordinary exit status, so one that the code chose has these bits.
OWN_EXIT = 0x0C060000
RARELY = 50_000  # new objects between collections: marking makes many, and hardly any garbage


def main(confine: Callable[[], None] = lambda: None) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    settings = json.loads(requests.readline())
    from cogito_edu.running.session import StudentSession

    sys.path.remove(sys.argv.pop())  # the folder that holds the kit
    sys.path += settings["site_packages"]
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
    confine()
    audit.install(settings["scratch"], settings["readable"], settings["listable"])
    os.dup2(nowhere, 2)  # last, so that the grader hears why a start failed
    gc.freeze()  # the start-up ran without the collector, and left nothing worth a visit
    gc.set_threshold(RARELY)
    gc.enable()
    replies.write(READY)
    replies.flush()
    _serve(session, requests, replies)


def _serve(session: Any, requests: BinaryIO, replies: BinaryIO) -> None:
    # Taken now, because the student's code can replace what is in a module.
    decode, encode, leave = json.JSONDecoder().decode, json.JSONEncoder().encode, os._exit
    for line in requests:
        try:
            kind, reply = ANSWER, encode(session.answer(decode(line[TICKET_LENGTH:].decode())))
        except MemoryError:
            kind, reply = OUT_OF_MEMORY, ""
        except Exception:
            import traceback

            kind, reply = FAULT, encode(traceback.format_exc())
        replies.writelines([line[:TICKET_LENGTH], kind, reply.encode(), b"\n"])
        replies.flush()
    leave(0)  # without waiting for the student's threads
