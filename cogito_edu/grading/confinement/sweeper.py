"""Clears up after a grader that was killed: `python sweeper.py SCRATCH`, the child's id on stdin.

Stdin ends when the grader does, however that comes about. A grader that lives clears up by itself
and ends this script first. The child cannot be trusted with the job: it may be stuck.
"""

import os
import sys

IN_A_SHELL = 'read child; kill -s KILL -- "-$child"; rm -rf "$0" || { sleep 1; rm -rf "$0"; }'

if __name__ == "__main__":
    child = sys.stdin.buffer.read()

    import contextlib
    import shutil
    import time

    with contextlib.suppress(OSError, ValueError):
        os.kill(int(child) if sys.platform == "win32" else -int(child), 9)
    for _ in range(20):  # Windows keeps the folder until the child is quite gone
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        if not os.path.exists(sys.argv[1]):
            break
        time.sleep(0.1)
