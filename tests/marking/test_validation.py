"""A faulty set is refused with its file, its line and a cure."""

import sys

import pytest

from cogito_edu import check, check_file, grade
from cogito_edu.marking.validated_sets import validated_set
from tests.grading.handing_in import write
from tests.own_set import EXERCISES, RIGHT, SETTINGS, script, write_set

CELSIUS = "return (fahrenheit - SECRET_OFFSET) * 5 / 9"
DEGREES = "return [(chance.randint(-400, 1200) / 10,) for _ in range(12)]"
HINTS = 'hints=["Subtract first."]'
MISTAKE = "return fahrenheit - SECRET_OFFSET * 5 / 9"
# Where Python says that applying a decorator failed.
DECORATED = "@to_celsius" if sys.version_info >= (3, 11) else "def forgets_brackets"


def refusal(folder):
    with pytest.raises(ValueError, match=r", line \d+: ") as caught:
        validated_set(folder)
    return str(caught.value)


def line_of(text, start):
    return 1 + [line.strip().startswith(start) for line in text.split("\n")].index(True)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("lessons = []", "lessons = “all”", "not valid TOML"),
        ("lessons = []", "lesons = []", "Did you mean `lessons`?"),
        ("lessons = []", 'lessons = ["05-iterations"]', "Did you mean `05-iteration`?"),
        ("lessons = []", 'lessons = "05-iteration"', 'Write it as `lessons = ["05-iteration"]`'),
        ("format = 1", "format = 2", "cannot read format 2"),
        ("[points]", "[point]", "Did you mean `points`?"),
        ('exercises = ["weather.py"]', 'exercises = ["wether.py"]', "Did you mean `weather.py`?"),
        ('exercises = ["weather.py"]', 'exercises = ["../weather.py"]', "inside the set's folder"),
        ("score = 8.5", "scroe = 8.5", "Did you mean `score`?"),
        ("score = 8.5", "is_finl = 8.5", "Did you mean `is_final`?"),
        *(
            ("score = 8.5", f"score = {points}", "a number from 0 to")
            for points in ('"8"', "-1", "true", "nan", "inf", "0.001")
        ),
        ("to_celsius = 4", "to_celsius = 4\nprogram = 80", "Only parts for a person"),
        ('Essay = "Say why water boils."', 'essay = "Why?"', "has no points"),
        ('Essay = "Say why water boils."', "Essay = 5.0", "what students are told"),
    ],
)
def test_a_faulty_setting(old, new, told, tmp_path):
    settings = SETTINGS.replace(old, new)
    message = refusal(write_set(tmp_path, settings))
    line = line_of(settings, new.split("\n")[0])
    assert message.startswith(f"{tmp_path / 'set.toml'}, line {line}: ")
    assert told in message


