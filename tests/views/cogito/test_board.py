"""The board's Python half, driven by the requests that the browser sends."""

import pytest

from cogito_edu import CogitoBoard, cogito
from cogito_edu.cogito import Game
from cogito_edu.cogito.rules.layouts import PLACES
from tests.views.cogito.deal import DEAL, LAYOUTS, MOVES, REDEAL
from tests.views.cogito.requests import ask, play


def test_a_whole_game_is_told_as_it_goes():
    board = CogitoBoard(DEAL)
    said = [play(board, move) for move in MOVES]
    assert said[0] == "K♠ to row 1, column 1, sorted."
    assert said[REDEAL - 1].endswith("All four gaps are useless. Time for a new round.")
    assert said[REDEAL].startswith("Round 2: the sorted cards stayed")
    assert said[-1].endswith("You won in 2 rounds!")
    assert board.solved
    assert board._view["shuffles"] == 1


def test_moves_from_python_show_on_the_board():
    board = CogitoBoard(DEAL)
    board.game.play(MOVES[0])
    assert board._view["spots"][0]["label"] == "king of spades, row 1, column 1, sorted"
    board.game.undo()
    assert board._view["spots"][0]["label"] == "gap, row 1, column 1, takes any king"


def test_the_board_follows_only_the_game_it_holds():
    board = CogitoBoard(DEAL)
    first, board.game = board.game, Game(7, scatter=True)
    shown = board._view
    first.play(MOVES[0])
    assert board._view == shown
    assert (shown["deal"], shown["scatter"]) == ("7", True)


def test_a_request_made_in_an_earlier_position_is_dropped():
    board = CogitoBoard(DEAL)
    board.game.play(MOVES[0])
    assert "not played" in play(board, MOVES[1], revision=0)
    assert board._view["stale"]
    assert board.game.layout == LAYOUTS[1]


