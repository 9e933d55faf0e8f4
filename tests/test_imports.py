"""Imports run one way, and a mark needs neither Jupyter, NumPy nor matplotlib."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import cogito_edu
from cogito_edu.materials import SOLUTIONS

PACKAGE = Path(cogito_edu.__file__).parent
GAMES = {"bulgarian", "cogito"}
MAY_IMPORT = {
    "running": set(),
    "bulgarian": set(),
    "cogito": {"running"},
    "explain": GAMES | {"running"},
    "views": GAMES | {"explain"},
    "course": GAMES | {"running"},
    "grading": GAMES | {"course"},
    "authoring": {"course"},
}
HEAVY = {"IPython", "anywidget", "ipywidgets", "matplotlib", "nbformat", "numpy"}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def loaded_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    names = {name for path in (PACKAGE / layer).rglob("*.py") for name in imported_by(path)}
    layers = {name.split(".")[1] for name in names if name.startswith("cogito_edu.")}
    assert layers & MAY_IMPORT.keys() <= MAY_IMPORT[layer] | {layer}


def test_importing_the_package_loads_nothing_else_of_it():
    assert {name for name in loaded_by("import cogito_edu") if "cogito" in name} == {"cogito_edu"}


def test_the_rules_and_a_mark_load_nothing_heavy():
    code = f"""
from cogito_edu import bulgarian, check, check_file, cogito, grade
cogito.Game(7).layout.moves()
assert check_file({str(SOLUTIONS / "bulgarian.ipynb")!r}).score == 100
"""
    assert not loaded_by(code) & HEAVY


def test_every_public_name_loads():
    assert all(getattr(cogito_edu, name) for name in cogito_edu.__all__)
    with pytest.raises(AttributeError, match="no attribute 'nothing'"):
        _ = cogito_edu.nothing
