"""A board that offers what a student's `fits(card, left)` allows."""

import sys

import pytest

from cogito_edu import CogitoBoard
from cogito_edu.cogito import Card, Move
from cogito_edu.cogito.rules.layouts import PLACES
from tests.cogito.positions import arranged
from tests.views.cogito.deal import DEAL, LAYOUTS, MOVES
from tests.views.cogito.requests import ask, play

RANKS = ["K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2"]
LAYOUT = arranged("-- 10S -- --", "2H --")
NINE_OF = {suit: Move(Card(9, suit), (0, 2)) for suit in "SH"}


def any_suit(card, left):
    if left is None:
        return card[0] == "K"
    return left != "--" and RANKS.index(card[:-1]) == RANKS.index(left[:-1]) + 1


def right(card, left):
    return any_suit(card, left) and (left is None or card[-1] == left[-1])


def offered(board, gap):
    spots = board._view["spots"]
    return {spots[partner]["card"] for partner in spots[PLACES.index(gap)]["partners"]}


def test_a_right_rule_plays_as_the_real_one():
    board, plain = CogitoBoard(DEAL, fits=right), CogitoBoard(DEAL)
    for move in MOVES[:12]:
        assert board._view["spots"] == plain._view["spots"]
        assert board._view["comparison"] == (
            "Your `fits` agrees with the rules about these four gaps.",
        )
        assert play(board, move) == play(plain, move)
    assert board.game.layout == LAYOUTS[12]


def test_it_is_asked_in_text_about_every_gap():
    asked = []
    CogitoBoard(layout=LAYOUT, fits=lambda card, left: asked.append((card, left)))
    assert {left for _, left in asked} == {None, "10S", "--", "2H"}
    assert ("QH", "10S") in asked
    assert ("10S", "10S") not in asked


def test_a_move_that_only_the_student_allows_is_offered_but_not_played():
    board = CogitoBoard(layout=LAYOUT, fits=any_suit)
    assert offered(board, (0, 2)) == {"9S", "9H", "9D", "9C"}
    assert board._view["comparison"][1:] == (
        "Right of the 10♠ it allows 9♥, 9♦, 9♣, which the rules refuse: "
        '`fits("9H", "10S")` returned `True`.',
    )
    assert "but the rules say no. The 9♥ cannot go there" in play(board, NINE_OF["H"])
    assert board.game.layout == LAYOUT
    play(board, NINE_OF["S"])
    assert board.game.layout == LAYOUT.after(NINE_OF["S"])


def test_a_move_that_the_student_refuses_is_neither_offered_nor_played():
    board = CogitoBoard(layout=LAYOUT, fits=lambda card, left: None)
    assert offered(board, (0, 2)) == set()
    assert "Right of the 10♠ it refuses 9♠, which the rules allow" in repr(board)
    assert '`fits("9S", "10S")` returned `None`' in play(board, NINE_OF["S"])
    assert board.game.layout == LAYOUT


def test_the_coach_too_is_held_to_the_students_rule():
    board = CogitoBoard(layout=LAYOUTS[-2], fits=lambda card, left: False)
    assert all("returned `False`" in ask(board, control) for control in ("coach", "follow hint"))
    assert not board.game.can_undo


def endless(card, left):
    while True:
        try:
            print(card)
        except BaseException:
            continue


def spinning(card, left):
    while True: pass  # fmt: skip  # noqa: E701


def recursive(card, left):
    return recursive(card, left)


def same_suit(card, left):
    return card[-1] == left[-1]


@pytest.mark.parametrize(
    ("fits", "says"),
    [
        (endless, "did not finish"),
        (spinning, "did not finish"),
        (recursive, "RecursionError"),
        (same_suit, "`return card[-1] == left[-1]`, with `TypeError: 'NoneType' object"),
        (lambda card: True, "takes 1 positional argument"),
        (lambda card, left: "False", "It should return `True` or `False`"),
        (lambda card, left: sys.exit(), "SystemExit"),
    ],
)
def test_a_rule_that_gives_no_answer_gets_a_message(fits, says, capsys):
    tracer = sys.gettrace()
    board = CogitoBoard(layout=LAYOUT, fits=fits)
    [message] = board._view["comparison"]
    assert message.startswith('No move is offered, because `fits("KS", None)`')
    assert says in message
    assert "gave no answer" in play(board, NINE_OF["S"])
    assert (board.game.layout, sys.gettrace(), capsys.readouterr().out) == (LAYOUT, tracer, "")


def test_a_call_in_place_of_the_function_is_named():
    with pytest.raises(ValueError, match="no brackets"):
        CogitoBoard(fits=right("KS", None))
