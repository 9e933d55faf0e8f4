"""Hints, thinking harder and reviews, as the board gives them."""

import subprocess
import sys

import pytest

from cogito_edu import CogitoBoard, cogito
from cogito_edu.cogito import Game
from cogito_edu.cogito.coach import rounds
from cogito_edu.cogito.rules.layouts import PLACES
from cogito_edu.views.cogito import board as board_module
from tests.views.cogito.deal import DEAL, LAYOUTS, LOST, MOVES, REDEAL, lost_game
from tests.views.cogito.requests import ask, cards_of, cards_shown, offers, play, press, send

GO_ON = "Go on from here in my game"


@pytest.fixture
def narrow_searches(monkeypatch):
    """The default effort finds no win for deal 1, and the next one does."""
    monkeypatch.setattr(rounds, "SEARCHES", [(1, 220)] * 4 + [(1000, 220)] * 4)


@pytest.fixture
def stuck(tmp_path):
    board = CogitoBoard(save=tmp_path / "game.json")
    board.game = lost_game()
    return board


def test_following_hints_makes_the_player_wait_once():
    board, waits = CogitoBoard(layout=LAYOUTS[-9]), 0
    while not board.solved:
        waits += "thinking" in send(board, "hint")
        assert "The coach sees a win" in ask(board, "ping")
        ask(board, "move", *board._view["remark"]["moves"][0])
    ask(board, "undo")
    assert "The coach sees a win" in send(board, "hint")
    assert waits == 1


def test_a_double_click_on_the_last_hint_is_harmless():
    board = CogitoBoard(layout=LAYOUTS[-2])
    assert [ask(board, "follow hint") for _ in range(2)] == ["You won in 1 round!"] * 2


def test_the_coach_starts_a_new_round_when_it_is_stuck():
    board = CogitoBoard(DEAL, layout=LAYOUTS[REDEAL])
    assert "new round" in ask(board, "hint")
    ask(board, "coach")
    assert board.game.layout == LAYOUTS[REDEAL + 1]


def test_par_is_for_the_game_from_its_start():
    board = CogitoBoard(layout=LAYOUTS[-4])
    play(board, MOVES[-3])
    assert "Par is 1 round" in ask(board, "par")
    assert board.game.layout == LAYOUTS[-3]


def test_thinking_harder_finds_a_win_that_the_hint_missed(narrow_searches):
    board = CogitoBoard(1)
    assert "found no win" in ask(board, "hint")
    assert "sees a win" in press(board, "Think harder")
    assert offers(board) == []
    assert "sees a win" in send(board, "follow hint")


def test_thinking_harder_is_not_offered_after_a_proof_or_the_highest_effort(stuck, monkeypatch):
    ask(stuck, "undo")
    assert "cannot be won" in ask(stuck, "hint")
    assert offers(stuck) == []
    monkeypatch.setattr(rounds, "SEARCHES", [(1, 220)] * 8)
    board = CogitoBoard(1)
    ask(board, "hint")
    said = [press(board, "Think harder") for _ in range(4)]
    assert ("found no win" in said[-1], offers(board)) == (True, [])


@pytest.mark.parametrize("control", ["hint", "coach", "par", "winnable deal", "review"])
@pytest.mark.parametrize("way_out", ["stop", "python"])
def test_a_search_shows_progress_and_can_be_stopped(monkeypatch, control, way_out):
    monkeypatch.setattr(board_module, "THINKING_SECONDS", 0)
    board = CogitoBoard(999_001)
    assert send(board, control, *[1] * (control == "review")).endswith("…")
    for _ in range(5):
        send(board, "think")
    assert 0 < board._view["progress"] < 1
    if way_out == "stop":
        assert press(board, "Stop", by=send) == "The coach has stopped."
    else:
        board.game.restart()
    send(board, "think")
    assert not board._view["thinking"]
    assert (board.game.deal, board.game.can_undo) == (999_001, False)


