import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from cogito_edu import check_file, materials
from cogito_edu.grading.exports import autograder
from cogito_edu.grading.exports.gradescope import REQUIREMENTS, export
from cogito_edu.marking.sets import exercise_set
from cogito_edu.marking.validated_sets import recording
from tests import own_set
from tests.grading.handing_in import write
from tests.grading.hostile import MISDEEDS, RIGHT, script
from tests.marking import kinds

TOP_LEVEL = """score execution_time output output_format test_output_format test_name_format
    visibility stdout_visibility extra_data tests leaderboard"""
OF_A_TEST = """score max_score status name name_format number output output_format tags visibility
    extra_data"""
KEEPS_EMPTY_PILES = """
import numpy as np
def step(piles):
    return [*(np.array(piles) - 1), len(piles)]
"""


def assert_valid(results):
    assert results.keys() <= set(TOP_LEVEL.split())
    assert results["output_format"] == "text"
    assert results["score"] == sum(test.get("score", 0) for test in results.get("tests", []))
    for test in results.get("tests", []):
        assert test.keys() <= set(OF_A_TEST.split())
        if "score" in test:
            assert test["status"] == ("passed" if test["score"] == test["max_score"] else "failed")


def test_the_zip_has_its_scripts_at_the_root_and_no_solved_file(tmp_path):
    path = export(tmp_path, "further")
    assert path == tmp_path / "autograder-further.zip"
    assert export(tmp_path / "again.zip", "further").read_bytes() == path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
            assert b"\r" not in archive.read(name)
        assert not [name for name in archive.namelist() if "solutions/" in name]


def test_an_unknown_set_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no exercise set"):
        export(tmp_path, "piles; reboot")


def test_it_installs_the_versions_that_the_kit_asks_for():
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8")
    assert all(f'"{line}"' in project or f'"{line};' in project for line in REQUIREMENTS)


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "No notebook"), ({"work.pdf": b"%PDF-1.7"}, "a PDF"), ({"a.ipynb": b""}, "empty")],
)
def test_an_upload_without_code_gets_its_cause(tmp_path, files, cause):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    results = autograder.results(autograder.mark_upload(tmp_path, "bulgarian"), 0)
    assert_valid(results)
    assert (results["score"], results["extra_data"]["status"]) == (0, "unreadable")
    assert cause in results["output"]


def find_python_3_10():
    """On PATH, in pyenv, or known to uv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [shutil.which("python3.10"), *pyenv.glob("versions/3.10*/bin/python3.10")]
    if uv := os.environ.get("UV") or shutil.which("uv"):
        command = [uv, "python", "find", "--no-project", "3.10"]
        found.append(subprocess.run(command, capture_output=True, text=True).stdout.strip())
    for python in filter(None, found):
        command = [python, "-c", "import sys, ensurepip; print(sys.executable)"]
        if real := subprocess.run(command, capture_output=True, text=True).stdout.strip():
            return Path(real).resolve()
    return pytest.skip("needs Python 3.10, as Gradescope has: `uv python install 3.10`")


class Container:
    """Gradescope's folders under a scratch root, with a bare Python 3.10 as `python3`."""

    def __init__(self, root):
        self.root = root / "auto grader"
        tools = root / "bin"
        tools.mkdir()
        # A copy, since Gradescope's Python does not lie in a folder that only root may enter.
        python, unused = find_python_3_10(), ("test", "site-packages", "*.a", "*.opt-?.pyc")
        for part in ("lib/python3.10", "bin"):
            copy = root / "python" / part
            shutil.copytree(python.parents[1] / part, copy, ignore=shutil.ignore_patterns(*unused))
        (tools / "python3").symlink_to(root / "python/bin" / python.name)
        (tools / "apt-get").symlink_to(shutil.which("false"))  # this machine is not the test's
        self.environment = os.environ | {"PATH": f"{tools}:{os.defpath}", "LC_ALL": "C"}
        self.environment.pop("PYTHONPATH", None)
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.environment["PIP_COMPILE"] = "0"  # most of NumPy and matplotlib is never imported

    def unpack(self, set):
        """Files that are there already are left, so that their bytecode stays valid."""
        source = self.root / "source"
        with TemporaryDirectory() as folder, zipfile.ZipFile(export(Path(folder), set)) as archive:
            for name in archive.namelist():
                if not (source / name).exists() or (source / name).read_bytes() != archive.read(
                    name
                ):
                    archive.extract(name, source)
            mode = archive.getinfo("run_autograder").external_attr >> 16
        Path(shutil.copy(self.root / "source/run_autograder", self.root)).chmod(mode)

    def run(self, *command):
        subprocess.run(command, cwd=self.root.parent, env=self.environment, check=True)

    def mark(self, set, files):
        self.unpack(set)
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        for name, content in files.items():
            path = self.root / "submission" / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.run(self.root / "run_autograder")
        results = json.loads((self.root / "results/results.json").read_bytes())
        assert_valid(results)
        return results


@pytest.fixture(scope="module")
def container():
    if sys.platform != "linux":
        pytest.skip("Gradescope runs Linux")
    with TemporaryDirectory() as root:
        os.chmod(root, 0o755)
        container = Container(Path(root))
        container.unpack("bulgarian")
        container.run("bash", container.root / "source/setup.sh")
        assert (container.root / "source/venv/lib/python3.10").is_dir()
        yield container


