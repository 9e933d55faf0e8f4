"""The manual's recipes, and the set that `new` writes, as an instructor would use them."""

import re

import nbformat
import pytest

from cogito_edu import check_file
from cogito_edu.materials import ROOT
from tests.authoring.test_own_assignment import answered, command
from tests.grading.handing_in import write


def recipes(folder):
    page = (ROOT / "docs/writing-an-exercise.md").read_text(encoding="utf-8")
    code = "\n\n".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    names = re.findall(r"(?ms)^@exercise.*?^(?:def|class) (\w+)", code)
    assert len(names) == code.count("@exercise") > 12
    points = "".join(f"{name} = 10\n" for name in names)
    write(folder, {"e.py": code, "set.toml": f'exercises = ["e.py"]\n[points]\n{points}'})


@pytest.mark.parametrize("make", [recipes, lambda folder: command("new", folder)])
def test_the_solutions_get_full_marks_and_the_untouched_notebook_none(make, tmp_path):
    make(tmp_path / "hw")
    command("handout", tmp_path / "handout", "--set", tmp_path / "hw")
    command("export", "nbgrader", tmp_path / "source.ipynb", "--set", tmp_path / "hw")
    cells = nbformat.read(tmp_path / "source.ipynb", 4).cells
    answers = {cell.id[7:]: cell.source for cell in cells if cell.id.startswith("answer-")}
    answers["countdown"] = f"START = 3\n{answers.get('countdown')}"
    answers["meal"] = re.sub(
        r"(?m)^meal", "if __name__ == '__main__': meal", answers.get("meal", "")
    )
    blank = tmp_path / "handout/exercises/hw.ipynb"
    solved = answered(blank, answers, tmp_path / "ada/hw.ipynb")
    for set in (tmp_path / "hw", tmp_path / "handout"):
        parts = [part for part in check_file(solved, set=set).parts if not part.awaits_person]
        assert [part for part in parts if not part.is_right] == []
    assert check_file(blank, set=tmp_path / "hw").score == 0
