"""Playing a round: search wider and wider until a win turns up, then tidy the moves."""

from functools import partial

from cogito_edu.cogito.coach import weights
from cogito_edu.cogito.coach.judging import Score, ending_cost
from cogito_edu.cogito.coach.search import MAX_MOVES, WON, search
from cogito_edu.cogito.coach.tidying import played_out, tidied
from cogito_edu.cogito.rules import Layout, Move

# Each effort adds a search: its width and depth. Few wins take over 130 moves, so the searches
# that take most of the default effort's time stop there.
SEARCHES = (
    (200, MAX_MOVES),
    (1000, MAX_MOVES),
    (3500, 130),
    (10_000, 130),
    (20_000, MAX_MOVES),
    (40_000, MAX_MOVES),
    (80_000, MAX_MOVES),
    (160_000, MAX_MOVES),
)


def play_round(layout: Layout, effort: int, scatter: bool) -> tuple[tuple[Move, ...], bool]:
    """Moves to the end of the round, and whether every position was looked at."""
    learned = weights.load()
    score, cost = Score(learned.pairs), partial(ending_cost, learned.further_rounds[int(scatter)])
    endings = []
    for width, depth in SEARCHES[:effort]:
        endings.append(search(layout, width, score, cost, depth))
        if endings[-1].cost == WON or endings[-1].complete:
            break
    best = min(endings, key=lambda ending: ending.cost)
    moves, _ = played_out(layout, best.moves)
    return tidied(layout, moves), endings[-1].complete
