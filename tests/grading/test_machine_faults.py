"""What the machine does to a marking process is never laid to the student."""

import itertools
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace

import psutil
import pytest

from cogito_edu import grade
from cogito_edu.confinement import child
from cogito_edu.grading import workers
from cogito_edu.grading.one_student import Job, mark_files
from cogito_edu.grading.submissions import Unpacked
from cogito_edu.temporary import TemporaryFolder, remove_abandoned
from tests.grading.handing_in import BY_HAND, IS_VALID, Page, as_zip, notebook, rows, write
from tests.grading.waiting import is_gone, soon

GRADE = [sys.executable, "-m", "cogito_edu", "grade"]


@pytest.fixture
def job(tmp_path, one_template):
    file = write(tmp_path, {"ada.py": BY_HAND + IS_VALID}) / "ada.py"
    return Job(Unpacked((("ada.py", file),)), "bulgarian", 0, tmp_path)


@pytest.fixture
def strike(monkeypatch):
    """Send a signal to the test's own child, just before each request that `when` picks."""
    monkeypatch.setattr(child, "_MAX_IDLE_SECONDS", 0.3)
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


WRITES = "open('log', 'w').write('x' * 200_000)\n"


def test_a_nearly_full_disk_costs_no_marks_and_nothing_is_cached(tmp_path):
    """The limit on a file's size stands in for the disk, and the answer hides the error."""
    code = f"try:\n    {WRITES}    {BY_HAND}except OSError:\n    pass\n"
    folder, out = write(tmp_path / "class", {"ada.py": code}), tmp_path / "marks"
    command = ["bash", "-c", 'ulimit -f 150; exec "$@"', "-", *GRADE, folder, "--out", out]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert rows(out / "grades.csv")[0]["status"] == "review"
    assert "Make room" in Page(out / "class.html").text
    again = grade(folder, out)
    assert (again["ada"].score, again.unchanged) == (5, 0)


@pytest.mark.parametrize(
    ("source", "patched", "told"),
    [
        (BY_HAND, "shutil.disk_usage", "Make room"),
        ("raise OSError(122, 'Disk quota exceeded')", None, "Make room"),
        ("raise MemoryError", "psutil.virtual_memory", "short of memory"),
    ],
)
def test_a_shortage_of_the_machines_is_no_mark(source, patched, told, job, monkeypatch):
    job.handed_in.files[0][1].write_text(source, encoding="utf-8")
    if patched:
        monkeypatch.setattr(patched, lambda *_: SimpleNamespace(free=10**5, available=10**5))
    (finding,) = mark_files(job).marks.all_findings
    assert (finding.code, told in finding.message) == ("grader-fault", True)
    assert not list(job.cache.glob("*.json"))


@pytest.mark.parametrize(("needed", "status"), [("library.", "review"), ("", "graded")])
def test_a_part_that_needs_a_missing_library_is_for_review_and_not_cached(job, needed, status):
    answer = IS_VALID.replace("sum(", f"{needed}sum(")
    job.handed_in.files[0][1].write_text(
        f"import not_installed as library\n{answer}", encoding="utf-8"
    )
    first, again = mark_files(job), mark_files(job)
    assert (first.marks.status, again.cached) == (status, not needed)


def test_a_dead_worker_is_replaced_once_and_then_the_work_goes_to_review(tmp_path, monkeypatch):
    deaths = str(tmp_path / "deaths")
    dying = (
        f"import os; open({deaths!r}, 'a').write('x'); os.path.getsize({deaths!r}) > 3 or 1 / 0;"
    )
    monkeypatch.setattr(workers, "_START", dying + workers._START)
    folder = write(tmp_path / "class", {"ada.py": BY_HAND, "bo.py": BY_HAND})
    ada, bo = grade(folder, tmp_path / "marks", jobs=1)
    assert (ada.status, bo.status, bo.score) == ("review", "graded", 5)
    assert "no fault of this work" in ada.reason
    assert "Not marked" in Page(tmp_path / "marks" / ada.page).text


