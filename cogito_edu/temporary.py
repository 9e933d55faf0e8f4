"""Temporary folders that do not outlast their owner for long, even if that is killed."""

import shutil
import tempfile
from contextlib import suppress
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


def remove_abandoned() -> None:
    """Delete the folders whose owners were killed."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(OSError, RecursionError):  # it is in use, or another user's
            if lock.with_name(_FILES).exists() and not lock.parent.is_symlink():
                with FileLock(lock, timeout=0):
                    pass
                shutil.rmtree(lock.parent, ignore_errors=True)
