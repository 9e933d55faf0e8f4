"""It writes a folder beside itself, so it is run here and not by nbval."""

import re
import shutil

import nbformat
import pytest

from cogito_edu import materials
from tests.grading.handing_in import rows


@pytest.mark.slow
@pytest.mark.usefixtures("without_workers", "short_limits")
def test_it_prints_what_is_saved_and_every_cell_can_be_run_again(
    tmp_path, monkeypatch, capsys, made_up_marks
):
    shutil.copytree(made_up_marks, tmp_path / "instructor-demo/marks/.cogito-edu/marks")
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(materials.ROOT / materials.INSTRUCTORS_NOTEBOOK, 4)
    cells, variables = [cell for cell in notebook.cells if cell.cell_type == "code"], {}
    for cell in cells:
        exec(cell.source, variables)
        saved = "".join(output.get("text", "") for output in cell.outputs)
        # Only in a kernel do marks name their file.
        assert capsys.readouterr().out == re.sub(r"Marked `.*?`\. (?=Total)", "", saved)

    shown = [o.data.get("text/markdown", "") for cell in cells for o in cell.outputs if "data" in o]
    links = re.findall(r"\]\((.*?)\)", "".join(shown))
    assert "instructor-demo/marks/class.html" in links
    assert [link for link in links if not (tmp_path / link).is_file()] == []

    solutions = tmp_path / "instructor-demo/homework/exercises.py"
    solutions.write_text(solutions.read_text("utf-8").replace('"Vowels"', '"Edited"'), "utf-8")
    for cell in cells:
        exec(cell.source.replace("ada,5,", "ada,3,"), variables)
    assert "Error" not in capsys.readouterr().out
    assert rows(tmp_path / "instructor-demo/homework-marks/grades.csv")[0]["style"] == "3"
