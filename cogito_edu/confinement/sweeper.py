"""Clears up after a grader that was killed: `python sweeper.py FOLDER`, the child's id on stdin.

Stdin ends when the grader does, however that comes about. A grader that lives clears up by itself
and ends this script first. The child cannot be trusted with the job: it may be stuck.
"""

import os
import sys
import time


def remove(folder: str) -> None:
    import shutil

    for _ in range(20):  # Windows keeps the folder until the child is quite gone
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(0.1)


if __name__ == "__main__":
    child = sys.stdin.buffer.read()

    import contextlib

    with contextlib.suppress(OSError, ValueError):
        os.kill(int(child) if sys.platform == "win32" else -int(child), 9)
    remove(sys.argv[1])