def test_a_late_ping_changes_nothing():
    board = CogitoBoard(DEAL)
    said = play(board, MOVES[0])
    assert ask(board, "ping", revision=0) == said
    assert not board._view["stale"]


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (["undo"], "nothing to undo"),
        (["redo"], "nothing to redo"),
        (["new round"], "only when all four gaps are useless"),
        (["move", 0, 1], "no card there"),
        (["move", 1, 2], "not a gap"),
        (["new deal", "-3"], "whole number"),
        (["new deal", ""], "whole number"),
        (["new deal", "9" * 5000], "up to 18 digits"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(request_, reason):
    board = CogitoBoard(DEAL)
    assert reason in ask(board, *request_)
    assert board._view["remark"]["tone"] == "refusal"
    assert board.game.layout == LAYOUTS[0]


@pytest.mark.parametrize(("typed", "deal"), [("0", 0), (" 7 ", 7), ("12,345", 12345)])
def test_a_deal_number_is_read_as_people_type_it(typed, deal):
    board = CogitoBoard()
    ask(board, "new deal", typed)
    assert board.game.deal == deal


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"deal": "7"}, "whole number"),
        ({"layout": "KH QH"}, "4 rows"),
        ({"goal": "Win."}, "a sentence and a function"),
        ({"goal": (len, "Win.")}, "a sentence and a function"),
        ({"save": True}, "name of a file"),
    ],
)
def test_a_bad_argument_is_named(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        CogitoBoard(**arguments)


def test_the_tally_counts_each_game_once():
    board = CogitoBoard(DEAL)
    ask(board, "new deal")
    board.game = Game(layout=LAYOUTS[-2])
    play(board, MOVES[-1])
    ask(board, "undo")
    ask(board, "redo")
    assert board._view["tally"] == "Won 1 of 1 game, in 1 round"
    board.game = Game(DEAL)
    for move in MOVES:
        board.game.play(move) if move else board.game.new_round()
    ask(board, "new deal")
    assert board._view["tally"] == "Won 2 of 3 games, in 3 rounds (1.5 a game)"


def test_scattered_gaps_apply_at_once_in_round_1_and_later_at_a_restart():
    board = CogitoBoard(DEAL, layout=LAYOUTS[REDEAL - 1])
    play(board, MOVES[REDEAL - 1])
    ask(board, "scatter", True)
    assert (board.game.scatter, board.game.layout) == (True, LAYOUTS[REDEAL])
    ask(board, "new round")
    assert board.game.layout != LAYOUTS[REDEAL + 1]

    assert "After Restart" in ask(board, "scatter", False)
    assert board.game.scatter
    ask(board, "restart")
    assert (board.game.scatter, board.game.layout) == (False, LAYOUTS[REDEAL - 1])


@pytest.mark.parametrize("layout", LAYOUTS[::15])
def test_why_answers_for_every_place_and_offers_only_legal_moves(layout):
    board = CogitoBoard(layout=layout)
    for place in range(len(PLACES)):
        assert ask(board, "why", place)
        assert board._view["remark"]["tone"] == "plain"
        after = layout
        for start, end in board._view["remark"]["moves"]:
            after = after.after(cogito.Move(after[PLACES[start]], PLACES[end]))


@pytest.mark.parametrize("layout", LAYOUTS[::5])
def test_the_browser_is_told_exactly_the_legal_moves(layout):
    spots = CogitoBoard(layout=layout)._view["spots"]
    told = {
        (spot["card"], PLACES[partner])
        for spot in spots
        for partner in spot["partners"]
        if spot["card"] and not spots[partner]["card"]
    }
    assert told == {(str(move.card), move.to) for move in layout.moves()}


def test_a_puzzle_says_when_it_is_solved_and_when_it_is_stuck():
    board = CogitoBoard(DEAL, goal=("Sort a king.", lambda layout: sum(layout.sorted_counts)))
    assert play(board, MOVES[0]).endswith("Solved!")
    assert board.solved
    ask(board, "undo")
    assert not board.solved
    hopeless = CogitoBoard(layout=LAYOUTS[REDEAL - 1], goal=("Win.", lambda layout: layout.is_won))
    assert play(hopeless, MOVES[REDEAL - 1]).endswith("Undo, or restart.")


def test_an_error_in_a_goal_is_shown_on_the_board():
    board = CogitoBoard(DEAL, goal=("Oops.", lambda layout: layout[0, 0] and 1 / 0))
    assert "ZeroDivisionError" in play(board, MOVES[0])
    assert board._view["spots"][0]["card"] == "KS"


def test_the_saved_output_shows_the_position_and_keeps_text_as_text():
    board = CogitoBoard(DEAL, goal=("<b>Go</b>", lambda layout: False))
    board.game.play(MOVES[0])
    output, _ = board._repr_mimebundle_()
    assert output["text/plain"] == f"Puzzle: <b>Go</b>\n{LAYOUTS[1]}"
    assert "&lt;b&gt;Go" in output["text/html"]
    assert f'<img alt="{LAYOUTS[1]}"' in output["text/html"]


def test_a_game_is_saved_after_each_move_and_resumed(tmp_path):
    file = tmp_path / "game.json"
    board = CogitoBoard(DEAL, save=file)
    play(board, MOVES[0])
    board.game.play(MOVES[1])
    resumed = CogitoBoard(7, save=str(file))
    assert resumed.game.history == board.game.history
    assert "For deal 7, enter it above." in resumed._view["remark"]["text"]
    ask(resumed, "new deal", "7")
    assert Game.load(file).deal == 7


@pytest.mark.parametrize("damage", [b"", b'{"game": "cogi', b"my essay", b"\xff\xfe\x00"])
def test_a_damaged_file_is_reported_and_never_overwritten(tmp_path, damage):
    file = tmp_path / "game.json"
    board = CogitoBoard(DEAL, save=file)
    file.write_bytes(damage)
    play(board, MOVES[0])
    assert "not being saved" in board._view["saveFault"]
    assert board.game.layout == LAYOUTS[1]
    with pytest.raises(ValueError, match=r"game\.json cannot be opened.*left as it is"):
        CogitoBoard(save=file)
    assert file.read_bytes() == damage

    file.unlink()
    play(board, MOVES[1])
    assert (board._view["saveFault"], Game.load(file).layout) == ("", LAYOUTS[2])


def test_an_older_board_does_not_write_over_a_newer_one(tmp_path):
    older, newer = (CogitoBoard(DEAL, save=tmp_path / "game.json") for _ in range(2))
    play(newer, MOVES[0])
    ask(older, "new deal")
    assert Game.load(tmp_path / "game.json").layout == LAYOUTS[1]


def test_a_file_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(OSError, match="missing"):
        CogitoBoard(save=tmp_path / "missing" / "game.json")
