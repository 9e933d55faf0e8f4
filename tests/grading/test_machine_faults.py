"""What the machine does to a marking process is never laid to the student."""

import itertools
import signal

import pytest

from cogito_edu.grading import child
from cogito_edu.grading.marking import Job, mark_files
from tests.grading.handing_in import BY_HAND, IS_VALID, write


@pytest.fixture
def job(tmp_path):
    file = write(tmp_path, {"ada.py": BY_HAND + IS_VALID}) / "ada.py"
    return Job((("ada.py", file),), "bulgarian", 0, tmp_path)


@pytest.fixture
def strike(monkeypatch):
    """Send a signal to the test's own child, just before each request that `when` picks."""
    monkeypatch.setattr(child, "_MOST_PATIENCE", 0.3)
    ask, struck = child.Child.ask, []

    def strike(name, when):
        def asking(self, request, seconds):
            if when(next(numbers)):
                (self._process or self._start()).stats.send_signal(getattr(signal, name))
                struck.append(name)
            return ask(self, request, seconds)

        numbers = itertools.count()
        monkeypatch.setattr(child.Child, "ask", asking)
        return struck

    return strike


@pytest.mark.parametrize(
    ("name", "request_number"),
    [("SIGKILL", 0), ("SIGKILL", 2), ("SIGTERM", 5), ("SIGSTOP", 1), ("SIGSEGV", 1)],
)
def test_a_child_that_is_struck_once_is_tried_again(job, strike, name, request_number):
    struck = strike(name, lambda number: number == request_number)
    marks = mark_files(job).marks
    assert (struck, marks.score, marks.status, marks.findings) == ([name], 15, "graded", ())


@pytest.mark.parametrize(("name", "told"), [("SIGKILL", "killed"), ("SIGSTOP", "paused")])
def test_one_that_is_struck_each_time_goes_to_review_and_is_not_cached(job, strike, name, told):
    strike(name, lambda number: number % 3 == 2)
    marks = mark_files(job).marks
    (finding,) = marks.all_findings
    assert (marks.status, finding.code) == ("review", "grader-fault")
    assert told in finding.message
    strike(name, lambda _: False)
    again = mark_files(job)
    assert (again.cached, again.marks.score) == (False, 15)
