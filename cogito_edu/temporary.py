"""Temporary folders that do not outlast their owner for long, even if that is killed."""

import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK, _FILES = "cogito-edu-", "owner.lock", "files"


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
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError, RecursionError):  # it is in use, or another user's
            if lock.with_name(_FILES).exists() and not lock.parent.is_symlink():
                with FileLock(lock, timeout=0):
                    pass
                shutil.rmtree(lock.parent, ignore_errors=True)
