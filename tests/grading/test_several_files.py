"""A submission is everything that was handed in, under the names that the student gave it."""

import pytest

from cogito_edu import check_file, grade
from cogito_edu.authoring.handout import assignment, handout_files
from cogito_edu.grading import submissions
from tests.grading.handing_in import as_zip, notebook, write, zipped

pytestmark = pytest.mark.usefixtures("without_workers")

TWO = {
    "set.toml": 'format = 1\nexercises = ["two.py"]\n[points]\ndouble = 10\ntotal = 10\n',
    "two.py": '''
from cogito_edu import exercise

def lists(rng):
    return [([rng.randint(1, 9) for _ in range(n)],) for n in range(8)]

@exercise(cases=lists)
def double(xs):
    """Return each number doubled."""
    return [2 * x for x in xs]

@exercise(cases=lists)
def total(xs):
    """Return their sum."""
    return sum(xs)
''',
}
DOUBLE = "def double(xs):\n    return [2 * x for x in xs]\n"
TOTAL = "def total(xs):\n    return sum(xs)\n"
TWICE = "def twice(x):\n    return 2 * x\n"
USES = "def double(xs):\n    return [{} for x in xs]\n" + TOTAL
IMPORTS_UTIL = "import util\n" + USES.format("util.twice(x)")
READS = USES.format("int(open('factor.txt').read()) * x")


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    return write(tmp_path_factory.mktemp("set") / "two", TWO)


@pytest.fixture
def marked(two, tmp_path):
    def marked(files, folder="kim/"):
        files = {folder + name: text for name, text in files.items()}
        download = as_zip(tmp_path, files | ({"zed/": ""} if "/" in folder else {}))
        return next(r for r in grade(download, tmp_path / "marks", set=two) if r.marks.readable)

    return marked


BLACKBOARD = "Lab_kbo_attempt_2026-03-05-18-12-00_"
MOODLE = "Kim Bo_17_assignsubmission_file_"
BRIGHTSPACE = "10001-500001 - Kim Bo - Oct 10, 2025 1022 AM - "


@pytest.mark.parametrize(
    ("main", "util", "data"),
    [
        ("kimbo_17_509_main.py", "kimbo_17_508_util.py", "kimbo_17_507_two-2.txt"),
        ("kimbo_17_509_main-2.py", "kimbo_17_508_util-1.py", "kimbo_17_507_two-2.txt"),
        *[
            (f"{site}main.py", f"{site}util.py", f"{site}two-2.txt")
            for site in (BLACKBOARD, MOODLE, BRIGHTSPACE)
        ],
    ],
)
def test_the_course_sites_renaming_is_undone(marked, main, util, data):
    reads = "def twice(x):\n    return x * int(open('two-2.txt').read())\n"
    result = marked({main: IMPORTS_UTIL, util: reads, data: "2"}, folder="")
    assert (result.score, result.status, result.file) == (20, "graded", main)
    assert result.other_files == ()


