"""A `Runner` whose session is in a confined child process, away from the judge."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

import psutil

from cogito_edu.confinement import inside, libraries, shortages
from cogito_edu.confinement.choice import Confinement, best_confinement
from cogito_edu.confinement.faults import ChildFault, cause_of_death, crashed
from cogito_edu.confinement.pipes import MAX_REPLY_BYTES
from cogito_edu.confinement.process import Process
from cogito_edu.confinement.sandbox import SLOWDOWN
from cogito_edu.confinement.starting import START_SECONDS
from cogito_edu.confinement.watchdog import MEGABYTE, ProcessWatchdog, out_of_memory
from cogito_edu.running.wire import Halted, Message, garbled

# How long a child may do nothing at all. It shrinks each time that runs out, so that a submission
# which blocks in every part is not waited for in full every time.
_MAX_IDLE_SECONDS, _MIN_IDLE_SECONDS = 2.0, 0.5
_EXIT_SECONDS = 1  # a process closes its pipes a moment before it has an exit status


class Child:
    """Runs one submission. The process starts at the first `ask`, and afresh after a `Halted`.

    Each time, its scratch folder holds `files`. It may not read `hidden`, wherever that lies.
    One thread uses a `Child` at a time; any number of them can run side by side.
    """

    def __init__(
        self,
        hidden: Path | None = None,
        files: Mapping[str, bytes] | None = None,
        confinement: Confinement | None = None,
    ) -> None:
        self._hidden, self._files = hidden, files or {}
        self._confinement = confinement or best_confinement()
        self._is_sandboxed = self._confinement is Confinement.SANDBOX
        self._process: Process | None = None
        self._idle_limit = _MAX_IDLE_SECONDS
        self.halts: set[str] = set()  # the code of each `Halted` so far
        self.lacks: list[str] = []  # errors that came of what the sandbox does not have
        self._disk_shortage = ""

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, timeout: float = 0) -> int | None:
        """End the process and delete its scratch folder. Return what `Process.close` does."""
        process, self._process = self._process, None
        return process.close(timeout) if process else None

    def shortage(self, of_memory_too: bool) -> str:
        """Say in a sentence what disk space or memory the machine lacked, if it lacked any."""
        disk = self._disk_shortage or shortages.of_disk()
        return disk or (shortages.of_memory() if of_memory_too else "")

    def ask(self, request: Message, seconds: float) -> Message:
        """Return the answer. Raise `Halted` if the child ends itself or goes over a limit."""
        nonce = os.urandom(inside.NONCE_LENGTH // 2).hex().encode()
        message = nonce + inside.ENCODER.encode(request).encode() + b"\n"
        try:
            process = self._process or self._start()
            if self._is_sandboxed:
                seconds *= SLOWDOWN
            else:
                libraries.prepare(str(request.get("cells")), process.scratch)
            watchdog = ProcessWatchdog(process.stats, process.scratch, seconds, self._idle_limit)
            line = process.pipes.exchange(message, watchdog)
            self._disk_shortage = self._disk_shortage or shortages.named_in(line)
            watchdog.check_size()
            if not line.endswith(b"\n") and len(line) < MAX_REPLY_BYTES:
                status = self.close(timeout=_EXIT_SECONDS)
                raise garbled() if status is None else cause_of_death(status)
            reply = _reply(line, nonce)
            if isinstance(lacks := reply.pop("lacks", None), list):
                self.lacks += [error for error in map(str, lacks) if error not in self.lacks]
            return reply
        except BaseException as error:
            if isinstance(error, Halted):
                self.halts.add(error.code)
                if error.code == "crashed-python" and self._is_sandboxed:
                    self.lacks.append("a crash of Python")  # as deep recursion brings about there
                if error.code == "blocked":
                    self._idle_limit = max(self._idle_limit / 2, _MIN_IDLE_SECONDS)
            self.close()
            raise

    def _start(self) -> Process:
        self._disk_shortage = self._disk_shortage or shortages.of_disk()
        try:
            process = self._process = Process(self._confinement, self._hidden)
            watchdog = ProcessWatchdog(process.stats, process.scratch, START_SECONDS, START_SECONDS)
            if (failure := process.handshake(watchdog)) is None:
                process.add_files(self._files)
        except (OSError, psutil.Error, Halted) as error:
            failure = str(error)
        if failure is not None:
            raise ChildFault(f"The process that runs submissions could not start. {failure}")
        return process


def _reply(line: bytes, nonce: bytes) -> Message:
    kind, body = line[len(nonce) : len(nonce) + 1].decode("latin-1"), line[len(nonce) + 1 :]
    if line.startswith(nonce):
        if kind == inside.OUT_OF_MEMORY:
            raise out_of_memory()
        if kind == inside.CRASHED:
            raise crashed("in the sandbox")
        if len(line) >= MAX_REPLY_BYTES:
            size = MAX_REPLY_BYTES // MEGABYTE
            raise Halted("answer-too-big", f"gave an answer of more than {size} MB")
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if kind == inside.ANSWER and isinstance(reply, dict):
            return reply
        if kind == inside.FAULT:
            raise ChildFault(f"The session failed.\n{reply}")
    raise garbled()
