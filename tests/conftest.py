import os

import pytest
from hypothesis import settings

from cogito_edu.confinement.choice import UNCONFINED, Confinement, best_confinement

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The tests' submissions are our own, and some use NumPy. `tests/sandbox` takes this back.
if best_confinement(unconfined=True) is Confinement.NONE:
    os.environ[UNCONFINED] = "1"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so there a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI: {report.longrepr}"
    return report


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Keep a file on one worker, except for the program corpus, which takes minutes."""
    from xdist.scheduler import LoadFileScheduling  # the tests on Windows run without it

    class Scheduling(LoadFileScheduling):
        def _split_scope(self, nodeid):
            is_corpus = nodeid.startswith("tests/sets/program/test_corpus.py")
            return nodeid if is_corpus else super()._split_scope(nodeid)

    return Scheduling(config, log)
