"""A whole game in a real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.board import Board
from tests.views.cogito.deal import DEAL, LAYOUTS, MOVES, REDEAL

SHOW = f"from cogito_edu import CogitoBoard\nboard = CogitoBoard({DEAL})\nboard"


def test_a_deal_is_played_through_a_redeal_to_a_win_by_clicking(lab):
    notebook = lab.open(SHOW, reduced_motion="reduce")
    board = Board(notebook.output(0))
    expect(board.button("New round")).to_be_hidden()
    board.play(*MOVES[:REDEAL], start=LAYOUTS[0])
    expect(board.remark).to_contain_text("All four gaps are useless")

    board.button("New round").click()
    expect(board.root).to_contain_text("Round 2")
    board.play(*MOVES[REDEAL + 1 :], start=LAYOUTS[REDEAL + 1])

    expect(board.remark).to_contain_text("You won in 2 rounds!")
    expect(board.root).to_contain_text("48 of 48 sorted")
    expect(board.root).to_contain_text("Won 1 of 1 game, in 2 rounds")
    assert notebook.python("print(board.game.layout.is_won, board.game.round)") == "True 2"
    assert notebook.errors == []
