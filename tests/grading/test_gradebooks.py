import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogito_edu.grading.formats.sheets import Sheet, for_excel
from cogito_edu.grading.lms.gradebook import read_gradebook
from cogito_edu.grading.lms.labels import Label
from cogito_edu.grading.lms.matching import match
from cogito_edu.grading.records.results import Result
from cogito_edu.grading.reports.filled_gradebook import fill
from cogito_edu.marking.findings import Finding, PartMark
from cogito_edu.marking.marks import Marks
from tests.grading.handing_in import worksheet

# In each sheet {mark} and {comment} stand where Zoë's go. She has 85 of 100.
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Cards (77),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,15.00,(read only)
"Example, Zoë",11,S007,zoe@example.edu,A,7.50,{mark},75.00
"Other, Bo",12,S008,bo,A,,,
"""
MOODLE = """Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)",\
"Feedback comments"
"Participant 11","Zoë Example","Submitted for grading - 2 hours late",{mark},15.00,-,{comment}
"Participant 12","Bo Other","No submission",,15.00,-,
"""
GERMAN_MOODLE = """ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert \
werden;Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in11;Zoë Example;Abgegeben;{mark};15,00;Ja;-;{comment}
Teilnehmer/in12;Bo Other;Keine Abgabe;;15,00;Ja;-;
"""
GERMAN_SCALE = """ID,Vollständiger Name,Matrikelnummer,Semester,Status,Bewertung,Skala,\
Zuletzt geändert (Bewertung)
Teilnehmer/in11,Zoë Example,700123,3,Abgegeben,{mark},"nicht bestanden\nbestanden",-
"""
JAPANESE_MOODLE = """ID,フルネーム,学籍番号,学年,評点,最大評点,更新 (提出),更新 (評点)
参加者11,Zoe Example,700123,3,{mark},15.00,-,-
参加者12,Bo Other,700124,3,,15.00,-,-
"""
UNKNOWN_MOODLE = """Tunniste,Nimi,Numero,Vuosi,Tila,Arvo,Enintään,Muutettu
Osallistuja 11,Zoë Example,700123,3,x,{mark},15.00,-
Osallistuja 12,Bo Other,700124,3,x,,15.00,-
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 15 Score] |1"\t\
"Cards [Total Pts: 15 Score] |409578"\t"Feedback to Learner"
"Example"\t"Zoë"\t"zoe"\t""\t"{mark}"\t"{comment}"
"Other"\t"Bo"\t"bo"\t""\t""\t""
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,\
Cards Points Grade <Numeric MaxPoints:15 Weight:10>,End-of-Line Indicator
#12,#zoe,Example,Zoë,{mark},#
#11,#bo,Other,Bo,,#
"""
SHEETS = {
    "Canvas": (CANVAS, "Canvas", "11", "cards", "12.75"),
    "Moodle": (MOODLE, "Moodle", "11", None, "12.75"),
    "German Moodle": (GERMAN_MOODLE, "Moodle", "11", None, "12,75"),
    "Moodle in an unknown language": (UNKNOWN_MOODLE, "Moodle", "11", "Arvo", "12.75"),
    "Blackboard": (BLACKBOARD, "Blackboard", "zoe", None, "12.75"),
    "Brightspace": (BRIGHTSPACE, "Brightspace", "11", None, "12.75"),
}
COMMENT = "Marked 85 of 100. Points lost in: step."


def result(student="11", site="Canvas", name="Zoe Example", findings=()):
    marks = Marks("bulgarian", (PartMark("step", 85, 100),), findings)
    return Result(student, name, "a.py", marks, site=site)


@pytest.fixture
def filled(tmp_path):
    def filled(text, *results, column=None, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.format(mark="", comment="").encode(encoding))
        book = read_gradebook(tmp_path / "sheet.csv", column)
        labels = [Label(each.student, each.file, each.site, each.name) for each in results]
        data, notices = fill(book, results, match(book, labels))
        return data.decode(encoding), "\n".join(notices)

    return filled


@pytest.mark.parametrize(
    ("encoding", "before", "newline"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\n"),
        ("cp1252", "Autumn term\n\n", "\r"),
    ],
)
@pytest.mark.parametrize("sheet", SHEETS)
def test_only_the_mark_and_its_comment_change(sheet, encoding, before, newline, filled):
    text, site, student, column, mark = SHEETS[sheet]
    text = (before + text).replace("\n", newline)
    copy, notices = filled(text, result(student, site), column=column, encoding=encoding)
    assert copy == text.format(mark=mark, comment=COMMENT)
    assert "1 mark put in" in notices
    assert "no submission matched: Bo Other" in notices


@pytest.mark.parametrize("student", ["11", "s007", "ZOE", "zoe_example", "Example, Zoë"])
def test_plain_files_match_by_any_id_or_the_name(student, filled):
    copy, _ = filled(CANVAS, result(student, site="", name=""), column="Cards (77)")
    assert copy == CANVAS.format(mark="12.75")


@pytest.mark.parametrize(
    ("text", "results", "why"),
    [
        (MOODLE, [result("13", "Moodle")], "not found on the sheet"),
        (MOODLE, [result("11", "Canvas", "someoneelse")], "not found on the sheet"),
        (MOODLE, [result(site="Moodle", findings=(Finding("a", "b", "doubt"),))], "needs review"),
        (MOODLE.replace("{mark}", "EX"), [result(site="Moodle")], "the sheet says EX"),
        (BRIGHTSPACE, [result("11", "Brightspace", "Zoe Elsewhere")], "not found on the sheet"),
        (BRIGHTSPACE.replace("Other,Bo", "Example,Zoe"), [result(site="Brightspace")], "rows"),
        (BRIGHTSPACE, [result("1", "Brightspace"), result("2", "Brightspace")], "submissions"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_a_doubt_is_listed_and_not_guessed(text, results, why, filled):
    copy, notices = filled(text, *results)
    assert copy == text.format(mark="", comment="")
    assert why in notices
    assert results[0].who in notices


@pytest.mark.parametrize("sheet", ["Canvas", "Moodle", "German Moodle", "Blackboard"])
@pytest.mark.parametrize("name", ["Cy Stranger", "strangercy", "Bo Other", "otherbo"])
def test_an_id_beside_someone_elses_name_fills_nothing(sheet, name, filled):
    text, site, student, column, _ = SHEETS[sheet]
    copy, notices = filled(text, result(student, site, name), column=column)
    assert copy == text.format(mark="", comment="")
    assert f"that id is Zoë Example's): {name} ({student})" in notices


@pytest.mark.parametrize(
    ("name", "is_listed"),
    [
        *((n, False) for n in ("EXAMPLE Zoe", "examplezoë", "examplezoemarie", "Zoë M. Example")),
        *((n, True) for n in ("projectgroup1", "redteam", "Zoë Married", "Зоя Пример")),
    ],
)
def test_another_spelling_or_a_groups_name_is_no_disagreement(name, is_listed, filled):
    copy, notices = filled(CANVAS, result(name=name), column="Cards")
    assert copy == CANVAS.format(mark="12.75")
    assert ("though the names differ" in notices) == is_listed


@pytest.mark.parametrize(
    "names", [("Ann Lee", "Anna Lee"), ("Ada Smith", "Bo Smith"), ("Юлія Шевчук", "Bo Other")]
)
def test_swapped_ids_are_caught_even_between_siblings(names, filled):
    sheet = worksheet(*names)
    copy, _ = filled(sheet, result("1", "Moodle", names[1]), result("2", "Moodle", names[0]))
    assert copy == sheet


def test_canvas_groups_are_known_when_every_id_is_on_the_sheet_and_no_name(filled):
    sheet = "Student,ID,Cards (77)\nAda A,1,{mark}\nBo B,2,\nCy C,3,{mark}\nDi D,4,"
    copy, _ = filled(sheet, result("1", name="thepilers"), result("3", name="redfoxes"))
    assert copy == sheet.format(mark=85)


@pytest.mark.parametrize(
    ("sheet", "most", "mark"),
    [
        *(("Blackboard", most, "850") for most in ("1,000", "1,000.00", "1\xa0000", "1'000")),
        ("Blackboard", "1.000,00", "850"),
        ("Blackboard", "12.125", "10.31"),
        ("Brightspace", "1000", "850"),
        ("Canvas", '"1,000.00"', "850"),
        ("Moodle", "10.000", "8.5"),
        ("German Moodle", "100,000", "85"),
    ],
)
def test_a_maximum_may_have_its_thousands_marked(sheet, most, mark, filled):
    text, site, student, column, _ = SHEETS[sheet]
    text = re.sub(r"15([.,]00)?", most, text)
    copy, _ = filled(text, result(student, site), column=column)
    assert copy == text.format(mark=mark, comment=COMMENT)


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_moodles_column_is_found_in_any_language(encoding, filled):
    copy, _ = filled(JAPANESE_MOODLE, result(site="Moodle"), encoding=encoding)
    assert copy == JAPANESE_MOODLE.format(mark="12.75")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Jiří Dvořák", "Łukasz Wałęsa"]),
        ("cp1251", ["Пётр Иванов", "Юлія Шевчук"]),
        ("cp1252", ["Åsa Berg", "José Castillo"]),
        ("cp1252", ["Søren Møller", "Bjørn Dahl"]),
        ("cp932", ["山田 太郎", "髙橋 花子"]),
        ("utf-16", ["山田 太郎", "Åsa Berg"]),
    ],
)
def test_a_short_sheet_in_a_legacy_code_page_keeps_its_names_and_bytes(encoding, names, tmp_path):
    # Windows and Python write 髙 with different bytes.
    data = worksheet(*names).encode(encoding).replace(b"\xee\xe0", b"\xfb\xfc")
    (tmp_path / "sheet.csv").write_bytes(data)
    book = read_gradebook(tmp_path / "sheet.csv", None)
    assert [person.shown for person in book.people] == names
    copy = book.sheet.with_cells({book.people[0].row: {2: "7"}})
    assert copy.replace("7".encode(book.sheet.encoding), b"") == data != copy


def test_an_earlier_mark_is_replaced_openly_and_an_instructors_comment_stays(filled):
    copy, notices = filled(MOODLE.format(mark="3.00", comment="See me"), result(site="Moodle"))
    assert copy == MOODLE.format(mark="12.75", comment="See me")
    assert "who had 3.00" in notices


def test_moved_columns_and_respelt_numbers_are_still_read(filled):
    sheet = "Cards (77),ID,Student\n1.50E+01,,Points Possible\n{mark},11.0,Zoë\n"
    assert filled(sheet, result())[0] == sheet.format(mark="12.75")
    sheet = "Maximum Grade,Grade,Identifier\n15,{mark},Participant 11\n"
    assert filled(sheet, result(site="Moodle"))[0] == sheet.format(mark="12.75")


@pytest.mark.parametrize(
    ("sheet", "name"),
    [(MOODLE.replace("Full name", "Other"), "Participant"), (GERMAN_MOODLE, "Teilnehmerin")],
    ids=["English", "German"],
)
def test_anonymous_marking_in_moodle_is_no_disagreement(sheet, name, filled):
    assert "1 mark put in" in filled(sheet, result("11", "Moodle", name))[1]


def test_a_sheet_without_a_maximum_gets_the_sets_own_and_short_rows_are_made_up(filled):
    copy, notices = filled("Student,ID,Section,Cards (77)\nZoë,11", result())
    assert copy == "Student,ID,Section,Cards (77)\nZoë,11,,85"
    assert "gives no maximum" in notices


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (CANVAS, None, r'--column.*"Quiz \(5\)", "Cards \(77\)"'),
        (CANVAS, "Current Score", "no column for marks named"),
        (CANVAS.replace("15.00", "0"), "Cards", 'gives "0" as the maximum'),
        (BLACKBOARD.replace("15 Score] |4", "15 Letter] |4"), None, "not marked in points"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "not marked in points"),
        (GERMAN_SCALE, None, "not marked in points"),
        (GERMAN_SCALE.replace("Skala", "Stufen"), None, "not marked in points"),
        (UNKNOWN_MOODLE, None, '--column.*"Numero", "Arvo"'),
        (BLACKBOARD.replace("15 Score] |4", "1.000 Score] |4"), None, "thousands or decimals"),
        ("Student,ID,Section\nZoë,11,A", None, "Make the assignment in Canvas"),
        ("Student,ID,Cards (77)", None, "lists no students"),
        ("name,mark\nZoë,", None, "not a gradebook"),
        ("", None, "not a gradebook"),
        ("PK\x03\x04", None, "as CSV"),
    ],
    ids=lambda value: value if value and len(value) < 30 else "",
)
def test_a_sheet_that_cannot_be_filled_says_why(text, column, cause, filled):
    with pytest.raises(ValueError, match=cause):
        filled(text, result(), column=column)


@given(st.lists(st.lists(st.text('a,;"\n é', max_size=6), min_size=2, max_size=2), max_size=4))
def test_cells_are_read_as_the_csv_module_wrote_them(tmp_path_factory, rows):
    rows = [["first", "second"], *(["x", *row[1:]] for row in rows)]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(text.getvalue().encode())
    assert [row.cells for row in Sheet.read(path).rows] == [tuple(map(str.strip, r)) for r in rows]


@given(st.text('=+-@\t\r\n ;"a', max_size=8))
def test_no_text_becomes_a_formula_whichever_separator_excel_expects(text):
    saved = for_excel([["x", text]]).decode("utf-8-sig")
    for separator in ",;":
        for row in csv.reader(io.StringIO(saved), delimiter=separator):
            assert not any(cell.strip().startswith(tuple("=+-@")) for cell in row)
