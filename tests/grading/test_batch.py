import json
import os
import subprocess
import sys
import zipfile

import pytest

from cogito_edu import grade, materials
from tests.grading.handing_in import (
    BY_HAND,
    IS_VALID,
    PDF,
    Page,
    as_zip,
    notebook,
    rows,
    worksheet,
    write,
)

pytestmark = pytest.mark.usefixtures("without_workers")

MARKUP = "<img src=x onerror=alert(1)>"
CLASS = {
    "Ada_1_assignsubmission_file/hw.ipynb": notebook("!pip install x", BY_HAND, "oops", IS_VALID),
    "=1+1_2_assignsubmission_file/hw.py": f"by_hand = '{MARKUP}'  # </pre>{MARKUP}",
    f"{MARKUP}_3_assignsubmission_file/`{MARKUP}`.pdf": PDF,
    "小明_4_assignsubmission_file/hw.py": f"# mine\n{BY_HAND}{IS_VALID}".encode("utf-16"),
    "Eve_5_assignsubmission_file/": "",
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    return grade(as_zip(folder, CLASS), folder / "marks")


def test_results_json_has_every_student_once(marked):
    saved = json.loads((marked.out / "results.json").read_bytes())
    assert (saved["format"], saved["set"]) == (1, "bulgarian")
    assert [(s["student"], s["status"], s["score"]) for s in saved["submissions"]] == [
        ("1", "graded", 15),
        ("2", "graded", 0),
        ("3", "unreadable", 0),
        ("4", "graded", 15),
        ("5", "unreadable", 0),
    ]
    step = saved["submissions"][0]["parts"][3]
    assert (step["id"], step["score"], step["max_score"]) == ("step", 0, 25)
    assert {"code", "message"} <= step["findings"][0].keys()
    assert repr(marked["1"]) == "<Ada (1): 15 of 100, graded>"


def test_grades_csv_opens_in_excel(marked):
    assert (marked.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,name,score,")
    saved = rows(marked.out / "grades.csv")
    assert [row["name"] for row in saved] == ["Ada", "'=1+1", MARKUP, "小明", "Eve"]
    assert (saved[0]["is_valid"], saved[1]["file"][:2]) == ("10", "'=")
    assert "is a PDF" in saved[2]["note"]


def test_pages_keep_text_as_text_and_need_nothing_else(marked):
    for path in (marked.out / "class.html", *(marked.out / result.page for result in marked)):
        page = Page(path)
        assert not page.tags & {"img", "script", "link"}
        for link in page.links:
            assert link.removeprefix("#") in page.ids
    assert f"# </pre>{MARKUP}" in Page(marked.out / marked["2"].page).text


def test_feedback_is_named_for_the_site_and_bundled(marked):
    assert marked["1"].page == "feedback/Ada_1_assignsubmission_file_feedback.html"
    with zipfile.ZipFile(marked.out / "feedback.zip") as bundle:
        assert [f"feedback/{name}" for name in bundle.namelist()] == [r.page for r in marked]


def test_only_the_class_page_says_whose_code_is_identical(marked):
    assert "each other: Ada, 小明" in " ".join(Page(marked.out / "class.html").text.split())
    assert "小明" not in Page(marked.out / marked["1"].page).text


def test_an_override_feeds_every_report_and_survives(tmp_path):
    folder = write(tmp_path / "class", {"Ada_1_assignsubmission_file/hw.pdf": PDF})
    sheet, out = write(tmp_path, {"sheet.csv": worksheet("Ada")}) / "sheet.csv", tmp_path / "marks"
    assert rows(grade(folder, out, gradebook=sheet).gradebook)[0]["Grade"] == ""
    with (out / "overrides.csv").open("ab") as file:
        file.write(b"1,72.5,Read on paper\n")
    results = grade(folder, out, gradebook=sheet)
    saved = json.loads((out / "results.json").read_bytes())["submissions"][0]
    assert (saved["score"], saved["status"], saved["grader_score"]) == (72.5, "graded", 0)
    assert rows(out / "grades.csv")[0]["score"] == "72.5"
    assert rows(results.gradebook)[0]["Grade"] == "7.25"
    for page in "class.html", results["1"].page:
        assert "72.5" in Page(out / page).text
        assert "Read on paper" in Page(out / page).text
    assert not (out / "earlier").exists()

    write(folder, {"Ada_1_assignsubmission_file/hw.py": BY_HAND})
    for _ in range(2):
        results = grade(folder, out)
        assert (results["1"].score, results["1"].status) == (72.5, "review")
        assert "has changed since it was marked" in results.summary()


def test_a_rerun_marks_only_what_changed_and_keeps_the_last_reports(tmp_path):
    write(tmp_path, {"ada.py": BY_HAND, "bo.py": "by_hand = []"})
    out = tmp_path / "marks"  # among the submissions, and not to be taken for one
    grade(tmp_path, out)
    before = (out / "grades.csv").read_bytes()
    write(tmp_path, {"bo.py": f"{BY_HAND}# at last"})
    results = grade(tmp_path, out)
    assert ([result.score for result in results], results.unchanged) == ([5, 5], 1)
    assert (out / "earlier/1/grades.csv").read_bytes() == before
    assert "changed for bo" in results.notices[0]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda top: (top / "class/bo.pdf").unlink(), "lacks bo"),
        (lambda top: (top / "marks/grades.csv").write_bytes(b"mine"), "edited grades.csv"),
    ],
)
def test_nothing_is_replaced_silently(change, told, tmp_path):
    folder, out = write(tmp_path / "class", {"ada.pdf": PDF, "bo.pdf": PDF}), tmp_path / "marks"
    grade(folder, out, jobs=1)
    change(tmp_path)
    before = {name: (out / name).read_bytes() for name in ("grades.csv", "feedback/bo.html")}
    results = grade(folder, out, jobs=1)
    assert told in results.notices[0]
    assert {name: (out / "earlier/1" / name).read_bytes() for name in before} == before
    assert len(list((out / "feedback").iterdir())) == len(results)


