"""Cases with a seed, a date or a module of their own, and errors whose messages count."""

import datetime

import pytest

from cogito_edu import Case
from cogito_edu.authoring import worksheet
from cogito_edu.marking.engine import mark
from cogito_edu.marking.sets import exercise_set
from cogito_edu.marking.validated_sets import recording, validated_set
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession
from tests.grading.handing_in import write

EXERCISES = """import random
from datetime import date

from cogito_edu import Case, exercise


@exercise(cases=[Case(typed=range(1, 11), seed=n) for n in range(4)], script=True)
def guess():
    number = random.randint(1, 10)
    while int(input()) != number:
        print("No")
    print("Yes")


@exercise(cases=[Case("2000-02-28", today=day) for day in ("2000-03-01", date(2001, 2, 28))])
def age(born):
    return (date.today() - date.fromisoformat(born)).days


@exercise(cases=[Case(files={"rate.py": f"RATE = {n}"}) for n in (2, 3)], script=True)
def price():
    import rate

    print(rate.RATE)


@exercise(
    cases=[Case(steps=["b = Box()", "b.take()", "b.put(-1)", "b.put(1)"])],
    raises=ValueError,
    compare=("returned", "raised"),
)
class Box:
    def take(self):
        raise ValueError("empty")

    def put(self, n):
        if n < 0:
            raise ValueError("negative")


@exercise(cases=[Case(steps=["Jar().take()", "1"])], raises=ValueError)
class Jar:
    def take(self):
        raise ValueError("empty")


@Jar.rule
def says_why(call):
    return "empty" not in str(call.error) and "Say that it is empty."


def double(n):
    return 2 * n


@exercise(cases=[Case(typed=[2]), Case(steps=["double(4)"])], script=True)
def twice():
    print(double(int(input())))
"""
SCRIPTS = ("guess", "price", "twice")
GUESS = "import random\nn = {}\nwhile int(input('? ')) != n:\n    print('No')\nprint('Yes')"
ONE_TOO_LOW = GUESS.format("max(1, random.randint(1, 10) - 1)")
AGE = """import datetime
from datetime import date, datetime as moment
def age(born):
    then = moment.strptime(born, "%Y-%m-%d")
    assert isinstance(then, moment) and isinstance(then, date) and date(2000, 1, 1) < then.date()
    return {}
"""
BOX = """class Box:
    def take(self):
        raise ValueError("empty")
    def put(self, n):
        if n < 0:
            raise ValueError("{}")
"""
JAR = "class Jar:\n    def take(self):\n        raise ValueError('{}')"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    points = "".join(f"{name} = 10\n" for name in (*SCRIPTS, "age", "Box", "Jar"))
    files = {"set.toml": f'exercises = ["e.py"]\n[points]\n{points}', "e.py": EXERCISES}
    return validated_set(write(tmp_path_factory.mktemp("own"), files))


@pytest.fixture(scope="module", params=["the set", "its handout"])
def marked(request, own):
    used = own if request.param == "the set" else exercise_set(recording(own))

    def part(name, source):
        cell = Cell(1, source, "module", f"{name}.py") if name in SCRIPTS else Cell(0, source)
        marks = mark(used, [cell], StudentSession(), 0)
        return next(each for each in marks.parts if each.id == name)

    return part


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("guess", GUESS.format("random.randint(1, 10)")),
        ("guess", GUESS.format("random.randrange(10) + 1")),
        ("guess", GUESS.format("random.choice(range(1, 11))")),
        ("age", AGE.format("(date.today() - then.date()).days")),
        ("age", AGE.format("(moment.now() - then).days")),
        ("age", AGE.format("(datetime.datetime.today() - then).days")),
        ("price", "from rate import RATE\nprint(RATE)"),
        ("Box", BOX.format("negative")),
        ("Jar", JAR.format("It is empty")),
        ("twice", "n = int(input())\nm = n\ndef double(n):\n    return n + n\nprint(double(m))"),
    ],
)
def test_a_right_answer_earns_its_points(marked, name, source):
    part = marked(name, source)
    assert (part.score, part.findings) == (10, ())
    assert type(datetime.date) is type(datetime.datetime) is type


@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("guess", ONE_TOO_LOW, "typed in, and `random.seed(0)`)"),
        ("guess", ONE_TOO_LOW, "It ended without reading `7`."),
        (
            "age",
            AGE.format("(date(2001, 2, 28) - then.date()).days"),
            "(with 2000-03-01 as today's date) returned `366`; it should be `2`.",
        ),
        ("price", "print(2)", "printed the line `'2'`; it should be `'3'`"),
        (
            "Box",
            BOX.format("No"),
            "b.put(-1)` raised `ValueError` with the message `'No'`; it should be `'negative'`.",
        ),
        ("Jar", JAR.format("No"), "Say that it is empty."),
    ],
)
def test_a_wrong_answer_is_told_what_surrounded_its_call(marked, name, source, said):
    part = marked(name, source)
    assert part.score < 10
    assert said in part.findings[0].message


def test_the_line_to_watch_has_the_seed_of_the_case(marked):
    [finding] = marked("guess", ONE_TOO_LOW).findings
    assert "random.seed(0); watch('guess.py', typed=" in finding.watch


def test_a_notebook_promises_more_cases_only_where_there_are_some(own):
    assert "tries more" not in str(worksheet.notebook(own, ""))


@pytest.mark.parametrize("option", [{"seed": "7"}, {"seed": -1}, {"today": "31.12.2030"}])
def test_a_wrong_seed_or_date_is_refused_with_an_example(option):
    with pytest.raises((TypeError, ValueError), match=f"`{next(iter(option))}=.+`"):
        Case(**option)
