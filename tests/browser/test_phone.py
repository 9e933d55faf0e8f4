"""The start page of `cogito-edu lab`, on a screen 390 pixels wide."""

import pytest
from playwright.sync_api import expect

from cogito_edu import cogito
from tests.browser.board import Board
from tests.browser.jupyter import PATIENCE
from tests.test_lab import server as real_lab  # noqa: F401

pytestmark = pytest.mark.slow


def run_first_cell(page):
    expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
    page.locator(".jp-CodeCell .cm-content").first.tap()
    page.locator("[data-command='notebook:run-cell-and-select-next']:visible").first.tap()
    return Board(page.locator(".jp-CodeCell").first)


def test_the_start_page_is_played_by_touch_and_resumes_after_a_reload(browser, real_lab):  # noqa: F811
    _, info = real_lab
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{info['url']}?token={info['token']}")
        board = run_first_cell(page)
        assert board.root.bounding_box()["width"] > 250

        board.button("Fill the screen").tap()
        assert board.place((0, 0)).bounding_box()["width"] >= 24
        start = cogito.Game(7).layout
        move = start.moves()[0]
        board.card(move.card).tap()
        board.place(move.to).tap()
        board.expect_layout(start.after(move))
        board.button("Back to the page").tap()
        expect(board.sprite("felt")).to_be_in_viewport(ratio=0.99)

        page.on("dialog", lambda dialog: dialog.accept())  # The notebook was not saved.
        page.reload()
        board = run_first_cell(page)
        expect(board.remark).to_contain_text("Resumed the game")
        board.expect_layout(start.after(move))
