"""Playing a round: search wider and wider until a win turns up, then tidy the moves."""

from functools import lru_cache, partial

from cogito_edu.cogito.coach import weights
from cogito_edu.cogito.coach.evaluation import Score, ending_cost
from cogito_edu.cogito.coach.search import MAX_MOVES, WON, Ending, search
from cogito_edu.cogito.coach.slices import Slices, as_part
from cogito_edu.cogito.coach.tidying import played_out, tidied
from cogito_edu.cogito.rules.layouts import Layout, Move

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
LAYOUTS_REMEMBERED = 256  # more than the positions of one round, which a review may all search


def play_round(layout: Layout, effort: int, scatter: bool) -> Slices[tuple[tuple[Move, ...], bool]]:
    """Find moves to the end of the round. Also return whether the search was complete."""
    learned = weights.load()
    score, cost = Score(learned.pairs), partial(ending_cost, learned.further_rounds[int(scatter)])
    known, endings = _known_endings(layout, scatter), []
    done, work = 0, sum(size[0] for size in SEARCHES[:effort] if size not in known)
    for width, depth in SEARCHES[:effort]:
        if (width, depth) not in known:
            searching = search(layout, width, score, cost, depth)
            known[width, depth] = yield from as_part(searching, done / work, (done + width) / work)
            done += width
        endings.append(known[width, depth])
        if endings[-1].cost == WON or endings[-1].complete:
            break
    best = min(endings, key=lambda ending: ending.cost)
    moves, _ = played_out(layout, best.moves)
    return tidied(layout, moves), endings[-1].complete


@lru_cache(maxsize=LAYOUTS_REMEMBERED)
def _known_endings(layout: Layout, scatter: bool) -> dict[tuple[int, int], Ending]:
    """Return this layout's cache of searches, so that a higher effort repeats none."""
    return {}
