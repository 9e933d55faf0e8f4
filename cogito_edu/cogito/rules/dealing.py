"""Deals and redeals. A deal number stands for the same cards everywhere, for ever."""

from collections.abc import Iterable
from hashlib import sha256

from cogito_edu.cogito.rules.cards import DECK, Card
from cogito_edu.cogito.rules.layouts import COLUMNS, FULL_ROW, ROWS, Layout, Row


def first_layout(deal: int) -> Layout:
    """The whole deck, shuffled and laid out, with gaps where the aces fell."""
    return _laid_out([()] * ROWS, _shuffled(DECK, ROWS, deal, 1))


def redeal(layout: Layout, deal: int, round: int, scatter: bool = False) -> Layout:
    """The layout that opens `round`: sorted cards stay and the others are shuffled.

    Each row's gap comes right after its sorted run. With `scatter` the gaps are shuffled in
    with the cards, except that a finished row keeps its own.
    """
    runs = [row[:count] for row, count in zip(layout.rows, layout.sorted_counts, strict=True)]
    kept = [run if scatter and len(run) < FULL_ROW else (*run, None) for run in runs]
    loose_cards = set(DECK).difference(*runs)
    loose_gaps = sum(None not in row for row in kept)
    return _laid_out(kept, _shuffled(loose_cards, loose_gaps, deal, round))


def _shuffled(cards: Iterable[Card], gaps: int, deal: int, round: int) -> list[Card | None]:
    """Order the cards and gaps by a hash, because `random.shuffle` may change between Pythons."""
    named: dict[str, Card | None] = {str(card): card for card in cards}
    named |= {f"gap {number}": None for number in range(gaps)}
    order = sorted(named, key=lambda name: sha256(f"{deal}/{round}/{name}".encode()).digest())
    return [named[name] for name in order]


def _laid_out(kept: Iterable[Row], shuffled: Iterable[Card | None]) -> Layout:
    stock = iter(shuffled)
    return Layout(tuple((*row, *(next(stock) for _ in range(len(row), COLUMNS))) for row in kept))