TOGETHER = {
    "a driver": {"work.py": DOUBLE + TOTAL, "try_it.py": "import work\ntotal = work.total([1])"},
    "a part in a module": {"main.py": f"import util\n{TOTAL}", "util.py": DOUBLE},
    "a star import": {"main.py": "from work import *\n", "work.py": DOUBLE + TOTAL},
    "another name": {
        "main.py": f"from lib import each_twice as double\n{TOTAL}",
        "lib.py": DOUBLE.replace("double", "each_twice"),
    },
    "an import in a function": {
        "main.py": USES.format("twice(x)").replace("\n", "\n    from util import twice\n", 1),
        "util.py": TWICE,
    },
    "%run": {"main.ipynb": notebook("%run util.py", USES.format("twice(x)")), "util.py": TWICE},
    "%run with a part": {"main.ipynb": notebook('%run -i "my q.py"', TOTAL), "my q.py": DOUBLE},
    "%run of a notebook": {
        "main.ipynb": notebook("%run ./lib/a.ipynb", USES.format("twice(x)")),
        "lib/a.ipynb": notebook("%run a.ipynb", TWICE),
    },
    "a package": {
        "main.py": "from lib import twice\n" + USES.format("twice(x)"),
        "lib/__init__.py": "from .numbers import twice\n",
        "lib/numbers.py": "from . import factor\ndef twice(x):\n    return factor.TWO * x\n",
        "lib/factor.py": "TWO = 2\n",
    },
    "a package with an empty __init__": {
        "main.py": "import lib.util\n" + USES.format("lib.util.twice(x)"),
        "lib/__init__.py": "",
        "lib/util.py": TWICE,
    },
    "a folder added to the path": {
        "main.py": f"import sys\nsys.path.append('src')\n{IMPORTS_UTIL}",
        "src/util.py": TWICE,
    },
    "a text file": {"main.py": READS, "factor.txt": "2"},
    "a file beside __file__": {
        "main.py": "from pathlib import Path\n"
        "N = (Path(__file__).parent / 'data/n.csv').read_text()\n" + USES.format("int(N) * x"),
        "data/n.csv": "2",
    },
    "%%writefile": {
        "main.ipynb": notebook(
            "%%writefile factor.txt\n2",
            "%%writefile util.py\ndef twice(x):\n    return x * int(open('factor.txt').read())",
            IMPORTS_UTIL,
        )
    },
}
APART = {
    "a part each": {"q1.py": DOUBLE, "q2.py": TOTAL},
    "a notebook each": {"q1.ipynb": notebook(DOUBLE), "q2.ipynb": notebook("x = 1", TOTAL)},
    "a folder each": {"a/q.py": READS.replace(TOTAL, ""), "a/factor.txt": "2", "b/q.py": TOTAL},
    "a stub for the other": {"q1.py": f"{DOUBLE}def total(xs):\n    pass\n", "q2.py": TOTAL},
    "names that clash": {
        "q1.py": "N = 2\ndef double(xs):\n    return [N * x for x in xs]\n",
        "q-2.py": "N = 0\ndef total(xs):\n    return sum(xs, N)\n",
    },
    "a zip": {"hw.zip": zipped({"hw/main.py": IMPORTS_UTIL, "hw/util.py": TWICE})},
}


@pytest.mark.parametrize("name", TOGETHER | APART)
def test_files_that_belong_together_are_marked_together(marked, name):
    result = marked((TOGETHER | APART)[name])
    assert (result.score, result.status, result.marks.findings) == (20, "graded", ())


@pytest.mark.parametrize(
    "name", [name for name in TOGETHER if name != "a folder added to the path"]
)
def test_check_file_finds_the_same_beside_the_file(two, tmp_path, name):
    main = next(file for file in TOGETHER[name] if file.startswith(("main", "try")))
    assert check_file(write(tmp_path, TOGETHER[name]) / main, two).score == 20


def test_check_file_takes_nothing_that_the_code_does_not_name_or_that_lies_elsewhere(two, tmp_path):
    code = "import os\nraise ValueError(os.listdir(), '../up.txt', 'named.txt', '.hidden')"
    files = dict.fromkeys(["up.txt", "w/marks.csv", "w/named.txt", "w/.hidden"], "")
    marks = check_file(write(tmp_path, files | {"w/a.py": DOUBLE + code}) / "w/a.py", two)
    assert "(['named.txt']," in marks.findings[0].message


def test_check_file_never_takes_the_sets_solutions_along(tmp_path):
    own = write(tmp_path / "two", TWO)
    code = "print(open('two/two.py').read())\nfrom two.two import double"
    marks = check_file(write(tmp_path, {"a.py": code}) / "a.py", own)
    assert any("FileNotFoundError" in finding.message for finding in marks.all_findings)


def test_numbered_files_from_canvas_may_be_a_part_each(marked):
    result = marked({"kimbo_17_508_q-1.py": DOUBLE, "kimbo_17_509_q-2.py": TOTAL}, folder="")
    assert result.score == 20


def test_a_numbered_data_file_from_canvas_does_not_replace_one_that_the_code_also_reads(marked):
    reads = USES.format("(int(open('n.txt').read()) - int(open('n-1.txt').read())) * x")
    files = {"7_n.txt": "5", "8_n-1.txt": "3", "9_main.py": reads}
    assert marked(files, folder="kimbo_17_50").score == 20


