"""Imports run one way, and a mark needs neither Jupyter, NumPy nor matplotlib."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import cogito_edu
from cogito_edu.materials import EXERCISES, SOLUTIONS

PACKAGE = Path(cogito_edu.__file__).parent
GAMES = {"bulgarian", "cogito"}
MAY_IMPORT = {
    "running": set(),
    "bulgarian": set(),
    "cogito": {"running"},
    "explain": GAMES | {"running"},
    "views": GAMES | {"explain", "running"},
    "marking": {"running"},
    "sets": GAMES | {"marking", "running"},
    "confinement": {"running"},
    "submission": {"confinement", "marking", "running"},
    "grading": {"confinement", "marking", "running", "submission"},
    "screen": {"grading", "marking", "views"},
    "authoring": {"marking", "running"},
}
HEAVY = {"IPython", "anywidget", "ipywidgets", "matplotlib", "nbformat", "numpy"}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


TREES = {name_of(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def imported_by(module):
    """The kit's modules that it imports anywhere, also inside a function."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in TREES)
        elif isinstance(node, ast.ImportFrom) and node.module in TREES:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in names)


def loaded_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def layer_of(module):
    return [*module.split("."), ""][1]


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == MAY_IMPORT.keys()


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    modules = (module for module in TREES if layer_of(module) == layer)
    layers = {layer_of(name) for module in modules for name in imported_by(module)}
    assert layers & MAY_IMPORT.keys() <= MAY_IMPORT[layer] | {layer}


@pytest.mark.parametrize("by_folder", [False, True], ids=["files", "folders"])
def test_no_import_goes_in_a_circle(by_folder):
    """The command leads to everything, and an `__init__` only gathers its folder's names."""
    packages = {name_of(path) for path in PACKAGE.rglob("__init__.py")}

    def node(module):
        return module.rpartition(".")[0] if by_folder and module not in packages else module

    graph = TopologicalSorter()
    for module in TREES.keys() - packages - {"cogito_edu.cli", "cogito_edu.__main__"}:
        graph.add(node(module), *{node(name) for name in imported_by(module)} - {node(module)})
    assert len(list(graph.static_order())) > 10


@pytest.mark.parametrize("layer", ["marking", "running"])
def test_the_engine_neither_loads_nor_names_a_game_or_a_set(layer):
    modules = [module for module in TREES if layer_of(module) == layer]
    loaded = loaded_by(f"import {', '.join(modules)}")
    assert not {layer_of(name) for name in loaded if name in TREES} & (GAMES | {"sets"})
    text = " ".join(path.read_text(encoding="utf-8") for path in (PACKAGE / layer).glob("*.py"))
    assert not re.findall(r"(?i)bulgarian|solitaire|\bpiles?\b|\bfurther\b|cogito(?![_-]edu)", text)


@pytest.mark.parametrize("name", ["bulgarian", "further", "practice"])
def test_the_kits_sets_use_only_the_public_names_the_games_and_the_reader(name):
    modules = [module for module in TREES if module.startswith(f"cogito_edu.sets.{name}.")]
    imported = {each for module in modules for each in imported_by(module)}
    assert modules
    assert {each for each in imported if layer_of(each) not in GAMES} <= {
        "cogito_edu",
        "cogito_edu.sets.printed",
    }


def test_importing_the_package_loads_nothing_else_of_it():
    assert {name for name in loaded_by("import cogito_edu") if "cogito" in name} == {"cogito_edu"}


def test_the_rules_and_a_mark_load_nothing_heavy():
    code = f"""
from cogito_edu import bulgarian, check, check_file, cogito, grade
cogito.Game(7).layout.moves()
assert check_file({str(SOLUTIONS / "bulgarian.ipynb")!r}).score == 100
"""
    assert not loaded_by(code) & HEAVY


def test_one_file_is_marked_without_the_code_for_a_class():
    code = f"""
from cogito_edu import check_file
assert check_file({str(EXERCISES / "bulgarian.ipynb")!r}).readable
"""
    layers = {layer_of(name) for name in loaded_by(code) if name in TREES}
    assert {"submission", "confinement"} <= layers
    assert not layers & {"grading", "screen", "authoring"}


def test_every_public_name_loads():
    assert all(getattr(cogito_edu, name) for name in cogito_edu.__all__)
    assert callable(cogito_edu.exercise)
    with pytest.raises(AttributeError, match="no attribute 'nothing'"):
        _ = cogito_edu.nothing
