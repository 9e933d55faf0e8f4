import pytest

from cogito_edu.cogito import Card, IllegalMove, Move, reason, redeals
from tests.cogito.positions import arranged


def moves_of(layout, cards):
    moves = []
    for card in cards.split():
        moves.append(next(move for move in layout.moves() if str(move.card) == card))
        layout = layout.after(moves[-1])
    return moves


@pytest.mark.parametrize(
    ("rows", "cards", "says"),
    [
        (["KH -- 2S QH"], "QH", "Put the Q♥ after the K♥: that sorts it."),
        (["KH -- JH 10H QH"], "QH", "that sorts it and the 2 cards after it."),
        (["-- 2S KH"], "KH", "Put the K♥ at the start of row 1: that sorts it."),
        (["--", "KH"], "KH", "leaves row 2 to another"),
        (["KH QH JH 10H 9H 8H 7H 6H 5H 4H 3H -- 2H"], "2H", "that finishes row 1."),
        (["KH 8D QH", ". 9D --"], "8D QH", "that frees the place where the Q♥ gets sorted."),
        (["KH 4C QH 5C 8D 9D --"], "8D 4C QH", "room for the 4♣, on the way to sorting the Q♥."),
        (["2S 5C 8D 9D --"], "8D 4C", "that makes room for the 4♣."),
        (["2S 10D 8D 9D --"], "8D 9D", "opens a gap right of the 10♦, where the 9♦ goes next."),
        (["2S 8D 9D -- --"], "8D 7D", "then the 7♦ can follow it."),
        (["2S 5C 8D 9D --"], "8D", "that opens a gap for the 4♣."),
        (["2S 8D 9D --"], "8D", "cannot end while a gap still takes a card."),
    ],
)
def test_a_reason_says_what_the_move_is_for(rows, cards, says):
    layout = arranged(*rows)
    assert says in reason(layout, moves_of(layout, cards))


def test_the_last_move_wins_the_game():
    layout = redeals((12, 12, 12, 11), 1)[0]
    assert reason(layout, layout.moves()).endswith("that wins the game.")


def test_a_reason_needs_legal_moves():
    with pytest.raises(ValueError, match="no move"):
        reason(arranged(), [])
    with pytest.raises(IllegalMove):
        reason(arranged(), [Move(Card(5, "H"), (0, 0))])
