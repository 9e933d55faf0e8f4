import pytest

from cogito_edu.grading.records.overrides import OverrideRow, read_overrides

POINTS = {"by_hand": 40, "step": 60}
NAMES = {"007": ["Ada Example"], "zoë": ["examplezoë"], "=bo": []}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", names=NAMES):
        """Each student's last row, and the notices."""
        (sheet := tmp_path / "overrides.csv").write_bytes(text.encode(encoding))
        rows, notices = read_overrides(tmp_path, [sheet], names, POINTS, {})
        return {student: own[-1]._replace(where="") for student, own in rows.items()}, notices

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
    assert read(text, encoding) == ({"zoë": OverrideRow({"": 85.5}, "Good, mostly")}, [])


def test_ids_survive_a_spreadsheet(read):
    assert list(read("student,score\n7,1\n'=bo,2")[0]) == ["007", "=bo"]


def test_ids_that_differ_only_in_their_zeros_are_never_confused(read):
    def scores(rows):
        found, _ = read(f"student,score\n{rows}", names={"007": [], "7": []})
        return {student: row.marks[""] for student, row in found.items()}

    assert scores("007,1\n7,2") == scores("#007,1\n#7,2") == {"007": 1, "7": 2}
    for stripped in "7,1", "7,1\n7,1":
        with pytest.raises(ValueError, match="line 2: `7` may be 007 or 7"):
            scores(stripped)


def test_a_part_can_be_set_and_a_note_alone_sets_nothing(read):
    found, _ = read("student,score,step,note\nzoë,,50,\n007,,,See me")
    assert found == {"zoë": OverrideRow({"step": 50}), "007": OverrideRow({}, "See me")}


def test_adjust_takes_either_sign_and_a_note_may_be_a_number_in_quotes(read):
    found, _ = read('student,score,note,adjust\nzoë,,,+5\n007,,,−2.5\n=bo,87,"5",')
    assert found == {
        "zoë": OverrideRow({}, adjust=5),
        "007": OverrideRow({}, adjust=-2.5),
        "=bo": OverrideRow({"": 87}, note="5"),
    }


@pytest.mark.parametrize(
    ("name", "is_used"),
    [
        ("", True),
        ("EXAMPLE Ada Marie", True),
        ("Ada", True),
        ("Bo Other", False),
        ("Zoë Example", False),
    ],
)
def test_a_row_with_someone_elses_name_is_listed_and_not_used(name, is_used, read):
    found, notices = read(f"student,name,score\n007,{name},50")
    assert bool(found) == is_used
    assert is_used or notices == [
        f"overrides.csv, line 2 is not used: 007 is Ada Example, not {name}."
    ]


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
        ("student,score,note\nzoë,85,5,Good", "line 2: `85,5` looks like .* a decimal comma"),
        ("student,score,note\nzoë,87,5", "line 2.*decimal comma.*Write 87.5"),
        ("student,score\nzoë,87,5", "decimal comma"),
        ("student,score\nzoë,87,Good", "more cells"),
        ("student,adjust,note,step\nzoë,-2,25,", "decimal comma"),
        ("student,score,note\nzoë,+5,", "line 2.*column named `adjust`"),
        ("student,score,note\nzoë,'− 5,", "`adjust`"),
        ("student,step\nzoë,=+5", "`adjust`"),
        ("student,adjust\nzoë,lots", "from -100 to 100"),
        ("student,score,note\nzoë,,Nearly right.,20", "add the part's name to the first row"),
        ("student,adjust\nzoë,1\nzoë,2", "second, different row"),
        ("student,adjust\nzoë,-110%", "such as -10%"),
        ("student,extension\nzoë,maybe", "yes or no"),
        ("student,score,by_hand,step\nzoë,90,40,60", "add up to 100"),
    ],
)
def test_a_row_in_doubt_is_refused_by_line(text, cause, read):
    with pytest.raises(ValueError, match=cause):
        read(text)
