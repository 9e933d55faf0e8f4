import threading

import pytest

from cogito_edu.confinement.starting import keeping_templates
from cogito_edu.grading.one_student import mark_files
from cogito_edu.grading.workers import Workers


@pytest.fixture(scope="module")
def one_template():
    """As in a worker, which spares starting a Python for each child."""
    with keeping_templates():
        yield


@pytest.fixture
def without_workers(monkeypatch, one_template):
    """`grade` judges in this process, which spares starting another for each call."""
    one_at_a_time = threading.Lock()  # as in a worker: Python 3.11 cannot parse in two threads

    def mark(_, job):
        with one_at_a_time:
            return mark_files(job)

    monkeypatch.setattr(Workers, "mark", mark)
