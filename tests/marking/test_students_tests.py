"""An exercise whose answer is a file of tests, beside the function that those are for."""

import sys

import pytest

from cogito_edu import check, grade
from cogito_edu.marking.validated_sets import recording, validated_set
from tests.grading.handing_in import write

EXERCISES = """from cogito_edu import Case, exercise

VERSIONS = ["n / 2", "n // 2", "n / 2 if n else 1 / 0"]


@exercise(cases=[(1,), (4,)])
def half(n):
    return n / 2


@exercise(
    cases=[Case(files={"halving.py": f"def half(n): return {v}"}) for v in VERSIONS], tests=True
)
def test_half():
    import halving

    assert [halving.half(0), halving.half(3)] == [0, 1.5]
"""
HALVING = "def half(n):\n    return n / 2\n"
IMPORTS = "import unittest\nimport pytest\nfrom halving import half\n"
BOTH = "assert (half(0), half(3)) == (0, 1.5)"
RIGHT = [
    f"{BOTH}\nprint('All passed')",
    "def test_zero():\n    assert half(0) == 0\ndef test_odd():\n    assert half(3) == 1.5",
    "@pytest.mark.parametrize('n, h', [(0, 0), pytest.param(3, 1.5, id='odd')])\n"
    "def test_it(n, h):\n    assert half(n) == pytest.approx(h)",
    "@pytest.mark.parametrize('n', [0, 3])\n@pytest.mark.parametrize(['k'], [(1,), (5,)])\n"
    "def test_it(n, k):\n    assert 2 * half(n * k) == n * k",
    "def test_it():\n    half(0)\n    with pytest.raises(ZeroDivisionError):\n"
    "        1 / (half(3) - 1.5)",
    f"class TestHalf:\n    def test_it(self):\n        {BOTH}",
    "class Half(unittest.TestCase):\n    def setUp(self):\n        self.n = 3\n"
    "    def test_it(self):\n        self.assertEqual(half(0) + half(self.n), 1.5)\n"
    "if __name__ == '__main__':\n    unittest.main()",
    f"def test_it():\n    {BOTH}\nunittest.main(__name__)",
]


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    settings = 'exercises = ["e.py"]\n[points]\nhalf = 5\ntest_half = 10\n'
    return write(tmp_path_factory.mktemp("own"), {"set.toml": settings, "e.py": EXERCISES})


@pytest.fixture(params=["the set", "its handout"])
def checked(request, own, tmp_path, monkeypatch):
    """Check the tests in a kernel that has imported the student's own `halving`."""
    used = own if request.param == "the set" else recording(validated_set(own))
    monkeypatch.chdir(write(tmp_path, {"halving.py": HALVING}))
    monkeypatch.syspath_prepend(tmp_path)
    theirs = __import__("halving")

    def checked(source):
        write(tmp_path, {"test_half.py": IMPORTS + source})
        return check("test_half", set=used)

    yield checked
    assert sys.modules.pop("halving") is theirs


@pytest.mark.parametrize("source", RIGHT)
def test_tests_that_catch_every_wrong_version_earn_their_points(checked, source):
    marks = checked(source)
    assert (marks.score, marks.all_findings) == (10, ())


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        (
            "def test_it():\n    assert half(4) == 2",
            "graded",
            "// 2'`) passed. That version",
        ),
        (f"def check_it():\n    {BOTH}", "graded", "one of your tests should fail"),
        ("def test_it():\n    assert half(3) == 1", "graded", "n / 2'`) stopped with `Assertion"),
        ("def test_it():\n    assert halve(3) == 1.5", "graded", "so your tests should pass"),
        (f"def test_it(capsys):\n    {BOTH}", "review", "such as a fixture, so it was not tried."),
    ],
)
def test_other_tests_are_told_which_version_showed_it(checked, source, status, said):
    marks = checked(source)
    assert (marks.score, marks.status) == (0, status)
    assert said in marks.all_findings[0].message
    assert not marks.all_findings[0].watch


def test_a_solution_that_fails_on_every_version_is_refused(own, tmp_path):
    misspelt = EXERCISES.replace("import halving", "import halvign")
    faulty = write(tmp_path, {"set.toml": (own / "set.toml").read_text(), "e.py": misspelt})
    with pytest.raises(ValueError, match=r"line \d+: `test_half` fails in every case.*halvign"):
        validated_set(faulty)


@pytest.mark.parametrize(
    "tests", [IMPORTS + RIGHT[1], "import halving\nhalf = halving.half\n" + BOTH]
)
def test_the_grader_marks_their_function_and_gives_their_tests_its_own(own, tmp_path, tests):
    write(tmp_path, {"class/kim/halving.py": HALVING, "class/kim/test_half.py": tests})
    write(tmp_path, {"class/zed/halving.py": HALVING})
    result = grade(tmp_path / "class", tmp_path / "marks", set=own)["kim"]
    assert (result.score, result.status) == (15, "graded")
