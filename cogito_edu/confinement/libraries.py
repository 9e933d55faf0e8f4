"""Does for NumPy and matplotlib the first-use work that a confined child cannot keep.

A fresh install has no bytecode and no list of fonts. Every child would spend seconds of its
student's time on making them again.
"""

import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

MATPLOTLIB_FOLDER = ".matplotlib"  # within the scratch folder

_FIRST_USE = {
    "numpy": "import numpy.random",
    "matplotlib": "import matplotlib as m, matplotlib.pyplot, matplotlib.backends.backend_agg;"
    "print(m.get_cachedir())",
}
_one_at_a_time = threading.Lock()


def prepare(source: str, scratch: str) -> None:
    """Get ready for the libraries that the student's code names."""
    for name, code in _FIRST_USE.items():
        if name in source:
            with _one_at_a_time:
                cache_folder = run_once(code)
            matplotlib_folder = Path(scratch, MATPLOTLIB_FOLDER)
            if cache_folder and not matplotlib_folder.exists():
                with suppress(OSError):
                    matplotlib_folder.mkdir()
                    for fonts in Path(cache_folder).glob("fontlist-*.json"):
                        shutil.copyfile(fonts, matplotlib_folder / fonts.name)


@cache
def run_once(code: str) -> str:
    """Run `code` in a new Python, and return what it prints."""
    # The current folder leaves the path, since it may hold a student's `numpy.py`.
    command = [sys.executable, "-E", "-X", "utf8", "-c", f"import sys; del sys.path[0]; {code}"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return done.stdout.decode(errors="replace").strip()
