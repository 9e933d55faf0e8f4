import pytest
from playwright.sync_api import expect

BOARD = "from cogito_edu import BulgarianBoard\nboard = BulgarianBoard([20, 5, 1, 9, 10])\nboard"


def press(board, name):
    board.get_by_role("button", name=name, exact=True).click()


def enter(board, label, text):
    board.get_by_label(label, exact=True).fill(text)
    board.get_by_label(label, exact=True).press("Enter")


@pytest.mark.slow
def test_a_game_is_stepped_and_predicted_and_says_when_its_kernel_has_gone(lab):
    notebook = lab.open(BOARD)
    board = notebook.output(0)
    caption, remark = board.locator(".cogito-caption"), board.get_by_role("status")
    press(board, "Forward")
    expect(caption).to_have_text("Round 1: 19, 4, 8, 9, 5.")
    for _ in range(9):
        notebook.page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Round 10:")
    assert notebook.python("print(board.round); board.round = 39") == "10"
    expect(caption).to_contain_text("final position")
    expect(board.locator(".cogito-counter")).to_have_text("Round 39")

    press(board, "First")
    press(board, "Predict")
    enter(board, "Next round", "19, 4, 8, 10, 5")
    expect(remark).to_contain_text("add up to 46")
    enter(board, "Next round", "5 19 4 8 9")
    expect(remark).to_contain_text("Right!")
    press(board, "Tallest first")
    expect(caption).to_have_text("Round 1: 19, 9, 8, 5, 4.")

    enter(board, "Start", "3, <b>x</b>")
    expect(remark).to_contain_text("'<b>x</b>' is not a number of cards")
    expect(board.get_by_label("Start", exact=True)).to_have_value("3, <b>x</b>")
    enter(board, "Start", "2")
    expect(caption).to_contain_text("enters a cycle")
    press(board, "Play")
    expect(caption).to_contain_text("Round 2: 2. The same sizes as at the start")

    enter(board, "Cards", "200")
    expect(caption).to_contain_text("Start:")
    assert notebook.python("print(sum(board.piles))") == "200"

    notebook.restart_kernel()
    press(board, "Play")
    expect(board.get_by_role("alert")).to_contain_text("run this cell again")
    expect(board.locator(".cogito-counter")).to_have_text("Round 0")
    notebook.page.keyboard.press("Shift+Enter")
    expect(caption).to_have_text("Start: 20, 5, 1, 9, 10.")
