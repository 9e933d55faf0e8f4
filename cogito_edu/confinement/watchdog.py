"""The limits that hold on every system, kept by polling the child many times a second."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from cogito_edu.confinement.faults import ChildFault
from cogito_edu.running.wire import Halted

MEGABYTE = 2**20
# Room for NumPy and matplotlib, and little enough for a child on each core of a laptop.
MAX_MEMORY = 512 * MEGABYTE
# These three are far more than any answer needs, so only a runaway loop reaches them.
MAX_DISK = 32 * MEGABYTE
MAX_FILES = 500
MAX_THREADS = 50
POLL_SECONDS = 0.05  # often enough to catch a leak early, at little cost

_SEARCH_SECONDS = 1.0  # between searches for stray processes, which read the whole process table
# A longer gap means that the grader itself was held up, or that the laptop's lid was shut.
_MAX_GAP_SECONDS = 4 * POLL_SECONDS
# A child is starved of CPU if it takes this many times its budget by the clock, and a minute more.
_STARVED_FACTOR, _STARVED_SECONDS = 30, 60
# Linux tells a blocked child from one that waits its turn on a busy machine. Elsewhere a child
# counts as blocked while it uses less than this share of a core.
_SEES_THE_QUEUE = sys.platform == "linux"
_MIN_CPU_SHARE = 0.02
_ROUNDING = 3  # two clocks that differ by a smaller factor differ only in their ticks
_PAUSED = (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


def out_of_memory() -> Halted:
    return Halted("out-of-memory", f"used more than {MAX_MEMORY // MEGABYTE} MB of memory")


class ProcessWatchdog:
    """Watches the child during one request.

    It raises `Halted` if the child goes over a limit, and `ChildFault` if the machine starves it.
    """

    def __init__(self, child: psutil.Process, scratch: str, seconds: float, idle_limit: float):
        self._child, self._scratch = child, scratch
        self._seconds, self._idle_limit = seconds, idle_limit
        self._clocks: dict[int, float] | None = None  # first read at the first poll
        self._cpu = self._cpu_when_active = self._miscount = 0.0
        self._last_poll = time.monotonic()
        self._elapsed = self._idle = self._last_search = 0.0

    def poll(self) -> None:
        now = time.monotonic()
        gap, self._last_poll = min(now - self._last_poll, _MAX_GAP_SECONDS), now
        self._elapsed += gap
        if self._elapsed > _STARVED_SECONDS + _STARVED_FACTOR * self._seconds:
            raise ChildFault("The process that ran it got almost no time on this machine.")
        with suppress(psutil.Error), self._child.oneshot():  # a death shows as a closed pipe
            self._check_time(gap)
            if self._elapsed > self._last_search + _SEARCH_SECONDS:
                self._last_search = self._elapsed
                if self._child.children():
                    raise Halted("stray-process", "started another program or process")
        self.check_size()

    def note_output(self) -> None:
        """Restart the idle time, as a child that is replying waits only for the grader to read."""
        self._idle = 0.0

    def check_size(self) -> None:
        with suppress(psutil.Error):
            if self._child.memory_info().rss > MAX_MEMORY:
                raise out_of_memory()
            if self._child.num_threads() > MAX_THREADS:
                raise Halted("too-many-threads", f"started more than {MAX_THREADS} threads")
        total = 0
        for count, size in enumerate(_sizes(self._scratch), 1):
            total += size
            if total > MAX_DISK:
                raise Halted("disk-full", f"wrote more than {MAX_DISK // MEGABYTE} MB to files")
            if count > MAX_FILES:
                raise Halted("disk-full", f"made more than {MAX_FILES} files")

    def _check_time(self, gap: float) -> None:
        cpu = self._count_cpu()
        if cpu > self._seconds:
            raise Halted("too-slow", "ran for too long without finishing, and was stopped")
        if _SEES_THE_QUEUE:
            self._idle += gap if self._is_asleep() else 0
        elif cpu - self._cpu_when_active > _MIN_CPU_SHARE * self._idle_limit:
            self._cpu_when_active, self._idle = cpu, 0.0
        else:
            self._idle += gap
        if self._idle > self._idle_limit:
            if self._is_paused():
                raise ChildFault("The process that ran it was paused.")
            raise Halted("blocked", "waited for something that never came, and was stopped")

    def _is_paused(self) -> bool:
        with suppress(psutil.Error, OSError):
            return self._child.status() in _PAUSED
        return False

    def _is_asleep(self) -> bool:
        """Is no thread running, or waiting for its turn at a core or the disk?"""
        awake = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return self._child.status() not in awake and all(
            psutil.Process(thread.id).status() not in awake for thread in self._child.threads()
        )

    def _count_cpu(self) -> float:
        """Return the CPU seconds used since the first poll."""
        if sys.platform == "win32":  # Wine tells the time of another process only thread by thread
            clocks = {each.id: each.user_time + each.system_time for each in self._child.threads()}
        else:
            self._miscount = self._miscount or _miscount()
            clocks = {0: sum(self._child.cpu_times()[:2]) * self._miscount}
        last, self._clocks = clocks if self._clocks is None else self._clocks, clocks
        self._cpu += sum(max(0, seconds - last.get(id, 0)) for id, seconds in clocks.items())
        return self._cpu


def _miscount() -> float:
    """Return how many times too small psutil's CPU times are, going by those of this process.

    For an Intel Python on Apple silicon that is about 42.
    """
    counted = sum(psutil.Process().cpu_times()[:2])
    factor = time.process_time() / counted if counted else 1
    return factor if factor > _ROUNDING else 1


def _sizes(folder: str) -> Iterator[int]:
    """Yield the size of each file and folder under `folder`, which may change meanwhile."""
    folders = [folder]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                # Not `entry.stat()`, which on Windows lags behind a file that is still open.
                yield os.lstat(entry.path).st_size
