"""The marking screen, driven by the requests that a browser sends."""

import base64
import json
import re
import shutil
import zipfile
from html import unescape
from pathlib import Path

import pytest

from cogito_edu import MarkingScreen
from cogito_edu.grading import batch
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.records.work import WHOLE
from cogito_edu.grading.reports.writing import write_again
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import Marks
from cogito_edu.screen.session import MarkingSession
from tests.grading.essays import REWRITTEN, Course, essay
from tests.grading.handing_in import PDF, Page, write
from tests.own_set import MISTAKEN, RIGHT, SETTINGS, script, write_set

pytestmark = pytest.mark.usefixtures("without_workers")

NAMES = ["Ada Lovell", "Bo Chen", "Cy Diaz", "Di Evans"]


class Marker:
    """One person at one screen."""

    def __init__(self, folder, name="Tia"):
        self.session, self.shown = MarkingSession(folder, name, False), {}
        self.do("look")

    def send(self, *action):
        known = {key: self.shown.get(key) for key in ("place", "revision", "answerId")}
        reply = self.session.handle(json.loads(json.dumps(known | {"action": action})))
        self.shown |= reply
        return reply

    def do(self, *action):
        assert self.send(*action)["error"] == ""
        return self

    def at(self, student, part="Essay"):
        return self.do("go", student, part)

    def control(self, pattern):
        """The action of the first button on the screen whose markup matches."""
        buttons = re.findall(r"<button [^>]*data-do='(.*?)'(.*?)</button>", self.shown["screen"])
        return next(json.loads(action) for action, rest in buttons if re.search(pattern, rest))

    def press(self, key):
        return self.do(*self.control(f'data-key="{key}"'))

    def result(self, student) -> Result:
        return self.session.tasks.results[student]

    def scores(self, part="Essay"):
        return [self.result(student).override.score(part) for student in "123"]

    @property
    def text(self):
        html = self.shown["screen"] + self.shown["answer"]
        return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    course = Course(folder, write_set(tmp_path_factory.mktemp("sets") / "lab"), NAMES)
    course.hand_in(NAMES[0], essay("It gets hot.\n\n-- Ada Lovell"))
    course.hand_in(NAMES[1], essay("No  idea."), late=True)
    course.hand_in(NAMES[2], essay("No idea.\n", REWRITTEN))
    course.hand_in(NAMES[3], PDF, "pdf")
    course.grade(late="10%", jobs=1)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded.folder, tmp_path / "course"), graded.set, NAMES)


@pytest.fixture
def tia(course):
    return Marker(course.out)


def test_a_class_is_marked_and_written_without_its_download(course, tia, monkeypatch):
    shutil.rmtree(course.folder / "class")
    (course.folder / "sheet.csv").unlink()
    monkeypatch.delattr(batch, "_mark_all")
    assert "7 left" in tia.text
    assert base64.b64decode(tia.send("download")["download"][1]) == PDF
    tia.do("score", "9").press("enter")
    for key in "f", "enter", "0", "enter", "f", "enter":
        tia.press(key)
    tia.do("add_item", "No <cause>.", "1,5").do("comment", "Why?\nSay more.").press("enter")
    tia.press("1").press("a").press("w")
    assert "All marked" in tia.text
    assert list(course.uploaded().values()) == [18.5, 14, 18.5, 9]

    page = (
        Page(course.out / tia.result("1").page)
        .text.partition("It gets hot.")[2]
        .partition("Your code")[0]
    )
    assert "-1.5: No <cause>." in page
    assert "Why?\nSay more." in page
    with zipfile.ZipFile(course.out / "feedback.zip") as bundle:
        *_, answer, told = json.loads(bundle.read("adalovell_1_100_lab.ipynb"))["cells"]
    assert answer["id"] == "answer-Essay"
    assert told["source"].endswith("3.5 of 5\n\n-1.5: No &#60;cause&#62;.\n\nWhy?  \nSay more.")


def test_repricing_an_item_changes_everyone_who_has_it(tia):
    tia.at("1").do("add_item", "Vague.", "2").at("2").press("1").do("score", "2.5").at("3").press(
        "f"
    )
    _, item = tia.control('data-key="1"')
    assert tia.scores() == [3, 2.5, 5]
    assert tia.do("reprice", item, "-1").scores() == [4, 3.5, 5]
    assert tia.do("count", "up").do("reprice", item, "2").scores() == [2, 5, 5]
    assert tia.do("delete_item", item).scores() == [None, 4.5, 5]


