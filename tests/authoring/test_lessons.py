import nbformat
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_notebook

from cogito_edu.authoring import lessons


def saved(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def refresh(path):
    return CliRunner().invoke(lessons.main, [str(path)])


def test_a_refreshed_notebook_holds_outputs_and_nothing_of_the_run(tmp_path):
    (tmp_path / "beside.txt").write_text("near", encoding="utf-8")
    path = saved(
        tmp_path / "lesson.ipynb",
        "print('♥', flush=True)\nprint(open('beside.txt', encoding='utf-8').read())",
        "from cogito_edu import quiz\nquiz.choice('Well?', {1: 'So.'}, 1)",
    )
    ids = [cell.id for cell in nbformat.read(path, 4).cells]
    assert refresh(path).exit_code == 0
    first = path.read_bytes()
    notebook = nbformat.read(path, 4)
    printing, asking = notebook.cells
    assert [output.text for output in printing.outputs] == ["♥\nnear\n"]
    assert set(asking.outputs[0].data) == {"text/html", "text/plain"}
    assert [cell.id for cell in notebook.cells] == ids
    assert [(cell.execution_count, cell.metadata) for cell in notebook.cells] == [(1, {}), (2, {})]
    assert notebook.metadata.language_info == {"name": "python"}
    assert refresh(path).exit_code == 0
    assert path.read_bytes() == first


def test_a_spoiler_is_run_but_keeps_no_output(tmp_path):
    spoiler = new_code_cell("secret = 6\nprint(secret)", metadata={"tags": ["spoiler"]})
    notebook = new_notebook(cells=[spoiler, new_code_cell("print(secret + 1)")])
    hidden, shown = lessons.executed(notebook, tmp_path).cells
    assert (hidden.outputs, shown.outputs[0].text) == ([], "7\n")


def test_a_failing_cell_is_reported_and_the_file_is_kept(tmp_path):
    path = saved(tmp_path / "lesson.ipynb", "1 / 0")
    before = path.read_bytes()
    result = refresh(path)
    assert result.exit_code == 1
    assert "lesson.ipynb was left as it was" in result.output
    assert "ZeroDivisionError" in result.output
    assert path.read_bytes() == before


def test_a_file_that_is_no_notebook_is_named(tmp_path):
    for text in ["print(1)", "[]", "{}"]:
        (tmp_path / "other.ipynb").write_text(text, encoding="utf-8")
        result = refresh(tmp_path / "other.ipynb")
        assert "other.ipynb was left as it was" in result.output
