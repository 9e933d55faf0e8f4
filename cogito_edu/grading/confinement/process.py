"""One confined Python with its scratch folder and pipes, from its start until it is cleared up."""

import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from cogito_edu.grading.confinement import inside, reach, sweeper
from cogito_edu.grading.confinement.libraries import MATPLOTLIB_FOLDER
from cogito_edu.grading.confinement.watchdog import DISK, GLANCE, MEGABYTE, MEMORY, ProcessWatchdog
from cogito_edu.temporary import TemporaryFolder

PORTABLE = "COGITO_EDU_PORTABLE"
LONGEST_REPLY = 16 * MEGABYTE

_BOOT = (
    "import gc, sys; gc.disable(); sys.path[:] = [*sys.path[1:], sys.argv[1]];"
    f"from {inside.__name__} import main; main()"
)
# In a virtual environment on Windows, `sys.executable` only launches the real Python.
_PYTHON = sys._base_executable if sys.platform == "win32" else sys.executable  # type: ignore[attr-defined]
# Ctrl-C is for the grader. A child that died of it would look like the student's fault.
_APART: dict[str, Any]
if sys.platform == "win32":
    # With a hidden console it would have a console host, which looks like a program of its own.
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.DETACHED_PROCESS}
else:
    _APART = {"start_new_session": True}
_loading = threading.Lock()


def linux_guards() -> tuple[bool, bytes] | None:
    """Whether Landlock works here, and the seccomp filter if any. `None` on the portable path."""
    if sys.platform != "linux" or os.environ.get(PORTABLE, "") not in {"", "0"}:
        return None
    from cogito_edu.grading.confinement import linux

    with _loading:
        return linux.landlock_version() > 0, linux.call_filter()


class Process:
    def __init__(self, hidden: Path | None = None) -> None:
        self._hidden = hidden
        self._talk: threading.Thread | None = None
        with ExitStack() as undo:
            folder = TemporaryFolder()
            self.scratch = str(folder.path)
            undo.callback(folder.close)
            self._sweeper = _spawn(*_sweeper_command(), str(folder.outer))
            undo.callback(_end, self._sweeper)
            self._settings = self._start()
            undo.callback(self._kill)
            assert self._sweeper.stdin
            self._sweeper.stdin.write(b"%d" % self._popen.pid)
            self._sweeper.stdin.flush()
            self.stats = psutil.Process(self._popen.pid)
            self._undo = undo.pop_all()

    def _start(self) -> dict[str, Any]:
        places = reach.reach(self._hidden)
        settings: dict[str, Any] = {
            "scratch": self.scratch,
            "site_packages": reach.site_packages(),
            "linux": None,
            **places._asdict(),
        }
        rules = []
        if sys.platform == "linux" and (guards := linux_guards()):
            from cogito_edu.grading.confinement import linux

            has_landlock, call_filter = guards
            rules = [linux.file_rules(places, self.scratch)] if has_landlock else []
            # The watchdog draws the line. These stop what would get far past it between looks.
            settings["linux"] = {
                "file_rules": rules[0] if rules else None,
                "call_filter": call_filter.hex(),
                "memory": 2 * MEMORY,
                "disk": 2 * DISK,
            }
        try:
            self._popen = _spawn(
                *(_PYTHON, "-S", "-X", "utf8", "-c", _BOOT, str(reach.PACKAGE.parent)),
                cwd=self.scratch,
                env=_environment(self.scratch),
                pass_fds=rules,
            )
        finally:
            for descriptor in rules:
                os.close(descriptor)
        return settings

    def greet(self, watchdog: ProcessWatchdog) -> str | None:
        """Wait until the child is confined and ready. Returns what it said if it died instead."""
        said = self.exchange(json.dumps(self._settings).encode() + b"\n", watchdog, inside.READY)
        return None if said.endswith(inside.READY) else said.decode(errors="replace").strip()

    def exchange(self, message: bytes, watchdog: ProcessWatchdog, end: bytes = b"\n") -> bytes:
        """Send `message` and read up to `end`, or until the pipe closes or too much has come."""
        heard = bytearray()

        def talk() -> None:
            assert self._popen.stdin
            assert self._popen.stdout
            with suppress(OSError):
                self._popen.stdin.write(message)
                self._popen.stdin.flush()
            while len(heard) < LONGEST_REPLY and not heard.endswith(end):
                if not (piece := os.read(self._popen.stdout.fileno(), 65536)):
                    return
                heard.extend(piece)
                watchdog.hear()

        # On Windows a thread is the only way to wait for a pipe with a timeout.
        self._talk = threading.Thread(target=talk, daemon=True)
        self._talk.start()
        self._talk.join(GLANCE)
        while self._talk.is_alive():
            watchdog.look()
            self._talk.join(GLANCE)
        return bytes(heard)

    def exit_status(self) -> int | None:
        """How the child ended, once its pipe has closed; `None` if it is running even so."""
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(1)
        return None

    def close(self) -> None:
        with suppress(RecursionError):  # from a tree of folders too deep for `shutil`
            self._undo.close()

    def _kill(self) -> None:
        can_fork = not (self._settings["linux"] and self._settings["linux"]["call_filter"])
        if can_fork and self._popen.returncode is None:
            with suppress(psutil.Error):
                for stray in psutil.Process(self._popen.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        stray.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._popen.pid, 9)
        self._popen.kill()
        if self._talk:
            self._talk.join(2)
        if self._talk and self._talk.is_alive():  # an escaped process holds the pipes open
            self._popen.wait()
        else:
            _end(self._popen)


def _sweeper_command() -> list[str]:
    if linux_guards():  # a shell starts ten times as fast
        return ["/bin/sh", "-c", sweeper.IN_A_SHELL]
    return [_PYTHON, "-I", "-S", sweeper.__file__]


def _spawn(*command: str, **options: Any) -> subprocess.Popen[bytes]:
    options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, **_APART, **options)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout):
        with suppress(OSError):
            assert pipe
            pipe.close()


def _environment(scratch: str) -> dict[str, str]:
    needed_to_start = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
    thread_pools = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return {
        **{name: os.environ[name] for name in needed_to_start if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch),
        **dict.fromkeys((*thread_pools, "VECLIB_MAXIMUM_THREADS"), "1"),
        "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the address space
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": os.path.join(scratch, MATPLOTLIB_FOLDER),
        "PYTHONHASHSEED": "0",
    }
