"""Made-up whole programs, each with the verdict it should get. The labels are model-labelled.

In the text files beside this one, `=== name: verdict` opens a program and `--- cell` a notebook's
cell. A verdict lists `part/code/points` for each part that loses points, and `review` if a person
should look; a right program has none. A line such as `@step` stands for its entry in `usual.txt`.
"""

import re
from pathlib import Path
from typing import NamedTuple

from cogito_edu.marking.sets import exercise_set
from cogito_edu.running.messages import Cell

PROGRAM = exercise_set("program")
HERE = Path(__file__).parent


class Sample(NamedTuple):
    name: str
    cells: list[Cell]
    expected: dict[
        str, tuple[str, int]
    ]  # the main finding's code and the points, where any are lost
    status: str


def entries(path):
    _, *pieces = re.split(r"^=== (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


USUAL = entries(HERE / "usual.txt")


def cells_of(text):
    text = re.sub(r"^@(\w+)\n", lambda m: USUAL.get(m[1], m[0]), text, flags=re.MULTILINE)
    script, *cells = text.split("--- cell\n")
    return [Cell(*cell) for cell in enumerate(cells, 1)] or [Cell(0, script)]


def sample(name, verdict, cells):
    words = verdict.split()
    lost = (word.split("/") for word in words if word != "review")
    expected = {part: (code, int(points)) for part, code, points in lost}
    return Sample(name, cells, expected, "review" if "review" in words else "graded")


def load(path):
    for heading, text in entries(path).items():
        name, _, verdict = heading.partition(":")
        yield sample(name, verdict, cells_of(text))


RIGHT = list(load(HERE / "right.txt"))
WRONG = list(load(HERE / "wrong.txt"))