def test_an_automatic_mark_can_be_changed_and_a_comment_leaves_it_alone(tia):
    assert tia.at("1", "to_celsius").do("comment", "Neat.").scores("to_celsius")[0] is None
    assert tia.do("add_item", "Copied.", "50%").result("1").score == 10.5
    assert tia.press("1").scores("to_celsius")[0] is None


@pytest.mark.parametrize(
    "action",
    [
        ("score", "6"),
        ("score", "nan"),
        ("add_item", " ", "1"),
        ("add_item", "A", "9"),
        ("adjust", "x"),
        ("share",),
        ("_give",),
    ],
)
def test_what_cannot_be_is_refused_and_not_saved(action, course, tia):
    assert "That failed" not in (error := tia.at("2").send(*action)["error"])
    assert error
    assert not list(course.out.glob("decisions/*"))


def test_only_the_same_answer_is_marked_together(tia):
    assert "Same mark for" not in tia.at("1").text
    assert "Same mark for 1 other with the same answer" in tia.at("2").text
    # Nobody writes in the cell for style, so its answer is the code.
    assert tia.at("1", "style").press("f").press("a").scores("style") == [2.5, 2.5, None]


def test_doubts_are_settled_each_under_its_part_and_together_by_their_cause(tmp_path, monkeypatch):
    def marks(cells, *_):
        parts = [
            PartMark(part, 1, 10, (Finding("unsure", f"`{cells[0].source}` {why}", "doubt"),))
            for part, why in {"step": "is slow.", "play": f"uses {cells[0].source[0]}."}.items()
        ]
        return Marks("bulgarian", tuple(parts))

    monkeypatch.setattr("cogito_edu.submission.confined.mark_cells", marks)
    files = {"1.py": "a = 1", "2.py": "a = 2", "3.py": "b = 3"}
    results = batch.grade(write(tmp_path / "class", files), tmp_path / "marks", quiet=True)
    assert results["1"].reason == "`step`: `a = 1` is slow. `play`: `a = 1` uses a."
    tia = Marker(results.out).press("k").press("a").press("enter").do("score", "7").press("a")
    assert (tia.scores("step"), tia.scores("play")) == ([1, 1, 1], [7, 7, None])
    assert [r.status for r in write_again(results.out)] == ["graded", "graded", "review"]

    # The grader is mended, and is sure of 7 for both parts.
    mended = Marks("bulgarian", (PartMark("step", 7, 10), PartMark("play", 7, 10)))
    monkeypatch.setattr("cogito_edu.submission.confined.mark_cells", lambda *_: mended)
    results = batch.grade(tmp_path / "class", results.out, seed=1, quiet=True)
    assert results["1"].waiting == {"step": "The grader gave 1 when this was set, and now gives 7."}


def test_a_finding_is_shown_as_the_student_is_told_it(course, tia):
    course.hand_in(NAMES[0], essay("Hot.", RIGHT | {"to_celsius": MISTAKEN["to_celsius"]}))
    [finding] = course.grade()["1"].findings("to_celsius")
    assert {"prose", "hint"} <= {block.kind for block in finding.blocks}
    shown = re.sub(r"\W", "", tia.at("1", "to_celsius").text)
    assert all(re.sub(r"\W", "", block.label + block.text) in shown for block in finding.blocks)


def test_a_rival_file_is_shown_and_a_mark_goes_stale_with_it(graded, tmp_path):
    def hand_in(rival):
        write(tmp_path / "class", {"kim/a.py": script(MISTAKEN), "kim/b.py": rival, "zed.pdf": PDF})
        return batch.grade(tmp_path / "class", tmp_path / "marks", set=graded.set, quiet=True)

    tia = Marker(hand_in(RIGHT["to_celsius"]).out).at("kim", "")
    assert "Not marked: kim/b.py def to_celsius (f): return (f - 32 ) / 1.8" in tia.text
    assert "b.py" not in tia.press("h").text
    tia.do("score", "4")
    assert hand_in(RIGHT["to_celsius"])["kim"].status == "graded"
    assert "has changed" in hand_in(REWRITTEN["to_celsius"])["kim"].reason


