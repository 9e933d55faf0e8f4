"""Widgets that outlive their page or kernel. No game is lost, and no error is left in sight."""

import pytest
from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.jupyter import PANEL
from tests.views.cogito.deal import DEAL, LAYOUTS, MOVES

pytestmark = pytest.mark.slow

CELLS = [
    "from cogito_edu import *\nquiz.ask('the new pile')",
    "quiz.number('How many?', 39, 'Surprise.', up_to=100, within=3)",
    "show(explain.one_round([3, 1]))",
    "BulgarianBoard([3, 1])",
    f"CogitoBoard({DEAL}, save='kept.json')",
]


def test_a_reload_a_restart_and_a_reopening(lab):
    notebook = lab.open(*CELLS)
    page, choice, guess = notebook.page, notebook.output(0), notebook.output(1)
    live, stills = page.locator(".cogito-widget:visible"), page.locator(".cogito-spare:visible")
    name, board = page.evaluate(f"{PANEL}.context.path"), Board(notebook.output(4))
    board.play(MOVES[0], start=LAYOUTS[0])
    notebook.reload()
    expect(live).to_have_count(5)
    expect(stills).to_have_count(0)
    board.play(MOVES[1], start=LAYOUTS[1])

    # Questions need no kernel. A board says that it has gone, and resumes its game in the next.
    notebook.restart_kernel()
    board.click_through(MOVES[2], start=LAYOUTS[2])
    choice.get_by_role("radio", name="12").check()
    expect(choice.get_by_role("status")).to_have_text("✗ Not quite. Each pile gives only one card.")
    for typed, reply in [("", "Type a number"), ("35", "higher than 35"), ("36", "It is 39.")]:
        guess.get_by_label("My guess").fill(typed)
        guess.get_by_role("button").click()
        expect(guess.get_by_role("status")).to_contain_text(reply)
    guess.get_by_role("slider").fill("43")
    guess.get_by_role("slider").press("Enter")
    expect(guess.get_by_role("status")).to_contain_text("lower than 43")
    notebook.command("docmanager:save")
    saved = (lab.folder / name).read_bytes()
    expect(board.warning).to_contain_text("If it was restarted, run this cell again.")
    notebook.python("from cogito_edu import *")
    notebook.run(4)
    expect(board.remark).to_contain_text("Resumed the game in kept.json.")
    board.expect_layout(LAYOUTS[2])

    notebook.turn_to(name)
    expect(page.get_by_text("model not found")).to_have_count(5)
    expect(page.locator(".jp-OutputArea-output:visible")).to_have_count(5)
    expect(stills).to_have_count(5)
    expect(stills.locator("img")).to_have_count(3)
    stills.get_by_text("12", exact=True).click()
    expect(stills.get_by_text("Each pile gives only one card.")).to_be_visible()

    notebook.run(0)
    expect(live).to_have_count(1)
    expect(stills).to_have_count(4)

    # A copy that is passed on is untrusted, and shows each still once.
    copy = lab.folder / "passed-on.ipynb"
    copy.write_bytes(saved.replace(b"Surprise.", b"Really."))
    notebook.turn_to(copy.name)
    expect(page.locator(".jp-OutputArea-output img:visible")).to_have_count(3)
