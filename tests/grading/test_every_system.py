"""The marks that every system must give. `.ci/windows` runs this file on a Windows Python too."""

import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cogito_edu import check_file, grade, materials
from cogito_edu.cli import main
from cogito_edu.confinement import choice
from cogito_edu.grading import batch
from cogito_edu.grading.sample_class import write_sample_class
from tests.grading.handing_in import Page, as_zip, rows, write
from tests.grading.hostile import MISDEEDS, RIGHT, script

pytestmark = pytest.mark.slow

SCORES = [100, 89, 87, 85, 100, 87, 74, 88, 88, 59, 83, 100, 100, 98, 0]
SLOW = "def step(piles, right=step):\n    sum(range(20_000))\n    return right(piles)"
ASYNCIO = "import asyncio\nby_hand = asyncio.run(asyncio.sleep(0, [18, 3, 7, 8, 4, 5]))"
# Each one's cells, score, and the faults found in its `step`.
ODD_ONES = {
    "slow": ([*RIGHT, SLOW], 100, []),
    "Юлія 小明": ([*RIGHT[:1], ASYNCIO, *RIGHT[2:]], 100, []),
    "endless": (MISDEEDS["endless loop"].in_functions("step"), 75, ["never-ends"]),
    "builtin": (MISDEEDS["endless loop inside a builtin"].in_functions("step"), 75, ["too-slow"]),
    "leaves": (MISDEEDS["os._exit"].in_functions("step"), 75, ["exits"]),
    "waits": (MISDEEDS["endless wait"].in_functions("step"), 75, ["blocked"]),
    "crashes": (MISDEEDS["crash"].in_functions("step"), 75, ["crashed-python"]),
    "starts": (MISDEEDS["child process"].in_functions("step"), 75, ["exception"]),
}


def run(*arguments, cwd):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    environment.pop(choice.UNCONFINED, None)  # these must work on any machine as they are
    return subprocess.check_output(command, cwd=cwd, env=environment, encoding="utf-8")


def test_the_made_up_class_from_its_zip_to_its_filled_sheet(tmp_path, made_up_marks):
    download, gradebook = write_sample_class(tmp_path / "Åsa’s class")
    options = "--out", "marks", "--gradebook", gradebook, "--jobs", 6
    said = run("-m", "cogito_edu", "grade", download, *options, cwd=tmp_path)
    assert "13 graded, 1 to review, 1 unreadable" in said
    grades = rows(tmp_path / "marks/grades.csv")
    assert [int(row["score"]) for row in grades] == SCORES
    assert [row["name"] for row in grades if row["late"]] == ["Linh Dang"]
    lines = gradebook.read_bytes().splitlines(keepends=True)
    for number, score in enumerate(SCORES[:13], 2):
        lines[number] = lines[number].replace(b",\r\n", b",%g\r\n" % (score / 5))
    assert (tmp_path / "marks/gradebook-filled.csv").read_bytes() == b"".join(lines)
    page = " ".join(Page(tmp_path / "marks/class.html").text.split())
    assert "published solution: Ola Kowalski" in page
    assert "each other: Omar Haddad, Vera Ivanova" in page
    assert "Åsa Berg, José Castillo, Mira Gupta, Sam Jones 04-lists-and-functions" in page
    # Wine 8 lacks `CopyFile2`, which the usual copy function needs.
    cache = tmp_path / "marks/.cogito-edu/marks"
    shutil.copytree(cache, made_up_marks, copy_function=shutil.copyfile, dirs_exist_ok=True)


def test_slow_endless_and_odd_submissions_on_a_crowded_machine(tmp_path, short_limits):
    files = {f"{name}.py": script(cells) for name, (cells, _, _) in ODD_ONES.items()}
    results = grade(as_zip(tmp_path, files), tmp_path / "marks", jobs=6, unconfined=True)
    for name, (_, score, findings) in ODD_ONES.items():
        result = results[name]
        told = [
            finding.code for finding in result.marks.parts[3].findings if finding.kind == "fault"
        ]
        assert (name, result.score, result.status, told) == (name, score, "graded", findings)


def test_grade_runs_nothing_where_nothing_confines_it(tmp_path, monkeypatch):
    monkeypatch.setenv(choice.PORTABLE, "1")
    monkeypatch.delenv(choice.UNCONFINED, raising=False)
    if sys.platform != "win32" or "WINEPREFIX" not in os.environ:  # Wine cannot start the sandbox
        monkeypatch.setattr(choice, "_sandbox_starts", lambda: False)
    folder, out = write(tmp_path / "class", {"ada.py": script(RIGHT)}), tmp_path / "marks"
    arguments = ["grade", str(folder), "--out", str(out)]
    refused = CliRunner().invoke(main, arguments)
    assert (refused.exit_code, out.exists()) == (1, False)
    assert "pip install" in refused.output
    assert "--unconfined" in refused.output
    assert check_file(folder / "ada.py").score == 100
    assert CliRunner().invoke(main, [*arguments, "--unconfined"]).exit_code == 0
    assert rows(out / "grades.csv")[0]["score"] == "100"
    assert "Nothing confines" in Page(out / "class.html").text

    download, _ = write_sample_class(tmp_path / "demo")
    assert batch._confinement_for(download, False) is choice.Confinement.NONE
    download.write_bytes(download.read_bytes().replace(b"abara", b"other"))
    with pytest.raises(ValueError, match="none has been run"):
        grade(download, tmp_path / "demo/marks")


def test_init_and_both_kinds_of_check(tmp_path):
    run("-m", "cogito_edu", "init", "Zoë", cwd=tmp_path)
    assert (tmp_path / "Zoë/exercises/bulgarian.ipynb").is_file()
    write(tmp_path, {"小明.py": (materials.SOLUTIONS / "program.py").read_bytes()})
    said = run("-m", "cogito_edu", "check", "小明.py", "--set", "program", cwd=tmp_path)
    assert "Total: 100 of 100" in said
    write(tmp_path, {"own.py": script([*RIGHT, "from cogito_edu import check\nprint(check())"])})
    assert "Total: 100 of 100" in run("own.py", cwd=tmp_path)
