"""The kit works when installed, away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from cogito_edu.materials import ROOT


@pytest.mark.slow
def test_a_wheel_carries_everything_and_keeps_its_solutions_from_students(tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    uv = os.environ.get("UV", "uv")
    run(uv, "build", "--quiet", "--out-dir", "dist", ROOT)  # the wheel is built from the sdist
    run(uv, "venv", "--quiet", "--python", sys.executable, "venv")
    run(uv, "pip", "install", "--quiet", "--python", "venv", *(tmp_path / "dist").glob("*.whl"))
    command = tmp_path / "venv" / Path(sysconfig.get_path("scripts")).name / "cogito-edu"

    run(command, "init", "work")
    assert len(list(tmp_path.glob("work/notebooks/*"))) == len(list(ROOT.glob("notebooks/*.ipynb")))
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
        uv, "pip", "install", "--quiet", "--python", "venv", "--reinstall-package=cogito-edu", wheel
    )
    assert not list((tmp_path / "venv").rglob("cogito_edu/**/solutions/*.ipynb"))
    assert "is complete" in run(command, "init", "handout")
    assert "Total: 0 of 100" in run(command, "check", "handout/exercises/bulgarian.ipynb")
    assert "Total: 100 of 100" in run(command, "check", "class/ada.ipynb")
    assert all(map(int, run(command.with_name("python"), "-c", shown).split()))