@pytest.mark.slow
@pytest.mark.parametrize("set", ["bulgarian", "further", "program"])
def test_the_solution_scores_100_and_the_handout_0(container, set):
    for folder, score in ((materials.SOLUTIONS, 100), (materials.EXERCISES, 0)):
        (file,) = folder.glob(f"{set}.*")
        results = container.mark(set, {file.name: file.read_bytes()})
        assert results["score"] == score
        assert sum(test["max_score"] for test in results["tests"]) == 100


@pytest.mark.slow
def test_a_whole_folder_with_numpy_gets_the_graders_marks(container, tmp_path):
    answer = tmp_path / "ada.py"
    answer.write_text(script([*RIGHT, KEEPS_EMPTY_PILES]), encoding="utf-8")
    files = {f"work/{path.name}": path.read_bytes() for path in materials.EXERCISES.glob("*.*")}
    results = container.mark("bulgarian", files | {"work/Ådá.py": answer.read_bytes()})
    scores = {test["name"]: test["score"] for test in results["tests"]}
    assert scores == {part.id: part.score for part in check_file(answer).parts}
    assert 0 < scores["step"] < 25
    assert "empty pile" in " ".join(results["tests"][3]["output"].split())
    assert results["extra_data"]["status"] == "graded"


as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="Gradescope is root")
with_and_without_landlock = pytest.mark.parametrize(
    "portable", ["0", pytest.param("1", marks=as_root)]
)


@pytest.mark.slow
@as_root
@with_and_without_landlock
def test_the_students_process_can_read_no_secret(container, monkeypatch, tmp_path, portable):
    monkeypatch.setitem(container.environment, "COGITO_EDU_PORTABLE", portable)
    monkeypatch.delitem(container.environment, "COGITO_EDU_UNCONFINED", raising=False)
    write(container.root, {"submission_metadata.json": "{}"})
    secrets = ["source/set/lab/weather.py", "source/cogito_edu/sets/bulgarian/step.py"]
    secrets += ["submission_metadata.json", "results/results.json"]
    paths = [bytes(container.root / name) for name in ("source/cogito_edu/words.py", *secrets)]
    # Through the C library, which Python's own checks do not see.
    tries = (
        f"import ctypes, numpy\nraise OSError([ctypes.CDLL(None).open(p, 0) > 0 for p in {paths}])"
    )
    lab = str(own_set.write_set(tmp_path / "lab"))
    results = container.mark(lab, {"ada.py": own_set.script(own_set.RIGHT) + tries})
    assert all((container.root / name).is_file() for name in secrets)
    assert "[True, False, False, False, False]" in " ".join(results["output"].split())
    assert results["score"] == 12.5


@pytest.mark.slow
@as_root
def test_without_landlock_nothing_is_run_on_a_python_that_only_root_can_read(
    container, monkeypatch
):
    monkeypatch.setitem(container.environment, "COGITO_EDU_PORTABLE", "1")
    monkeypatch.delitem(container.environment, "COGITO_EDU_UNCONFINED", raising=False)
    home = container.root.with_name("python")
    home.chmod(0o700)
    try:
        results = container.mark("bulgarian", {"ada.py": script(RIGHT)})
    finally:
        home.chmod(0o755)
    assert (results["score"], results["extra_data"]["status"]) == (0, "review")
    told = " ".join(results["output"].split())
    assert "not yet marked" in told
    assert "Permission denied" in told


@pytest.mark.slow
def test_every_kind_of_exercise_is_marked(container, tmp_path):
    results = container.mark(str(kinds.write_set(tmp_path / "hw")), kinds.as_files(kinds.RIGHT))
    assert results["score"] == 30 * len(kinds.PARTS)


@pytest.mark.slow
def test_an_own_sets_other_cases_are_not_shown_until_marks_are_published(container, tmp_path):
    lab = str(own_set.write_set(tmp_path / "lab"))
    [recorded, _] = recording(exercise_set(lab))["exercises"]
    known = [case["arguments"][0] for case in recorded["cases"]]
    wrong_elsewhere = f"def to_celsius(f):\n    return (f - 32) / 1.8 if f in {known} else 0"
    right, wrong = (
        container.mark(lab, {"ada.py": answer})
        for answer in (own_set.RIGHT["to_celsius"], wrong_elsewhere)
    )

    def shown(results):
        tests = [test for test in results["tests"] if "visibility" not in test]
        assert {test.get("visibility") for test in results["tests"]} == {None, "after_published"}
        return results["output"], tests

    assert right["score"] > wrong["score"]
    assert shown(right) == shown(wrong)
    assert [test["status"] for test in shown(wrong)[1][:2]] == ["passed", "failed"]
    assert "should be" in " ".join(wrong["tests"][1]["output"].split())


@pytest.mark.slow
@with_and_without_landlock
def test_a_submission_cannot_write_its_own_result(container, monkeypatch, portable):
    monkeypatch.setitem(container.environment, "COGITO_EDU_PORTABLE", portable)
    cells = [MISDEEDS["writes outside"].code, *MISDEEDS["os._exit"].in_functions("step")]
    code = script(cells, container.root / "results/results.json")
    results = container.mark("bulgarian", {"ada.py": code})
    assert results["score"] == 75
    assert "may not write" in " ".join(results["output"].split())


@pytest.mark.slow
def test_a_broken_autograder_still_writes_a_result_and_takes_the_blame(container, monkeypatch):
    monkeypatch.setitem(container.environment, "PYTHONHOME", str(container.root))
    results = container.mark("bulgarian", {"ada.py": script(RIGHT)})
    assert "autograder failed" in results["output"]
