"""Playing a round: search wider and wider until a win turns up, then tidy the moves."""

from functools import partial

from cogito_edu.cogito.coach import weights
from cogito_edu.cogito.coach.judging import Score, ending_cost
from cogito_edu.cogito.coach.search import WON, search
from cogito_edu.cogito.coach.tidying import played_out, tidied
from cogito_edu.cogito.plans import Verdict
from cogito_edu.cogito.rules import Layout, Move

WIDTHS = (200, 1000, 3500, 10_000, 20_000, 40_000, 80_000, 160_000)  # one more for each effort


def play_round(layout: Layout, effort: int, scatter: bool) -> tuple[tuple[Move, ...], Verdict]:
    learned = weights.load()
    score, cost = Score(learned.pairs), partial(ending_cost, learned.further_rounds[int(scatter)])
    findings = []
    for width in WIDTHS[:effort]:
        findings.append(search(layout, width, score, cost))
        if findings[-1].cost == WON or findings[-1].complete:
            break
    best = min(findings, key=lambda finding: finding.cost)
    moves, end = played_out(layout, best.moves)
    moves = tidied(layout, moves)
    if end.is_won:
        return moves, "win"
    return moves, "impossible" if findings[-1].complete else "no win found"
