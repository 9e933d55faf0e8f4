"""No slip loses a game, and the tally counts only the player's own."""

import json

import pytest

from cogito_edu import CogitoBoard
from cogito_edu.cogito import Game, saves
from cogito_edu.views.cogito import coaching, games
from tests.cogito.test_saves import FORMAT_1
from tests.views.cogito.deal import DEAL, LAYOUTS, MOVES, REDEAL
from tests.views.cogito.requests import ask, offers, play, press


def played(turns, **options):
    board = CogitoBoard(DEAL, **options)
    for move in MOVES[:turns]:
        board.game.play(move) if move else board.game.new_round()
    return board


def test_enter_on_the_same_deal_number_changes_nothing():
    board = played(10)
    assert "already" in ask(board, "new deal", str(DEAL))
    assert board.game.layout == LAYOUTS[10]


@pytest.mark.parametrize("turns", [10, len(MOVES)])
@pytest.mark.parametrize("slip", [["new deal"], ["new deal", "7"], ["winnable deal"]])
def test_a_new_deal_is_undone_also_from_its_file(tmp_path, monkeypatch, slip, turns):
    find = coaching.winnable_deal_in_slices
    monkeypatch.setattr(coaching, "winnable_deal_in_slices", lambda: find(1))
    board = played(turns, save=tmp_path / "game.json")
    history = board.game.history
    ask(board, *slip)
    ask(board, "new deal")
    assert Game.load(tmp_path / "game.json").deal == board.game.deal

    reopened = CogitoBoard(save=tmp_path / "game.json")
    press(reopened, f"Back to deal {DEAL}, {turns - (turns > REDEAL)} moves")
    assert reopened.game.history == Game.load(tmp_path / "game.json").history == history
    ask(board, "undo")
    assert (board.game.history, board._view["earlier"]) == (history, [])


def test_going_back_sets_the_newer_game_aside_in_turn():
    board = played(3)
    ask(board, "new deal", "7")
    play(board, board.game.layout.moves()[0])
    assert offers(board) == []
    ask(board, "undo")
    assert "nothing to undo" in ask(board, "undo")
    ask(board, "go back", 0)
    assert (board.game.layout, board._view["earlier"]) == (LAYOUTS[3], ["deal 7, 1 move"])
    assert board._view["tally"] == "Won 0 of 2 games"


def test_a_layout_of_ones_own_is_kept_before_its_first_move():
    board = CogitoBoard(layout=LAYOUTS[5])
    ask(board, "new deal")
    press(board, "Back to your layout, 0 moves")
    assert board.game.layout == LAYOUTS[5]


def test_scattered_gaps_keep_what_can_be_redone():
    board = played(10)
    for request in ["undo"], ["undo"], ["scatter", True], ["redo"], ["redo"]:
        ask(board, *request)
    assert (board.game.scatter, board.game.layout) == (True, LAYOUTS[10])


@pytest.mark.parametrize("requests", [["restart", "scatter"], ["scatter", "restart"]])
def test_later_rounds_that_scattered_gaps_would_change_are_set_aside(requests):
    board = played(REDEAL + 3)
    for control in requests:
        ask(board, control, *[True] * (control == "scatter"))
    assert (board.game.scatter, board.game.layout) == (True, LAYOUTS[0])
    press(board, f"Back to deal {DEAL}, {REDEAL + 2} moves")
    while board.game.can_redo:
        board.game.redo()
    assert (board.game.scatter, board.game.layout) == (False, LAYOUTS[REDEAL + 3])


@pytest.mark.parametrize(("turns", "earlier"), [(9, []), (10, [f"deal {DEAL}, 10 moves"])])
def test_a_move_after_restart_sets_a_long_line_aside(turns, earlier):
    board = played(turns)
    ask(board, "restart")
    play(board, MOVES[1])
    assert board._view["earlier"] == earlier
    assert board._view["tally"] == "Won 0 of 1 game"


def test_only_the_latest_games_are_kept():
    board = CogitoBoard(0)
    for deal in range(1, games.MOST_SET_ASIDE + 3):
        board.game.play(board.game.layout.moves()[0])
        board.game = Game(deal)
    assert board._view["earlier"][-1] == "deal 2, 1 move"


def test_a_watched_win_is_the_coachs_also_after_a_restart_of_python(tmp_path):
    board = CogitoBoard(layout=LAYOUTS[-3], save=tmp_path / "game.json")
    ask(board, "coach")
    assert ask(board, "coach").endswith("The coach won in 1 round.")
    for each in board, CogitoBoard(save=tmp_path / "game.json"):
        assert each._view["victory"] == "The coach won in 1 round."
        assert each._view["tally"] == "Won 0 of 0 games; 1 watched, not counted"


def test_a_win_is_the_players_own_only_without_a_watched_move():
    board = CogitoBoard(layout=LAYOUTS[-3])
    ask(board, "coach")
    assert play(board, MOVES[-1]).endswith("Won in 1 round, with the coach.")
    assert board._view["tally"].startswith("Won 0 of 0")
    ask(board, "restart")
    play(board, MOVES[-2])
    assert play(board, MOVES[-1]).endswith("You won in 1 round!")
    assert board._view["tally"] == "Won 1 of 1 game, in 1 round"


def test_a_released_file_is_resumed_and_written_back_as_it_was(tmp_path):
    (file := tmp_path / "game.json").write_bytes(FORMAT_1.read_bytes())
    board = CogitoBoard(save=file)
    ask(board, "undo")
    ask(board, "redo")
    assert json.loads(file.read_bytes()) == json.loads(FORMAT_1.read_bytes())


def test_a_game_that_was_never_begun_opens_with_the_welcome(tmp_path):
    boards = [CogitoBoard(DEAL, save=tmp_path / "game.json") for _ in range(2)]
    assert boards[1]._view["remark"] == boards[0]._view["remark"]


def test_a_folder_that_is_only_for_reading_does_not_stop_the_game(tmp_path, monkeypatch):
    def refuse(path, _):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr(saves, "write_atomically", refuse)
    assert "not being saved" in played(1, save=tmp_path / "game.json")._view["saveFault"]


@pytest.mark.parametrize("scatter", [False, True])
def test_a_restart_is_undone_in_one_step_also_if_it_changes_the_redeals(scatter):
    board = played(REDEAL + 3)
    before = board.game.to_save()
    ask(board, "scatter", scatter)
    ask(board, "restart")
    assert (board.game.layout, board._view["canUndo"]) == (LAYOUTS[0], True)
    ask(board, "undo")
    assert board.game.to_save() == before


def test_moves_are_numbered_in_each_round_and_a_jump_stays_within_the_game():
    board = played(REDEAL + 3)
    for turn, number in [(0, 1), (REDEAL, REDEAL + 1), (REDEAL + 1, 1), (REDEAL + 3, 3)]:
        ask(board, "go to", turn)
        assert (board.game.layout, board._view["moveNumber"]) == (LAYOUTS[turn], number)
    for turn in -1, REDEAL + 4, 1.5:
        assert f"to turn {REDEAL + 3}" in ask(board, "go to", turn)
