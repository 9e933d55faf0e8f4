"""From a site's download and sheet to the rows that are filled."""

import pytest

from cogito_edu import grade
from tests.grading.handing_in import BY_HAND, IS_VALID, PDF, Page, as_zip, rows, write

pytestmark = pytest.mark.usefixtures("without_workers")

FIVE, FIFTEEN = BY_HAND, BY_HAND + IS_VALID
GROUPS = """Identifier,Full name,{},Grade,Maximum Grade
Participant 7,Ada Example,Red/Blue_Foxes,,100.00
Participant 8,Bo Other,Owls,,100.00
Participant 9,Cy Third,Owls,,100.00
Participant 10,Di Fourth,{},,100.00
Participant 11,Ed Fifth,Absent,,100.00
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Cards Points Grade,End-of-Line Indicator
#2330001,#mark,Example,Mark,,#
#N0123456,#mexample,Example,Mark,,#
#2330003,#jdijk,van Dijk,June,,#
"""


@pytest.fixture
def fill(tmp_path):
    def fill(files, sheet, column):
        path = write(tmp_path, {"sheet.csv": sheet}) / "sheet.csv"
        results = grade(as_zip(tmp_path, files), tmp_path / "marks", gradebook=path)
        return results, [row[column] for row in rows(results.gradebook)]

    return fill


@pytest.mark.parametrize(("heading", "default"), [("Group", "Default group"), ("Gruppe", "")])
def test_every_member_of_a_moodle_group_gets_its_mark(heading, default, fill):
    files = {
        "Owls_7_assignsubmission_file/hw.py": FIVE,
        "RedBlue Foxes_8_assignsubmission_file/hw.py": FIFTEEN,
        "Default group_assignsubmission_file/hw.py": FIVE,
        "Gone_11_assignsubmission_file/hw.py": FIVE,
    }
    results, marks = fill(files, GROUPS.format(heading, default), "Grade")
    assert marks == ["15", "5", "5", "5", ""]
    assert results["group-7"].name == "Owls"
    assert results["group-7"].page == "feedback/Owls_7_assignsubmission_file_feedback.html"
    assert "not found on the sheet): Gone (group-11)" in results.summary()


def test_an_older_moodles_copy_for_each_member_goes_by_the_participant(fill):
    files = {"Owls-Bo Other_8_assignsubmission_file_/hw.py": FIVE}
    assert fill(files, GROUPS.format("Group", ""), "Grade")[1] == ["", "5", "", "", ""]


def test_a_groups_number_is_not_taken_for_a_participants_on_a_sheet_without_groups(fill):
    files = {"Owls_7_assignsubmission_file/hw.py": FIVE}
    assert not any(fill(files, GROUPS.format("Section", ""), "Grade")[1])


@pytest.mark.parametrize(
    ("who", "row"),
    [
        ("2330001 Mark Example -", 0),
        ("mexample Mark Example -", 1),
        ("MEXAMPLE Mark Example -", 1),
        ("N0123456 - Mark Example-", 1),
        ("van Dijk June -", 2),
        ("june2 June van Dijk -", 2),
        ("Mark Example -", None),  # there are two, and `mark` is the username of only one
        ("2330009 June van Dijk -", None),
        ("2330001 June van Dijk -", None),
    ],
)
def test_brightspace_is_matched_by_the_id_in_a_name(who, row, fill):
    files = {f"2330003-46025 - {who} 05 March 2026 612 PM - hw.py": FIVE}
    _, marks = fill(files, BRIGHTSPACE, "Cards Points Grade")
    assert marks == ["5" if number == row else "" for number in range(3)]


def test_with_ids_swapped_on_the_sheet_nobody_gets_the_others_mark_or_name(fill):
    files = {"abarangozi_1_5_a.py": FIVE, "danglinh_2_6_a.py": FIFTEEN, "ezetobi_3_7_a.py": FIVE}
    sheet = 'Student,ID,Cards (7)\n"Abara, Ngozi",2,\n"Dang, Linh",1,\n"Eze, Tobi",3,\n'
    results, marks = fill(files, sheet, "Cards (7)")
    assert marks == ["", "", "5"]
    assert [result.name for result in results] == ["abarangozi", "danglinh", "Tobi Eze"]
    assert "Linh" not in Page(results.out / results["1"].page).text
    assert "that id is Linh Dang's): abarangozi (1)" in results.summary()


def test_adjust_adds_to_a_mark_within_its_range(tmp_path):
    files = {"ada.py": FIFTEEN, "bo.py": FIVE, "cy.pdf": PDF, "di.pdf": PDF}
    overrides = "student,score,adjust\nada,,+5\nbo,,-10\ncy,,5\ndi,70,-7.5"
    write(tmp_path, {"marks/overrides.csv": overrides})
    results = grade(as_zip(tmp_path, files), tmp_path / "marks")
    assert [result.score for result in results] == [20, 0, 0, 62.5]
    assert [result.status for result in results] == ["graded", "graded", "unreadable", "graded"]
    assert "bo stops at 0" in results.notices[0]
    assert "cy has no mark to adjust" in results.notices[1]
