"""What Canvas gets back must open under the name of what the student handed in."""

import ast
import io
import json
import zipfile

import nbformat
import pytest

from cogito_edu import grade
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.work import ShownCell
from cogito_edu.marking.marks import Marks
from tests.grading.handing_in import BY_HAND, PDF, as_zip, notebook, write, zipped

MARKUP = "<img src=x onerror=alert(1)> $x$ *y*"
WRONG = "def is_valid(piles):\n    return oops  # Пётр Иванов проверил\n"
OUTPUT = {"output_type": "stream", "name": "stdout", "text": "mine"}
SAVED = nbformat.v4.new_notebook(
    cells=[
        nbformat.v4.new_markdown_cell("My notes"),
        nbformat.v4.new_code_cell(WRONG, outputs=[nbformat.from_dict(OUTPUT)]),
        nbformat.v4.new_code_cell(BY_HAND),
    ]
)
OLD = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": BY_HAND}]}]}
SCRIPT = (BY_HAND + WRONG).replace("\n", "\r\n").encode("cp1251")
FILES = {
    "a_1_11_hw.ipynb": json.dumps(SAVED),
    "b_2_12_hw.ipynb": notebook(BY_HAND).encode("utf-16"),
    "c_3_13_hw.ipynb": json.dumps(OLD),
    "d_4_14_hw.ipynb": BY_HAND,
    "e_5_15_hw.ipynb": '{"cells": [',
    "f_LATE_6_16_hw.py": SCRIPT,
    "f_LATE_6_17_report.pdf": PDF,
    "g_7_18_hw.zip": zipped({"hw.py": BY_HAND}),
    "h_8_19_hw.pdf": PDF,
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    write(folder, {"marks/overrides.csv": f"student,score,note\n1,,{MARKUP}\n6,7,Bien — très"})
    return grade(as_zip(folder, FILES), folder / "marks", jobs=1)


@pytest.fixture
def back(results):
    with zipfile.ZipFile(results.out / "feedback.zip") as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def test_a_notebook_comes_back_whole_with_feedback_under_the_cell_it_is_about(back):
    top, notes, wrong, told, right = json.loads(back["a_1_11_hw.ipynb"])["cells"]
    assert [notes, wrong, right] == SAVED.cells
    assert top["source"].startswith("# Feedback: 5 of 100")
    assert told["source"].startswith("### Feedback on `is_valid`: 0 of 10")
    assert "oops" in told["source"]
    assert "&#60;img src=x onerror=alert(1)&#62; &#36;x&#36; &#42;y&#42;" in top["source"]


def test_feedback_is_placed_at_a_definition_of_any_kind_and_not_at_a_comparison():
    sources = "class Account:\n    pass", "by_hand: list = [1]", "size  = 2", "by_hand == [1]"
    cells = tuple(ShownCell(number, source) for number, source in enumerate(sources, 1))
    result = Result("ada", "", "hw.ipynb", Marks("lab", ()), cells=cells)
    assert result.definitions == {"Account": (1, 1), "by_hand": (2, 1), "size": (3, 1)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".ipynb")])
def test_whatever_was_named_as_a_notebook_comes_back_as_one(name, back):
    opened = nbformat.reads(back[name].decode(), as_version=4)
    nbformat.validate(opened)
    if name.startswith("e"):
        assert "cut off" in opened.cells[0].source
    else:
        assert "5 of 100" in opened.cells[0].source
        assert opened.cells[-1].source == BY_HAND


def test_a_script_comes_back_as_it_was_with_comments_below(back):
    script = back["f_LATE_6_16_hw.py"]
    assert script.startswith(SCRIPT)
    assert not ast.parse(added := script.removeprefix(SCRIPT).decode("cp1251")).body
    for told in "Feedback: 7 of 100", "Bien —", "is_valid: 0 of 10", "In line 3":
        assert told in added


def test_a_zip_comes_back_as_one_and_a_pdf_is_listed(back, results):
    assert zipfile.ZipFile(io.BytesIO(back["g_7_18_hw.zip"])).namelist() == ["feedback.html"]
    assert set(back) == {name for name in FILES if not name.endswith(".pdf")}
    assert "cannot hold feedback: h (8)" in results.summary()
