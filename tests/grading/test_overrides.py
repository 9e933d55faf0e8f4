import pytest

from cogito_edu.grading.reports.overrides import read_overrides
from cogito_edu.grading.reports.results import Override

POINTS = {"by_hand": 40, "step": 60}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "overrides.csv").write_bytes(text.encode(encoding))
        return read_overrides(tmp_path / "overrides.csv", ["007", "zoë", "=bo"], POINTS)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('student,score,note\nzoë,85.5,"Good, mostly"\n', "utf-8"),
        ("student,score,note\r\nzoë,85.5,Good, mostly", "utf-8-sig"),
        ("sep=;\nStudent;Score;Note\n;;\nZoë;85,5;Good, mostly\n", "cp1252"),
        ("Week 3\nnote\t student \tmark\nGood, mostly\tzoë\t85.5/100\n", "utf-16"),
    ],
)
def test_it_reads_the_same_however_it_was_saved(text, encoding, read):
    assert read(text, encoding) == ({"zoë": Override(85.5, {}, "Good, mostly")}, [])


def test_ids_survive_a_spreadsheet(read):
    assert list(read("student,score\n7,1\n'=bo,2")[0]) == ["007", "=bo"]


def test_a_part_can_be_set_and_a_note_alone_sets_nothing(read):
    found, _ = read("student,score,step,note\nzoë,,50,\n007,,,See me")
    assert found == {"zoë": Override(None, {"step": 50}), "007": Override(note="See me")}
    assert [override.sets_a_mark for override in found.values()] == [True, False]


def test_what_has_no_effect_is_announced(read):
    found, notices = read("student,score,stpe\nzoey,3,4")
    assert not found
    assert "`stpe`" in notices[0]
    assert "line 2" in notices[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("zoë,85", "needs a first row"),
        ("student,score,score\nzoë,1,2", "two columns"),
        ("student,score\n\nzoë,101", "line 3: `score` must be a number from 0 to 100, not `101`"),
        ("student,score\nzoë,nan", "must be a number"),
        ("student,step\nzoë,-1", "from 0 to 60"),
        ("student,score,note\nzoë,85,5,Good", "more cells"),
        ("student,score,note\nzoë,,Nearly right.,20", "add the part's name to the first row"),
        ("student,score\nzoë,1\nzoë,2", "second, different row"),
        ("student,score,by_hand,step\nzoë,90,40,60", "add up to 100"),
    ],
)
def test_a_row_in_doubt_is_refused_by_line(text, cause, read):
    with pytest.raises(ValueError, match=cause):
        read(text)
