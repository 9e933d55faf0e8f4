"""Tasks that ask for a construct, or rule one out."""

import pytest

from cogito_edu import exercise
from cogito_edu.authoring import worksheet
from cogito_edu.marking.engine import mark
from cogito_edu.marking.sets import exercise_set
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.marking.validated_sets import recording, validated_set
from cogito_edu.running.messages import Cell, RunSettings, Target
from cogito_edu.running.session import StudentSession
from cogito_edu.submission.confined import mark_cells
from tests.grading.handing_in import write

EXERCISES = """import re

from cogito_edu import Case, exercise


@exercise(cases=[([1, 2],), ([],), ([5],)], require=["recursion"], forbid=["loop", sum])
def total(items):
    return sum(items)


@exercise(cases=[([1, 2],), ([3],)], uses=["total"], require="for", forbid=["**", ".sort"])
def squares(items):
    return total([n * n for n in items])


@exercise(cases=[("a1 22",), ("",)], require=[re])
def digits(text):
    return re.findall("[0-9]+", text)


@exercise(cases=[Case(typed=[2]), Case(typed=[3])], script=True, require=["while"], forbid="for")
def count():
    print(*range(int(input())))


@exercise(cases=[Case(steps=[f"Chain({n}).depth"]) for n in (0, 2)], require=["recursion"])
class Chain:
    def __init__(self, n):
        self.depth = n
"""
TOTAL = "def total(items):\n    return items[0] + total(items[1:]) if items else 0\n"
LOOPING = "    total = 0\n    for n in items:\n        total += n\n    return total\n"
SQUARES = (
    "def squares(items, **more):\n"
    "    made = []\n"
    "    for n in items:\n"
    "        {}\n"
    "    return total(made)\n"
)
CHAIN = """class Chain:
    def __init__(self, n):
        self.n = n
    @property
    def depth(self):
        return {}
"""
RIGHT = [
    ("total", TOTAL),
    (
        "total",
        "import functools\n"
        "@functools.cache\n"
        "def go(t):\n"
        "    return t[0] + go(t[1:]) if t else 0\n"
        "def total(items):\n"
        "    return go(tuple(items))",
    ),
    (
        "total",
        "def total(items):\n"
        "    '''No for loop.'''\n"
        "    def go(n):\n"
        "        return items[n] + go(n + 1) if items[n:] else 0\n"
        "    return go(0)  # while",
    ),
    ("total", "total = lambda items: items[0] + total(items[1:]) if items else 0"),
    (
        "total",
        "def total(items):\n"
        "    return rest(items) if items else 0\n"
        "def rest(items):\n"
        "    return items[0] + total(items[1:])",
    ),
    (
        "total",
        "def pop():\n"
        "    while True: pass\n"
        "def total(items):\n"
        "    return items.pop() + total(items) if items else 0",
    ),
    ("squares", TOTAL + SQUARES.format("made.append(n * n)")),
    ("digits", "import re\ndef digits(text):\n    return re.findall(r'\\d+', text)"),
    ("digits", "from re import findall as find\ndef digits(text):\n    return find(r'\\d+', text)"),
    ("digits", "import re\nP = re.compile(r'\\d+')\ndef digits(text):\n    return P.findall(text)"),
    ("digits", "def digits(text):\n    from re import findall\n    return findall(r'\\d+', text)"),
    (
        "count",
        "n, seen = int(input()), []\n"
        "while len(seen) < n:\n"
        "    seen.append(len(seen))\n"
        "print(*seen)",
    ),
    ("Chain", CHAIN.format("self.n and 1 + Chain(self.n - 1).depth")),
]
WRONG = [
    (
        "total",
        f"def total(items):\n{LOOPING}",
        [("forbidden-construct", 3), ("missing-construct", None)],
    ),
    (
        "total",
        f"def add(items):\n"
        f"{LOOPING}def total(items):\n"
        f"    return add(items[:1]) + total(items[1:]) if items else 0",
        [("forbidden-construct", 3)],
    ),
    (
        "total",
        "def total(items):\n    return items[0] + total([n for n in items[1:]]) if items else 0",
        [("forbidden-construct", 2)],
    ),
    ("squares", TOTAL + SQUARES.format("n **= 2; made.append(n)"), [("forbidden-construct", 6)]),
    (
        "squares",
        TOTAL + SQUARES.format("made.append(n * n); made.sort()"),
        [("forbidden-construct", 6)],
    ),
    (
        "squares",
        f"def total(items):\n"
        f"{LOOPING}def squares(items):\n"
        f"    return total([n * n for n in items])",
        [("missing-construct", None)],
    ),
    (
        "digits",
        "import re\ndef digits(text):\n    return text.replace('a', '').split()",
        [("missing-construct", None)],
    ),
    (
        "count",
        "n = int(input())\nfor i in range(n):\n    print(i, end=' ')",
        [("forbidden-construct", 2), ("missing-construct", None)],
    ),
    ("Chain", CHAIN.format("self.n"), [("missing-construct", None)]),
]


