"""A pytest plugin that takes away what Windows lacks: fork, `resource`, SIGALRM and UTF-8.

export LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0
uv run pytest -p tests.portable tests/sets tests/confinement tests/submission tests/grading
"""

import locale
import os
import signal
import sys

import psutil  # noqa: F401  (on Linux it needs `resource`, so it loads first)
import pytest

from cogito_edu.confinement.choice import PORTABLE, UNCONFINED


def pytest_sessionstart():
    if "utf" in locale.getpreferredencoding().lower():
        raise pytest.UsageError("Set LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0 as well.")
    os.environ[PORTABLE] = os.environ[UNCONFINED] = "1"
    del os.fork, os.forkpty, signal.SIGALRM, signal.alarm, signal.setitimer
    sys.modules["resource"] = None
