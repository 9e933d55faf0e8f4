"""From an instructor's folder to a handout, and back to marks."""

import io
import json
import os
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.api import Gradebook

from cogito_edu import check_file, grade, materials
from cogito_edu.authoring import worksheet
from cogito_edu.authoring.markdown import escape_statement
from cogito_edu.cli import main
from cogito_edu.grading.child import not_enforced
from cogito_edu.marking.sets import BUNDLED, exercise_set, public_parts
from cogito_edu.materials import files_in
from tests.grading.handing_in import write
from tests.own_set import MISTAKEN, RIGHT, script, write_set
from tests.sets.corpus import solved


def command(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == exit_code, result.output
    return result.output


def answered(source, answers, path):
    notebook = nbformat.read(source, 4)
    for cell in (each for each in notebook.cells if each.id.startswith("answer-")):
        cell.source = answers.get(cell.id.removeprefix("answer-"), cell.source)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def everything_in(folder):
    files = files_in(folder)
    [wheel] = [name for name in files if name.endswith(".whl")]
    with zipfile.ZipFile(io.BytesIO(files.pop(wheel))) as archive:
        return b"".join([*files.values(), *map(archive.read, archive.namelist())])


def scores(marks):
    return {part.id: part.score for part in marks.parts if not part.awaits_person}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    command("handout", folder / "handout", "--set", write_set(folder / "lab 2"))
    return folder


def test_a_new_set_works_as_it_is_and_is_never_overwritten(tmp_path):
    command("new", tmp_path / "hw")
    command("handout", tmp_path / "handout", "--set", tmp_path / "hw")
    assert b"in word.lower()" in (tmp_path / "hw/exercises.py").read_bytes()
    assert b"in word.lower()" not in everything_in(tmp_path / "handout")
    assert len(list(tmp_path.glob("handout/notebooks/*"))) == 4
    listed = re.findall(r"#   (.*)", (tmp_path / "hw/set.toml").read_text(encoding="utf-8"))
    assert " ".join(listed).split(", ") == [p for parts in public_parts().values() for p in parts]

    (tmp_path / "hw/exercises.py").unlink()
    write(tmp_path, {"hw/set.toml": "mine"})
    assert "exists already" in command("new", tmp_path / "hw", exit_code=1)
    assert files_in(tmp_path / "hw") == {"set.toml": b"mine"}


def test_a_handout_holds_none_of_the_instructors_code_and_their_words_stay_text(course):
    assert not re.search(
        rb"SECRET_OFFSET|some_weeks|math\.floor\(to_", everything_in(course / "handout")
    )
    for path in course.glob("handout/*/*.ipynb"):
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        assert not re.search(r"<(b|i|script)>|\$|\[days|Solitaire", prose)
    command("handout", course / "handout", "--set", course / "lab 2")  # the same again


def test_code_in_a_statement_is_left_as_it_is():
    code = "`a < b`, ``$`x``\n\n```python\nif a < b:\n\n    $\n```\n\n    c < d"
    assert escape_statement(f"x<y {code}") == f"x&#60;y {code}"
    assert escape_statement(">>> 1 < 2\nTrue\n\nSo.") == "```pycon\n>>> 1 < 2\nTrue\n```\n\nSo."
    assert "<" not in escape_statement("` <b>\n\n`")


def test_a_handout_names_mistakes_and_cannot_grade(course, tmp_path):
    command("handout", tmp_path / "h.zip", "--set", course / "lab 2")
    file = write(tmp_path, {"ada.py": script(MISTAKEN)}) / "ada.py"
    told = command("check", file, "--set", tmp_path / "h.zip")
    assert "not the <difference>" in " ".join(told.split())
    assert "Hint: Brackets come first." in told
    marks = check_file(file, set=course / "handout")
    assert marks.set == "lab 2"
    assert [p.findings[0].code for p in marks.parts[:2]] == ["forgets-brackets", "only-the-coldest"]
    for refused in (["grade", file, "--out"], ["handout"], ["export", "gradescope"]):
        told = command(*refused, tmp_path / "out", "--set", course / "handout", exit_code=1)
        assert "is a handout" in told


@pytest.mark.parametrize(
    ("old", "new", "told"), [('"format": 2', '"format": 3', "later kit"), ("]}", "", "damaged")]
)
def test_data_that_cannot_be_read_says_why(old, new, told, course, tmp_path):
    data = (course / "handout/exercises/lab 2.cases.json").read_text(encoding="utf-8")
    with pytest.raises(ValueError, match=told):
        exercise_set(write(tmp_path, {"a.cases.json": data.replace(old, new)}))


def test_a_handout_of_format_1_still_loads(tmp_path):
    file = write(tmp_path, {"ada.py": script(RIGHT | {"score": MISTAKEN["score"]})}) / "ada.py"
    marks = check_file(file, set=Path(__file__).with_name("format-1.cases.json"))
    assert (marks.score, marks.max_score) == (4, 20)
    assert marks.parts[1].findings[0].code == "only-the-coldest"


def test_a_table_of_the_recorded_answers_earns_nothing_and_the_set_cannot_be_read(course, tmp_path):
    data = json.loads((course / "handout/exercises/lab 2.cases.json").read_bytes())["exercises"][0]
    pairs = zip(data["cases"], data["records"], strict=True)
    table = {case["arguments"][0]: record["value"] for case, [record] in pairs}
    solution = course / "lab 2/weather.py"
    files = {
        "table.py": f"def to_celsius(f):\n    return {table}.get(f, 0)",
        "reader.py": f"def to_celsius(f):\n    open({str(solution)!r})\n    return (f - 32) / 1.8",
        "idle.ipynb": (course / "handout/exercises/lab 2.ipynb").read_bytes(),
    }
    write(tmp_path / "class", files)
    assert check_file(tmp_path / "class/table.py", set=course / "handout").score == 4
    results = grade(
        tmp_path / "class", tmp_path / "marks", set=course / "lab 2", jobs=1, quiet=True
    )
    assert (results["table"].score, results["idle"].origin) == (0, "handout")
    assert results["reader"].score == 0 or not_enforced()


@pytest.mark.parametrize("parts", [["main"], ["cycle_length", "is_garden_of_eden", "play"]])
def test_the_kits_parts_work_without_those_that_are_left_out(parts, tmp_path):
    write_set(tmp_path / "hw", "[points]\n" + "".join(f"{part} = 7\n" for part in parts))
    command("handout", tmp_path / "h", "--set", tmp_path / "hw")
    answers = solved("bulgarian") | solved("further")
    file = answered(tmp_path / "h/exercises/hw.ipynb", answers, tmp_path / "ada.ipynb")
    marks = check_file(file, set=tmp_path / "h")
    assert (scores(marks), marks.status) == (dict.fromkeys(parts, 7), "graded")
    assert not check_file(tmp_path / "h/exercises/hw.ipynb", set=tmp_path / "h").doubts


def test_the_whole_program_is_handed_out_with_the_sets_points(tmp_path):
    settings = 'title = "Final"\n[points]\nprogram = 80\nstyle = 20\n[by_person]\nstyle = "Tidy."'
    command("handout", tmp_path / "h", "--set", write_set(tmp_path / "hw", settings))
    text = (tmp_path / "h/exercises/program.py").read_text(encoding="utf-8")
    assert text.startswith("# Final\n")
    assert re.findall(r"(\d+) points", text) == ["20", "28", "20", "12", "20"]
    assert 'set="hw.cases.json"' in text
    marks = check_file(materials.SOLUTIONS / "program.py", set=tmp_path / "h")
    assert (marks.score, marks.max_score, marks.status) == (80, 100, "review")


def test_a_part_for_a_person_can_have_a_code_cell(tmp_path):
    settings = '[points]\nplot = 5\n[by_person]\nplot = { text = "Plot it.", code = true }'
    folder = write_set(tmp_path / "hw", settings)
    *_, statement, answer = worksheet.notebook(exercise_set(folder), "hw.cases.json").cells
    assert "Plot it." in statement.source
    assert (answer.cell_type, answer.id) == ("code", "answer-plot")
    with pytest.raises(ValueError, match="line 4: Write it as"):
        exercise_set(write_set(folder, settings.replace("code =", "cell =")))


def test_a_copy_of_a_bundled_set_is_handed_out_unless_it_has_its_own_judge(tmp_path):
    further = write(tmp_path / "further", files_in(BUNDLED / "further"))
    command("handout", tmp_path / "h", "--set", further)
    assert exercise_set(tmp_path / "h").points == exercise_set("further").points
    program = write(tmp_path / "program", files_in(BUNDLED / "program"))
    assert "the judge of `start`" in command(
        "handout", tmp_path / "p", "--set", program, exit_code=1
    )


@pytest.mark.slow
def test_from_a_handouts_wheel_in_a_clean_environment_to_marks_and_both_exports(course, tmp_path):
    uv, scripts = os.environ.get("UV", "uv"), Path(sysconfig.get_path("scripts"))
    clean = tmp_path / "venv" / scripts.name

    def run(*words, cwd=tmp_path, python=clean):
        path = os.pathsep.join([str(python), os.environ["PATH"]])
        return subprocess.check_output(words, cwd=cwd, text=True, env=os.environ | {"PATH": path})

    run(uv, "venv", "--quiet", "--python", sys.executable, "venv")
    run(uv, "pip", "install", "--quiet", "--python", "venv", *course.glob("handout/*.whl"))

    # A student, who has only the wheel and the notebook.
    worksheet, told = course / "handout/exercises/lab 2.ipynb", {}
    for student, answers in {"idle": {}, "ada": RIGHT, "bo": MISTAKEN}.items():
        path = answered(worksheet, answers, tmp_path / "class" / student / "lab 2.ipynb")
        run(clean / "jupyter-execute", "--inplace", path)
        cells = nbformat.read(path, 4).cells
        told[student] = {c.id: c.outputs[0].data["text/plain"] for c in cells if c.get("outputs")}
    assert "Total: 0 of 20" in told["idle"]["hand-in"]
    assert "Total: 12.5 of 20, with 7.5 left for a person" in told["ada"]["hand-in"]
    assert "Total: 12.5 of 12.5" in told["ada"]["progress"]
    assert "Brackets come first." in told["bo"]["check-to_celsius"]

    own_set, expected = course / "lab 2", {"ada": 12.5, "bo": 0, "idle": 0}
    command("grade", tmp_path / "class", "--out", tmp_path / "marks", "--set", own_set, "--jobs", 1)
    results = json.loads((tmp_path / "marks/results.json").read_bytes())["submissions"]
    assert {each["student"]: each["score"] for each in results} == expected

    command("export", "gradescope", tmp_path / "g.zip", "--set", own_set)
    with zipfile.ZipFile(tmp_path / "g.zip") as archive:
        archive.extractall(tmp_path / "trial/source")
    answered(worksheet, RIGHT, tmp_path / "trial/submission/ada.ipynb")
    run("bash", "trial/source/run_autograder")
    result = json.loads((tmp_path / "trial/results/results.json").read_bytes())
    points = [test["max_score"] for test in result["tests"] if "score" in test]
    assert (result["score"], points) == (12.5, [4, 8.5, 2.5, 5])
    assert "A person will add the marks for `style` and `Essay`." in result["output"]

    command("export", "nbgrader", tmp_path / "source/lab/lab.ipynb", "--set", own_set)
    source, released = (tmp_path / folder / "lab/lab.ipynb" for folder in ("source", "release"))
    run(sys.executable, "-m", "nbgrader", "generate_assignment", "lab", python=scripts)
    assert "SECRET_OFFSET" not in released.read_text(encoding="utf-8")
    cells = nbformat.read(source, 4).cells
    own = {cell.id[7:]: cell.source for cell in cells if cell.id.startswith("answer-")}
    answered(released, own, tmp_path / "submitted/ada/lab/lab.ipynb")
    run(sys.executable, "-m", "nbgrader", "autograde", "lab", python=scripts)
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        [ada] = book.assignment_submissions("lab")
        assert (ada.score, ada.max_score, ada.needs_manual_grade) == (12.5, 20, True)
