"""Clears up after a grader that was killed: `python sweeper.py FOLDER`, the child's id on stdin.

Stdin ends when the grader does, however that comes about. A grader that lives clears up by itself
and ends this script first. The child cannot be trusted with the job: it may be stuck.
"""

import os
import sys
import time

# Windows keeps a folder until the child is quite gone, which takes a moment.
_TRIES, _PAUSE_SECONDS = 20, 0.1


def remove(folder: str) -> None:
    import shutil

    for _ in range(_TRIES):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(_PAUSE_SECONDS)


if __name__ == "__main__":
    child = sys.stdin.buffer.read()

    import contextlib

    with contextlib.suppress(OSError, ValueError):
        os.kill(int(child) if sys.platform == "win32" else -int(child), 9)
    remove(sys.argv[1])
