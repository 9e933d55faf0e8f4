"""The kit works when installed, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest

from cogito_edu.materials import ROOT, pages
from tests.grading.handing_in import notebook, write

UV = os.environ.get("UV", "uv")
# What gathers in a checkout that has been taught from.
STRAYS = [
    "notebooks/private-game.json",
    "notebooks/05-private-solved.ipynb",
    "notebooks/private/marks/grades.csv",
    "notebooks/.ipynb_checkpoints/private.ipynb",
    "exercises/.ipynb_checkpoints/private.ipynb",
    "exercises/private.ipynb",
    "exercises/solutions/private.py",
    "cogito_edu/private.ipynb",
    "cogito_edu/sets/.ipynb_checkpoints/private.py",
    "private/grades.csv",
]


@pytest.fixture
def used_checkout(tmp_path):
    checkout = write(tmp_path / "checkout", dict.fromkeys(STRAYS, notebook("x = 1")))
    for folder in ("cogito_edu", "notebooks", "exercises"):
        shutil.copytree(ROOT / folder, checkout / folder, dirs_exist_ok=True)
    for file in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, checkout)
    return checkout


@pytest.mark.slow
def test_nothing_that_gathers_in_a_checkout_leaves_it(used_checkout, tmp_path):
    out = tmp_path / "out"
    subprocess.run([UV, "build", "-q", "--wheel", "--sdist", "-o", out, used_checkout], check=True)
    for command in (["handout", out / "h.zip"], ["export", "gradescope", out], ["init", out / "w"]):
        subprocess.run(
            [sys.executable, "-m", "cogito_edu", *command], cwd=used_checkout, check=True
        )
    with tarfile.open(next(out.glob("*.tar.gz"))) as source:
        names = [*source.getnames(), *(str(path.relative_to(out)) for path in out.rglob("*"))]
    for path in [*out.glob("*.whl"), *out.glob("*.zip")]:
        with zipfile.ZipFile(path) as archive:
            names += archive.namelist()
    assert sum(name.endswith("05-iteration.ipynb") for name in names) == 5
    assert [name for name in names if "private" in name] == []


@pytest.mark.slow
def test_a_wheel_carries_everything_and_keeps_its_solutions_from_students(tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run(UV, "build", "--quiet", "--out-dir", "dist", ROOT)  # the wheel is built from the sdist
    run(UV, "venv", "--quiet", "--python", sys.executable, "venv")
    run(UV, "pip", "install", "--quiet", "--python", "venv", *(tmp_path / "dist").glob("*.whl"))
    command = tmp_path / "venv" / Path(sysconfig.get_path("scripts")).name / "cogito-edu"

    run(command, "init", "work")
    assert len(list(tmp_path.glob("work/*/*"))) == len(pages())
    assert "Total: 0 of 100" in run(command, "check", "work/exercises/bulgarian.ipynb")

    [solution] = (tmp_path / "venv").rglob("solutions/bulgarian.ipynb")
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.ipynb").write_bytes(solution.read_bytes())
    (tmp_path / "class/bob.py").write_text(
        f"import json\nfor cell in json.load(open({str(solution)!r}))['cells']:\n"
        "    if cell['id'].startswith('answer'): exec(''.join(cell['source']))\n",
        encoding="utf-8",
    )
    run(command, "grade", "class", "--out", "marks")
    results = json.loads((tmp_path / "marks/results.json").read_bytes())["submissions"]
    assert {each["student"]: each["score"] for each in results} == {"ada": 100, "bob": 0}

    shown = "from cogito_edu import *; print(len(CogitoBoard(7)._esm), len(BulgarianBoard()._css))"
    assert all(map(int, run(command.with_name("python"), "-c", shown).split()))

    # A handout made by that kit, installed in its place.
    run(command, "handout", "handout")
    [wheel] = tmp_path.glob("handout/*.whl")
    run(
        UV, "pip", "install", "--quiet", "--python", "venv", "--reinstall-package=cogito-edu", wheel
    )
    assert not list((tmp_path / "venv").rglob("cogito_edu/**/solutions/*.ipynb"))
    assert "is complete" in run(command, "init", "handout")
    assert "Total: 0 of 100" in run(command, "check", "handout/exercises/bulgarian.ipynb")
    assert "Total: 100 of 100" in run(command, "check", "class/ada.ipynb")
    assert all(map(int, run(command.with_name("python"), "-c", shown).split()))
    for refused in (["grade", "class", "--out", "m"], ["sample-class", "s"], ["handout", "h"]):
        said = subprocess.run([command, *refused], cwd=tmp_path, capture_output=True, text=True)
        assert (said.returncode, "need the whole kit" in said.stderr) == (1, True)
