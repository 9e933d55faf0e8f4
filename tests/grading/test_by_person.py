"""Parts that a person marks, work that assistants share, and choosing a student's file."""

import json
import re

import pytest

from cogito_edu import grade
from tests.grading.handing_in import BY_HAND, IS_VALID, Page, notebook, rows, write
from tests.own_set import MISTAKEN, RIGHT, script, write_set

pytestmark = pytest.mark.usefixtures("without_workers")

SHEET = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nPoints Possible,,,,,40\n" + "".join(
    f"{name},{id},,{name},A,\n" for id, name in enumerate(["ada", "bo", "cy"], 1)
)


@pytest.fixture(scope="module")
def own_set(tmp_path_factory):
    return write_set(tmp_path_factory.mktemp("sets") / "lab 2")


@pytest.fixture
def run(tmp_path, own_set):
    essay = json.loads(notebook(*RIGHT.values()))
    essay["cells"] += [
        {"cell_type": "markdown", "metadata": {"editable": False}, "source": "Say why."},
        {"cell_type": "markdown", "metadata": {}, "source": "It gets\nhot."},
    ]
    unrecorded = RIGHT["score"].replace("week[day]", "week[day] + 0.01")
    in_doubt = script({"to_celsius": MISTAKEN["to_celsius"], "score": unrecorded})
    files = {"ada.ipynb": json.dumps(essay), "bo.py": in_doubt, "cy.pdf": "%PDF-1.7"}
    write(tmp_path / "class", files)
    sheet = write(tmp_path, {"sheet.csv": SHEET}) / "sheet.csv"

    def run(overrides):
        marks = write(tmp_path / "marks", overrides)
        return grade(tmp_path / "class", marks, set=own_set, gradebook=sheet, quiet=True)

    return run


def outcome(results):
    filled = {row["Student"]: row["Lab (1)"] for row in rows(results.gradebook)}
    return {r.student: (r.status, r.score, filled[r.student]) for r in results}


def codes(results, student):
    everyone = json.loads((results.out / "results.json").read_bytes())["submissions"]
    [parts] = [each["parts"] for each in everyone if each["student"] == student]
    return [finding["code"] for part in parts for finding in part["findings"]]


def test_a_submission_waits_until_each_such_part_has_a_mark(run):
    results = run({})
    assert outcome(results)["ada"] == ("review", 12.5, "")
    assert codes(results, "ada") == ["awaits-person"] * 2
    assert [list(row.values())[:-1] for row in rows(results.out / "to-mark.csv")] == [
        [student, student, "", "", "", f"code/{student}.py"] for student in ("ada", "bo")
    ]
    code = (results.out / "code/ada.py").read_text(encoding="utf-8")
    assert code == "\n\n\n".join([*RIGHT.values(), "# It gets\n# hot.\n"])
    page = Page(results.out / "class.html")
    doubts, _, for_a_person = page.text.partition("For a person to mark")
    assert {"ada", "bo"} & set(re.findall(r"\b(ada|bo)", doubts)) == {"bo"}
    assert "style: ada, bo" in " ".join(for_a_person.split())
    assert "Lab <b>2</b>: $5 & $6" in page.text
    assert "i" not in page.tags

    results = run({"overrides/tia.csv": "student,style,note\nada,2,Neat.\nbo,1,\ncy,1,"})
    assert outcome(results)["ada"] == ("review", 14.5, "")
    assert codes(results, "ada") == ["awaits-person"]

    results = run({"overrides/uli.csv": "Student;essay;Note\nada;4,5;True.\nbo;0;\ncy;0;"})
    # A mark for style says nothing of a doubt about the code, or of a file that cannot be read.
    assert outcome(results) == {
        "ada": ("graded", 19, "38"),
        "bo": ("review", 1, ""),
        "cy": ("unreadable", 1, ""),
    }
    assert (codes(results, "ada"), results["ada"].note) == ([], "Neat. True.")
    assert not rows(results.out / "to-mark.csv")

    results = run({"overrides.csv": "student,score,score (part)\nbo,,8.5\ncy,10,"})
    assert [outcome(results)[s] for s in ("bo", "cy")] == [
        ("graded", 9.5, "19"),
        ("graded", 10, "20"),
    ]
    assert rows(results.out / "grades.csv")[1]["score (part)"] == "8.5"


def test_the_list_can_be_filled_in_where_it_lies(run):
    listed = (run({}).out / "to-mark.csv").read_text(encoding="utf-8")
    results = run({"to-mark.csv": listed.replace("ada,ada,,", "ada,ada,2.5,5")})
    assert outcome(results)["ada"] == ("graded", 20, "40")
    assert "is now overrides/marked-1.csv" in results.summary()
    assert [row["student"] for row in rows(results.out / "to-mark.csv")] == ["bo"]
    assert outcome(run({})) == outcome(results)


def test_two_marks_that_conflict_are_refused_with_both_places(run):
    sheets = {"overrides/a.csv": "student,style\nbo,1\nada,1", "overrides/b.csv": "id,style\nada,2"}
    with pytest.raises(ValueError, match=r"overrides/b.csv, line 2 .* overrides/a.csv, line 3"):
        run(sheets)


def test_an_override_chooses_the_file_that_is_marked_and_shown(tmp_path):
    files = {"zoe_1014_1_try.py": BY_HAND, "zoe_1014_2_final.py": f"by_hand = [1]\n{IS_VALID}"}
    write(tmp_path / "class", files | {"al_1015_3_try.py": BY_HAND})

    def run(row):
        marks = write(tmp_path / "marks", {"overrides.csv": f"student,score,note,file\n{row}"})
        return grade(tmp_path / "class", marks, quiet=True)

    results = run("1014,5,I marked try.py.,")
    assert results["1014"].file.endswith("final.py")
    assert "put it in a column named `file`" in results.summary()
    assert "name one of their files" in run("1014,,,tyr.py").summary()

    results = run("1014,,,try.py")
    chosen = results["1014"]
    assert (chosen.file, chosen.score, chosen.status) == ("zoe_1014_1_try.py", 5, "graded")
    assert (results.out / "code/1014.py").read_text(encoding="utf-8") == BY_HAND
    assert "def is_valid" not in Page(results.out / chosen.page).text


def test_an_override_can_choose_an_earlier_attempt(tmp_path):
    attempt = "Lab_zoe_attempt_2025-10-0{}-10-00-00_lab.py".format
    write(tmp_path / "class", {attempt(1): BY_HAND, attempt(2): IS_VALID})
    write(tmp_path / "marks", {"overrides/late.csv": f"student,file\nzoe,{attempt(1)}"})
    results = grade(tmp_path / "class", tmp_path / "marks", quiet=True)
    assert (results["zoe"].score, results["zoe"].other_files) == (5, (attempt(2),))
    assert "which is not their latest attempt" in results.summary()
