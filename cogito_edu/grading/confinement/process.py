"""One confined Python with its scratch folder and pipes, from its start until it is cleared up."""

import json
import os
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from cogito_edu.grading.confinement import inside, reach
from cogito_edu.grading.confinement.starting import Forked, Spawned
from cogito_edu.grading.confinement.watchdog import DISK, GLANCE, MEGABYTE, MEMORY, ProcessWatchdog
from cogito_edu.temporary import TemporaryFolder

PORTABLE = "COGITO_EDU_PORTABLE"
LONGEST_REPLY = 16 * MEGABYTE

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
        self._places, self._guards = reach.reach(hidden), linux_guards()
        self._talk: threading.Thread | None = None
        with ExitStack() as undo, ExitStack() as theirs:
            folder = TemporaryFolder()
            undo.callback(folder.close)
            self.scratch = str(folder.path)
            (requests, ours), (self._replies, replies) = os.pipe(), os.pipe()
            self._requests = os.fdopen(ours, "wb")
            theirs.callback(os.close, requests)
            theirs.callback(os.close, replies)
            undo.callback(self._hang_up)
            child = self._start(folder, requests, replies, theirs)
            self.stats, self._end, self._undo = child.stats, child.end, undo.pop_all()

    def _start(
        self, folder: TemporaryFolder, requests: int, replies: int, theirs: ExitStack
    ) -> Spawned | Forked:
        if sys.platform != "linux" or not self._guards:
            return Spawned(folder, requests, replies)
        from cogito_edu.grading.confinement import linux

        (has_landlock, calls), descriptors = self._guards, [requests, replies]
        if has_landlock:
            descriptors.append(linux.file_rules(self._places, self.scratch))
            theirs.callback(os.close, descriptors[-1])
        # The watchdog draws the line. These stop what would get far past it between looks.
        limits = {"memory": 2 * MEMORY, "disk": 2 * DISK, "call_filter": calls.hex()}
        return Forked(folder, descriptors, **limits)

    def greet(self, watchdog: ProcessWatchdog) -> str | None:
        """Wait until the child is confined and ready. Returns what it said if it died instead."""
        settings = {"scratch": self.scratch, "site_packages": reach.site_packages()}
        message = json.dumps(settings | self._places._asdict()).encode() + b"\n"
        said = self.exchange(message, watchdog, inside.READY)
        return None if said.endswith(inside.READY) else said.decode(errors="replace").strip()

    def exchange(self, message: bytes, watchdog: ProcessWatchdog, end: bytes = b"\n") -> bytes:
        """Send `message` and read up to `end`, or until the pipe closes or too much has come."""
        heard = bytearray()

        def talk() -> None:
            with suppress(OSError):
                self._requests.write(message)
                self._requests.flush()
            while len(heard) < LONGEST_REPLY and not heard.endswith(end):
                if not (piece := os.read(self._replies, 65536)):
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

    def close(self, patience: float = 0) -> int | None:
        """Clear it all up. Returns its exit status, if it ends by itself within `patience`."""
        status = None
        # A tree of folders can be too deep for `shutil`.
        with suppress(RecursionError), self._undo:
            with suppress(psutil.Error):
                could_fork = not (self._guards and self._guards[1])
                for stray in self.stats.children(recursive=True) if could_fork else ():
                    with suppress(psutil.Error):
                        stray.kill()
            status = self._end(patience)
        return status

    def _hang_up(self) -> None:
        if self._talk:
            self._talk.join(2)
        if not (self._talk and self._talk.is_alive()):  # or an escaped process holds the pipes open
            os.close(self._replies)
            with suppress(OSError):
                self._requests.close()
