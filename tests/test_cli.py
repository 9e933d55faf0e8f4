import json
import re
import zipfile

import pytest
from click.testing import CliRunner

from cogito_edu import check_file
from cogito_edu.cli import main
from tests.grading.handing_in import BY_HAND, PDF, write


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_bulgarian_prints_the_start_and_every_round():
    lines = run("bulgarian", "--start", "20,5,1,9,10").stdout.splitlines()
    assert lines[:2] == ["20 5 1 9 10", "19 4 8 9 5"]
    assert len(lines) == 40
    assert sorted(map(int, lines[-1].split())) == list(range(1, 10))


def test_a_seed_repeats_the_game():
    games = [run("bulgarian", "--seed", seed).stdout for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_a_cycle_is_printed_once_and_announced():
    result = run("bulgarian", "--start", "2")
    assert result.stdout == "2\n1 1\n"
    assert "repeats" in result.stderr


@pytest.mark.parametrize(
    ("start", "cause"), [("20,x", "'x' is not a number"), ("3,0", "at least one"), ("", "no piles")]
)
def test_a_bad_start_is_refused_in_one_line(start, cause):
    result = run("bulgarian", "--start", start)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_check_prints_the_graders_verdict(tmp_path):
    file = write(tmp_path, {"ada.py": BY_HAND}) / "ada.py"
    result = run("check", file)
    assert (result.exit_code, result.stdout) == (0, f"{check_file(file)}\n")
    assert "5 of 100" in result.stdout


def test_grade_exits_0_whatever_the_marks_and_says_what_to_do_next(tmp_path):
    write(tmp_path, {"class/ada.pdf": PDF, "sheet.csv": "Student,ID,Cards (7)\nAda,1,"})
    out = tmp_path / "marks"
    result = run("grade", tmp_path / "class", "--out", out, "--gradebook", tmp_path / "sheet.csv")
    assert result.exit_code == 0
    for told in "is a PDF", "Not filled in", str(out / "class.html"), str(out / "sheet-filled.csv"):
        assert told in result.stdout
    assert json.loads((out / "results.json").read_bytes())["submissions"][0]["student"] == "ada"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "chess"], "no exercise set 'chess'"),
        (["--jobs", "0"], "at least 1"),
        (["--column", "Cards"], "give --gradebook"),
        (["--gradebook", __file__], "not a gradebook"),
    ],
)
def test_grade_refuses_bad_options_before_it_writes_anything(options, cause, tmp_path):
    write(tmp_path, {"ada.py": BY_HAND})
    result = run("grade", tmp_path / "ada.py", "--out", tmp_path / "marks", *options)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not (tmp_path / "marks").exists()


@pytest.mark.parametrize(
    "command",
    [
        "grade ada.py --out=~marks",
        "grade ada.py --out=loop/marks",
        "grade ada.py --out=ada.py/marks",
        "grade ada.py --out=marks --gradebook=~typo/sheet.csv",
        "grade loop --out=marks",
        "check ~typo",
        "init ~typo",
        "init loop",
        "lab ~typo",
        "sample-class ~typo",
        "export gradescope ~typo",
        "export nbgrader loop",
    ],
)
def test_a_bad_path_is_named_without_a_traceback(command, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"ada.py": BY_HAND}))
    (tmp_path / "loop").symlink_to("loop")
    result = run(*command.split())
    assert isinstance(result.exception, SystemExit)
    assert re.search("Error: .*(~marks|~typo|loop|ada.py)", result.stderr)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ada.py", "loop"]


def test_export_says_what_it_wrote(tmp_path):
    zipped, notebook = tmp_path / "autograder.zip", tmp_path / "source.ipynb"
    assert run("export", "gradescope", zipped).stdout == f"Wrote {zipped}\n"
    assert run("export", "nbgrader", notebook).stdout == f"Wrote {notebook}\n"
    assert zipfile.is_zipfile(zipped)
    assert json.loads(notebook.read_bytes())["cells"]


def test_the_sample_class_never_overwrites(tmp_path):
    assert "cogito-edu grade" in run("sample-class", tmp_path).stdout
    assert run("sample-class", tmp_path).exit_code == 0
    (tmp_path / "gradebook.csv").write_bytes(b"mine")
    assert "exists already" in run("sample-class", tmp_path).stderr
    assert (tmp_path / "gradebook.csv").read_bytes() == b"mine"


def test_the_last_lines_give_moodles_order(tmp_path):
    work = tmp_path / "class/Ada Example_1_assignsubmission_file"
    work.mkdir(parents=True)
    arguments = ["grade", str(work.parent), "--out", str(tmp_path / "marks")]
    last = CliRunner().invoke(main, arguments).output.splitlines()[-1]
    assert last.startswith("Give Moodle the worksheet first, and feedback.zip after it.")
