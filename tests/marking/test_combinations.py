"""Options of an exercise together, as a lecturer would combine them."""

import json
from pathlib import Path

import pytest

from cogito_edu import check_file
from cogito_edu.marking.validated_sets import recording, validated_set
from tests.grading.handing_in import write

EXERCISES = '''from cogito_edu import Case, exercise


@exercise(cases=[Case(typed=[n]) for n in (1, 2)], script=True, same="numbers")
def sell():
    from stock import STOCK

    STOCK["pens"] -= int(input())
    print(STOCK["pens"])


@exercise(cases=[("a",), ("b",)])
def note(text):
    with open("notes.txt", "a") as file:
        file.write(text)
    return open("notes.txt").read()


@exercise(cases=[(3,), (7,)], tolerance=0.01)
def shares(n):
    """Return a set, as `shares(my_number)` does.

    >>> shares(my_number)
    {1.0}
    """
    return {10 / n, 20 / n}


@exercise(cases=[([1, 2],), ([4, 3],)], same="any order")
def grow(sizes):
    return [size + 1 for size in reversed(sizes)]


@exercise(cases=[([1, 9],), ([5, 2],), ([7, 7],)])
def is_big(sizes):
    return sum(sizes) > 12


@exercise(cases=[([1, 2],), ([4, 3],)], uses=["grow", "is_big"])
def rounds(sizes):
    return 0 if is_big(sizes) else 1 + rounds(grow(sizes))


@exercise(cases=[Case(typed=[n]) for n in (3, 8)], script=True, uses=["is_big"])
def judge():
    print(is_big([int(input()), 6]))
'''
PARTS = ("sell", "note", "shares", "grow", "is_big", "rounds", "judge")
WRONG_IS_BIG = "def is_big(sizes):\n    return sum(sizes) > 3\n"
JUDGE = "print(is_big([int(input()), 6]))\n"
WORK = {
    "sell.py": "from stock import STOCK\nSTOCK['pens'] -= int(input())\n"
    "print(f\"{STOCK['pens']:,} left\")",
    "work.py": "import stock\ndef note(text):\n"
    "    print(text, end='', file=open('notes.txt', 'a'))\n"
    "    return open('notes.txt').read()\n"
    "def shares(n):\n    return {round(10 / n, 2), round(20 / n, 2)}\n"
    "def grow(sizes):\n    return sorted(size + 1 for size in sizes)\n"
    f"{WRONG_IS_BIG}"
    "def rounds(sizes):\n    return 0 if is_big(sizes) else 1 + rounds(grow(sizes))\n",
}


def set_of(folder, source, *parts):
    points = "".join(f"{part} = 10\n" for part in parts)
    settings = f'exercises = ["e.py"]\nfiles = ["stock.py"]\n[points]\n{points}'
    files = {"set.toml": settings, "e.py": source, "stock.py": "STOCK = {'pens': 1500}"}
    return write(folder, files)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return set_of(tmp_path_factory.mktemp("own"), EXERCISES, *PARTS)


@pytest.mark.parametrize("judge", [WRONG_IS_BIG + JUDGE, f"from work import is_big\n{JUDGE}"])
@pytest.mark.parametrize("is_handout", [False, True])
def test_only_the_wrong_part_loses_points(own, tmp_path, judge, is_handout):
    used = recording(validated_set(own)) if is_handout else own
    marks = check_file(write(tmp_path, WORK | {"judge.py": judge}) / "work.py", used)
    assert [part.id for part in marks.parts if not part.is_right] == ["is_big"]
    assert marks.status == "graded"


def test_a_solution_that_does_more_than_return_is_told_the_option(tmp_path, capsys):
    source = "from cogito_edu import exercise\n\n@exercise(cases=[(1,)])\ndef f(n):\n"
    source += "    print(n)\n    return n"
    validated_set(set_of(tmp_path / "a", source, "f"))
    told = capsys.readouterr().err
    assert "e.py, line 3: Only what `f` returns is compared." in told
    assert "compare=('returned', 'printed')" in told
    validated_set(
        set_of(tmp_path / "b", source.replace("(cases", "(compare='returned', cases"), "f")
    )
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "body", "told"),
    [
        ("cases=[Case(steps=['f()'])]", "yield 1", "`generator` in its last step"),
        ("cases=[()], starter='def f(): return 1'", "return 1", "full marks as it is"),
        ("script=True, same='numbers'", "print('Hi')", "prints no numbers"),
    ],
)
def test_a_set_that_any_answer_would_pass_is_refused(tmp_path, options, body, told):
    source = f"from cogito_edu import Case, exercise\n@exercise({options})\ndef f():\n    {body}"
    with pytest.raises(ValueError, match=f"line 2: .*{told}"):
        validated_set(set_of(tmp_path, source, "f"))