def test_a_worker_that_cannot_read_its_job_ends_and_the_work_goes_to_review(job):
    class FromAnotherVersion:
        def __reduce__(self):
            return import_module, ("cogito_edu.no_such_module",)

    with closing(workers.Workers()) as pool:
        marks = pool.mark(replace(job, chosen=FromAnotherVersion())).marks
    assert [finding.code for finding in marks.all_findings] == ["grader-fault"]


@pytest.mark.parametrize(("kilobytes", "named"), [(200, "ada.ipynb"), (4, "ada.html")])
def test_the_graders_own_failed_write_stops_the_run_and_names_the_file(kilobytes, named, tmp_path):
    output = {"output_type": "stream", "text": "x" * 1500 * kilobytes if kilobytes > 4 else ""}
    download = as_zip(tmp_path, {"ada.ipynb": notebook(BY_HAND, outputs=[output]), "bo/": ""})
    command = ["bash", "-c", f'ulimit -f {kilobytes}; exec "$@"', "-", *GRADE, download]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    run = subprocess.run(
        [*command, "--out", tmp_path / "marks"], capture_output=True, text=True, env=environment
    )
    assert (run.returncode, run.stdout) == (1, "")
    assert "File too large" in run.stderr.splitlines()[-1]
    assert named in run.stderr.splitlines()[-1]
    assert not (tmp_path / "marks/grades.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_stopped_run_loses_no_mark_and_leaves_no_file_lock_or_process(
    name, tmp_path, monkeypatch, without_workers
):
    endless = "while True: pass\n" * 2
    download = as_zip(tmp_path, {"ada.py": BY_HAND, "bo.py": endless, "cy.py": f"{endless}# too"})
    out, temporary = tmp_path / "marks", write(tmp_path, {"tmp/": ""}) / "tmp"
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    # A job in the background, or under nohup, would hand down that it ignores some signals.
    command = ["env", "--default-signal", *GRADE, download, "--out", out, "--jobs=1"]
    run = subprocess.Popen(command, start_new_session=True)
    copies = []
    while endless not in copies:
        assert run.poll() is None
        time.sleep(0.01)
        with suppress(OSError):
            copies = [copy.read_text()[: len(endless)] for copy in temporary.glob("*/files/1")]
    os.killpg(run.pid, signal.SIGSTOP)
    try:
        with pytest.raises(ValueError, match="Another run is using"):
            grade(download, out)
        assert list(temporary.glob("*/files/1"))
        started = psutil.Process(run.pid).children(recursive=True)
    finally:
        os.killpg(run.pid, number := getattr(signal, name))
        os.killpg(run.pid, signal.SIGCONT)
    assert run.wait(60) == (-number if name == "SIGKILL" else 128 + number)
    assert soon(lambda: all(is_gone(process.pid) for process in started))
    assert bool(list(temporary.glob("*/files/1"))) == (name == "SIGKILL")
    results = grade(as_zip(tmp_path, {"ada.py": BY_HAND, "bo/": ""}), out)
    assert (results["ada"].score, results.unchanged) == (5, 1)
    assert soon(lambda: not list(temporary.glob("*/files")))


def test_only_abandoned_temporary_folders_are_removed_half_made_ones_when_old(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    names = ["cogito-edu-tmp-left/files/", "cogito-edu-tmp-old/", "cogito-edu-tmp-new/"]
    write(tmp_path, dict.fromkeys([*names, "cogito-edu-work/files/"], ""))
    os.utime(tmp_path / "cogito-edu-tmp-old", (0, 0))
    with closing(TemporaryFolder()) as in_use:
        remove_abandoned()
        assert in_use.path.is_dir()
    assert {path.name for path in tmp_path.iterdir()} == {"cogito-edu-tmp-new", "cogito-edu-work"}
