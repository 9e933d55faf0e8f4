"""A mark in a sheet belongs to the answer and the points that its maker saw."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from cogito_edu import grade
from cogito_edu.grading import batch
from tests.grading.essays import REWRITTEN, Course, essay, png
from tests.grading.handing_in import BY_HAND, IS_VALID, Page, rows, write
from tests.own_set import EXERCISES, MISTAKEN, RIGHT, SETTINGS, write_set

pytestmark = pytest.mark.usefixtures("without_workers")

BOTH = {"overrides/tia.csv": "student,style,Essay\n1,2,4\n2,1,1"}


@pytest.fixture(scope="module")
def own_set(tmp_path_factory):
    return write_set(tmp_path_factory.mktemp("sets") / "lab")


@pytest.fixture
def course(tmp_path, own_set):
    course = Course(tmp_path, own_set, ["Ada", "Bo", "Cy"])
    course.hand_in("Ada", essay("It gets hot."))
    course.hand_in("Bo", essay("Bubbles."), late=True)
    return course


def text_of(path):
    return " ".join(Page(path).text.split())


def filled_in(course, marks):
    """to-mark.csv as it is now, with marks for Ada's parts that wait."""
    return (
        (course.out / "to-mark.csv").read_text(encoding="utf-8").replace("Ada,,,", f"Ada,{marks},")
    )


def test_a_replaced_answer_is_to_be_marked_again_with_both_texts(course):
    course.grade(BOTH)
    assert course.uploaded() == {"Ada": 18.5, "Bo": 14.5}
    course.hand_in("Ada", essay("Its vapour pressure rises."))
    for _ in range(2):
        assert list(course.grade()["1"].waiting) == ["Essay"]
        assert course.uploaded() == {"Bo": 14.5}
    both = "What was marked It gets hot. What is there now Its vapour pressure rises."
    assert both in text_of(course.out / "class.html")

    listed = (course.out / "to-mark.csv").read_text(encoding="utf-8")
    course.grade({"to-mark.csv": listed.replace("Ada,done,,", "Ada,done,4,")})
    assert course.uploaded()["Ada"] == 18.5


def test_saving_the_notebook_again_makes_nothing_stale(course):
    course.grade(BOTH)
    course.hand_in("Ada", essay("It gets\nhot.\n", outputs=[{"name": "stdout", "text": "12"}]))
    assert course.grade()["1"].status == "graded"


@pytest.mark.parametrize("place", ["to-mark.csv", "overrides/tia.csv"])
def test_marks_do_not_go_to_code_that_came_after_the_sheet_was_made(place, course):
    course.grade()
    sheet = filled_in(course, "2,4")
    course.hand_in("Ada", essay("It gets hot.", REWRITTEN))
    if place != "to-mark.csv":
        course.grade()  # while the assistant still has the old list
    assert list(course.grade({place: sheet})["1"].needs_review) == ["style", "Essay"]
    assert not course.uploaded()


def test_new_code_is_looked_at_again_even_if_everyone_wrote_under_the_part(course):
    for name in ("Ada", "Bo", "Cy"):
        course.hand_in(name, essay("It gets hot.", style="See my code."))
    course.grade(BOTH)
    course.hand_in("Ada", essay("It gets hot.", REWRITTEN, style="See my code."))
    assert "style" in next(iter(course.grade())).waiting


def test_a_stale_mark_stays_stale_when_its_row_changes_or_moves(course):
    course.grade({"overrides.csv": "student,style,Essay,note\n1,2,,"})
    course.hand_in("Ada", essay("It gets hot.", REWRITTEN))
    course.grade()
    row = "student,style,Essay,note\n1,2,4,Good."
    assert list(course.grade({"overrides.csv": row})["1"].waiting) == ["style"]
    assert list(course.grade({"overrides.csv": "", "overrides/a.csv": row})["1"].waiting) == [
        "style"
    ]
    course.grade({"overrides/a.csv": row.replace("2,4", "1,4")})
    assert course.uploaded() == {"Ada": 17.5}


