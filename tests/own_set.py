"""An instructor's set on another subject than cards, and answers to it."""

from tests.grading.handing_in import write

SETTINGS = """format = 1
title = "Lab <b>2</b>: $5 & $6"
lessons = []
exercises = ["weather.py"]

[points]
to_celsius = 4
score = 8.5
style = 2.5
Essay = 5

[by_person]
style = "Names help a <i>reader</i>."
Essay = "Say why water boils."
"""

EXERCISES = '''import math

from cogito_edu import Case, exercise

SECRET_OFFSET = 32


def some_degrees(chance):
    return [(chance.randint(-400, 1200) / 10,) for _ in range(12)]


@exercise(cases=some_degrees, hints=["Subtract first."])
def to_celsius(fahrenheit):
    """Write `to_celsius(f)`, for `f < 200`. <script>alert(1)</script> It costs $1 or $2."""
    return (fahrenheit - SECRET_OFFSET) * 5 / 9


@to_celsius.mistake("Brackets come first.")
def forgets_brackets(fahrenheit):
    """It scales the 32, and not the <difference>."""
    return fahrenheit - SECRET_OFFSET * 5 / 9


def some_weeks(chance):
    days = ["Mon", "Tue", "Wed", "Thu", "Fri"]
    return [({day: chance.randint(10, 55) for day in days[:n]}, {"Mon", "Fri"}) for n in range(6)]


@exercise(cases=some_weeks, uses=["to_celsius"], same="any order", title="Frost [days]")
def score(week, off):
    """Return the days below freezing, but for those that are `off`."""
    return list({day for day in week if math.floor(to_celsius(week[day])) < 0} - off)


@score.mistake("An empty week has no coldest day.")
def only_the_coldest(week, off):
    """It gives one day, and fails when there is none."""
    return [min(week, key=week.get)]
'''

RIGHT = {
    "to_celsius": "def to_celsius(f):\n    return (f - 32) / 1.8",
    "score": "def score(week, off):\n"
    "    return [day for day in week if to_celsius(week[day]) < 0 and day not in off]",
}
MISTAKEN = {
    "to_celsius": "def to_celsius(f):\n    return f - 32 * 5 / 9",
    "score": "def score(week, off):\n    return [min(week, key=lambda day: week[day])]",
}


def write_set(folder, settings=SETTINGS, exercises=EXERCISES):
    return write(folder, {"set.toml": settings, "weather.py": exercises})


def script(answers):
    return "\n\n".join(answers.values()) + "\n"
