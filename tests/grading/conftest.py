import pytest

from cogito_edu.grading.marking import mark_files
from cogito_edu.grading.workers import Workers


@pytest.fixture
def without_workers(monkeypatch):
    """`grade` judges in this process, which spares starting another for each call."""
    monkeypatch.setattr(Workers, "mark", lambda _, job: mark_files(job))
