import unicodedata
import zipfile

import pytest

from cogito_edu.grading.formats import archives
from tests.grading.handing_in import PDF, as_zip, notebook, submissions, unpacked, write, zipped

CLUTTER = {
    "__MACOSX/._ada.py": "",
    ".DS_Store": "",
    ".ipynb_checkpoints/ada-checkpoint.ipynb": "",
    "Thumbs.db": "",
    "index.html": "",
    "README.md": "",
}
BLACKBOARD = "HW_1_{}_attempt_2025-10-{}-09-00-00{}".format
UUID = "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"
# In each download, the files that hold "ada" and "bo" count for the two students named.
DOWNLOADS = {
    "files": ("ada", "bo.b", {"ada.ipynb.txt": "ada", "bo.b.py": "bo"}),
    "one file not renamed": ("ada", "bulgarian", {"ada.py": "ada", "bulgarian.ipynb": "bo"}),
    "zips": ("ada", "bo", {"ada.zip": zipped({"hw/a.py": "ada"}), "bo.py": "bo"}),
    "folders": ("ada", "bo", {"ada/hw.py": "ada", "ada/cv.pdf": "", "bo/src/hw_1_2_x.py": "bo"}),
    "dated files": (
        "ada_2025_10_hw",
        "bo_2025_10_hw",
        {"ada_2025_10_hw.py": "ada", "bo_2025_10_hw.py": "bo"},
    ),
    "numbered files": ("ada", "bo", {"ada/hw_1_2_x.py": "ada", "bo/hw_1_2_x.py": "bo"}),
    "nbgrader": (
        "ada",
        "bo",
        {
            "nbgrader_config.py": "",
            "source/ps1/bulgarian.ipynb": "",
            "submitted/ada/ps1/bulgarian.ipynb": "ada",
            "submitted/ada/ps1/timestamp.txt": "",
            "submitted/bo/ps1/bulgarian.ipynb": "bo",
        },
    ),
    "Canvas": (
        "11",
        "12",
        {
            "exampleada_11_900_hw.py": "old",
            "exampleada_11_950_hw-1.py": "old",
            f"exampleada_11_1000_hw-{UUID}.py": "ada",
            "王小明_LATE_12_901_hw_1_2_3.zip": zipped({"hw.py": "bo", ".git/x.py": ""}),
        },
    ),
    "Canvas with digits": (
        "101",
        "102",
        {"projectgroup1_101_9001_hw.py": "ada", "2_LATE_102_9002_1_hw.py": "bo"},
    ),
    "Moodle groups": (
        "group-7",
        "group-0",
        {
            "Foxes_7_assignsubmission_file/a.py": "ada",
            "Default group_assignsubmission_file/a.py": "bo",
        },
    ),
    "Brightspace with ids": (
        "11",
        "12",
        {
            "11-50 - N0123456 - Mark Example- 28 February 2026 612 PM - b.py": "old",
            "11-50 - N0123456 - Mark Example- 05 April 2026 612 PM - a.py": "ada",
            "12-50 - 2026 June May - 28 February 2026 1012 AM/b.py": "old",
            "12-50 - 2026 June May - 05 March 2026 912 AM/a.py": "bo",
        },
    ),
    "anonymous Canvas": ("a1B2c", "7", {"anon_a1B2c_9_a.py": "ada", "LATE_anon_7_8_a.py": "bo"}),
    "Moodle": (
        "11",
        "12",
        {
            "Ada Example_11_assignsubmission_file/hw.py": "ada",
            "Ada Example_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Bo_B_12_assignsubmission_file_/hw.py": "bo",
        },
    ),
    "flat Moodle": (
        "11",
        "12",
        {"Ada_11_assignsubmission_file_a.py": "ada", "Bo_12_assignsubmission_file_1_2_a.py": "bo"},
    ),
    "Blackboard": (
        "s_ada",
        "s_bo",
        {
            BLACKBOARD("s_ada", "09", "_old.py"): "old",
            BLACKBOARD("s_ada", "10", "_new.py"): "ada",
            BLACKBOARD("s_ada", "10", ".txt"): "Name: Ada Example (s_ada)\r\n",
            BLACKBOARD("s_bo", "10", "_hw.py"): "bo",
        },
    ),
    "Blackboard without receipts": (
        "ada",
        "bo_b",
        {BLACKBOARD("ada", "10", "_a.py"): "ada", BLACKBOARD("bo_b", "10", "_a.py"): "bo"},
    ),
    "Brightspace": (
        "11",
        "12",
        {
            "11-50 - Ada Example - Sep 30, 2025 1159 PM - hw.py": "old",
            "11-50 - Ada Example - Oct 2, 2025 1205 AM - hw.py": "old",
            "11-50 - Ada Example - Oct 2, 2025 1122 AM - hw.py": "old",
            "11-50 - Ada Example - Oct 2, 2025 105 PM - hw - copy.py": "ada",
            "12-50 - Bo - Bar - 9 mei 2025 2300/hw.py": "old",
            "12-50 - Bo - Bar - 1 oktober 2025 0900/hw.py": "bo",
        },
    ),
}
PACKINGS = {
    "folder": write,
    "zip": as_zip,
    "wrapped zip": lambda to, files: as_zip(to, {f"a/b/{n}": c for n, c in files.items()}),
    "zip in a zip": lambda to, files: as_zip(to, {"class.zip": zipped(files)}),
    "zip in a folder": lambda to, files: as_zip(to, files).parent,
    "Windows zip": lambda to, files: as_zip(
        to, {n.replace("/", "\\"): c for n, c in files.items()}
    ),
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("download", DOWNLOADS)
def test_each_student_is_found_once_with_the_latest_attempt(download, packing, tmp_path):
    ada, bo, files = DOWNLOADS[download]
    assert unpacked(PACKINGS[packing](tmp_path, files | CLUTTER)) == {ada: ["ada"], bo: ["bo"]}


def test_labels_carry_names_lateness_and_earlier_attempts(tmp_path):
    canvas, blackboard, brightspace = (
        submissions(write(tmp_path / site, DOWNLOADS[site][2]))
        for site in ("Canvas", "Blackboard", "Brightspace")
    )
    assert [(s.label.name, s.label.late, len(s.earlier)) for s in canvas.values()] == [
        ("exampleada", False, 2),
        ("王小明", True, 0),
    ]
    assert blackboard["s_ada"].label.name == "Ada Example"
    assert [(s.label.name, len(s.earlier)) for s in brightspace.values()] == [
        ("Ada Example", 3),
        ("Bo - Bar", 1),
    ]


@pytest.mark.parametrize(
    ("files", "student"),
    [
        ({"ada/": "", "bo/hw.py": ""}, "ada"),
        ({"ada/.DS_Store": "", "bo/hw.py": ""}, "ada"),
        ({BLACKBOARD("ada", "10", ".txt"): "Name: Ada (ada)"}, "ada"),
        ({"Ada_11_assignsubmission_file/": ""}, "11"),
        ({"ada_11_link.html": "", "bo_12_3_hw.py": ""}, "11"),
        ({"ada/bulgarian.ipynb": ""}, "ada"),
        ({"ada/exercises/bulgarian.ipynb": "", "ada/notebooks/00-start.ipynb": ""}, "ada"),
        ({"ada.zip": zipped({"bulgarian.ipynb": "", "report.pdf": ""})}, "ada"),
    ],
)
@pytest.mark.parametrize("packing", [write, as_zip])
def test_a_student_who_is_alone_or_has_no_code_is_still_found(files, student, packing, tmp_path):
    assert student in submissions(packing(tmp_path, files))


STEP, IS_FINAL = "def step(piles):\n    return piles", "def is_final(piles):\n    return True"


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"hw.py": STEP, "report.pdf": PDF}, ["kim"]),
        ({"hw.py": STEP, "hw.ipynb": notebook(STEP), "data/piles.txt": "1"}, ["kim"]),
        ({"q1.py": STEP, "q2.py": IS_FINAL}, ["kim"]),
        ({"hw.py": "import lib.a", "lib/a.py": STEP, "lib/__init__.py": ""}, ["kim"]),
        ({"ada.py": STEP, "bo.py": STEP}, ["ada", "bo"]),
        ({"ada/hw.py": STEP, "bo/hw.py": f"{STEP}[1:]\n{IS_FINAL}"}, ["ada", "bo"]),
        ({"ada.py": STEP, "bo.ipynb": "{"}, ["ada", "bo"]),
        ({"bulgarian.py": "print(1)", "bo.py": "print(2)"}, ["bo", "bulgarian"]),
    ],
)
@pytest.mark.parametrize("packing", ["folder", "zip", "wrapped zip", "the student's own zip"])
def test_a_lone_folder_is_one_students_if_its_code_belongs_together(
    files, students, packing, tmp_path
):
    if packing in PACKINGS:
        path = PACKINGS[packing](tmp_path, {f"kim/{name}": text for name, text in files.items()})
    else:
        path = write(tmp_path, {"kim.zip": zipped(files)})
    assert list(submissions(path)) == students


