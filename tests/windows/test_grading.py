import itertools

import pytest

from cogito_edu import check_file, grade
from cogito_edu.confinement.child import Child
from tests.grading.handing_in import BY_HAND, IS_VALID, as_zip, rows, write


def test_a_report_that_is_open_in_excel_is_named_and_nothing_is_lost(tmp_path):
    download, out = as_zip(tmp_path, {"ada/": "", "bo/": ""}), tmp_path / "marks"
    grade(download, out, quiet=True)
    write(out, {"overrides.csv": "student,score\nada,70"})
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    # As with Excel, others may read the file, but not move or delete it.
    with (out / "grades.csv").open(), pytest.raises(OSError, match=r"grades\.csv.*open in Excel"):
        grade(download, out, quiet=True)
    assert {path: path.read_bytes() for path in before} == before
    grade(download, out, quiet=True)
    assert rows(out / "grades.csv")[0]["score"] == "70"


@pytest.mark.parametrize(("every", "score", "status"), [(1000, 15, "graded"), (3, 0, "review")])
def test_a_killed_child_is_not_the_students_fault(every, score, status, tmp_path, monkeypatch):
    ask, numbers = Child.ask, itertools.count()

    def asking(self, request, seconds):
        if next(numbers) % every == 2:
            self._process.stats.kill()
        return ask(self, request, seconds)

    monkeypatch.setattr(Child, "ask", asking)
    marks = check_file(write(tmp_path, {"ada.py": BY_HAND + IS_VALID}) / "ada.py", unconfined=True)
    assert (marks.score, marks.status) == (score, status)


def test_a_process_that_gets_past_the_audit_hook_is_still_caught(tmp_path):
    code = """
import ctypes, sys, time
ctypes.windll.kernel32.WinExec(f'"{sys.executable}" -c "import time; time.sleep(60)"'.encode(), 0)
"""
    # The watchdog counts processes once a request has lasted a second.
    code += "import threading; threading.Event().wait()"
    marks = check_file(write(tmp_path, {"ada.py": BY_HAND + code}) / "ada.py", unconfined=True)
    assert "stray-process" in [finding.code for finding in marks.findings]
