"""The two ways to start a child: a new Python on any system, or on Linux a copy of a template."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import psutil

from cogito_edu.confinement import paths, sweeper
from cogito_edu.confinement.libraries import MATPLOTLIB_FOLDER
from cogito_edu.temporary import TemporaryFolder

START_SECONDS = 30.0  # far more than a start takes, even on a busy machine

_BOOT = (
    "import gc, sys; gc.disable(); sys.path[:] = [*sys.path[1:], sys.argv[1]];"
    "import importlib; importlib.import_module(sys.argv.pop()).main()"
)
# In a virtual environment on Windows, `sys.executable` only launches the real Python.
_PYTHON = sys._base_executable if sys.platform == "win32" else sys.executable  # type: ignore[attr-defined]
# Ctrl-C is for the grader. A child that died of it would look like the student's fault.
_DETACHED: dict[str, Any]
if sys.platform == "win32":
    # With a hidden console it would have a console host, which looks like a program of its own.
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.DETACHED_PROCESS}
else:
    _DETACHED = {"start_new_session": True}
_idle: "list[Template] | None" = None  # while templates are kept


class Spawned:
    """A new Python on the two pipes, and a sweeper for it."""

    def __init__(self, folder: TemporaryFolder, home: str, requests: int, replies: int) -> None:
        with ExitStack() as undo:
            command = [_PYTHON, "-I", "-S", sweeper.__file__, str(folder.outer)]
            self._sweeper = undo.enter_context(_spawn(command, subprocess.PIPE, subprocess.DEVNULL))
            undo.callback(self._sweeper.kill)
            self._child = _python("inside", requests, replies, home)
            undo.callback(self._kill)
            assert self._sweeper.stdin
            self._sweeper.stdin.write(b"%d" % self._child.pid)
            self.stats = psutil.Process(self._child.pid)
            self._undo = undo.pop_all()

    def end(self, timeout: float) -> int | None:
        """End the child. Return its exit status, or `None` if it outlasted `timeout`."""
        with self._undo, suppress(subprocess.TimeoutExpired):
            return self._child.wait(timeout)
        return None

    def _kill(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()


class Forked:
    """A copy of a template, which is given `descriptors`: the two pipes, and any file rules."""

    def __init__(self, folder: TemporaryFolder, descriptors: list[int], **limits: object) -> None:
        scratch = str(folder.path)
        order = {"folder": str(folder.outer), "scratch": scratch, "limits": limits}
        order["environment"] = _environment(scratch)
        self._template = _idle.pop() if _idle else Template()
        self.stats = psutil.Process(self._template.ask(order, descriptors))

    def end(self, timeout: float) -> int | None:
        try:
            status = self._template.ask(timeout, [])
        except OSError:  # something else killed the template, so the student is not to blame
            with suppress(psutil.Error):
                self.stats.kill()
            return -9  # as if by SIGKILL
        if _idle is None:
            self._template.close()
        else:
            _idle.append(self._template)
        return status


class Template:
    """The grader's end of `template.py`."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        with closing(theirs), ExitStack() as undo:
            undo.callback(self._socket.close)
            self._process = _python("template", theirs.fileno(), theirs.fileno(), os.sep)
            undo.pop_all()
        self._socket.settimeout(START_SECONDS)

    def ask(self, message: object, descriptors: list[int]) -> int | None:
        """Send the message and return the answer. If the template died, raise its output."""
        assert sys.platform == "linux"
        with ExitStack() as undo, self._socket.makefile(errors="replace") as answers:
            undo.callback(self.close)
            with suppress(BrokenPipeError):
                socket.send_fds(self._socket, [json.dumps(message).encode()], descriptors)
            output = answers.readline()
            try:
                answer: int | None = json.loads(output)
            except ValueError:
                with suppress(OSError):
                    for line in answers:
                        output += line
                raise OSError(output.strip()) from None
            undo.pop_all()
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._socket.close()


@contextmanager
def keeping_templates() -> Iterator[None]:
    """Reuse templates within this block. Outside it, each is closed with its first child."""
    global _idle
    _idle = kept = list[Template]()
    try:
        yield
    finally:
        _idle = None
        for template in kept:
            template.close()


def _python(module: str, stdin: int, stdout: int, folder: str) -> "subprocess.Popen[bytes]":
    command = [_PYTHON, "-S", "-X", "utf8", "-c", _BOOT, str(paths.PACKAGE.parent)]
    command.append(f"{__package__}.{module}")
    return _spawn(command, stdin, stdout, cwd=folder, env=_environment(folder))


def _spawn(command: list[str], stdin: int, stdout: int, **kw: Any) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command, 0, stdin=stdin, stdout=stdout, stderr=stdout, **_DETACHED, **kw
    )


def _environment(scratch: str) -> dict[str, str]:
    needed_to_start = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
    thread_pools = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return {
        **{name: os.environ[name] for name in needed_to_start if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch),
        **dict.fromkeys((*thread_pools, "VECLIB_MAXIMUM_THREADS", "TOKIO_WORKER_THREADS"), "1"),
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the address space
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": os.path.join(scratch, MATPLOTLIB_FOLDER),
        "PYTHONHASHSEED": "0",
    }