def test_a_download_is_opened_even_if_its_own_name_looks_like_canvas(tmp_path):
    ada, bo, files = DOWNLOADS["Blackboard"]
    name = "gradebook_4711_1_HW_2025-10-11-08-00-00.zip"
    write(tmp_path, {name: zipped(files)})
    assert list(submissions(tmp_path / name)) == list(submissions(tmp_path)) == [ada, bo]


def test_one_file_is_a_class_of_one(tmp_path):
    assert unpacked(write(tmp_path, {"ada.py": "ada"}) / "ada.py") == {"ada": ["ada"]}


def test_names_have_one_spelling_and_no_control_characters(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Zoë")
    data = zipped({f"{decomposed}.py": "", "\x1b[2Jbo\u202e.py": "", "XXXXXX.py": ""})
    unflagged = data.replace(b"XXXXXX", "小明".encode())  # UTF-8, as macOS writes it
    assert list(submissions(write(tmp_path, {"a.zip": unflagged}) / "a.zip")) == [
        "[2Jbo",
        "Zoë",
        "小明",
    ]


@pytest.mark.parametrize(
    ("encoding", "students"),
    [
        ("cp437", ["Jürgen Möller", "Jürgen Müller"]),
        ("cp852", ["Jiří Dvořák", "Łukasz Wałęsa"]),
        ("cp866", ["Иванов", "Петров"]),
        ("cp1251", ["Иванов", "Петров"]),
        ("cp932", ["能勢花子", "能登太郎", "鈴木能"]),  # the second byte of 能 is a backslash
    ],
)
def test_names_in_a_legacy_code_page_are_read_and_kept_apart(encoding, students, tmp_path):
    names = {str(n) * len(raw): raw for n, raw in enumerate(s.encode(encoding) for s in students)}
    data = zipped({f"{stand_in}/hw.py": "" for stand_in in names})
    for stand_in, raw in names.items():
        data = data.replace(f"{stand_in}/".encode(), raw + b"/")
    assert set(submissions(write(tmp_path, {"a.zip": data}) / "a.zip")) == set(students)


def test_files_by_email_that_look_like_one_canvas_id_stay_two_students(tmp_path):
    files = {f"name{n}_{n}_9{n}_hw.py": "" for n in range(8)}
    files |= {"ada_2025_10_hw.py": "", "bo_2025_10_hw.py": ""}
    assert {"ada_2025_10_hw", "bo_2025_10_hw", "7"} < set(submissions(write(tmp_path, files)))


def test_an_archive_writes_nothing_by_its_own_names(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(write(tmp_path, {"a/b/tmp/": ""}) / "a/b/tmp"))
    names = ["../../out.py", "..\\..\\out2.py", str(tmp_path / "absolute.py")]
    download = as_zip(tmp_path, {"ada.zip": zipped(dict.fromkeys(names, "x")), "../bo.py": "bo"})
    assert unpacked(download) == {"ada": ["x"] * 3, "bo": ["bo"]}
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [download]


def test_links_are_not_followed(tmp_path):
    write(tmp_path, {"secret/key.py": "secret", "class/bo.py": "bo"})
    (tmp_path / "class/ada.py").symlink_to(tmp_path / "secret/key.py")
    (tmp_path / "class/cy").symlink_to(tmp_path / "secret")
    assert unpacked(tmp_path / "class") == {
        "ada": ["not-a-file"],
        "bo": ["bo"],
        "cy": ["not-a-file"],
    }


def patched(data, offset, value):
    """The zip with a field of its first file's index entry changed."""
    at = data.index(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


ONE = zipped({"hw.py": "x = 1\n" * 99})


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (ONE[:-30], "damaged-zip"),
        (b"", "damaged-zip"),
        (patched(ONE, 16, b"\0\0\0\0"), "damaged-file"),
        (patched(ONE, 8, b"\x01"), "locked-zip"),
        (patched(ONE, 24, b"\xf0\xff\xff\xff"), "too-large"),
        (patched(ONE, 24, b"\x01\0\0\0"), "damaged-file"),
        (zipped({"hw.py": "x"}, zipfile.ZIP_BZIP2), "unusual-zip"),
        (zipped({"a.zip": zipped({"b.zip": ONE})}), "too-deep"),
        (zipped({f"{n}.py": "" for n in range(41)}), "too-many-files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_costs_only_its_student(content, code, tmp_path):
    download = as_zip(tmp_path, {"ada.zip": content, "bo.py": "bo"})
    assert unpacked(download) == {"ada": [code], "bo": ["bo"]}


def test_a_crowded_zip_is_refused_before_its_index_is_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 5)  # so that it is written as zip64
    download = as_zip(tmp_path, {f"{n}.py": "" for n in range(11)})
    monkeypatch.setattr(archives, "MAX_FILES", 10)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(ValueError, match="too many files"):
        submissions(download)


def test_zips_share_one_allowance_of_size(tmp_path):
    big = patched(ONE, 24, (99_000_000).to_bytes(4, "little"))
    download = as_zip(
        tmp_path, {"ada.zip": zipped({f"{n}.zip": big for n in range(6)}), "b.py": ""}
    )
    assert unpacked(download)["ada"].count("too-large") == 1


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({"class/": ""}, "class", "holds no submissions"),
        ({"a.zip": zipped(CLUTTER)}, "a.zip", "holds no submissions"),
        ({"a.zip": ONE[:40]}, "a.zip", "damaged or cut off"),
        ({}, "missing", "no file or folder"),
    ],
)
def test_a_download_that_cannot_be_used_says_why(files, name, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        submissions(write(tmp_path, files) / name)
