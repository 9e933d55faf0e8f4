"""The Cogito board in a notebook of its own: a whole game, both themes, and a still copy."""

import nbformat
import pytest
from nbconvert import HTMLExporter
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


@pytest.mark.slow
def test_it_fits_380_pixels_fetches_nothing_and_passes_axe_in_both_themes(lab):
    goal = "('Play the 2♣.', lambda layout: layout.is_won)"
    puzzle = f"CogitoBoard(layout={str(LAYOUTS[-2])!r}, goal={goal})"
    notebook = lab.open(SHOW, puzzle, run=False, viewport={"width": 1100, "height": 1800})
    fetched = []
    notebook.page.on("request", note := lambda request: fetched.append(request.url))
    notebook.run_all()
    board = Board(notebook.output(0))
    Board(notebook.output(1)).play(MOVES[-1], start=LAYOUTS[-2])
    board.root.locator("summary").click()
    board.button("Why?").click()
    board.card(MOVES[1].card).click()
    expect(board.button("Play the chain")).to_be_visible()
    assert notebook.axe() == []
    notebook.theme("Dark")
    notebook.narrow(380)
    assert notebook.axe() == []
    assert board.root.evaluate("root => root.scrollWidth") <= 380
    assert board.place((0, 0)).bounding_box()["width"] >= 24
    notebook.page.remove_listener("request", note)
    assert [url for url in fetched if lab.url not in url] == []


@pytest.mark.slow
def test_an_untrusted_or_exported_copy_shows_a_still_picture(lab):
    notebook, start = lab.open(SHOW), LAYOUTS[0]
    Board(notebook.output(0)).play(MOVES[0], start=start)
    copy = notebook.contents()
    assert f'alt="{start}"' in HTMLExporter().from_notebook_node(copy)[0]
    nbformat.write(copy, lab.folder / "untrusted.ipynb")
    output = lab.open_file("untrusted.ipynb").output(0)
    expect(output.locator("img")).to_have_attribute("alt", str(start))
    assert output.locator("img").evaluate("image => image.naturalWidth") > 0
