"""The child's side of the sandbox: a Python in WebAssembly, which holds the student's session.

It has no files, network or processes but for two folders: the scratch folder, and a read-only one
with a copy of the student's side of the kit and a clock. `guest.py` is what runs in there.
"""

import os
import shutil
import struct
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from cogito_edu.confinement.inside import CLOCK, CRASHED

# Code takes about three times as long in WebAssembly, and twice that as its steps are counted.
# So the sandbox's clock runs this much slower, which stretches every limit and budget alike.
SLOWDOWN = 6

_PACKAGE = Path(__file__).parents[1]
_GUESTS_OWN = [f"confinement/{name}.py" for name in ("audit", "guest", "inside")]
_CLOCK_TICK = 0.01  # seconds: half as long as the guest caches a reading


def start(scratch: str, students_side: Iterable[str]) -> Callable[[str], str]:
    """Start the sandbox. Return a function like that of `inside.responder`."""
    import eryx

    kit = Path(scratch).with_name("kit")
    for name in (*students_side, *_GUESTS_OWN):
        source, copy = _PACKAGE / name, kit / _PACKAGE.name / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        else:
            shutil.copyfile(source, copy)
    _start_clock(kit / CLOCK)
    python = eryx.Session(volumes=[(scratch, "/scratch", False), (str(kit), "/kit", True)])
    python.execute(
        "import sys; sys.path.append('/kit'); sys.dont_write_bytecode = True\n"
        "from cogito_edu.confinement import guest\n"
        "respond = guest.start('/scratch', '/kit')"
    )

    def respond(request: str) -> str:
        try:
            return str(python.execute(f"result = respond({request!r})").result)
        except eryx.EryxError:
            return CRASHED

    return respond


def _start_clock(path: Path) -> None:
    """Keep this process's CPU time in a file, as WebAssembly has only the time of day.

    By the time of day, a busy machine would cost a student marks.
    """
    file = os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0))

    def write() -> float:
        os.lseek(file, 0, os.SEEK_SET)
        os.write(file, struct.pack("d", time.process_time() / SLOWDOWN))
        return time.process_time()

    def keep_writing(written: float) -> None:
        while True:
            time.sleep(_CLOCK_TICK)
            if time.process_time() - written > _CLOCK_TICK / 2:  # an idle child must look idle
                written = write()

    threading.Thread(target=keep_writing, args=[write()], daemon=True).start()
