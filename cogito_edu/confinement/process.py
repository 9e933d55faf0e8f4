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

from cogito_edu.confinement import inside, reach
from cogito_edu.confinement.choice import Confinement, linux_guards
from cogito_edu.confinement.starting import Forked, Spawned
from cogito_edu.confinement.watchdog import DISK, GLANCE, MEGABYTE, MEMORY, ProcessWatchdog
from cogito_edu.temporary import TemporaryFolder

LONGEST_REPLY = 16 * MEGABYTE

_NOBODY = 65534


class Process:
    def __init__(self, confinement: Confinement, hidden: Path | None = None) -> None:
        self._is_sandboxed = confinement is Confinement.SANDBOX
        self._user = _NOBODY if confinement is Confinement.OTHER_USER else None
        self._places = reach.reach(hidden)
        self._guards = None if self._is_sandboxed else linux_guards()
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
            # The sandbox's host keeps out of the folder that the student's code can write to.
            home = str(folder.outer) if self._is_sandboxed else self.scratch
            return Spawned(folder, home, requests, replies)
        from cogito_edu.confinement import linux

        (has_landlock, calls), descriptors = self._guards, [requests, replies]
        if has_landlock:
            descriptors.append(linux.file_rules(self._places, self.scratch))
            theirs.callback(os.close, descriptors[-1])
        # The watchdog draws the line. These stop what would get far past it between looks.
        limits = {"memory": 2 * MEMORY, "disk": 2 * DISK, "call_filter": calls.hex()}
        return Forked(folder, descriptors, **limits)

    def greet(self, watchdog: ProcessWatchdog) -> str | None:
        """Wait until the child is confined and ready. Returns what it said if it died instead."""
        settings = {
            "scratch": self.scratch,
            "site_packages": reach.site_packages(),
            "sandboxed": reach.STUDENTS_SIDE if self._is_sandboxed else (),
            "user": self._user,
        }
        message = json.dumps(settings | self._places._asdict()).encode() + b"\n"
        said = self.exchange(message, watchdog, inside.READY)
        return None if said.endswith(inside.READY) else said.decode(errors="replace").strip()

    def furnish(self, files: Mapping[str, bytes]) -> None:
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
