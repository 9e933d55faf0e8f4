"""What `cogito-edu lab` adds to JupyterLab: the first screen, and going on with a lesson."""

import pytest
from playwright.sync_api import expect

from cogito_edu import cogito
from tests.browser.board import Board, expect_first_screen
from tests.browser.jupyter import PATIENCE
from tests.test_lab import server as real_lab  # noqa: F401

pytestmark = pytest.mark.slow


def test_the_start_page_plays_at_once_and_a_lesson_goes_on_from_the_middle(browser, real_lab):  # noqa: F811
    _, info = real_lab
    phone = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{info['url']}?token={info['token']}")
        board = Board(page.locator(".jp-CodeCell").first)
        assert board.root.bounding_box()["width"] > 250
        expect_first_screen(board)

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
        board = Board(page.locator(".jp-CodeCell").first)
        expect(board.remark).to_contain_text("Resumed the game")
        board.expect_layout(start.after(move))
        page.set_viewport_size({"width": 1280, "height": 800})
        page.get_by_role("heading", name="Two card games").scroll_into_view_if_needed()
        expect_first_screen(board)

        page.get_by_role("link", name="1. Playing Cogito").click()
        lesson = page.locator(".jp-NotebookPanel:visible", has_text="This game is almost won")
        expect(lesson.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
            "data-status", "idle"
        )
        puzzle = lesson.locator(".jp-CodeCell", has_text="Sort all the rows without")
        puzzle.locator(".jp-OutputArea img").click()
        page.keyboard.press("Control+Enter")
        expect(Board(puzzle).button("Why?")).to_be_visible()
