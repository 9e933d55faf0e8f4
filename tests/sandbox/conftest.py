"""These need the sandbox, and so Python 3.12 or later. `.ci/sandbox` runs them."""

from importlib.util import find_spec

import pytest

from cogito_edu.confinement.choice import PORTABLE, UNCONFINED

collect_ignore_glob = [] if find_spec("eryx") else ["test_*.py"]


@pytest.fixture
def portable(monkeypatch):
    """As on macOS and Windows."""
    monkeypatch.setenv(PORTABLE, "1")
    monkeypatch.delenv(UNCONFINED, raising=False)
