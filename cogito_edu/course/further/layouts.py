"""Cogito layouts as a beginner's code gets them: rows of text, with `--` for a gap."""

import random

from cogito_edu.cogito import Game, Layout
from cogito_edu.cogito.cards import DECK
from cogito_edu.cogito.rules import GAP

Rows = list[list[str]]


def as_rows(layout: Layout) -> Rows:
    return [line.split() for line in str(layout).splitlines()]


def as_layout(rows: Rows) -> Layout:
    return Layout.parse("\n".join(map(" ".join, rows)))


def won() -> Rows:
    return [[*map(str, DECK[first : first + 12]), GAP] for first in range(0, len(DECK), 12)]


def from_games(chance: random.Random, games: int) -> list[Layout]:
    """The last few layouts of some rounds of random play: nearly stuck, and stuck."""
    layouts = []
    for _ in range(games):
        game = Game(chance.randrange(10**6))
        for _ in range(2):
            while (moves := game.layout.moves()) and len(game.history) < 200:
                game.play(chance.choice(moves))
            layouts += [moment.layout for moment in game.history[-3:]]
            if game.layout.is_stuck:
                game.new_round()
    return layouts
