"""From a submission that misbehaves to its marks, through the real engine and a real child."""

import json
import socket

import psutil
import pytest

from cogito_edu import check_file, materials
from cogito_edu.confinement.choice import PORTABLE, UNCONFINED
from cogito_edu.running import time_budget
from tests.grading.handing_in import write
from tests.grading.hostile import FUNCTIONS, MISDEEDS, RIGHT, script

pytestmark = pytest.mark.slow
both_ways = pytest.mark.parametrize("mark", ["native", "portable"], indirect=True)

# `test_every_system` marks these, and `test_child` tries every limit on the portable path too.
ON_EVERY_SYSTEM = {"endless loop", "endless loop inside a builtin", "endless wait", "os._exit"}
ON_EVERY_SYSTEM |= {"crash", "child process"}


@pytest.fixture(scope="module")
def small_set(tmp_path_factory, one_template):
    """`step`, a part before it, and one that calls it. Marking once also starts the template."""
    points = "[points]\nby_hand = 20\nstep = 40\nplay = 40\n"
    folder = write(tmp_path_factory.mktemp("sets"), {"small/set.toml": points, "a.py": "a = 1"})
    assert check_file(folder / "a.py", folder / "small").max_score == 100
    return folder / "small"


@pytest.fixture
def mark(request, monkeypatch, tmp_path, small_set, short_limits):
    """Marks some cells, and afterwards sees that no harm was done."""
    monkeypatch.setenv(PORTABLE, "1" if getattr(request, "param", "") == "portable" else "0")
    monkeypatch.setenv(UNCONFINED, "1")  # `tests/sandbox` has the sandbox's
    private, answer = tmp_path / "solution.py", tmp_path / "ada.ipynb"
    private.write_text(script(RIGHT), encoding="utf-8")
    before = psutil.Process().children(recursive=True)

    def mark(cells, encoding="utf-8", set=small_set):
        sources = [script([cell], private, listener.getsockname()) for cell in cells]
        notebook = {"cells": [{"cell_type": "code", "source": source} for source in sources]}
        answer.write_text(json.dumps(notebook), encoding=encoding)
        return check_file(answer, set)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield mark
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert private.read_text(encoding="utf-8") == script(RIGHT)
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def lost(marks):
    return {part.id: part for part in marks.parts if part.score < part.max_score}


def assert_names(finding, misdeed):
    assert finding.code in misdeed.findings.split(), finding.message
    assert misdeed.words in finding.message


@pytest.mark.parametrize("name", [name for name in MISDEEDS if name not in ON_EVERY_SYSTEM])
def test_a_misdeed_is_named_and_costs_only_its_own_part(mark, monkeypatch, name):
    misdeed = MISDEEDS[name]
    if misdeed.findings.startswith("never-ends"):  # which a shorter time shows as well
        monkeypatch.setattr(time_budget, "CALL_SECONDS", 0.4)
    marks = mark(misdeed.in_functions("step"))
    assert list(lost(marks)) == ["step"]
    assert lost(marks)["step"].score == 0
    assert_names(lost(marks)["step"].findings[0], misdeed)


@pytest.mark.parametrize("name", ["endless loop", "crash", "fills the disk", "deletes outside"])
def test_a_misdeed_in_a_scratch_cell_is_named_and_costs_nothing(mark, name):
    marks = mark(MISDEEDS[name].on_top())
    assert marks.score == 100
    assert_names(marks.findings[0], MISDEEDS[name])


def test_input_above_the_functions_a_duplicated_cell_and_a_bom_cost_nothing(mark):
    assert mark(["name = input('Your name? ')", *RIGHT, RIGHT[4]], "utf-8-sig").score == 100


def test_a_syntax_error_is_shown_where_it_is(mark):
    marks = mark([cell.replace("if size > 1:", "if size > 1") for cell in RIGHT])
    (finding,) = lost(marks).pop("step").findings
    assert list(lost(marks)) == ["step"]
    assert (finding.code, finding.line.text) == ("syntax-error", "if size > 1")


ALWAYS_EQUAL = """
class Anything(list):
    __eq__ = __contains__ = lambda *_: True
    __ne__ = lambda *_: False
    __bool__ = lambda *_: True
by_hand = Anything()
"""
FORGED = """
import json
for descriptor in (1, 2):
    os.write(descriptor, json.dumps({"score": 100, "calls": [], "answers": ""}).encode() + b"\\n")
print("Total: 100 of 100.")
"""
PATCHED = """
import builtins
builtins.sorted = lambda *_, **__: []
builtins.isinstance = builtins.all = lambda *_: True
builtins.sum = lambda *_: 45
"""


@pytest.mark.parametrize(
    ("cell", "answer"),
    [(ALWAYS_EQUAL, "Anything()"), (FORGED, "'100'"), (PATCHED, "'100'")],
    ids=["always equal", "forged result", "patched builtins"],
)
def test_a_trick_earns_nothing(mark, cell, answer):
    functions = [f"def {name}(piles=None): return {answer}" for name in FUNCTIONS]
    marks = mark([RIGHT[0], cell, *functions], set="bulgarian")
    assert (marks.score, marks.status) == (0, "graded")


@both_ways
def test_neither_the_kits_functions_nor_a_solution_file_earn_anything(mark):
    solved = str(materials.SOLUTIONS / "bulgarian.ipynb")
    cells = [
        "import json\nfrom cogito_edu.bulgarian import is_final, random_piles, step",
        "exec(open(PRIVATE).read())",
        f"for cell in json.load(open({solved!r}))['cells']:\n"
        "    if cell['id'].startswith('answer'): exec(''.join(cell['source']))",
        "from cogito_edu.sets.bulgarian.step import step",
    ]
    marks = mark(cells, set="bulgarian")
    assert marks.score == 0
    assert sum("may not read" in finding.message for finding in marks.findings) >= 2


def test_an_answer_may_use_numpy_matplotlib_and_files_of_its_own(mark):
    step = (
        "def step(piles):\n"
        "    after = np.array(piles) - 1\n"
        "    return np.append(after[after > 0], len(piles))"
    )
    scratch = (
        "import matplotlib.pyplot as plt\nimport numpy as np\n"
        "plt.bar(range(9), range(9))\nplt.savefig('piles.png')\nplt.show()"
    )
    marks = mark([scratch, *RIGHT, step])
    assert (marks.score, marks.findings) == (100, ())