def test_unreadable_work_can_be_marked_part_by_part(tia):
    for part in "to_celsius", "style", "Essay":
        tia.at("4", part).press("f")
    assert tia.result("4").status == "review"
    assert repr(tia.at("4", "").press("k").result("4")) == "<Di Evans (4): 11.5 of 20, graded>"


def test_each_change_outlives_the_screen_and_can_be_undone_by_its_maker(course, tia):
    tia.at("1").press("f").do("score", "3").at("2").press("0").press("a")
    Marker(course.out, "Uli").at("1", "style").press("f")
    tia = Marker(course.out)
    assert re.search(r"Changed by Tia, \d+ \w+, \d\d:\d\d", tia.at("1").text)
    assert [tia.press("u").scores() for _ in range(4)] == [
        [3, 0, None],
        [3, None, None],
        [5, None, None],
        [None] * 3,
    ]
    assert "no change to undo" in tia.send("undo")["error"]
    assert tia.scores("style")[0] == 2.5


@pytest.mark.parametrize("in_a_copy", [False, True])
def test_where_two_assistants_differ_both_are_shown(in_a_copy, course, tia):
    folder = shutil.copytree(course.out, course.folder / "copy") if in_a_copy else course.out
    uli = Marker(folder, "Uli")
    for student, hers, his in ("1", "4", "2"), ("2", "1", "1"):
        tia.at(student), uli.at(student)
        tia.do("score", hers), uli.do("score", his)
    if in_a_copy:
        shutil.copytree(folder / "decisions", course.out / "decisions", dirs_exist_ok=True)
    assert re.search("Uli .* Mark: 2 Use this Tia .* Mark: 4 Use this", tia.at("1").text)
    assert ["Essay" in result.waiting for result in course.grade()] == [True, False, True, False]
    tia.do(*tia.control("Use this"))
    assert (tia.scores(), "Essay" in tia.result("1").waiting) == ([2, 1, None], False)


def test_a_groups_conflict_can_be_settled_after_a_worksheet_has_changed_its_id(tmp_path):
    download = write(tmp_path / "class", {"Owls_2_assignsubmission_file/hw.py": "by_hand = [2]"})
    out = batch.grade(download, tmp_path / "marks", quiet=True).out
    tia, uli = Marker(out).at("2", "step"), Marker(out, "Uli").at("2", "step")
    tia.do("score", "4"), uli.do("score", "2")
    write(tmp_path, {"sheet.csv": "Identifier,Full name,Group,Grade\nParticipant 1,Ada,Owls,"})
    batch.grade(download, out, gradebook=tmp_path / "sheet.csv", quiet=True)
    tia.at("group-2", "step").do(*tia.control("Use this"))
    assert (tia.result("group-2").score, tia.result("group-2").status) == (2, "graded")


def test_an_item_that_two_have_repriced_holds_its_marks(course, tia):
    _, item = tia.at("1").do("add_item", "Vague.", "2").control('data-key="1"')
    uli = Marker(course.out, "Uli").at("2")
    tia.do("reprice", item, "1"), uli.do("reprice", item, "3")
    assert "Essay" in tia.at("1").result("1").waiting
    assert re.search("Uli .* -3: Vague. Use this Tia .* -1: Vague.", tia.text)
    assert "Essay" not in tia.do(*tia.control("Use this")).result("1").waiting


def test_the_screen_and_the_sheets_are_one_model(course, tia):
    write(course.out, {"overrides/a.csv": "id,Essay\n1,4\n2,1", "overrides/b.csv": "id,Essay\n2,2"})
    assert tia.at("1").scores()[0] == 4
    tia.do("score", "3").at("2").do(*tia.control("Use this"))
    assert [result.override.score("Essay") for result in course.grade()] == [3, 2, None, None]
    write(course.out, {"overrides/a.csv": "id,Essay\n1,lots"})
    assert "a.csv, line 2" in tia.send("full")["error"]
    assert tia.scores()[1] == 5


def test_a_mark_is_for_the_answer_that_was_on_the_screen(course, tia):
    tia.at("1")
    course.hand_in(NAMES[0], essay("Vapour pressure."))
    course.grade()
    tia.press("f").do("comment", "Good.")
    assert re.search("What was marked It gets hot.* What is there now Vapour", tia.text)
    assert "Good." not in Page(course.out / write_again(course.out)["1"].page).text
    assert tia.press("k").result("1").comments_on("Essay") == ["Good."]


