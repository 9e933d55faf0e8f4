"""One whole game, pinned: deal 14, won in its second round."""

from cogito_edu.cogito import Card, Game, redeals
from tests.cogito.playing import play_to_the_end_of_the_round

DEAL = 14
# A card has one place to go, except a king, which is followed by its row. | is the redeal.
TURNS = """
    KS:0 9S 2D QS KC:2 JS 3C QC 8D 10D 2H 10S KD:1 5C 9H 9S QD JD 4C KH:3 3S 6D 8C 10D 3C QH 7D 2S
    7C 6C 8H 7H JC 10C 4D 4H 7S 8S 6S 5S JH 10H 9C 5H 2C 9H 8C 4H |
    8H 7C 7S 2C 6S 5S 4H 5D 3D 7H 9D 6H 2H 8D 5H 7D 4H 6D 2D 4S 3S 5D 2S 5C 3C 2C
"""


def _played():
    game = Game(DEAL)
    for turn in TURNS.split():
        if turn == "|":
            game.new_round()
            continue
        card, _, row = turn.partition(":")
        moves = [move for move in game.layout.moves() if move.card == Card.parse(card)]
        game.play(next(move for move in moves if not row or move.to[0] == int(row)))
    return game.history


MOMENTS = _played()
MOVES = [moment.move for moment in MOMENTS[1:]]  # None is the redeal
LAYOUTS = [moment.layout for moment in MOMENTS]  # each before the move of the same index
REDEAL = MOVES.index(None)


def lost_game():
    """A short round that could have been won."""
    return play_to_the_end_of_the_round(Game(layout=redeals((8, 8, 9, 9), 2)[1]))


LOST = lost_game().layout