@pytest.fixture(scope="module")
def styled(tmp_path_factory):
    points = "".join(f"{name} = 10\n" for name in ("total", "squares", "digits", "count", "Chain"))
    files = {"set.toml": f'exercises = ["styled.py"]\n[points]\n{points}', "styled.py": EXERCISES}
    return validated_set(write(tmp_path_factory.mktemp("styled"), files))


@pytest.fixture(scope="module", params=["the set", "its handout"])
def marked(request, styled):
    used = styled if request.param == "the set" else exercise_set(recording(styled))

    def part(name, source):
        cell = Cell(1, source, "module", "count.py") if name == "count" else Cell(0, source)
        marks = mark(used, [cell], StudentSession(), 0)
        return next(each for each in marks.parts if each.id == name)

    return part


@pytest.mark.parametrize(("name", "source"), RIGHT)
def test_an_answer_in_the_style_earns_its_points(marked, name, source):
    part = marked(name, source)
    assert (part.score, part.findings) == (10, ())


@pytest.mark.parametrize(("name", "source", "faults"), WRONG)
def test_right_answers_in_another_style_earn_nothing(marked, name, source, faults):
    part = marked(name, source)
    assert part.score == 0
    assert [(each.code, each.line and each.line.number) for each in part.findings] == faults


def test_a_confined_answer_is_told_what_it_used_and_what_it_lacks(styled):
    marks = mark_cells([Cell(0, f"def total(items):\n{LOOPING}")], styled.place, 0)
    assert [each.message for each in marks.parts[0].findings] == [
        "`total` uses a loop, which this task does not allow.",
        "This task asks you to use recursion, and that was not found in `total`.",
    ]


@pytest.mark.parametrize(
    ("body", "is_one_line"),
    [
        ("    '''Words.'''\n    return [\n        n\n    ]", True),
        ("    made = [n]\n    return made", False),
        ("    if n:\n        return [n]", False),
    ],
)
def test_one_line_is_one_simple_statement(body, is_one_line):
    session, source = StudentSession(), f"def other(n):\n    return n\ndef f(n):\n{body}"
    student = StudentCode(session, [Cell(0, source)], 0, RunSettings())
    assert student.look("f").is_defined
    assert ("one line" in student.constructs(Target("f"), ())) == is_one_line


def test_an_error_still_comes_first(marked):
    part = marked("total", "def total(items):\n    return items[9]")
    assert [each.code for each in part.findings] == ["exception", "missing-construct"]


def test_the_statement_gives_the_style(styled):
    assert "Use recursion.\n\nDo not use a loop." in worksheet.statement(styled, "total")
    assert "Use `re`." in worksheet.statement(styled, "digits")


@pytest.mark.parametrize(
    ("option", "cure"),
    [
        ({"forbid": ["loops"]}, "Did you mean `loop`"),
        ({"forbid": ["sorted"]}, "a function or a module without quotes"),
        ({"forbid": ["recursion"]}, "`forbid` cannot take 'recursion'"),
        ({"require": ["recursive"]}, "Did you mean `recursion`"),
        ({"require": [3]}, "`require` cannot take 3"),
    ],
)
def test_an_unknown_construct_is_refused(option, cure):
    with pytest.raises(TypeError, match=cure):
        exercise(cases=[(1,)], **option)
