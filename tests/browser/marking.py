"""`cogito-edu mark` in a real browser, and a made-up class for it."""

import base64
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager

from cogito_edu.authoring import worksheet
from cogito_edu.marking.sets import exercise_set
from tests.browser.jupyter import PATIENCE
from tests.grading.essays import Course
from tests.grading.handing_in import PDF, write
from tests.sets.corpus import solved

SETTINGS = """title = "Homework 3: Bulgarian Solitaire"
[points]
step = 10
is_final = 5
Why = 6
Plot = 4
[by_person]
Why = "Why does a round leave the piles 1 to 9 as they were?"
Plot = { text = "Plot the number of piles in each round of a game.", code = true }
"""
ANSWERS = [
    "A round takes one card from each pile, so $1, 2, \\ldots, 9$ become $0, 1, \\ldots, 8$.\n\n"
    "The empty pile vanishes, and the **nine** cards that were taken make a new pile of 9. It only "
    "works because 45 is triangular:\n\n$$\\sum_{k=1}^{9} k = \\frac{9 \\cdot 10}{2} = 45$$",
    "Every pile moves down one place, and the new pile has `len(piles)` cards, which is 9.",
    "Because it is the final position.",
    "Each pile loses a card, so the pile of $k$ becomes the pile of $k - 1$.",
]
FIRST = "Ngozi Åsa José Linh Tobi Jonas Mira Omar Vera Sam Ola Nils Zoé Petr Ada Kenji Inês Ravi"
LAST = "Abara Berg Castillo Dang Eze Fischer Gupta Haddad Ivanova Jones Kowalski Lind Moreau Novak "
LAST += "Okafor Park Quist"
KEEPS_EMPTY_PILES = "def step(piles):\n    return [size - 1 for size in piles] + [len(piles)]"
PLOT = """import matplotlib.pyplot as plt

counts = [5, 5, 6, 7, 7, 6, 7, 8, 8, 9, 8, 9, 9]
plt.plot(counts)"""


def made_up_class(folder, size):
    """Most of the answers differ. One in 20 is late, and one in 50 a PDF."""
    first, last, rng = FIRST.split(), LAST.split(), random.Random(0)
    names = [f"{first[n % len(first)]} {last[n % len(last)]}" for n in range(size)]
    course = Course(folder, write(folder / "hw3", {"set.toml": SETTINGS}), names)
    handout = worksheet.notebook(exercise_set(course.set), "hw3.cases.json")
    right, plot = (
        solved("bulgarian"),
        {"output_type": "display_data", "data": {"image/png": _plot()}},
    )
    for n, name in enumerate(names):
        answers = right | {
            "Why": ANSWERS[n % 4] + ("" if n % 4 == 2 or n < 8 else f"\n\nI tried {n} games."),
            "Plot": PLOT,
        }
        answers["step"] = KEEPS_EMPTY_PILES if rng.random() < 0.3 else right["step"]
        answers |= {part: f"# By student {n}\n{answers[part]}" for part in ("step", "is_final")}
        cells = [
            cell
            | {"source": answers.get(cell.id.removeprefix("answer-"), cell.source)}
            | ({"outputs": [plot]} if cell.id == "answer-Plot" else {})
            for cell in handout.cells
        ]
        if n % 50 == 9:
            course.hand_in(name, PDF, "pdf")
        else:
            course.hand_in(name, json.dumps(handout | {"cells": cells}), late=n % 20 == 3)
    return course


def _plot():
    from matplotlib.figure import Figure

    figure, file = Figure((5, 3)), io.BytesIO()
    figure.subplots().plot([5, 5, 6, 7, 7, 6, 7, 8, 8, 9, 8, 9, 9])
    figure.savefig(file, format="png")
    return base64.b64encode(file.getvalue()).decode()


@contextmanager
def mark_command(folder, *options):
    """Runs the command on loopback, and gives its process and the address that it prints."""
    command = [sys.executable, "-m", "cogito_edu", "mark", folder, "--no-browser", "--port=0"]
    with tempfile.TemporaryDirectory() as home:
        own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], home)
        with subprocess.Popen(
            [*command, *options],
            env=os.environ | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as server:
            try:
                addresses = (re.search(r"http://\S+token=\w+", line) for line in server.stdout)
                yield server, next(filter(None, addresses))[0]
            finally:
                server.kill()


class Screen:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".cogito-marking")
        page.set_default_timeout(PATIENCE * 1000)
        self.root.locator(".whose").wait_for()

    def press(self, *keys):
        """As fast as keys can come. One that is no key's name is typed."""
        self.settle()
        for key in keys:
            is_named = re.fullmatch(r"Enter|Escape|Tab|Arrow\w+", key)
            (self.page.keyboard.press if is_named else self.page.keyboard.type)(key)
        self.settle()

    def settle(self):
        self.page.wait_for_function(
            "() => document.querySelector('.cogito-marking').dataset.busy === 'false'"
        )

    def text(self, selector):
        return " ".join(self.root.locator(selector).inner_text().split())
