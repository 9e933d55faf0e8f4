import json
import shutil
import sys
from pathlib import Path

import pytest

from cogito_edu import grade
from cogito_edu.grading.records import drafts
from tests.grading.handing_in import BY_HAND, PDF, as_zip, rows, write

pytestmark = pytest.mark.usefixtures("without_workers")


def reports(out):
    files = (path for path in out.rglob("*") if path.is_file() and path.name != "overrides.csv")
    return {path: path.read_bytes() for path in files if ".cogito-edu" not in path.parts}


@pytest.fixture
def overridden(tmp_path):
    """A download and its marks, with an override that is yet to be applied."""
    download, out = as_zip(tmp_path, {"ada.pdf": PDF, "bo.pdf": PDF}), tmp_path / "marks"
    grade(download, out)
    write(out, {"overrides.csv": "student,score\nada,70", "class.html": "edited"})
    return download, out


@pytest.mark.parametrize("name", ["feedback.zip", "grades.csv", "feedback/bo.html"])
def test_a_report_that_cannot_be_replaced_leaves_all_the_others_as_they_were(name, overridden):
    download, out = overridden
    (out / name).unlink()
    (out / name).mkdir()
    before = reports(out)
    with pytest.raises(OSError, match=f"{Path(name).name} cannot be written: It is a folder"):
        grade(download, out)
    assert reports(out) == before
    (out / name).rmdir()
    assert grade(download, out)["ada"].score == 70
    assert (out / "earlier/1/class.html").read_bytes() == b"edited"


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("moves", [2, 7, 15])
def test_a_run_that_ends_while_it_replaces_leaves_no_mixture(
    moves, is_killed, overridden, monkeypatch
):
    download, out = overridden
    before, move, count = reports(out), drafts._move, iter(range(100))

    def moving(source, target):
        if next(count) == moves:
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(drafts, "_move", moving)
        if is_killed:
            patch.setattr(drafts.Drafts, "roll_back", lambda *_: None)
        with pytest.raises(KeyboardInterrupt):
            grade(download, out)
    assert reports(out).items() <= before.items() if is_killed else reports(out) == before
    grade(download, out)
    assert rows(out / "grades.csv")[0]["score"] == "70"
    assert (out / "earlier/1/class.html").read_bytes() == b"edited"


def moodle(*names):
    return {f"{name}_{n}_assignsubmission_file/": "" for n, name in enumerate(names, 1)}


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (moodle("Ada Example"), moodle("Bo Other"), "other students"),
        (moodle("Sam Jones"), moodle("Sam Lee"), "other students"),
        (moodle("Ada", "Bo", "Cy"), moodle("Di", "Bo", "Cy"), "1, who was Ada"),
        ({"1/": "", "2/": "", "3/": ""}, {"1/": "", "4/": "", "5/": ""}, "in another class"),
    ],
)
def test_another_class_inherits_no_override(first, second, cause, tmp_path):
    out = tmp_path / "marks"
    grade(as_zip(tmp_path, first), out)
    write(out, {"overrides.csv": "student,score\n1,70"})
    for _ in range(2):
        with pytest.raises(ValueError, match=cause):
            grade(as_zip(tmp_path, second), out)
    assert grade(as_zip(tmp_path, first), out)["1"].score == 70


def test_a_students_folder_is_refused_for_the_reports(tmp_path):
    write(tmp_path, {"ada/a.py": BY_HAND, "bob/src/b.py": BY_HAND, "cy/c.pdf": PDF})
    for out in "bob", "bob/src", "cy":
        with pytest.raises(ValueError, match="may be a student's"):
            grade(tmp_path, tmp_path / out)
    assert not list(tmp_path.rglob(".cogito-edu"))


def test_reports_among_the_submissions_hide_nobody(tmp_path):
    folder = write(tmp_path / "class", {"ada/a.pdf": PDF, "bob/": ""})
    assert "folder for reports: bob" in grade(folder, folder / "bob").summary()
    assert "folder for reports: bob" in grade(folder, tmp_path / "marks").summary()
    write(folder, {"bob/b.py": BY_HAND})
    for out in folder / "bob", tmp_path / "marks":
        assert grade(folder, out)["bob"].score == 5


def test_a_folder_that_version_0_1_wrote_keeps_its_overrides_and_their_warnings(tmp_path):
    """Both groups were overridden there. Then the Owls handed in other code."""
    shutil.unpack_archive(Path(__file__).with_name("marks-0.1.zip"), out := tmp_path / "marks")
    before = json.loads((out / "results.json").read_bytes())["submissions"]
    files = {
        "Foxes_1_assignsubmission_file/hw.py": BY_HAND,
        "Owls_2_assignsubmission_file/hw.py": "by_hand = [2]",
    }
    sheet = "Identifier,Full name,Group,Grade\nParticipant 1,Ada,Owls,\nParticipant 2,Bo,Foxes,"
    write(tmp_path, {"sheet.csv": sheet})
    for gradebook, owls in (None, "2"), (tmp_path / "sheet.csv", "group-2"), (None, "2"):
        results = grade(as_zip(tmp_path, files), out, gradebook=gradebook)
        assert [r.score for r in results] == [each["score"] for each in before] == [72.5, 20]
        # The folder is from Python 3.11, and 3.13 gives the Foxes' code another fingerprint.
        foxes = [] if sys.version_info < (3, 13) else [f"Foxes ({owls.replace('2', '1')})"]
        waiting = [result.who for result in results if result.status == "review"]
        assert waiting == [*foxes, f"Owls ({owls})"]