@pytest.mark.parametrize(
    ("definition", "steps", "used", "named"),
    [
        ("def hidden(): return 4711", "['hidden()']", "1", "hidden()"),
        ("def hidden(): return 4711\nT = {1: [hidden]}", "['f()']", "T[1][0]() * 0", "hidden()"),
        ("class H:\n    def m(s): return 4711\nE = H()", "['f()']", "E.m() * 0", "H().m()"),
    ],
    ids=["in a step", "through a dictionary", "through an object"],
)
def test_a_rule_that_needs_solving_code_stays_with_the_grader(
    tmp_path, definition, steps, used, named
):
    source = f"from cogito_edu import Case, exercise\n{definition}\n"
    source += f"@exercise(cases=[Case(steps={steps})])\ndef f():\n    return {used}\n"
    source += f"@f.criterion(1)\ndef holds(calls):\n    return {named} > 0"
    handout = recording(validated_set(set_of(tmp_path, source, "f")))
    assert handout["exercises"][0]["criteria"] == [[1, "holds", None]]


def test_a_released_handout_sends_a_part_that_uses_a_wrong_one_to_review(tmp_path):
    data = json.loads((Path(__file__).parents[1] / "authoring/format-1.cases.json").read_bytes())
    source = "def to_celsius(f):\n    return f\ndef score(*given):\n    return to_celsius(0.1)"
    marks = check_file(write(tmp_path, {"ada.py": source}) / "ada.py", data)
    assert "through-another-part" in [finding.code for finding in marks.parts[1].findings]


IMPORT = "from cogito_edu import Case, exercise\n"
ANIMAL = "class first:\n    def hello(self): return 1\n"
# An earlier part, its cases, a later part, its cases, and what the later one then earns.
EARLIER = {
    "reads a file": (
        "def first(): return 1 * len(open('a').read())\n",
        "Case(files={'a': 'x'}), Case(files={'a': 'xy'})",
        "def later(): return 2 * first()\n",
        "Case(files={'a': 'x'}), Case(files={'a': 'xy'})",
        "review",
    ),
    "reads input": (
        "def first(): return 1 * int(input())\n",
        "Case(typed=[4]), Case(typed=[5])",
        "def later(): return first() + first()\n",
        "Case(typed=[4, 7])",
        "review",
    ),
    "is a generator": (
        "def first(): yield 1\n",
        "Case(steps=['list(first())'])",
        "def later(): return sum(first())\n",
        "()",
        "review",
    ),
    "is a base class": (
        ANIMAL,
        "Case(steps=['first().hello()'])",
        "class later(first):\n    legs = 4\n",
        "Case(steps=['later().hello()'])",
        "review",
    ),
    "is called through its class": (
        ANIMAL,
        "Case(steps=['first().hello()'])",
        "class later(first):\n    def hello(self): return first.hello(self) * 2\n",
        "Case(steps=['later().hello()'])",
        "review",
    ),
    "is called only by a step": (
        "def first(n): return n + 1\n",
        "(3,), (4,)",
        "def later(n): return -n\n",
        "Case(steps=['later(first(3))'])",
        "graded",
    ),
    "raises an error of their own": (
        "def first(n):\n    if n > 1: raise Big\n    return n\n",
        "(2,), (0,)",
        "def later(n):\n    try: return first(n)\n    except Big: return 0\n",
        "(2,), (0,)",
        "graded",
    ),
}


@pytest.mark.parametrize("name", EARLIER)
def test_a_wrong_earlier_part_costs_once_or_a_person_is_asked(tmp_path, name):
    first, its_cases, later, later_cases, status = EARLIER[name]
    error = "class Big(Exception): pass\n"
    source = f"{IMPORT}{error}@exercise(cases=[{its_cases}], raises=Big)\n{first}"
    source += f"@exercise(cases=[{later_cases}], uses=['first'])\n{later}"
    work = write(tmp_path, {"ada.py": error + first.replace("1", "9") + later}) / "ada.py"
    marks = check_file(work, set_of(tmp_path / "own", source, "first", "later"))
    assert (marks.status, marks.parts[1].is_right) == (status, status == "graded")
    assert "exception" not in [finding.code for finding in marks.all_findings]


def test_where_the_solution_has_no_repr_theirs_is_free_and_the_author_is_told(tmp_path, capsys):
    pot = "class Pot:\n    def add(self): return self\n"
    source = f"{IMPORT}@exercise(cases=[Case(steps=['Pot().add()', '1'])])\n{pot}"
    work = write(tmp_path, {"ada.py": f"{pot}    def __repr__(self): return 'a pot'"}) / "ada.py"
    assert check_file(work, set_of(tmp_path / "own", source, "Pot")).score == 10
    assert "`Pot().add()` gives an object with no `__repr__`" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("compare", "body", "answer", "told"),
    [
        ("'files'", "open('stock.py', 'a').write('\\n#')", "return 1", "`'#'` should come next"),
        ("('printed', 'returned')", "print(2); return 2.1", "print(2)", "returned `None`; it"),
    ],
)
def test_what_an_answer_left_undone_is_named(tmp_path, compare, body, answer, told):
    source = f"{IMPORT}@exercise(cases=[()], compare={compare})\ndef f():\n    {body}"
    work = write(tmp_path, {"ada.py": f"def f():\n    {answer}"}) / "ada.py"
    [finding] = check_file(work, set_of(tmp_path / "own", source, "f")).all_findings
    assert told in finding.message
