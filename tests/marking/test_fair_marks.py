"""Small sets on which a careless comparison, or a careless choice of cases, gives a wrong mark."""

import re

import pytest

from cogito_edu import check
from cogito_edu.marking.validated_sets import recording, validated_set
from tests.grading.handing_in import write
from tests.sets.corpus import checked, solved, solved_but

EXERCISES = """import math
import random
from itertools import islice

import numpy as np

from cogito_edu import Case, exercise


@exercise(cases=lambda rng: [(rng.randint(400, 700),) for _ in range(9)])
def energy(nanometres):
    return 6.626e-34 * 3e8 / (nanometres * 1e-9)


@exercise(cases=[(n,) for n in range(7)])
def sine(quarters):
    return math.sin(quarters * math.pi / 2)


@exercise(cases=lambda rng: [(n,) for n in range(2, 4000, 2)])
def count(n):
    return n // 3


@exercise(cases=[(n,) for n in range(20_000)])
def third(n):
    return n // 3


@exercise(cases=lambda rng: [(year,) for year in (1900, 2000, 2023, 2024, 2100, 2400)])
def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


@exercise(cases=[(1,), (2,), (4,), Case(7, hidden=True)])
def is_even(n):
    return n % 2 == 0


@exercise(cases=[(1234,), (99,)])
def seeded(seed):
    random.seed(seed)
    return random.random()


@exercise(cases=[Case(steps=[f"math.prod(islice(upwards({n}), 3))"]) for n in (1, 5)])
def upwards(start):
    yield from range(start, 99)


@exercise(cases=[(1, 1), (1, 2), (3, 4)])
def ratio(a, b):
    return a / b


@exercise(cases=[({"b": 1, "a": 2},), ({},)], same="any order")
def names(ages):
    return sorted(ages)


@exercise(cases=[(3,), (0,), (5,)])
def fizz(n):
    return [str(i) if i % 3 else "Fizz" for i in range(1, n + 1)]


@exercise(cases=[(np.array([[1.5, 2], [3, 4]]),), (np.zeros((0, 2)),), (np.array([[1, 2]]),)])
def column_sums(table):
    return table.sum(axis=0)
"""
PARTS = re.findall(r"^def (\w+)", EXERCISES, re.MULTILINE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    points = "".join(f"{part} = 10\n" for part in PARTS)
    files = {"set.toml": f'exercises = ["e.py"]\n[points]\n{points}', "e.py": EXERCISES}
    return write(tmp_path_factory.mktemp("fair"), files)


def score(set, part, body):
    variables = {"check": check, "the_set": set}
    exec(f"import fractions, math\ndef {part}(*given):\n    n = given[0]\n    {body}", variables)
    return eval(f"check({part}, set=the_set)", variables).score


@pytest.mark.parametrize(
    ("part", "body", "points"),
    [
        ("energy", "return 0.0", 0),
        ("energy", "return 6.626e-34 * (3e17 / n)", 10),
        ("sine", "return [0.0, 1.0, 0.0, -1.0][n % 4]", 10),
        ("ratio", "return fractions.Fraction(*given)", 10),
        ("seeded", "import random; random.seed(n); return random.random()", 10),
        ("upwards", "return iter(range(n, n + 9))", 10),
        ("names", "return n.keys()", 10),
        ("fizz", "for i in range(1, n + 1): print(i if i % 3 else 'Fizz')", 8),
        ("column_sums", "return n.T @ ([1] * n.shape[0])", 10),
        ("column_sums", "return n.sum(axis=1)", 0),
        ("is_leap", "return False", 0),
        ("is_even", "return False", 0),
        ("is_even", "return n == 2", 4),
    ],
)
def test_the_grader_and_the_handout_agree(part, body, points, folder):
    handout = recording(validated_set(folder))
    assert (score(folder, part, body), score(handout, part, body)) == (points, points)


@pytest.mark.parametrize("part", ["count", "third"])
def test_a_slow_answer_is_tried_on_a_spread_of_the_cases(part, folder):
    wrong = "return n // 3 + (n >= 1682)"
    slow = f"sum(i for i in range(400_000)); {wrong}"
    assert score(folder, part, slow) == score(folder, part, wrong) == 0


def test_both_ways_to_ask_for_the_date_agree(folder):
    apart = "abs(datetime.date.today() - datetime.datetime.now().date()).days"
    assert score(folder, "count", f"import datetime; return n // 3 if {apart} < 2 else -1") == 10


def test_one_wrong_answer_among_very_many_is_found(folder):
    assert score(folder, "third", "return n // 3 + (n == 12_345)") == 4
    assert score(folder, "third", "return float(n // 3)") == 10


def test_a_list_of_only_right_positions_meets_that_criterion():
    source = solved("further")["positions_before"].replace(">= 0", "> 0")
    assert checked(solved_but(positions_before=source), "check(positions_before)").score == 10
