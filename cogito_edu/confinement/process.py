"""One confined Python with its scratch folder and pipes, from its start until it is cleared up."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from pathvalidate import is_valid_filename

from cogito_edu.confinement import inside, paths
from cogito_edu.confinement.choice import Confinement, linux_guards
from cogito_edu.confinement.pipes import Pipes
from cogito_edu.confinement.starting import Forked, Spawned
from cogito_edu.confinement.watchdog import MAX_DISK, MAX_MEMORY, ProcessWatchdog
from cogito_edu.temporary import TemporaryFolder

_NOBODY = 65534  # the id of that user


class Process:
    def __init__(self, confinement: Confinement, hidden: Path | None = None) -> None:
        self._is_sandboxed = confinement is Confinement.SANDBOX
        self._user = _NOBODY if confinement is Confinement.OTHER_USER else None
        self._allowed = paths.allowed_paths(hidden)
        self._guards = None if self._is_sandboxed else linux_guards()
        with ExitStack() as undo, ExitStack() as theirs:
            folder = TemporaryFolder()
            undo.callback(folder.close)
            self.scratch = str(folder.path)
            (requests, to_child), (from_child, replies) = os.pipe(), os.pipe()
            theirs.callback(os.close, requests)
            theirs.callback(os.close, replies)
            self.pipes = Pipes(to_child, from_child)
            undo.callback(self.pipes.close)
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
        output = self.pipes.exchange(message, watchdog, inside.READY)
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
