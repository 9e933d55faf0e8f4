import pytest

from cogito_edu.cogito import Card, Game, IllegalMove, Move, plan, reason, redeals
from tests.benchmarks.hints import checked_hints
from tests.cogito.claims import checked_claims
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
        (["--", "KH 2S"], "KH", "it is sorted already, but has to move."),
        (["--", "KH QH JH 2S"], "KH", "has to move, which unsorts the 2 cards after it."),
        (["-- QH", "KH 2S"], "KH", "has to move; that sorts the card after its new place."),
        (["--", "KH 2D"], "KH KS", "has to move; that frees the place where the K♠ gets sorted."),
        (["8D 9D --", "KH"], "8D KH", "room for the K♥, which is sorted but has to move later."),
        (["2S 8D 9D -- 4C 5C --"], "8D 4C 7D", "later the 7♦ follows it there."),
        (["5C -- 8D 9D --"], "8D 4C 3C", "later the 3♣ takes the place that it leaves."),
        (["KH QH JH 10H 9H 8H 7H 6H 5H 4H 3H -- 2H"], "2H", "that finishes row 1."),
        (["KH 8D QH", ". 9D --"], "8D QH", "that frees the place where the Q♥ gets sorted."),
        (["KH 4C QH 5C 8D 9D --"], "8D 4C QH", "for the 4♣; that helps to sort the Q♥ later."),
        (["2S 5C 8D 9D --"], "8D 4C", "that makes room for the 4♣."),
        (["2S 10D 8D 9D --"], "8D 9D", "opens a gap right of the 10♦, where the 9♦ can go."),
        (["2S 8D 9D -- --"], "8D 7D", "then the 7♦ can follow it."),
        (["2S 5C 8D 9D --"], "8D", "that makes room for the 4♣."),
        (["2S 8D 9D --"], "8D", "cannot end while a gap still takes a card."),
    ],
)
def test_a_reason_says_what_the_move_is_for(rows, cards, says):
    layout = arranged(*rows)
    moves = moves_of(layout, cards)
    assert says in reason(layout, moves)
    assert all(is_true for _, is_true in checked_claims(reason(layout, moves), layout, moves))


@pytest.mark.parametrize("deal", [1, 7, 12])
def test_every_claim_along_a_plan_is_true(deal):
    """`tests.benchmarks.hints` does this for 200 deals."""
    checked = list(checked_hints(plan(Game(deal).layout)))
    assert len(checked) > 100
    assert [claim for claim in checked if not claim[-1]] == []


@pytest.mark.parametrize(
    "claim",
    [
        "that makes room for the 3♣",
        "that sorts it",
        "then the 7♦ can follow it",
        "that helps to sort the 4♣ later",
        "it only steps aside, and later comes back",
        "words that nobody checks",
    ],
)
def test_the_check_of_claims_catches_a_false_one(claim):
    layout = arranged("5C -- 8D 9D -- 2S")
    checked = checked_claims(
        f"Put the 8♦ after the 9♦: {claim}.", layout, moves_of(layout, "8D 4C")
    )
    assert [is_true for _, is_true in checked] == [True, False]


def test_the_last_move_wins_the_game():
    layout = redeals((12, 12, 12, 11), 1)[0]
    assert reason(layout, layout.moves()).endswith("that wins the game.")


def test_a_reason_needs_legal_moves():
    with pytest.raises(ValueError, match="no move"):
        reason(arranged(), [])
    with pytest.raises(IllegalMove):
        reason(arranged(), [Move(Card(5, "H"), (0, 0))])
