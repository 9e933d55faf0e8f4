"""The answers in answers.txt, each set among the solved code for the other parts."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cogito_edu.course.bench import Bench
from cogito_edu.course.checking import GUIDED_SETS
from cogito_edu.course.loading import Loader
from cogito_edu.course.marks import Cell
from cogito_edu.materials import SOLUTIONS

SET_OF = {part: each for each in GUIDED_SETS for part in each.exercises}


class Answer(NamedTuple):
    part: str
    code: str
    score: int
    title: str
    source: str

    def __str__(self):
        return f"{self.part}: {self.title}"

    @property
    def is_right(self):
        return self.score == SET_OF[self.part].points[self.part]

    @property
    def cells(self):
        return solved_but(**{self.part: self.source})

    def score_with(self, seed):
        bench = Bench(notebook_holding(self.cells))
        return SET_OF[self.part].mark_live(bench, seed, [self.part]).score


@cache
def solved(set_name):
    """The imports and each part's answer, from the solved notebook."""
    cells = json.loads((SOLUTIONS / f"{set_name}.ipynb").read_bytes())["cells"]
    return {
        cell["id"].removeprefix("answer-"): "".join(cell["source"])
        for cell in cells
        if cell["id"].startswith(("answer-", "imports"))
    }


def solved_but(**answers):
    sources = solved(SET_OF[next(iter(answers))].name) | answers
    return [Cell(number, source) for number, source in enumerate(sources.values(), 1)]


def notebook_holding(cells):
    """The variables of a kernel in which these cells were run."""
    bench = Bench()
    Loader(cells, bench, seed=0, lent=("step", "is_final"))
    return bench.namespace


def checked(cells, call):
    """The result of a call of check(), typed into such a kernel."""
    return eval(call, notebook_holding(cells))


def _read():
    text = Path(__file__).with_name("answers.txt").read_text(encoding="utf-8")
    for entry in text.split("\n=== ")[1:]:
        heading, source = entry.split("\n", 1)
        part, right, code, score, title = re.fullmatch(
            r"(\w+)( right)?(?: ([a-z][\w-]+))?(?: (\d+))?: (.+)", heading
        ).groups("")
        yield Answer(part, code, SET_OF[part].points[part] if right else int(score), title, source)


ANSWERS = list(_read())
