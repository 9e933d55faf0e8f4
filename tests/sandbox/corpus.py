"""Both corpora, to be marked in the sandbox and under Linux's own confinement."""

from typing import NamedTuple

from cogito_edu.submission.confined import SANDBOX_LACKS, mark_cells
from tests.sets.corpus import ANSWERS, SET_OF
from tests.sets.program.corpus import RIGHT, WRONG

CORPUS = {str(answer): (answer.cells, SET_OF[answer.part].name) for answer in ANSWERS}
CORPUS |= {f"program: {sample.name}": (sample.cells, "program") for sample in RIGHT + WRONG}


class Verdict(NamedTuple):
    points: list[float]
    faults: list[str]  # the first finding's code, for each part that loses points
    status: str
    lacks: str


def verdict(name, confinement):
    marks = mark_cells(*CORPUS[name], seed=0, confinement=confinement)
    return Verdict(
        [part.score for part in marks.parts],
        [f.code for part in marks.parts if not part.is_right for f in part.findings[:1]],
        marks.status,
        "".join(finding.text for finding in marks.findings if finding.code == SANDBOX_LACKS),
    )