def test_another_runs_folder_is_refused(tmp_path):
    write(tmp_path, {"a/ada/": "", "b/bo/": "", "theirs/grades.csv": "mine"})
    grade(tmp_path / "a", tmp_path / "marks")
    for source, out, options, cause in [
        ("b", "marks", {}, "other students"),
        ("a", "marks", {"set": "further"}, "for the bulgarian set"),
        ("a", "theirs", {}, "already holds grades.csv"),
        ("a", "a", {}, "their own"),
    ]:
        with pytest.raises(ValueError, match=cause):
            grade(tmp_path / source, tmp_path / out, **options)
    assert rows(tmp_path / "marks/grades.csv")[0]["student"] == "ada"


def test_a_class_marked_in_the_wrong_set_gets_no_zeros_and_can_be_marked_again(tmp_path):
    solved = (materials.SOLUTIONS / "further.ipynb").read_bytes()
    files = {f"S_{n}_assignsubmission_file/hw.ipynb": solved for n in (1, 2)}
    folder, out = write(tmp_path / "class", files), tmp_path / "marks"
    sheet = write(tmp_path, {"sheet.csv": worksheet("S", "S", "T")}) / "sheet.csv"
    wrong = grade(folder, out, gradebook=sheet)
    assert "- S (1), S (2), review: This looks like work on the further set." in wrong.summary()
    assert wrong.gradebook.read_bytes() == sheet.read_bytes()
    right = grade(folder, out, gradebook=sheet, set="further")
    assert [row["Grade"] for row in rows(right.gradebook)[:3]] == ["10", "10", ""]
    assert "for the bulgarian set, so the last reports are kept" in right.summary()


def test_another_classs_sheet_is_called_that(tmp_path):
    folder = write(tmp_path / "class", {"Ada_77_assignsubmission_file/hw.py": BY_HAND})
    sheet = write(tmp_path, {"sheet.csv": worksheet("Ada")}) / "sheet.csv"
    assert "Is it this class's sheet?" in grade(folder, tmp_path / "out", gradebook=sheet).summary()


def test_a_zero_is_listed_with_its_cause_and_counts_as_one_mistake(tmp_path):
    folder = write(tmp_path / "class", {"ada.py": "print(45)"})
    write(folder, {"bo.py": 'print "Done"', "cy.py": "1 / 0"})
    results = grade(folder, tmp_path / "marks", set="program")
    assert "- ada, no points: No game was seen" in results.summary()
    assert "- bo, review: Your program could not be read" in results.summary()
    text = Page(results.out / "class.html").text.partition("Identical code")[0]
    assert ("ZeroDivisionError" in text, "no game" in text) == (True, False)


