"""The answers in answers.txt, each set among the solved code for the other parts."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cogito_edu import check
from cogito_edu.marking.engine import Marking
from cogito_edu.marking.sets import exercise_set, public_parts
from cogito_edu.marking.student_code import StudentCode
from cogito_edu.materials import SOLUTIONS
from cogito_edu.running.messages import Cell
from cogito_edu.running.session import StudentSession

SET_OF = {part: exercise_set(name) for name, parts in public_parts().items() for part in parts}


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
        found, session = SET_OF[self.part], StudentSession(notebook_holding(self.cells))
        student = StudentCode(session, [], seed, found.run_settings, is_live=True)
        return Marking(found, student).marks([self.part]).score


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
    session = StudentSession()
    assert StudentCode(session, cells, 0, SET_OF["fits"].run_settings).loaded
    session.namespace["check"] = check
    return session.namespace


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
