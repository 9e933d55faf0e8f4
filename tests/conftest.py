import os
import threading

import pytest
from hypothesis import settings

from cogito_edu.confinement.choice import UNCONFINED, Confinement, best_confinement
from cogito_edu.confinement.starting import keeping_templates
from cogito_edu.grading import workers
from cogito_edu.grading.one_student import mark_files
from cogito_edu.marking import student_code
from cogito_edu.running import time_budget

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
    """Keep a file on one worker, except for the program corpus, which takes minutes.

    The browser tests all stay together, as they share a browser, a server and a built site.
    """
    from xdist.scheduler import LoadFileScheduling  # the tests on Windows run without it

    class Scheduling(LoadFileScheduling):
        def _split_scope(self, nodeid):
            if nodeid.startswith("tests/browser/"):
                return "tests/browser"
            is_corpus = nodeid.startswith("tests/sets/program/test_corpus.py")
            return nodeid if is_corpus else super()._split_scope(nodeid)

    return Scheduling(config, log)


@pytest.fixture(scope="module")
def one_template():
    """As in a worker, which superseded starting a Python for each child."""
    with keeping_templates():
        yield


@pytest.fixture
def without_workers(monkeypatch, one_template):
    """`grade` judges in this process, which superseded starting another for each call."""
    one_at_a_time = threading.Lock()  # as in a worker: Python 3.11 cannot parse in two threads

    def mark(_, job):
        with one_at_a_time:
            return mark_files(job)

    monkeypatch.setattr(workers.Workers, "mark", mark)


@pytest.fixture
def short_limits(monkeypatch):
    """The grader gives up seconds sooner on endless and on slow code, here and in workers."""
    serve = start = f"from {workers.__name__}"
    for module, name, value in [
        (time_budget, "SECOND_TRY_SECONDS", 0.3),
        (student_code, "_REQUESTS_FOR_BATCHES", 2),
    ]:
        monkeypatch.setattr(module, name, value)
        start = f"import {module.__name__} as module; module.{name} = {value}; {start}"
    monkeypatch.setattr(workers, "_START", workers._START.replace(serve, start))


@pytest.fixture(scope="session")
def made_up_marks(tmp_path_factory):
    """A place for the made-up class's cached marks, so that one run of the tests marks it once."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "made-up-marks"
    shared.mkdir(exist_ok=True)
    return shared