def test_a_review_says_what_settles_it_and_is_silent_once_settled(tmp_path):
    files = {"ada/a.py": BY_HAND + IS_VALID.replace("== 45", "> 0"), "ada/b.py": BY_HAND + IS_VALID}
    folder, out = write(tmp_path / "class", files | {"bo/a.py": BY_HAND}), tmp_path / "marks"
    assert grade(folder, out)["ada"].reason.endswith("`ada/b.py`. That would get 15.")
    (out / "overrides.csv").write_text("student,score,note\nada,15,Fine", encoding="utf-8")
    result = grade(folder, out)["ada"]
    assert "may be in" not in Page(out / result.page).text
    assert result.note.startswith("Fine. Set in overrides.csv")


def test_the_run_says_how_it_read_a_lone_folder_and_its_advice_works(tmp_path):
    def run(path):
        results = grade(tmp_path / path, tmp_path / "marks" / path)
        return {result.student: result.score for result in results}, " ".join(results.notices)

    write(tmp_path, {"a/kim/q1.py": BY_HAND, "a/kim/q2.py": IS_VALID})
    scores, notice = run("a")
    assert (scores, "kim, which was read as one student's" in notice) == ({"kim": 15}, True)
    assert list(run("a/kim")[0]) == ["q1", "q2"]

    write(tmp_path, {f"{top}/kim/{n}.py": BY_HAND for top in ("b", "submitted") for n in "xy"})
    scores, notice = run("b")
    assert (list(scores), "kim, which was read as a class" in notice) == (["x", "y"], True)
    assert run("submitted") == ({"kim": 5}, "")


def test_every_student_gets_a_page_of_their_own_on_any_system(tmp_path):
    students = ["Ada", "ada", "a:a", "a?a", "CON", "é" * 200]
    results = grade(as_zip(tmp_path, {f"{s}/": "" for s in students}), tmp_path / "marks")
    names = {path.name.casefold() for path in (results.out / "feedback").iterdir()}
    assert len(names) == len(students)
    assert {"ada.html", "ada-2.html", "a_a.html", "a_a-2.html", "_con.html"} < names


def test_a_long_name_is_shortened_without_losing_its_id(tmp_path):
    long = "é" * 100
    for name, id in {
        f"{long}_4711_assignsubmission_file/": "_4711_assignsubmission_file_",
        f"4711-5 - {long} - Oct 2, 2025 900 AM/": "feedback/4711-5 - ",
    }.items():
        (result,) = grade(as_zip(tmp_path, {name: ""}), tmp_path / name[-3:])
        assert id in result.page
        assert len(result.page.encode()) < 200


def test_a_latest_attempt_without_code_is_passed_over_openly(tmp_path):
    name = "1-5 - Ada - Oct 2, 2025 {}".format
    files = {name("900 AM - hw.py"): BY_HAND, name("905 AM - report.pdf"): PDF}
    (result,) = grade(as_zip(tmp_path, files), tmp_path / "marks")
    assert (result.score, result.status) == (5, "review")
    assert "report.pdf" in result.reason


@pytest.mark.parametrize(
    "command", [["../mark.py"], ["-m", "cogito_edu", "grade", ".", "--out", "../marks", "--jobs=1"]]
)
def test_run_among_the_submissions_in_a_plain_locale_it_imports_none_of_them(command, tmp_path):
    files = {f"{name}.py": "open('ran', 'w')" for name in ("json", "random", "typing")}
    folder = write(tmp_path / "class", {"Zoë.py": BY_HAND, **files})
    # This script has no main guard.
    write(tmp_path, {"mark.py": "from cogito_edu import grade\ngrade('.', '../marks', jobs=2)"})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, *command], cwd=folder, env=os.environ | locale, check=True)
    scores = {row["student"]: row["score"] for row in rows(tmp_path / "marks/grades.csv")}
    assert scores == {"json": "0", "random": "0", "typing": "0", "Zoë": "5"}
    assert not (folder / "ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize("file", ["bulgarian.ipynb", "program.py", "further.ipynb"])
def test_each_set_can_be_graded(file, tmp_path):
    places = {"solved": materials.SOLUTIONS, "untouched": materials.EXERCISES}
    files = {f"{name}/{file}": (place / file).read_bytes() for name, place in places.items()}
    results = grade(write(tmp_path, files), tmp_path / "marks", set=file.partition(".")[0])
    assert [(r.score, r.origin) for r in results] == [(100, "solution"), (0, "handout")]
