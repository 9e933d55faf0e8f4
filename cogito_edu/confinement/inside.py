"""The child's main loop: take the pipes, confine itself, and answer until the grader closes them.

Each message is one line. The first is the settings, answered by `READY`. After it, a request is a
random nonce and JSON; the reply repeats the nonce, so that no stray write can pass for it.
"""

import gc
import json
import os
import site
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from cogito_edu.confinement import audit

READY = b"ready\n"
NONCE_LENGTH = 16  # hexadecimal digits, which are too many to hit by accident
ANSWER, FAULT, OUT_OF_MEMORY, CRASHED = "=!MC"  # the letter after the nonce
# Windows gives a killed process an ordinary exit status, so one that the code chose has these bits.
OWN_EXIT = 0x0C060000
GC_THRESHOLD = 50_000  # marking makes many objects, and hardly any garbage
# A message is a tree, so the encoder need not spend a third of its time looking for cycles.
ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))
CLOCK = "clock"  # the file that tells the sandbox its CPU time


def main(confine: Callable[[], None] = lambda: None) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    settings = json.loads(requests.readline())
    sys.path += settings["site_packages"]
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    if settings["sandboxed"]:
        sandbox = import_module(f"{__package__}.sandbox")
        respond = sandbox.start(settings["scratch"], settings["sandboxed"])
        gc.enable()
    else:
        respond = _in_this_python(settings, confine)
    os.dup2(nowhere, 2)  # last, so that the grader learns why a start failed
    replies.write(READY)
    replies.flush()
    leave = os._exit  # taken now, because the student's code can replace what is in a module
    for line in requests:
        reply = respond(line[NONCE_LENGTH:].decode())
        replies.writelines([line[:NONCE_LENGTH], reply.encode(), b"\n"])
        replies.flush()
    leave(0)  # without waiting for the student's threads


def new_session(scratch: str) -> Any:
    """Make a `StudentSession` whose code runs as if it were a script in the scratch folder."""
    from cogito_edu.running.session import StudentSession

    session = StudentSession()
    session.namespace["__file__"] = os.path.join(scratch, "submission.py")
    sys.argv[:] = ["submission.py"]
    sys.dont_write_bytecode = True
    sys.path.append(scratch)  # last, so that no file of theirs takes the place of a library
    site.setquit()  # `exit` and `help`, which a Python started with -S lacks
    site.sethelper()
    gc.freeze()  # the start-up left no garbage to collect
    gc.set_threshold(GC_THRESHOLD)
    gc.enable()
    return session


def responder(answer: Callable[[Any], Any]) -> Callable[[str], str]:
    """Wrap `answer` to take JSON, and to reply with a letter for the kind of reply, then JSON."""
    decode, encode = json.JSONDecoder().decode, ENCODER.encode

    def respond(request: str) -> str:
        try:
            return ANSWER + encode(answer(decode(request)))
        except MemoryError:
            return OUT_OF_MEMORY
        except Exception:
            import traceback

            return FAULT + encode(traceback.format_exc())

    return respond


def _in_this_python(settings: dict[str, Any], confine: Callable[[], None]) -> Callable[[str], str]:
    kit_folder = sys.argv.pop()
    session = new_session(settings["scratch"])
    sys.path.remove(kit_folder)
    if sys.platform == "win32":
        leave = os._exit
        os._exit = lambda status: leave(OWN_EXIT | status & 0xFF)
    elif user := settings["user"]:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        for folder in (os.path.dirname(os.__file__), kit_folder, *settings["site_packages"]):
            os.listdir(folder)  # better to fail now than at a student's import
    confine()
    audit.install(settings["scratch"], settings["readable"], settings["listable"])
    return responder(session.answer)
