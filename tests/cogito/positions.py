"""Layouts for tests: made to order, or reached by playing."""

from functools import reduce

from hypothesis import strategies as st

from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.rules.cards import DECK


def arranged(*rows):
    """A layout whose rows begin like this. Dots and the rest are other cards, then other gaps."""
    fields = [(row.split() + ["."] * 13)[:13] for row in (*rows, "", "", "", "")[:4]]
    named = [field for row in fields for field in row]
    others = [str(card) for card in DECK if str(card) not in named]
    spare = iter(others + ["--"] * (4 - named.count("--")))
    lines = [" ".join(next(spare) if field == "." else field for field in row) for row in fields]
    return Layout.parse("\n".join(lines))


def replayed(layout, moves):
    return reduce(Layout.after, moves, layout)


def _after_playing(deal, scatter, turns):
    game = Game(deal, scatter=scatter)
    for turn in range(turns):
        if moves := game.layout.moves():
            game.play(moves[(deal + turn * turn) % len(moves)])
        elif game.layout.is_stuck:
            game.new_round()
    return game.layout


played_layouts = st.builds(_after_playing, st.integers(0, 9999), st.booleans(), st.integers(0, 150))
