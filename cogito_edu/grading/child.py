"""A `Runner` whose session is in a confined child process, away from the judge."""

import json
import os
import sys
from pathlib import Path

import psutil

from cogito_edu.grading.confinement import inside, libraries
from cogito_edu.grading.confinement.faults import ChildFault, cause_of_death
from cogito_edu.grading.confinement.process import LONGEST_REPLY, Process, linux_guards
from cogito_edu.grading.confinement.starting import START_SECONDS
from cogito_edu.grading.confinement.watchdog import MEGABYTE, ProcessWatchdog, out_of_memory
from cogito_edu.running.wire import Halted, Message, garbled

__all__ = ["Child", "ChildFault", "not_enforced"]

# How long a child may do nothing at all. It shrinks each time that runs out, so that a submission
# which blocks in every part is not waited for in full every time.
_MOST_PATIENCE, _LEAST_PATIENCE = 2.0, 0.5


class Child:
    """Runs one submission. The process starts at the first `ask`, and afresh after a `Halted`.

    One thread uses a `Child` at a time; any number of them can run side by side.
    """

    def __init__(self, hidden: Path | None = None) -> None:
        self._hidden = hidden  # a folder that it may not read, wherever that lies
        self._process: Process | None = None
        self._patience = _MOST_PATIENCE
        self.halts: set[str] = set()  # the code of each `Halted` so far

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, patience: float = 0) -> int | None:
        """End the process and delete its scratch folder. Returns as `Process.close` does."""
        process, self._process = self._process, None
        return process.close(patience) if process else None

    def ask(self, request: Message, seconds: float) -> Message:
        """The session's answer, or `Halted` if the child ends itself or goes over a limit."""
        ticket = os.urandom(inside.TICKET_LENGTH // 2).hex().encode()
        message = ticket + json.dumps(request).encode() + b"\n"
        try:
            process = self._process or self._start()
            libraries.prepare(str(request.get("cells")), process.scratch)
            watchdog = ProcessWatchdog(process.stats, process.scratch, seconds, self._patience)
            line = process.exchange(message, watchdog)
            watchdog.check_size()
            if not line.endswith(b"\n") and len(line) < LONGEST_REPLY:
                status = self.close(patience=1)
                raise garbled() if status is None else cause_of_death(status)
            return _reply(line, ticket)
        except BaseException as error:
            if isinstance(error, Halted):
                self.halts.add(error.code)
                if error.code == "blocked":
                    self._patience = max(self._patience / 2, _LEAST_PATIENCE)
            self.close()
            raise

    def _start(self) -> Process:
        try:
            process = self._process = Process(self._hidden)
            watchdog = ProcessWatchdog(process.stats, process.scratch, START_SECONDS, START_SECONDS)
            complaint = process.greet(watchdog)
        except (OSError, psutil.Error, Halted) as error:
            complaint = str(error)
        if complaint is not None:
            raise ChildFault(f"The process that runs submissions could not start. {complaint}")
        return process


def _reply(line: bytes, ticket: bytes) -> Message:
    kind, body = line[len(ticket) : len(ticket) + 1], line[len(ticket) + 1 :]
    if line.startswith(ticket):
        if kind == inside.OUT_OF_MEMORY:
            raise out_of_memory()
        if len(line) >= LONGEST_REPLY:
            size = LONGEST_REPLY // MEGABYTE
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


def not_enforced() -> list[str]:
    """What this machine does not enforce, as sentences for the instructor. Empty if all holds."""
    has_landlock, call_filter = linux_guards() or (False, b"")
    system = "This machine" if sys.platform == "linux" else "This operating system"
    gaps = []
    if not has_landlock:
        gaps.append(
            f"{system} does not confine a submission's use of files. Python's own checks stop "
            "accidents, but code written to get round them can read and change whatever you can, "
            "the solutions included."
        )
    if not call_filter:
        gaps.append(
            f"{system} does not keep a submission off the network or away from other programs. "
            "Python's own checks stop accidents, but code written to get round them can connect, "
            "and can start a program that outlives the marking."
        )
    return gaps