def test_marks_are_scaled_together_when_a_part_is_worth_other_points(course, tia, tmp_path):
    tia.at("1").do("add_item", "Vague.", "1").at("2").do("score", "1")
    course.set = write_set(tmp_path / "lab", SETTINGS.replace("Essay = 5", "Essay = 50"))
    course.grade()
    assert "Keep 4 K Scale to 40, and 1 more" in tia.at("1").text
    assert tia.do("scale").scores() == [40, 10, None]
    assert not tia.result("2").needs_review


def test_an_extension_is_one_click(tia):
    assert [tia.at("2").press("e").result("2").score for _ in range(2)] == [12.5, 10.5]
    assert tia.do("adjust", "-5%").result("2").score == 9.5


def test_the_names_that_a_student_gave_their_files_are_hidden_too(tmp_path):
    files = {
        "lovellada_17_1_al1815_main.py": "import al1815_more\nby_hand = [45]",
        "lovellada_17_2_al1815_more.py": "def step(piles):\n    return piles",
    }
    batch.grade(write(tmp_path / "class", files), tmp_path / "marks", quiet=True)
    marker = Marker(tmp_path / "marks").at("17", "step")
    assert "al1815_more.py" in marker.shown["answer"]
    for part in ("step", WHOLE):
        assert not re.search(r"al1815_\w+\.py", marker.press("h").at("17", part).shown["answer"])
        marker.press("h")
    assert "al1815_main.py" in marker.shown["answer"]


def test_names_can_be_hidden(tia):
    tia.press("h")
    for student, part in ("1", "Essay"), ("1", ""), ("4", ""), ("2", "Essay"):
        assert not re.search(r"(?i)\b(ada|cy|di)\b|lovell|diaz|evans", tia.at(student, part).text)
    assert re.fullmatch(r"Student \d\.pdf", tia.at("4", "").send("download")["download"][0])


@pytest.mark.parametrize(("content", "cause"), [("{", "is damaged"), ('{"format": 2}', "later")])
def test_a_change_that_cannot_be_read_is_named(content, cause, course):
    with pytest.raises(ValueError, match=f"x.json .*{cause}"):
        course.grade({"decisions/x.json": content})


def test_a_change_in_format_1_is_read(course, tia):
    def decision(key, value):
        return {"key": key, "value": value, "replaces": []}

    mark = {
        "seen": tia.result("1").work,
        "start": None,
        "items": ["a"],
        "comment": "",
        "doubts": [],
        "automatic": None,
    }
    decisions = [
        decision(["item", "Essay", "a"], {"text": "Heat.", "points": 2}),
        decision(["counts-up", "Essay", ""], True),
        decision(["mark", "1", "Essay"], mark),
        decision(["adjust", "1", ""], "-5%"),
        decision(["extension", "2", ""], True),
    ]
    change = {"format": 1, "id": "x", "who": "Uli", "when": "2026-01-02T03:04:05.000006+00:00"}
    write(course.out, {"decisions/x.json": json.dumps(change | {"decisions": decisions})})
    assert [result.score for result in write_again(course.out)][:2] == [13.5, 12.5]


def test_a_folder_that_version_0_2_wrote_can_be_marked_before_it_is_graded_again(graded, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "grading/marks-0.2.zip", tmp_path)
    tia = Marker(tmp_path / "marks")
    assert [r.score for r in tia.session.tasks.results.values()] == [
        19,
        14.5,
        17,
        16.5,
        12.5,
        14.5,
        11,
    ]
    assert "It boils, says eve." in tia.text
    tia.press("f").press("enter").press("k").press("enter").press("f").press("enter").press("k")
    assert "`cogito-edu grade` once more" in tia.send("write")["error"]
    results = Course(tmp_path, graded.set, ["eve"]).grade()
    assert (results["eve"].score, {result.status for result in results}) == (20, {"graded"})


def test_the_widget_says_what_is_left_or_that_there_is_no_run(course, tmp_path):
    assert repr(MarkingScreen(course.out)) == "Marking the lab set: 7 left for a person."
    with pytest.raises(ValueError, match="holds no finished run"):
        MarkingScreen(tmp_path / "nothing")
