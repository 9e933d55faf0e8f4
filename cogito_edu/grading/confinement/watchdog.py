"""The limits that hold on every system, kept by looking at the child many times a second."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from cogito_edu.course.runner import Halted

MEGABYTE = 2**20
MEMORY = 512 * MEGABYTE
DISK = 32 * MEGABYTE
FILES = 500
THREADS = 50
GLANCE = 0.02  # seconds between looks

_HEADCOUNT = 0.25  # seconds between searches for child processes, which read the whole table
_STIRRING = 0.02  # a child that gets less than this share of a core is not at work


def out_of_memory() -> Halted:
    return Halted("out-of-memory", f"used more than {MEMORY // MEGABYTE} MB of memory")


class Watchdog:
    """Watches one request. Its methods raise `Halted` once the child has gone over a limit."""

    def __init__(self, child: psutil.Process, scratch: str, seconds: float, patience: float):
        self._child, self._scratch = child, scratch
        self._seconds, self._patience = seconds, patience
        self._cpu_at_start = self._cpu_when_stirred = self._cpu()
        self._last_look = time.monotonic()
        self._elapsed = self._still = self._next_headcount = 0.0

    def look(self) -> None:
        now = time.monotonic()
        # A long gap means that the grader itself was held up, or that the laptop's lid was shut.
        gap, self._last_look = min(now - self._last_look, 10 * GLANCE), now
        self._elapsed += gap
        with suppress(psutil.Error), self._child.oneshot():  # a death shows as a closed pipe
            self._check_time(gap)
            if self._elapsed > self._next_headcount + _HEADCOUNT:
                self._next_headcount = self._elapsed
                if self._child.children():
                    raise Halted("stray-process", "started another program or process")
        self.check_size()

    def check_size(self) -> None:
        with suppress(psutil.Error):
            if self._child.memory_info().rss > MEMORY:
                raise out_of_memory()
            if self._child.num_threads() > THREADS:
                raise Halted("too-many-threads", f"started more than {THREADS} threads")
        total = 0
        for count, size in enumerate(_sizes(self._scratch), 1):
            total += size
            if total > DISK:
                raise Halted("disk-full", f"wrote more than {DISK // MEGABYTE} MB to files")
            if count > FILES:
                raise Halted("disk-full", f"made more than {FILES} files")

    def _check_time(self, gap: float) -> None:
        cpu = self._cpu()
        if cpu - self._cpu_at_start > self._seconds:
            raise Halted("too-slow", "ran for too long without finishing, and was stopped")
        if cpu - self._cpu_when_stirred > _STIRRING * self._patience:
            self._cpu_when_stirred, self._still = cpu, 0.0
        elif not self._is_queueing():
            self._still += gap
        if self._still > self._patience or self._elapsed > 60 + 30 * self._seconds:
            raise Halted("blocked", "waited for something that never came, and was stopped")

    def _is_queueing(self) -> bool:
        """Whether the child only waits its turn on a busy machine. Only Linux can tell."""
        queues = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return sys.platform == "linux" and self._child.status() in queues

    def _cpu(self) -> float:
        try:
            times = self._child.cpu_times()
        except psutil.Error:
            return 0.0
        return times.user + times.system


def _sizes(folder: str) -> Iterator[int]:
    """The size of each file and folder under `folder`, which is changing meanwhile."""
    folders = [folder]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                # Not `entry.stat()`, which on Windows lags behind a file that is still open.
                yield os.lstat(entry.path).st_size
