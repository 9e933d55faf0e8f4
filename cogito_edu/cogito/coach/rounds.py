"""Playing a round: search wider and wider until a win turns up, then tidy the moves."""

from functools import partial

from cogito_edu.cogito.coach.endings import further_rounds
from cogito_edu.cogito.coach.score import score
from cogito_edu.cogito.coach.search import WON, search
from cogito_edu.cogito.coach.tidying import played_out, tidied
from cogito_edu.cogito.plans import Verdict
from cogito_edu.cogito.rules import Layout, Move

WIDTHS = (100, 300, 800, 2000, 5000, 12000, 24000, 48000, 96000, 192000)


def play_round(layout: Layout, effort: int, scatter: bool) -> tuple[tuple[Move, ...], Verdict]:
    findings = []
    for width in WIDTHS[:effort]:
        findings.append(search(layout, width, score, partial(further_rounds, scatter=scatter)))
        if findings[-1].cost == WON or findings[-1].complete:
            break
    best = min(findings, key=lambda finding: finding.cost)
    moves, end = played_out(layout, best.moves)
    moves = tidied(layout, moves)
    if end.is_won:
        return moves, "win"
    return moves, "impossible" if findings[-1].complete else "no win found"
