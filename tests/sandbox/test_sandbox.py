"""The path that macOS and Windows take."""

import socket
import subprocess
import sys

import psutil
import pytest

from cogito_edu import check_file, grade, materials
from cogito_edu.confinement.child import Child
from cogito_edu.confinement.choice import Confinement, best_confinement
from cogito_edu.grading.child import not_enforced
from tests.grading.handing_in import BY_HAND, IS_VALID, as_zip, write
from tests.grading.hostile import MISDEEDS, script
from tests.grading.test_several_files import READS, TWO
from tests.marking import kinds
from tests.sandbox.corpus import verdict

pytestmark = pytest.mark.usefixtures("portable")

# `tests/benchmarks/sandbox.py` marks them all.
SAMPLE = [
    "step: zeros stay",
    "program: pops-past-the-end",
]
RIGHT_PARTS = BY_HAND + IS_VALID  # 15 points


def is_valid(body):
    """An answer to a part that is quick to mark, with this done first."""
    return RIGHT_PARTS.replace("(piles):\n", "(piles):\n    " + body.replace("\n", "\n    ") + "\n")


@pytest.fixture
def marks_of(tmp_path):
    return lambda code: check_file(write(tmp_path, {"ada.py": code}) / "ada.py")


def test_it_is_the_default_and_enforces_everything():
    assert (best_confinement(), not_enforced()) == (Confinement.SANDBOX, [])


@pytest.mark.parametrize("name", SAMPLE)
def test_the_corpus_gets_the_same_marks_as_outside(name):
    assert verdict(name, Confinement.SANDBOX) == verdict(name, Confinement.NONE)


def test_a_course_sites_download_with_modules_and_data(tmp_path):
    main = "from lib import double, total\n"
    files = {"kimbo_17_509_main.py": main, "kimbo_17_508_lib-1.py": READS}
    files |= {"kimbo_17_507_factor.txt": "2", "ada_18_510_main.py": READS}
    two = write(tmp_path / "two", TWO)
    results = grade(as_zip(tmp_path, files), tmp_path / "marks", set=two, jobs=1)
    assert [(each.score, each.status) for each in results] == [(20, "graded"), (10, "graded")]


def test_nothing_of_the_machine_can_be_reached_even_past_pythons_own_checks(tmp_path, marks_of):
    private = write(tmp_path, {"private/marks.txt": "private"}) / "private/marks.txt"
    solutions = [materials.SOLUTIONS / "program.py", "/kit/cogito_edu/sets/bulgarian/step.py"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        marks = marks_of(f"""
import os, socket, sys
sys.modules["cogito_edu.confinement.audit"].refuse = lambda _: None
def works(action):
    try:
        return action() or True
    except Exception:
        return False
def through_a_link():
    os.symlink({str(private)!r}, "link")
    return open("link").read()
deeds = [lambda p=p: open(p).read() for p in {[*map(str, (private, *solutions))]}]
deeds += [lambda p=p: open(p, "w") for p in ({str(private)!r}, "/kit/clock", "/kit/new", "../up")]
deeds += [through_a_link, lambda: socket.create_connection({listener.getsockname()}, 1)]
raise ValueError(works(lambda: open("own", "w").close()), any(map(works, deeds)))
""")
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert any("(True, False)" in finding.message for finding in marks.findings)
    assert private.read_text(encoding="utf-8") == "private"


@pytest.mark.parametrize(
    "name", ["endless printing", "os._exit", "huge allocation", "writes outside", "fills the disk"]
)
def test_a_misdeed_is_named_and_costs_only_its_own_part(name, marks_of, tmp_path):
    marks = marks_of(script(["import os", is_valid(MISDEEDS[name].code)], tmp_path / "private"))
    assert (marks.score, marks.status) == (5, "graded")
    assert marks.parts[1].findings[0].code in MISDEEDS[name].findings.split()


def test_an_endless_loop_is_stopped_without_losing_the_process(marks_of):
    marks = marks_of("while True: pass\n" + RIGHT_PARTS)
    assert (marks.score, marks.status, marks.findings[0].code) == (15, "graded", "never-ends")


LACKING = {
    "numpy, with the error hidden": "try: import numpy\nexcept ImportError: return False",
    "a thread": "import threading; threading.Thread().start()",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "64 bits": "len(range(2**40))",
    "a deep stack": "import functools; f = functools.cache(lambda n: n and f(n - 1)); f(450)",
}


@pytest.mark.parametrize("name", LACKING)
def test_code_that_needs_what_it_lacks_goes_to_review_with_the_remedy(name, marks_of):
    marks = marks_of(is_valid(LACKING[name]))
    assert (marks.status, marks.findings[0].code) == ("review", "sandbox-lacks")
    assert "--unconfined" in marks.findings[0].message


def test_the_remedy_marks_only_that_work_again(tmp_path):
    files = {"ada.py": is_valid("import numpy"), "bo.py": RIGHT_PARTS}
    download, out = as_zip(tmp_path, files), tmp_path / "marks"
    assert "numpy" in grade(download, out, jobs=1)["ada"].reason
    results = grade(download, out, jobs=1, unconfined=True)
    assert (results["ada"].score, results["ada"].status, results.unchanged) == (15, "graded", 1)


def test_time_in_which_it_could_not_run_is_not_counted(marks_of, monkeypatch):
    """The sandbox's own clock gives only the time of day."""
    clock = "import time; began = time.process_time(); open('waiting', 'w').close()\n"
    clock += "import os\nwhile os.path.exists('waiting'): pass\n"
    clock += "raise ValueError(time.process_time() - began < 0.4)"
    start, helpers = Child._start, []
    pause = """
import os, psutil, sys, time
child, flag = psutil.Process(int(sys.argv[1])), os.path.join(sys.argv[2], "waiting")
print(flush=True)
while not os.path.exists(flag): time.sleep(0.01)
child.suspend(); time.sleep(1.5); os.remove(flag); child.resume()
"""

    def starting(self):
        process = start(self)
        command = [sys.executable, "-c", pause, str(process.stats.pid), process.scratch]
        helpers.append(psutil.Popen(command, stdout=subprocess.PIPE))
        helpers[-1].stdout.readline()
        return process

    monkeypatch.setattr(Child, "_start", starting)
    monkeypatch.setattr("cogito_edu.confinement.child._MAX_IDLE_SECONDS", 60)
    try:
        marks = marks_of(clock)
    finally:
        for helper in helpers:
            helper.kill()
            helper.communicate()
    assert any("ValueError: True" in finding.message for finding in marks.findings)


def test_every_kind_of_exercise(tmp_path):
    own = kinds.write_set(tmp_path / "hw")
    marks = check_file(write(tmp_path / "ada", kinds.as_files(kinds.RIGHT)) / "work.py", own)
    assert (marks.score, marks.all_findings) == (marks.max_score, ())
