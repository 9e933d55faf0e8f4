"""Temporary folders that do not outlast their owner for long, even if that is killed."""

import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK, _FILES = "cogito-edu-tmp-", "owner.lock", "files"
_SECONDS_TO_MAKE = 60


class TemporaryFolder:
    """`path` lies in `outer` beside a lock, which the system lets go of when its owner dies."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        self.outer = Path(self._folder.name).resolve()
        self._lock = FileLock(self.outer / _LOCK, thread_local=False)
        self._lock.acquire()
        self.path = self.outer / _FILES
        self.path.mkdir()  # last, so that no folder looks abandoned before it is locked

    def close(self) -> None:
        self._lock.release()
        self._folder.cleanup()


@contextmanager
def tidying_up_when_ended() -> Iterator[None]:
    """Inside, `kill` or a closed terminal ends the program as `sys.exit` does, not on the spot."""
    endings = [each for each in signal.Signals if each.name in {"SIGTERM", "SIGHUP", "SIGBREAK"}]
    unhandled = [each for each in endings if signal.getsignal(each) == signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        unhandled = []

    def end(number: int, _: object) -> None:
        for each in unhandled:  # a second one would cut the tidying short
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    try:
        for each in unhandled:
            signal.signal(each, end)
        yield
    finally:
        for each in unhandled:
            signal.signal(each, signal.SIG_DFL)


def remove_abandoned() -> None:
    """Delete the folders whose owners were killed."""
    for outer in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, RecursionError):  # it is in use, or another user's
            is_old = time.time() - outer.stat().st_mtime > _SECONDS_TO_MAKE
            if (is_old or (outer / _FILES).exists()) and not outer.is_symlink():
                with FileLock(outer / _LOCK, timeout=0):
                    pass
                shutil.rmtree(outer, ignore_errors=True)