def test_only_what_was_not_used_is_listed_as_not_marked(marked):
    files = {"q1.py": READS.replace(TOTAL, ""), "q2.py": TOTAL, "factor.txt": "2"}
    result = marked(files | {"old.py": "x = 1", "essay.pdf": ""})
    assert sorted(result.other_files) == ["kim/essay.pdf", "kim/old.py"]


def test_two_answers_to_one_part_stay_rivals(marked):
    wrong = TOTAL.replace("sum", "len")
    result = marked({"a.py": DOUBLE + wrong, "b.py": TOTAL})
    assert (result.score, result.status) == (10, "review")
    assert "may be in `kim/b.py`" in result.reason


def test_a_mistake_in_another_file_is_shown_with_that_files_name(marked):
    result = marked({"q1.py": DOUBLE, "q2.py": "\n" + TOTAL.replace("sum", "summ")})
    assert (result.score, result.status) == (10, "graded")
    assert str(result.marks.parts[1].findings[0].line) == "q2.py, line 3"


def test_a_changed_data_file_is_marked_again(marked):
    assert marked({"main.py": READS, "factor.txt": "3"}).score < 20
    assert marked({"main.py": READS, "factor.txt": "2"}).score == 20


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"main.py": READS, "factor.txt": "2" + " " * 1000}, "at most"),
        ({"main.py": READS.replace("factor", "data/factor"), "factor.txt": "2"}, "elsewhere"),
        ({"src/main.py": READS.replace("factor", "../factor"), "factor.txt": "2"}, "elsewhere"),
    ],
)
def test_a_file_that_the_code_could_not_reach_asks_for_review(marked, monkeypatch, files, why):
    monkeypatch.setattr(submissions, "MAX_DATA_BYTES", 1000)
    result = marked(files)
    assert (result.score, result.status) == (10, "review")
    assert "factor.txt" in result.reason
    assert why in result.reason


def test_a_data_file_that_a_cases_own_folder_lacks_asks_for_review(tmp_path):
    cases = "lambda rng: [Case(*case, files={'a.txt': ''}) for case in lists(rng)]"
    source = TWO["two.py"].replace("cases=lists", f"cases={cases}", 1)
    own = write(tmp_path / "two", TWO | {"two.py": source.replace("import ", "import Case, ")})
    files = {"kim/main.py": READS, "kim/factor.txt": "2", "zed/": ""}
    result = grade(as_zip(tmp_path, files), tmp_path / "marks", set=own)["kim"]
    assert (result.score, result.status) == (10, "review")
    assert "`factor.txt` was handed in, but may not have been found" in result.reason


def test_among_several_scripts_each_is_named(marked, tmp_path):
    result = marked({"a.py": DOUBLE.replace("2", "3"), "b.py": TOTAL.replace("sum", "len")})
    assert [str(part.findings[0].line) for part in result.marks.parts] == [
        "a.py, line 2",
        "b.py, line 2",
    ]
    page = (tmp_path / "marks/feedback/kim.html").read_text(encoding="utf-8")
    assert ("<h3>a.py</h3>" in page, "<h3>b.py</h3>" in page) == (True, True)


def test_a_script_is_not_taken_for_the_file_that_it_could_not_open(tmp_path):
    source = "from cogito_edu import exercise\n@exercise(script=True)\ndef show():\n    print(1)"
    files = {"set.toml": 'exercises = ["e.py"]\n[points]\nshow = 10\n', "e.py": source}
    download = as_zip(tmp_path, {"kim/show.py": "print(open('no.txt').read())", "zed/": ""})
    result = grade(download, tmp_path / "marks", set=write(tmp_path / "own", files))["kim"]
    assert (result.score, result.status) == (0, "graded")


def test_no_handed_in_name_leads_out_of_the_scratch_folder_or_replaces_a_library(marked, tmp_path):
    writes = [
        f"%%writefile {name}\nx" for name in (tmp_path / "out", "../../up", "C:x", "a", "a/b")
    ]
    lists = "import os, random\nrandom.seed\nassert sorted(os.listdir()) == ['a', 'random.py']"
    assert (
        marked(
            {"main.ipynb": notebook(*writes, lists, DOUBLE, TOTAL), "random.py": "x = 1"}
        ).marks.findings
        == ()
    )
    assert not (tmp_path / "out").exists()


