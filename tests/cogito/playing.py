"""Games to test with."""

import random

from hypothesis import strategies as st

from cogito_edu.cogito import Game, Layout

WON = Layout.parse(
    "\n".join(" ".join([*(rank + suit for rank in "KQJT98765432"), "--"]) for suit in "HSCD")
)


def play_to_the_end_of_the_round(game):
    """Always the first move that does not merely shift a leftmost king."""
    while not (game.layout.is_stuck or game.layout.is_won):
        game.play(max(game.layout.moves(), key=lambda m: game.layout.place_of(m.card)[1] > 0))
    return game


def every_end(layout):
    """The won and stuck layouts that can be reached, by plain exhaustive search."""
    seen, waiting = {layout}, [layout]
    while waiting:
        here = waiting.pop()
        new = {here.after(move) for move in here.moves()} - seen
        seen |= new
        waiting += new
    return [end for end in seen if not end.moves()]


@st.composite
def games(draw):
    """A game some way into random play, redeals included."""
    game = Game(draw(st.integers(0, 10**9)), scatter=draw(st.booleans()))
    chance = random.Random(draw(st.integers()))
    for _ in range(draw(st.integers(0, 120))):
        if game.layout.is_stuck:
            game.new_round()
        elif moves := game.layout.moves():
            game.play(chance.choice(moves))
    return game
