import pytest

from cogito_edu import BulgarianBoard, bulgarian

EXAMPLE = (20, 5, 1, 9, 10)


def ask(board, control, *values):
    """What the page is shown after this request."""
    board._on_request(board, {"id": "request", "control": control, "values": values}, [])
    assert board._view["answered"] == "request"
    return board._view


def test_python_steps_to_the_end_and_back():
    board = BulgarianBoard(EXAMPLE)
    board.back()
    board.step()
    assert (board.round, board.piles) == (1, (19, 4, 8, 9, 5))
    assert repr(board) == "Bulgarian Solitaire. Round 1: 19, 4, 8, 9, 5."
    for _ in range(50):
        board.step()
    assert (board.round, board._view["noted"]) == (39, True)
    assert "final position" in board._view["caption"]
    board.back()
    assert (board.round, board._view["noted"]) == (38, False)


def test_a_random_start_has_the_total_and_follows_the_seed():
    assert sum(BulgarianBoard().piles) == 45
    assert BulgarianBoard(total=21, seed=3).start == bulgarian.random_piles(21, 3)
    assert ask(BulgarianBoard(), "random", " 1,000 ")["total"] == 1000


def test_any_round_of_a_large_game_can_be_shown():
    board = BulgarianBoard([500])
    assert ask(board, "go", 333)["round"] == 333
    assert board.piles == bulgarian.history([500])[333]


def test_entering_a_cycle_is_announced():
    board = BulgarianBoard([4])
    assert not board._view["noted"]
    assert "enters a cycle" in ask(board, "go", 1)["caption"]


def test_tallest_first_changes_only_what_is_shown():
    board = BulgarianBoard(EXAMPLE)
    assert ask(board, "tallest first", True)["caption"] == "Start: 20, 10, 9, 5, 1."
    assert board.piles == EXAMPLE


def test_a_typed_start_begins_a_new_game():
    board = BulgarianBoard(EXAMPLE)
    board.step()
    assert ask(board, "start", "[3 4; 5]")["start"] == "3, 4, 5"
    assert (board.round, board.piles) == (0, (3, 4, 5))


@pytest.mark.parametrize(
    ("control", "text", "why"),
    [
        ("start", "20, five", "'five' is not a number"),
        ("start", "3, 0", "at least one card"),
        ("start", "", "no piles"),
        ("start", "99999", "limit is 10,000"),
        ("random", "4.5", "whole number"),
        ("random", "0", "1 or more"),
        ("random", "9" * 5000, "limit is 10,000"),
        ("guess", " ", "Type the sizes"),
        ("guess", "18, 3, 7, 8, 4", "Not yet. The old piles are right"),
        ("guess", "18, 3, 0", "vanish"),
    ],
    ids=range(10),
)
def test_a_refusal_says_why_and_changes_nothing(control, text, why):
    board = BulgarianBoard(EXAMPLE)
    board.step()
    view = ask(board, control, text)
    assert view["refused"]
    assert why in view["remark"]
    assert (board.start, board.round) == (EXAMPLE, 1)


def test_a_right_prediction_plays_the_round_and_is_counted():
    board = BulgarianBoard([3], predict=True)
    ask(board, "guess", "2")
    assert ask(board, "guess", "1 2")["remark"] == "Right! Your score: 1 of 2."
    assert board.round == 1
    assert "no round left" in ask(board, "guess", "1 2")["remark"]


def test_python_is_refused_too():
    board = BulgarianBoard(EXAMPLE)
    with pytest.raises(ValueError, match="rounds 0 to 39"):
        board.round = 40
    with pytest.raises(ValueError, match="at least one card"):
        board.start = [-1]
    assert (board.start, board.round) == (EXAMPLE, 0)