def test_a_mark_is_to_be_confirmed_when_its_part_is_worth_other_points(course, tmp_path):
    course.grade(BOTH)
    course.set = write_set(tmp_path / "lab", SETTINGS.replace("Essay = 5", "Essay = 50"))
    results = course.grade({"overrides/tia.csv": "student,style,Essay\n1,2,4\n2,1,10"})
    assert results["1"].waiting == {"Essay": "It was marked out of 5, and is now out of 50."}
    assert course.uploaded() == {"Bo": 23.5}


def test_a_part_that_awaits_a_person_is_empty_in_grades_csv(course):
    course.grade({"overrides.csv": "student,style\n1,0"})
    assert [(row["style"], row["Essay"]) for row in rows(course.out / "grades.csv")] == [
        ("0", ""),
        ("", ""),
    ]


def test_a_total_that_hides_marks_for_parts_is_said(course):
    results = course.grade(
        {"overrides.csv": "student,score\n1,12.5", "overrides/a.csv": "id,Essay\n1,5"}
    )
    assert (
        "has a total of 12.5, set in overrides.csv, line 2, so the marks for Essay do not"
        in results.summary()
    )


def test_adjustments_with_different_notes_add_up(course):
    adjust = "student,adjust,note\n1,-2,Late.\n1,-2,Late.\n1,-2,No name.\n2,-10%,"
    course.grade(BOTH | {"overrides.csv": adjust})
    assert course.uploaded() == {"Ada": 14.5, "Bo": 12.5}


@pytest.mark.parametrize("late", ["10%", "-10 %", 2])
def test_late_work_loses_points_unless_it_has_an_extension(late, course):
    results = course.grade(BOTH, late=late)
    assert course.uploaded() == {"Ada": 18.5, "Bo": 12.5}
    assert "Penalty (-2): Handed in late." in text_of(course.out / results["2"].page)
    with zipfile.ZipFile(course.out / "feedback.zip") as bundle:
        assert b"Penalty (-2)" in bundle.read("bo_LATE_2_200_lab.ipynb")
    course.grade({"overrides.csv": "student,extension\n2,yes"}, late=late)
    assert course.uploaded()["Bo"] == 14.5


@pytest.mark.parametrize("late", ["lots", "101%", "nan", 21])
def test_a_penalty_that_cannot_be_is_refused(late, course):
    with pytest.raises(ValueError, match="--late must be up to 20"):
        course.grade(late=late)


def test_a_penalty_never_settles_a_review(tmp_path):
    files = {"ada/a.py": IS_VALID.replace("== 45", "> 0"), "ada/b.py": BY_HAND + IS_VALID}
    write(tmp_path / "class", files | {"bo/a.py": BY_HAND})
    out = write(tmp_path / "marks", {"overrides.csv": "student,adjust\nada,-5"})
    ada = grade(tmp_path / "class", out)["ada"]
    assert (ada.status, ada.score) == ("review", ada.marks.score - 5)
    assert "Penalty (-5)." in text_of(out / ada.page)


def test_a_list_that_is_saved_during_a_run_is_read_and_a_copy_is_named(course, monkeypatch):
    course.grade()
    sheet, mark_all = filled_in(course, "2,4"), batch._mark_all

    def marking(*arguments):
        write(course.out, {"to-mark.csv": sheet})
        return mark_all(*arguments)

    monkeypatch.setattr(batch, "_mark_all", marking)
    assert "to-mark (1).csv is not read" in course.grade({"to-mark (1).csv": sheet}).summary()
    assert course.uploaded() == {"Ada": 18.5}