@pytest.mark.parametrize(
    ("old", "new", "at", "told"),
    [
        ("import math", "import math(", "import math(", "Python cannot read this"),
        ("import math", "import unlisted", "import unlisted", "listed there under `exercises`"),
        ("import math", "import math\nexit()", "exit()", "SystemExit"),
        (CELSIUS, "return 1 / 0", "return 1 / 0", "raised ZeroDivisionError"),
        (CELSIUS, "return float(input())", "return float(", "EOFError"),
        (CELSIUS, "while True: pass", "@exercise", "never ends"),
        (CELSIUS, "import os; os.abort()", "@exercise", "ends Python"),
        (CELSIUS, "print(fahrenheit)", "@exercise", "Make it return its answer"),
        (CELSIUS, "return iter([1])", "@exercise", "cannot be sent as data"),
        (CELSIUS, "import random; return random.random()", "@exercise", "The answer varies"),
        (
            CELSIUS,
            "return ord(list({*'abcdefgh'})[0])",
            "@exercise",
            "`sorted` for the order of a set",
        ),
        (CELSIUS, "math.n = getattr(math, 'n', 0) + 1; return math.n", "@exercise", "varies"),
        (DEGREES, "return []", "def some_degrees", "has no cases"),
        (DEGREES, "return [(1,)]", "def some_degrees", "Add more cases"),
        (DEGREES, "return [1, 2]", "def some_degrees", "`(value,)`, with the comma"),
        (
            DEGREES,
            "return [(len,)]",
            "def some_degrees",
            "`builtin_function_or_method`, which cannot be sent",
        ),
        (DEGREES, "return [([0] * 10**5,)]", "def some_degrees", "too large"),
        (
            DEGREES,
            "import random; return [(random.random(),)]",
            "def some_deg",
            "Use the `random.Random`",
        ),
        (MISTAKE, "return (fahrenheit - 32) / 1.8", "@to_celsius", "Add a case that tells it"),
        (CELSIUS, "return 'a' * 50_000", "def some_degrees", "over 2 MB"),
        (MISTAKE, "while True: pass", "@to_celsius", "`forgets_brackets("),
        ('mistake("Brackets come first.")', "mistake", DECORATED, "with its brackets"),
        ('uses=["to_celsius"], ', "", "@exercise(cases=some_w", 'with `uses=["to_celsius"]`'),
        (CELSIUS, "print(fahrenheit)", "@exercise", 'add `compare="printed"`'),
        (CELSIUS, "open('f', 'w').write('x')", "@exercise", 'add `compare="files"`'),
        (CELSIUS, "raise KeyError", "raise KeyError", "add `raises=KeyError`"),
        (CELSIUS, "return float(input())", "return float(", "`Case(typed="),
        (CELSIUS, "import random; return random.random()", "@exercise", "use `compare=None`"),
        (
            "It costs $1 or $2.",
            "\n\n    >>> to_celsius(32)\n    1.0\n    ",
            "@exercise",
            "gives `0.0`",
        ),
        (CELSIUS, "import datetime; return datetime.date.today().year", "@exercise", "the date"),
        (CELSIUS, "import datetime; return datetime.datetime.now().year", "@exercise", "the date"),
        (HINTS, 'compare="print"', "@exercise", "Did you mean `printed`?"),
        (HINTS, 'same="any-order"', "@exercise", "Did you mean `any order`?"),
        (HINTS, "tolerence=0.1", "@exercise", "Did you mean `tolerance`?"),
        (HINTS, 'raises="ValueError"', "@exercise", "as in `raises=ValueError`"),
        (HINTS, "compare=None", "@exercise", "`@to_celsius.criterion(1)`"),
        ('title="Frost [days]"', "script=True", "def some_weeks", "a script takes none"),
        (DEGREES, "return [Case(typed='3')]", "return [Case", "as in `typed=['3']`"),
        (DEGREES, "return [Case(input=['3'])]", "return [Case", "lines of input as `typed=`"),
        ('["to_celsius"]', '["to_celcius"]', "@exercise(cases=some_w", "mean `to_celsius`?"),
    ],
)
def test_faulty_code(old, new, at, told, tmp_path):
    exercises = EXERCISES.replace(old, new)
    write(tmp_path, {"unlisted.py": ""})
    message = refusal(write_set(tmp_path, exercises=exercises))
    assert message.startswith(f"{tmp_path / 'weather.py'}, line {line_of(exercises, at)}: ")
    assert told in message


@pytest.mark.parametrize(
    ("points", "told"),
    [("score = 8", "leaves out"), ("score = 8\nto_celsius = 4", "Move `to_celsius` above it")],
)
def test_an_own_part_that_another_uses_must_come_before_it(points, told, tmp_path):
    assert told in refusal(write_set(tmp_path, f'exercises = ["weather.py"]\n[points]\n{points}'))


def test_nobody_is_marked_with_a_faulty_set(tmp_path):
    folder = write_set(tmp_path / "set", exercises=EXERCISES.replace(CELSIUS, "return 1 / 0"))
    write(tmp_path, {"class/ada.py": script(RIGHT)})
    for marking in (
        lambda: grade(tmp_path / "class", tmp_path / "marks", set=folder),
        lambda: check_file(tmp_path / "class/ada.py", set=folder),
        lambda: check(set=folder),
    ):
        with pytest.raises(ValueError, match="ZeroDivisionError"):
            marking()
    assert not (tmp_path / "marks").exists()


def test_a_set_as_notepad_saves_it_whose_files_print_and_import_each_other(tmp_path):
    settings = "\ufeff" + SETTINGS.replace('["weather.py"]', '["units.py", "weather.py"]')
    exercises = EXERCISES.replace("SECRET_OFFSET = 32", "from units import SECRET_OFFSET")
    write(tmp_path, {"units.py": "SECRET_OFFSET = 32\nprint('é')", "unlisted.py": "1 / 0"})
    folder = write_set(tmp_path, *(text.replace("\n", "\r\n") for text in (settings, exercises)))
    assert validated_set(folder).points == {"to_celsius": 4, "score": 8.5, "style": 2.5, "Essay": 5}
    assert not list(folder.rglob("*.pyc"))


def test_the_whole_program_is_scaled_to_exactly_its_points(tmp_path):
    points = validated_set(write_set(tmp_path, "[points]\nprogram = 33.33")).points
    assert points == {"start": 8.33, "step": 11.67, "stop": 8.33, "print": 5}
