"""What Colab has: IPython 7, and an ipywidgets that must not be replaced. Other tests use 8."""

import os
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from cogito_edu import cogito
from tests.browser.board import Board

COLABS = "7.7.1"


def install(folder, *packages):
    command = [os.environ.get("UV", "uv"), "pip", "install", "--quiet", "--python", sys.executable]
    subprocess.run([*command, "--no-deps", "--target", folder, *packages], check=True)


def test_installing_the_kit_leaves_it_in_place():
    needed = map(Requirement, metadata.requires("cogito-edu") + metadata.requires("anywidget"))
    ranges = [each.specifier for each in needed if each.name == "ipywidgets" and not each.marker]
    assert ranges
    assert all(COLABS in versions for versions in ranges)


@pytest.mark.slow
def test_every_widget_works_with_it(lab, tmp_path):
    install(tmp_path, f"ipywidgets=={COLABS}", "ipython_genutils")
    notebook = lab.open(
        f"import sys; sys.path.insert(0, {str(tmp_path)!r})\nfrom cogito_edu import *",
        "board = CogitoBoard(7); board",
        "BulgarianBoard([6, 1, 3])",
        "show(explain.one_round([6, 1, 3]))",
        "quiz.choice('Which?', {'This': 'Well done.', 'That': 'No.'}, answer='This')",
    )
    assert notebook.python("import ipywidgets; print(ipywidgets.__version__)") == COLABS

    layout = cogito.Game(7).layout
    move = layout.moves()[0]
    Board(notebook.output(1)).play(move, start=layout)
    assert notebook.python("print(board.game.layout)") == str(layout.after(move)).strip()
    for index in (2, 3):
        expect(notebook.output(index).locator(".cogito-widget svg").first).to_be_visible()
    notebook.output(4).get_by_text("This", exact=True).first.click()
    expect(notebook.output(4).get_by_text("Well done.").first).to_be_visible()
    # JupyterLab has only version 8's model for a widget's layout, which the kit does not use.
    assert [error for error in notebook.errors if "base, version ^1.2.0" not in error] == []


@pytest.mark.slow
def test_marking_works_in_its_ipython_with_no_saved_notebook(tmp_path):
    install(tmp_path / "colab", "ipython==7.34.0", "backcall", "decorator", "pickleshare")
    cells = [
        "import IPython; print(IPython.__version__); from cogito_edu import check, check_file",
        "def step(piles):\n    return piles[9]",
        "print(check(step))",
        "print(check_file())",
    ]
    script = f"for cell in {cells!r}: get_ipython().run_cell(cell, store_history=True)"
    paths = {"PYTHONPATH": str(tmp_path / "colab"), "IPYTHONDIR": str(tmp_path / "ipython")}
    command = [sys.executable, "-m", "IPython", "-c", script]
    shown = subprocess.check_output(command, cwd=tmp_path, env=os.environ | paths, text=True)
    assert "7.34.0" in shown
    assert "step: 0 of 25" in shown
    assert "return piles[9]" in shown
    assert "Run `check()` for your marks" in shown
    assert "0 of 100" not in shown