def test_a_board_needs_no_thread_and_loads_numpy_only_for_the_coach():
    program = f"""
import sys, threading
threading.Thread.start = None
from cogito_edu import CogitoBoard
from tests.views.cogito.requests import ask
board = CogitoBoard(layout={str(LAYOUTS[-4])!r})
ask(board, "why", 0)
print("numpy" in sys.modules, "sees a win" in ask(board, "hint"))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False True\n"


def test_a_review_lets_the_player_try_before_it_tells(stuck, tmp_path):
    found, saved = cogito.review(stuck.game), (tmp_path / "game.json").read_bytes()
    tally = stuck._view["tally"]
    said = press(stuck, "Where did I lose the win?")
    assert f"move {found.turn + 1}, {found.played}. That move lost the round." in said
    assert cards_shown(stuck) == cards_of(found.layout)
    assert stuck._view["remark"]["moves"] == []
    assert offers(stuck) == ["Show the better move", GO_ON, "Back to my game"]

    assert "as in the game. That move loses the round. Try another." in play(stuck, found.played)
    assert cards_shown(stuck) == cards_of(found.layout)
    assert play(stuck, found.better[0]).startswith("Yes!")
    ask(stuck, "undo")
    press(stuck, "Show the better move")
    [[_, end]] = stuck._view["remark"]["moves"]
    assert PLACES[end] == found.better[0].to
    said = [ask(stuck, "follow hint") for _ in found.better]
    assert said[-1] == "That wins the round!"
    assert not stuck.solved

    press(stuck, "Back to my game")
    assert cards_shown(stuck) == cards_of(LOST)
    assert stuck.game.history == lost_game().history
    assert (stuck._view["tally"], (tmp_path / "game.json").read_bytes()) == (tally, saved)


@pytest.mark.parametrize("played", [0, 1, None])
def test_a_second_try_goes_on_in_the_real_game_as_if_by_undo(stuck, tmp_path, played):
    found, by_undo = cogito.review(stuck.game), CogitoBoard()
    by_undo.game = lost_game()
    while len(by_undo.game.history) > found.turn + 1:
        ask(by_undo, "undo")
    press(stuck, "Where did I lose the win?")
    assert stuck._view["moveNumber"] == by_undo._view["moveNumber"] == found.turn + 1
    for move in found.better[:played]:
        play(stuck, move), play(by_undo, move)
    press(stuck, GO_ON)
    assert stuck.game.to_save() == by_undo.game.to_save()
    assert Game.load(tmp_path / "game.json").history == by_undo.game.history
    for shown in "victory", "tally", "earlier", "reviewing", "moveNumber":
        assert stuck._view[shown] == by_undo._view[shown]
    assert stuck.solved == (played is None)


@pytest.mark.parametrize("undone", [0, 1])
def test_a_review_knows_the_wins_that_hints_have_found(narrow_searches, undone):
    board = CogitoBoard(1)
    assert "found no win" in ask(board, "hint")
    assert "sees a win" in press(board, "Think harder")
    ask(board, "follow hint")
    board.game.go_to(1 - undone)
    assert "can still be won" in ask(board, "review", 1)


def test_a_review_deals_no_round_and_gives_way_to_the_game(stuck):
    press(stuck, "Where did I lose the win?")
    assert "Go back" in ask(stuck, "new round")
    assert "Go back" in ask(stuck, "coach")
    stuck.game.new_round()
    assert not stuck._view["reviewing"]
    assert cards_shown(stuck) == cards_of(stuck.game.layout)
    assert stuck._view["roundToReview"] == 1


def test_a_review_that_finds_no_win_claims_no_more_and_can_think_harder(narrow_searches):
    board = CogitoBoard(1)
    assert "No win found in round 1" in ask(board, "review", 1)
    assert "can still be won" in press(board, "Think harder")


def test_no_review_is_offered_of_a_puzzle_or_a_round_without_a_move():
    assert offers(CogitoBoard(layout=LOST)) == ["New round"]
    puzzle = CogitoBoard(goal=("Win.", lambda layout: layout.is_won))
    puzzle.game = Game(layout=LAYOUTS[REDEAL - 1])
    play(puzzle, MOVES[REDEAL - 1])
    assert offers(puzzle) == []
