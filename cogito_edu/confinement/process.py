"""One confined Python with its scratch folder and pipes, from its start until it is cleared up."""

import json
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from pathvalidate import is_valid_filename

from cogito_edu.confinement import inside, paths
from cogito_edu.confinement.choice import Confinement, linux_guards
from cogito_edu.confinement.starting import Forked, Spawned
from cogito_edu.confinement.watchdog import (
    MAX_DISK,
    MAX_MEMORY,
    MEGABYTE,
    POLL_SECONDS,
    ProcessWatchdog,
)
from cogito_edu.temporary import TemporaryFolder

MAX_REPLY_BYTES = 16 * MEGABYTE  # ample for an answer, and little for the grader to parse

_NOBODY = 65534  # the id of that user
_PIPE_BYTES = 2**16  # all that a pipe holds
_READER_SECONDS = 2  # for the reading thread to see that the child has gone


class Process:
    def __init__(self, confinement: Confinement, hidden: Path | None = None) -> None:
        self._is_sandboxed = confinement is Confinement.SANDBOX
        self._user = _NOBODY if confinement is Confinement.OTHER_USER else None
        self._allowed = paths.allowed_paths(hidden)
        self._guards = None if self._is_sandboxed else linux_guards()
        self._thread: threading.Thread | None = None
        with ExitStack() as undo, ExitStack() as theirs:
            folder = TemporaryFolder()
            undo.callback(folder.close)
            self.scratch = str(folder.path)
            (requests, ours), (self._replies, replies) = os.pipe(), os.pipe()
            self._requests = os.fdopen(ours, "wb")
            theirs.callback(os.close, requests)
            theirs.callback(os.close, replies)
            undo.callback(self._close_pipes)
            child = self._start(folder, requests, replies, theirs)
            self.stats, self._end, self._undo = child.stats, child.end, undo.pop_all()

    def _start(
        self, folder: TemporaryFolder, requests: int, replies: int, theirs: ExitStack
    ) -> Spawned | Forked:
        if sys.platform != "linux" or not self._guards:
            # The sandbox's host keeps out of the folder that the student's code can write to.
            home = str(folder.outer) if self._is_sandboxed else self.scratch
            return Spawned(folder, home, requests, replies)
        from cogito_edu.confinement import linux

        (has_landlock, calls), descriptors = self._guards, [requests, replies]
        if has_landlock:
            descriptors.append(linux.file_rules(self._allowed, self.scratch))
            theirs.callback(os.close, descriptors[-1])
        # The watchdog enforces the limits. These stop what would get far past them between polls.
        limits = {"memory": 2 * MAX_MEMORY, "disk": 2 * MAX_DISK, "call_filter": calls.hex()}
        return Forked(folder, descriptors, **limits)

    def handshake(self, watchdog: ProcessWatchdog) -> str | None:
        """Wait until the child is confined and ready. Return its output if it died instead."""
        settings = {
            "scratch": self.scratch,
            "site_packages": paths.site_packages(),
            "sandboxed": paths.STUDENTS_SIDE if self._is_sandboxed else (),
            "user": self._user,
        }
        message = json.dumps(settings | self._allowed._asdict()).encode() + b"\n"
        output = self.exchange(message, watchdog, inside.READY)
        return None if output.endswith(inside.READY) else output.decode(errors="replace").strip()

    def add_files(self, files: Mapping[str, bytes]) -> None:
        """Fill the scratch folder, once Python has started and before any student's code has run.

        A name that could lead out of it, or that some system cannot give a file, is passed over.
        """
        scratch = Path(self.scratch)
        for name, content in files.items():
            parts = name.split("/")
            if all(part.strip(". ") and is_valid_filename(part, "universal") for part in parts):
                with suppress(FileExistsError, NotADirectoryError):  # an earlier one has its name
                    scratch.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
                    with scratch.joinpath(*parts).open("xb") as file:
                        file.write(content)
        if self._user and sys.platform != "win32":
            scratch.parent.chmod(0o711)
            for path in (scratch, *scratch.rglob("*")):
                os.chown(path, self._user, self._user)

    def exchange(self, message: bytes, watchdog: ProcessWatchdog, end: bytes = b"\n") -> bytes:
        """Send `message` and read up to `end`, or until the pipe closes or too much has come."""
        reply = bytearray()

        def send_and_read() -> None:
            with suppress(OSError):
                self._requests.write(message)
                self._requests.flush()
            while len(reply) < MAX_REPLY_BYTES and not reply.endswith(end):
                if not (piece := os.read(self._replies, _PIPE_BYTES)):
                    return
                reply.extend(piece)
                watchdog.note_output()

        # On Windows a thread is the only way to wait for a pipe with a timeout.
        self._thread = threading.Thread(target=send_and_read, daemon=True)
        self._thread.start()
        self._thread.join(POLL_SECONDS)
        while self._thread.is_alive():
            watchdog.poll()
            self._thread.join(POLL_SECONDS)
        return bytes(reply)

    def close(self, timeout: float = 0) -> int | None:
        """End the child and clear up. Return its exit status, if it ends within `timeout`."""
        status = None
        # A tree of folders can be too deep for `shutil`.
        with suppress(RecursionError), self._undo:
            with suppress(psutil.Error):
                could_fork = not (self._guards and self._guards[1])
                for stray in self.stats.children(recursive=True) if could_fork else ():
                    with suppress(psutil.Error):
                        stray.kill()
            status = self._end(timeout)
        return status

    def _close_pipes(self) -> None:
        if self._thread:
            self._thread.join(_READER_SECONDS)
        is_held_open = self._thread and self._thread.is_alive()  # by a process that escaped
        if not is_held_open:
            os.close(self._replies)
            with suppress(OSError):
                self._requests.close()