@pytest.mark.parametrize("is_attached", [False, True])
def test_a_large_pasted_picture_is_shown_with_its_text(is_attached, course):
    picture = png(520, 520)  # 800 KB
    link = "attachment:a.png" if is_attached else f"data:image/png;base64,{picture}"
    attachments = {"a.png": {"image/png": picture}} if is_attached else {}
    course.hand_in("Ada", essay(f"See $x^2$:\n\n![a.png]({link})", attachments=attachments))
    page = Page(course.out / course.grade()["1"].page)
    assert ("See x2:" in page.text, "a.png" in page.text, "msup" in page.tags) == (
        True,
        False,
        True,
    )
    assert page.links.count(f"data:image/png;base64,{picture}") == 1
    assert "# See $x^2$" in (course.out / "code/1.py").read_text(encoding="utf-8")


def test_a_regrade_lists_each_mark_before_and_after_with_the_falls_first(course, tmp_path):
    course.hand_in("Ada", essay("Hot.", RIGHT | {"to_celsius": MISTAKEN["to_celsius"]}))
    before = course.grade(BOTH)
    slip = EXERCISES.replace("(fahrenheit - SECRET_OFFSET) * 5 / 9", "fahrenheit - 160 / 9")
    course.set = write_set(tmp_path / "lab", exercises=re.sub(r"@\w+\.mistake.*\n", "", slip))
    after = course.grade()
    assert after["2"].score < before["2"].score
    assert after["1"].score > before["1"].score
    listed = text_of(course.out / "class.html").partition("Marks that changed")[2]
    numbers = [f"{after[id].name}{id} {before[id].score}{after[id].score}" for id in "21"]
    assert listed.index(numbers[0]) < listed.index(numbers[1])
    assert not course.grade().regraded


def test_someone_with_no_file_of_their_own_gets_the_mark_in_their_row(course):
    course.grade(BOTH | {"overrides.csv": "student,score,note\n3,18.5,With Ada."})
    assert course.uploaded() == {"Ada": 18.5, "Bo": 14.5, "Cy": 18.5}


def test_different_errors_are_different_mistakes(tmp_path):
    errors = ["1 / 0", "2 / 0", "oops", "[][0]", "int('x')"]
    files = {
        f"s{n}.py": f"def is_valid(piles):\n    return {code}" for n, code in enumerate(errors)
    }
    grade(write(tmp_path / "class", files), tmp_path / "marks")
    page = (tmp_path / "marks/class.html").read_text(encoding="utf-8")
    found = re.findall(r"<td><b>(\d)</b>.*\n.*<b>is_valid: .*?\((\w+)\)</b>", page)
    assert sorted(found) == [
        ("1", "IndexError"),
        ("1", "NameError"),
        ("1", "ValueError"),
        ("2", "ZeroDivisionError"),
    ]


@pytest.fixture
def released(tmp_path, own_set):
    """What version 0.2 wrote. Fay's code changed after her mark, and Di's is in to-mark.csv."""
    shutil.unpack_archive(Path(__file__).with_name("marks-0.2.zip"), tmp_path)
    return Course(tmp_path, own_set, ["ada", "bo", "cy", "di", "eve", "fay", "gus"])


def test_a_folder_that_version_0_2_wrote_gives_the_same_marks(released):
    saved = json.loads((released.out / "results.json").read_bytes())["submissions"]
    before = {each["student"]: each["score"] for each in saved} | {"di": 16.5}
    for _ in range(2):
        results = released.grade()
        assert {result.student: result.score for result in results} == before
        assert released.uploaded() == {s: before[s] for s in ("ada", "bo", "cy", "di", "gus")}
        assert list(results["fay"].needs_review) == ["style", "Essay"]


def test_work_that_was_replaced_since_version_0_2_marked_it_is_stale(released):
    for file in (released.folder / "class").glob("[ad]*.ipynb"):
        file.write_bytes(file.read_bytes().replace(b"It boils", b"It freezes"))
    released.grade()
    assert list(released.uploaded()) == ["bo", "cy", "gus"]
    assert "-# It boils, says ada. +# It freezes, says ada." in text_of(released.out / "class.html")


def test_a_folder_from_a_later_version_is_refused(course):
    course.grade()
    with pytest.raises(ValueError, match="later version"):
        course.grade({".cogito-edu/run.json": '{"format": 3}'})