ADD_TWO = "print(int(input()) + int(input()))\n"
SCRIPTS = """
from cogito_edu import Case, exercise

def pairs(rng):
    return [Case(typed=[str(rng.randint(1, 99)), str(n)]) for n in range(6)]

@exercise(cases=pairs, script=True)
def add_two():
    "Ask for two numbers, and print their sum."
    print(int(input()) + int(input()))

@exercise(cases=pairs, script=True)
def larger():
    "Ask for two numbers, and print the larger."
    print(max(int(input()), int(input())))
"""
LARGER = "import util\nprint(util.most(int(input()), int(input())))\n"
WITH_LARGER = {"larger.py": LARGER, "util.py": "def most(a, b):\n    return max(a, b)\n"}


@pytest.mark.parametrize(
    ("parts", "files", "score", "status"),
    [
        ("add_two larger", {"add_two.py": ADD_TWO} | WITH_LARGER, 20, "graded"),
        ("add_two larger", {"Add-Two.py": ADD_TWO} | WITH_LARGER, 20, "graded"),
        ("add_two larger", {"q1.py": ADD_TWO} | WITH_LARGER, 10, "review"),
        ("add_two larger", {"add_two.py": ADD_TWO}, 10, "graded"),
        ("add_two", {"homework.py": ADD_TWO}, 10, "graded"),
        ("add_two total", {"add_two.py": ADD_TWO, "hw.ipynb": notebook(TOTAL)}, 20, "graded"),
        (
            "add_two total",
            {"hw.ipynb": notebook(f"%%writefile add_two.py\n{ADD_TWO}", "%run add_two.py", TOTAL)},
            20,
            "graded",
        ),
    ],
)
def test_scripts_answer_their_parts_and_are_not_run_besides(
    parts, files, score, status, two, tmp_path
):
    points = "".join(f"{part} = 10\n" for part in parts.split())
    settings = f'format = 1\nexercises = ["two.py", "scripts.py"]\n[points]\n{points}'
    shared = two.with_name(parts)  # so that each set is validated once
    own = write(shared, TWO | {"set.toml": settings, "scripts.py": SCRIPTS})
    folder = write(tmp_path / "class/kim", files)
    write(folder.parent, {"zed/": ""})
    result = grade(folder.parent, tmp_path / "marks", set=own)["kim"]
    assert (result.score, result.status) == (score, status)
    assert [f for f in result.marks.findings if f.code != "several-files"] == []
    if "homework.py" in files or "hw.ipynb" in files:
        assert check_file(folder / list(files)[-1], own).score == score


def test_the_sets_files_are_handed_out_and_replace_the_students_copies(tmp_path):
    settings = TWO["set.toml"].replace("[points]", 'files = ["factor.txt", "util.py"]\n[points]')
    given = {"factor.txt": "2", "util.py": TWICE}
    own = write(tmp_path / "two", TWO | given | {"set.toml": settings})
    handout = handout_files(assignment(str(own)))
    assert {name: handout[f"exercises/{name}"].decode() for name in given} == given
    answer = "import util\n" + USES.format("util.twice(x) * int(open('factor.txt').read()) // 2")
    files = {"kim/a.py": answer, "kim/factor.txt": "3", "kim/util.py": "twice = abs", "zed/": ""}
    assert grade(as_zip(tmp_path, files), tmp_path / "marks", set=own)["kim"].score == 20


def test_one_version_of_the_set_marks_the_whole_run(tmp_path, monkeypatch):
    own, unpack = write(tmp_path / "two", TWO), submissions.unpack

    def saving_the_set(*arguments):
        write(own, {"set.toml": TWO["set.toml"].replace("10", "25")})
        return unpack(*arguments)

    monkeypatch.setattr("cogito_edu.grading.student_result.unpack", saving_the_set)
    download = as_zip(tmp_path, {"ada.py": DOUBLE, "bo.py": TOTAL})
    for points in (10, 25):
        results = grade(download, tmp_path / "marks", set=own, jobs=1)
        assert [(r.score, r.marks.max_score) for r in results] == [(points, 2 * points)] * 2
