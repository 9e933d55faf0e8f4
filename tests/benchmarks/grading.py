"""What marking costs: beside the real nbgrader, and for each kind of misbehaving submission.

Run `uv run python -m tests.benchmarks.grading --help`, on Linux or macOS.
"""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import click
import nbformat
from nbformat import v4
from nbgrader.api import Gradebook

from cogito_edu import bulgarian, check_file, materials
from cogito_edu.confinement.choice import best_confinement
from tests.grading.hostile import FUNCTIONS, MISDEEDS, RIGHT, script

TARGET_RATIO = 0.30
TARGET_SECONDS = 10


@contextmanager
def stopwatch():
    """CPU seconds, of this process and all those it has waited for, and seconds on the clock."""
    spent, cpu, wall = SimpleNamespace(), sum(os.times()[:4]), time.monotonic()
    yield spent
    spent.cpu, spent.wall = sum(os.times()[:4]) - cpu, time.monotonic() - wall


def run(folder, *command):
    """What a command takes. Both graders may keep bytecode, as they do once installed."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    with stopwatch() as spent:
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return spent


def nbgrader_notebook():
    """Three right functions, each with ten plain asserts."""
    starts = [list(bulgarian.random_piles(seed=seed)) for seed in range(10)]
    asserts = {
        "random_piles": ["sum(random_piles()) == 45"] * 10,
        "step": [f"sorted(step({p})) == {sorted(bulgarian.step(p))}" for p in starts],
        "is_final": [f"is_final({p}) == {bulgarian.is_final(p)}" for p in starts],
    }
    cells = [v4.new_code_cell("import random")]
    for name, conditions in asserts.items():
        (answer,) = (cell for cell in RIGHT if cell.startswith(f"def {name}("))
        flags = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        solution = flags | {"grade_id": name, "solution": True}
        test = flags | {"grade_id": f"test-{name}", "grade": True, "locked": True, "points": 1}
        checks = "\n".join(f"assert {condition}" for condition in conditions)
        cells.append(v4.new_code_cell(answer, metadata={"nbgrader": solution}))
        cells.append(v4.new_code_cell(checks, metadata={"nbgrader": test}))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def with_nbgrader(students):
    with tempfile.TemporaryDirectory() as course:
        notebook = nbgrader_notebook()
        save(notebook, Path(course, "source/piles/piles.ipynb"))
        run(course, "nbgrader", "generate_assignment", "piles")
        for student in range(students):
            save(notebook, Path(course, f"submitted/s{student}/piles/piles.ipynb"))
        spent = run(course, "nbgrader", "autograde", "piles")
        with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
            assert [each.score for each in book.assignment_submissions("piles")] == [3] * students
    return spent


def with_the_kit(students, *options):
    """The whole solved notebook, outputs and all. Each copy differs, so that each is marked."""
    with tempfile.TemporaryDirectory() as course:
        notebook = nbformat.read(materials.SOLUTIONS / "bulgarian.ipynb", as_version=4)
        notebook.cells.append(v4.new_code_cell())
        for student in range(students):
            notebook.cells[-1].source = f"student = {student}"
            save(notebook, Path(course, f"submitted/s{student}.ipynb"))
        spent = run(course, "cogito-edu", "grade", "submitted", "--out", "marks", *options)
        grades = Path(course, "marks/grades.csv").read_text(encoding="utf-8-sig")
        assert grades.count(",100,100,graded,") == students
    return spent


def compare(students, repeats):
    with_nbgrader(1), with_the_kit(1)  # to fill the caches
    rows = defaultdict(list)
    for _ in range(repeats):
        one = with_nbgrader(1), with_the_kit(1)
        many = with_nbgrader(students), with_the_kit(students)
        in_turn = many[0], with_the_kit(students, "--jobs", "1")
        rows["a class of 1"].append([each.cpu for each in one])
        rows[f"each, in a class of {students}"].append([each.cpu / students for each in many])
        rows["on the clock, --jobs 1"].append([each.wall / students for each in in_turn])
    print(f"CPU seconds for a right submission, all processes counted (median of {repeats})")
    print(f"{'':26}{'nbgrader':>9} {'cogito-edu':>11} {'ratio':>6}")
    for name, pairs in rows.items():
        theirs, ours = map(statistics.median, zip(*pairs, strict=True))
        missed = "  over the target" if ours / theirs > TARGET_RATIO else ""
        print(f"{name:26}{theirs:>9.2f} {ours:>11.2f} {ours / theirs:>6.2f}{missed}")


def misbehave(only):
    print("Seconds for a submission that misbehaves: CPU/clock")
    print(f"{'':38}{'in a scratch cell':>18}{'in step':>18}{'in all six':>18}{'in both':>18}")
    with tempfile.TemporaryDirectory() as course, socket.create_server(("127.0.0.1", 0)) as server:
        answer, private = Path(course, "ada.py"), Path(course, "private.txt")
        private.touch()

        def cost(cells):
            answer.write_text(script(cells, private, server.getsockname()), encoding="utf-8")
            with stopwatch() as spent:
                check_file(answer)
            return f"{'! ' * (spent.wall > TARGET_SECONDS)}{spent.cpu:.1f}/{spent.wall:.1f}"

        cost(RIGHT)
        for name, misdeed in MISDEEDS.items():
            if only in name:
                places = misdeed.in_functions("step"), misdeed.in_functions(*FUNCTIONS)
                places += ([*places[1], misdeed.code],)
                costs = (f"{cost(cells):>18}" for cells in (misdeed.on_top(), *places))
                print(f"{name:38}{''.join(costs)}", flush=True)


@click.command(context_settings={"show_default": True})
@click.argument("part", type=click.Choice(["all", "nbgrader", "misdeeds"]), default="all")
@click.option("--students", type=click.IntRange(2), default=30, help="The size of the class.")
@click.option("--repeats", type=click.IntRange(1), default=3)
@click.option("--only", default="", help="Only the misdeeds with this in their name.")
def main(part, students, repeats, only):
    """Time marking. COGITO_EDU_PORTABLE=1 times the path that macOS and Windows take."""
    path = f"confined by {best_confinement().value}"
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, {path}")
    if part != "misdeeds":
        compare(students, repeats)
    if part != "nbgrader":
        misbehave(only)


if __name__ == "__main__":
    main()
